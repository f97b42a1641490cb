package stats

import (
	"slices"

	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// flagShare is the share of the cases that one value must hold to make its column a flag.
const flagShare = 0.9

// findFlags marks the columns of m that are flags: the indicators, and those that
// nearly always have one value.
func findFlags(m *Moments, indicators []int) []bool {
	flags := make([]bool, m.columns)
	modes, cases := m.modes()
	for j := range flags {
		usual := commonest(modes, j)
		flags[j] = usual.cases >= flagShare*cases*(1-1e-12) && !measuresAClass(modes, j, usual.value)
	}
	for _, j := range indicators {
		flags[j] = true
	}
	return flags
}

// measuresAClass reports whether most cases of some class have neither a column's usual
// value nor any one other. Its spread there is what marks that class, as with a dose
// that only the few treated patients get.
func measuresAClass(classes []modes, column int, usual float64) bool {
	return slices.ContainsFunc(classes, func(class modes) bool {
		pair := class.of(column)
		twoValued := pair[0].cases+pair[1].cases == class.cases
		return class.cases >= FewCases && !twoValued && max(class.holding(column, usual), pair[0].cases) < class.cases/2
	})
}

// A location is the location model of some classes. A class that lacks a rare flag
// has next to no variance in it, and its determinant would then win on every row.
// So all classes share the flags' covariance and the other columns' regression on
// them, and only what that leaves is a class's own.
type location struct {
	others    []int                // the columns that are not flags
	residuals func() *matrix.Dense // a row for each of those, which takes a row to that column's remainder
	own       dense                // the remainders' covariances, Rₖ and R
	shared    dense                // S_W with Rₖ - R added among the other columns
}

// newLocation returns nil if no column is a flag.
func newLocation(raw dense, isFlag []bool) *location {
	var flags, others []int
	for j, flag := range isFlag {
		if flag {
			flags = append(flags, j)
		} else {
			others = append(others, j)
		}
	}
	if flags == nil {
		return nil
	}
	if raw.isDiagonal() {
		return independentLocation(raw, flags, others)
	}
	within := raw.pooled().get()
	weights := residuals(within, flags, others)
	l := &location{others: others, residuals: func() *matrix.Dense { return weights }, own: raw.project(weights)}
	l.shared = newDense(len(raw)-1, func(k int) *matrix.Dense {
		s, own, pooled := within.Clone(), l.own.covariance(k), l.own.pooled().get()
		for a, i := range others {
			for b, j := range others {
				s.Row(i)[j] += own.At(a, b) - pooled.At(a, b)
			}
		}
		return s
	})
	for k := range l.shared {
		if k == len(raw)-1 || others == nil {
			l.shared[k] = raw.pooled()
		}
	}
	return l
}

// unitRows returns the rows of the identity that pick some of n columns.
func unitRows(columns []int, n int) *matrix.Dense {
	rows := matrix.New(len(columns), n)
	for i, j := range columns {
		rows.Set(i, j, 1)
	}
	return rows
}

// residuals returns [-Bᵀ I], for the regression B of the other columns on the flags.
// The flags need not be independent.
func residuals(within *matrix.Dense, flags, others []int) *matrix.Dense {
	out := unitRows(others, within.Cols())
	root, pivots := matrix.FactorPivoted(within.Select(flags, flags), negligible/100)
	if len(pivots) == 0 || len(others) == 0 {
		return out
	}
	triangle, independent := root.Select(pivots, nil), seq.Pick(flags, pivots)
	slopes := within.Select(independent, others)
	matrix.SolveLower(triangle, slopes, matrix.Plain)
	matrix.SolveLower(triangle, slopes, matrix.Transposed)
	for i, flag := range independent {
		for a, slope := range slopes.Row(i) {
			out.Set(a, flag, -slope)
		}
	}
	return out
}
