package stats

import (
	"fmt"
	"slices"
	"sync"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
)

// negligible is the variance, in scaled columns, that counts as none. A
// covariance is singular if the other columns leave some column no more.
const negligible = 1e-8

// Traits tell the rule what a method depends on. The zero value suits a method
// that uses every class's covariance and is unchanged by an affine map.
type Traits struct {
	// Pooled means that the method uses no class's own covariance.
	Pooled bool
	// Columnwise means that the result depends on the columns themselves, as
	// it does for diagonal, principal-component and distance methods.
	Columnwise bool
}

// A Rule makes degenerate data fit for a method. Where no step applies, the
// result is the textbook estimate. No step depends on a column's units.
//
//  1. Drop each constant column.
//  2. Scale each column by its pooled deviation within classes, floored at
//     a thousandth of its total deviation.
//  3. If N-K ≥ 2n, drop each column that earlier ones explain, unless the
//     result would depend on which column went.
//  4. Shrink: Sₖ ← (1-γ)Sₖ + γI, if N-K < 2n or S_W is singular.
//  5. Pool: Sₖ ← (1-αₖ)Sₖ + αₖS_W, if a class is singular or has nₖ < 2n.
//
// Fixed amounts replace steps 4 and 5; together they are Friedman's
// regularised discriminant analysis.
type Rule struct {
	Shrink Amount // γ
	Pool   Amount // α
	Traits
}

// An Estimate is what a Rule makes of some moments. Its classes are those of
// (x[Columns] - Centre)·Scale.
type Estimate struct {
	Classes       *Classes
	Columns       []int
	Centre, Scale []float64
	Shrink        float64   // the γ used
	Pool          []float64 // each class's α; nil if none was pooled
	Notes         []string  // what the rule did, and to which columns and classes
}

// Estimate applies the rule.
func (e *Estimator) Estimate(rule Rule) (*Estimate, error) {
	if !rule.Shrink.valid() || !rule.Pool.valid() {
		return nil, fmt.Errorf("shrink is %v and pool is %v; each must be auto or from 0 to 1", rule.Shrink, rule.Pool)
	}
	s := e.scaled
	if !e.scarce(len(s.columns)) && rule.Shrink.value == 0 && !rule.Columnwise {
		s = e.independent()
	}
	r := &ruling{Estimator: e, rule: rule, stage: s, n: len(s.columns)}
	r.out = &Estimate{Columns: s.columns, Centre: s.centre, Scale: s.scale, Notes: slices.Clip(s.notes)}
	if s.span == nil {
		r.raw = s.raw.(dense)
	} else {
		r.raw = s.span().raw
	}
	r.dim = r.raw.pooled().get().Rows()
	r.shrink()
	if !rule.Pooled {
		if err := r.pool(); err != nil {
			return nil, err
		}
	}
	r.out.Classes = r.classes()
	return r.out, nil
}

// A ruling is one application of steps 4 and 5.
type ruling struct {
	*Estimator
	rule        Rule
	stage       *stage
	raw, shrunk dense // for wide data, in the span of the rows
	n, dim      int   // the number of columns, and the order of those matrices
	out         *Estimate
}

func (r *ruling) note(format string, args ...any) {
	r.out.Notes = append(r.out.Notes, fmt.Sprintf(format, args...))
}

func (r *ruling) singular(m *lazyMatrix) bool { return r.dim < r.n || m.singular(negligible) }

// shrink is step 4.
func (r *ruling) shrink() {
	var separators []int
	for j, variance := range r.stage.variances {
		if variance <= negligible {
			separators = append(separators, r.stage.columns[j])
		}
	}
	if len(separators) > 0 {
		r.note("Some classes separate perfectly: no class varies in %s. Check that it does not give the label away.", r.columnList(separators))
	}
	switch {
	case r.rule.Shrink.fixed:
		r.out.Shrink = r.rule.Shrink.value
	case r.scarce(r.n):
		r.out.Shrink = intensity(r.raw.pooled().get(), r.n-r.dim, 0, r.total-float64(len(r.shares))+1)
		r.note("Shrank the covariances by %.3g, since %.6g rows are few for %s.", r.out.Shrink, r.total, phrase.Count(r.n, "column"))
	case r.singular(r.raw.pooled()):
		r.out.Shrink = negligible
		// Step 3 has left no small pivot over all rows, so this one is between classes.
		if len(separators) == 0 && !r.rule.Columnwise && r.raw.pooled().hasPivot(negligible) {
			r.note("Some classes separate perfectly: no class varies in a combination of the columns. Check that it does not give the label away.")
		}
	}
	r.shrunk = r.raw.regularised(r.out.Shrink, nil, nil)
}

