package stats

import (
	"slices"

	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// NewVariances returns empty moments that leave out the products of different columns, and so take
// n operations a row in place of n². They serve a [Rule] whose method is Diagonal. They can be
// added to and selected from, but neither recoded, merged nor stored. Under any other rule, the
// columns count as independent.
func NewVariances() *Moments { return &Moments{diagonal: true} }

// Diagonal reports whether the moments come from [NewVariances].
func (m *Moments) Diagonal() bool { return m.diagonal }

// scatterRows returns the height of a scatter matrix of so many columns.
func scatterRows(columns int, diagonal bool) int {
	if diagonal {
		return 1
	}
	return columns
}

// diagonalOf returns a copy of the diagonal of a scatter matrix, which may hold just that as its one row.
func diagonalOf(scatter *matrix.Dense) []float64 {
	if scatter.Rows() == 1 {
		return slices.Clone(scatter.Row(0))
	}
	return scatter.Diag()
}

// newDiagonal returns a spread of diagonal matrices, given each one's variances as a row.
func newDiagonal(rows dense) dense {
	d := newDense(len(rows)-1, func(k int) *matrix.Dense { return matrix.Diagonal(rows[k].get().Row(0)) })
	for k := range d {
		d[k].diagonal = rows[k]
	}
	return d
}

func (d dense) isDiagonal() bool { return d.pooled().diagonal != nil }

// diagonals undoes newDiagonal.
func (d dense) diagonals() (rows dense) {
	for _, m := range d {
		rows = append(rows, m.diagonal)
	}
	return rows
}

// dropCorrelations returns the first stage with its columns taken as independent.
func (e *Estimator) dropCorrelations() *stage {
	s := e.scaled
	return &stage{
		columns: s.columns, centre: s.centre, scale: s.scale, variances: s.variances, means: s.means,
		floor: s.floor, ridge: s.ridge, notes: s.notes,
		raw: newDiagonal(newDense(len(e.shares), func(k int) *matrix.Dense { return rowMatrix(s.raw.variances(k)) })),
	}
}

// independentLocation is newLocation for independent columns, on which the flags have no bearing.
func independentLocation(raw dense, flags, others []int) *location {
	classes := len(raw) - 1
	return &location{
		others:    others,
		residuals: func() *matrix.Dense { return unitRows(others, len(flags)+len(others)) },
		own: newDiagonal(newDense(classes, func(k int) *matrix.Dense {
			return rowMatrix(seq.Pick(raw.variances(k), others))
		})),
		shared: newDiagonal(newDense(classes, func(k int) *matrix.Dense {
			variances, pooled := raw.variances(k), raw.variances(classes)
			for _, j := range flags {
				variances[j] = pooled[j]
			}
			return rowMatrix(variances)
		})),
	}
}