// pool is step 5.
func (r *ruling) pool() error {
	classes := len(r.shares)
	if need := 8 * float64(classes) * square(float64(r.dim)); need > maxBytes {
		return tooLarge(fmt.Sprintf("the covariances of %d classes in %d dimensions", classes, r.dim), need,
			"fewer columns, or the linear classifier, which needs only one")
	}
	if r.rule.Pool.fixed {
		if r.rule.Pool.value > 0 {
			r.out.Pool = slices.Repeat([]float64{r.rule.Pool.value}, classes)
		}
		return nil
	}
	work := float64(classes) * square(float64(r.dim)) * float64(r.dim)
	troubled := make([]bool, classes)
	parallel.IfWorth(classes, work, func(k int) { troubled[k] = r.sizes[k] < 2*float64(r.n) || r.singular(r.raw[k]) })
	causes := slices.DeleteFunc(sequence[int](classes), func(k int) bool { return !troubled[k] })
	if len(causes) == 0 {
		return nil
	}
	factor := r.shrunk.pooled().factor()
	if factor == nil || r.out.Shrink == 0 && r.singular(r.raw.pooled()) {
		return errSingularWithin
	}
	whitener := factor.Whitener()
	alphas := slices.Repeat([]float64{1}, classes)
	parallel.IfWorth(classes, work, func(k int) {
		if r.sizes[k] > 2 {
			alphas[k] = intensity(matrix.Congruence(whitener, r.shrunk.covariance(k)), r.n-r.dim, 1, r.sizes[k])
		}
	})
	r.out.Pool = alphas
	cause := fmt.Sprintf("too few rows or too little spread in %s (%s)", phrase.Count(len(causes), "class"), list(r.options.ClassNames, causes))
	if low, high := slices.Min(alphas), slices.Max(alphas); low == 1 {
		r.note("Pooled the class covariances fully, because of %s; so quadratic becomes linear, and LD becomes FD.", cause)
	} else {
		r.note("Pooled the class covariances by %.2g to %.2g, because of %s.", low, high, cause)
	}
	return nil
}

// intensity returns how far to move an estimate M from that many rows toward
// the identity: (‖M‖² + tr²M) / (rows·‖M - I‖²), held within [1/rows, 1]. M is
// m, extended by extra dimensions in which it is outside·I.
func intensity(m *matrix.Dense, extra int, outside, rows float64) float64 {
	offset := m.Clone()
	offset.AddDiagonal(-1)
	more := float64(extra)
	size := square(m.Norm()) + more*square(outside) + square(m.Trace()+more*outside)
	distance := square(offset.Norm()) + more*square(outside-1)
	return min(max(size/(rows*distance), 1/rows), 1)
}

func (r *ruling) classes() *Classes {
	s, final := r.stage, r.shrunk
	if r.out.Pool != nil {
		final = r.raw.regularised(r.out.Shrink, r.out.Pool, nil)
	}
	c := &Classes{names: r.options.ClassNames, shares: r.shares, means: s.means, spread: final, raw: s.raw}
	if r.out.Shrink == 0 {
		if r.rule.Shrink.fixed {
			c.withinFloor = negligible
		}
		if r.rule.Pool == Fixed(0) || r.rule.Shrink.fixed && r.singular(r.raw.pooled()) {
			c.classFloor = negligible
		}
	}
	if s.span != nil {
		onColumns := *s.raw.(*factored)
		onColumns.gamma, onColumns.alphas = r.out.Shrink, r.out.Pool
		c.spread = &onColumns
		c.span = sync.OnceValues(func() (*Classes, *span) { return c.moved(s.span().means, final), s.span() })
	}
	return c
}
