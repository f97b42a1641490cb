package stats

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/seq"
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
	// Diagonal means that the method takes the columns as independent, and is Columnwise. It then
	// gets covariances that are diagonal, and the rule judges those.
	Diagonal bool
}

// A Rule makes degenerate data fit for a method. Where no step applies, the
// result is the textbook estimate. No step depends on a column's units.
//
//  1. Drop each constant column.
//  2. Scale each column by its pooled deviation within classes, floored at
//     a thousandth of its total deviation.
//  3. Drop each text column's reference category and, if N-K ≥ 2n, each column
//     that earlier ones explain, unless its remainder tells the classes apart.
//     Keep all where the result would depend on which column went.
//  4. Shrink: Sₖ ← (1-γ)Sₖ + γI, if N-K < 2n or S_W is singular.
//  5. Pool. All classes share the covariance of the flags, which are the
//     indicators and the columns with one value in 90% of the cases, and the
//     regression on them. A measurement that varies in most of some class is no flag.
//     Then Sₖ ← (1-αₖ)Sₖ + αₖS_W if, in the other n columns,
//     a class is singular or has nₖ < 5n.
//
// Fixed amounts replace steps 4 and 5; together they are Friedman's
// regularised discriminant analysis. Only a Pool of 0 leaves the flags a class's own.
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
	Shrink        float64     // the γ used
	Pool          []float64   // each class's α; nil if none was pooled
	Notes         []note.Note // what the rule did, and to which columns and classes

	// FewRows and SmallClass report that Shrink and Pool came from a formula for want of
	// rows. Held-out rows would choose them better.
	FewRows, SmallClass bool
	// SingularClass reports that some class has the rows to fill its space, and does not.
	SingularClass bool

	location func() *location
}

// Residuals returns a row of weights for each column that is not a flag. They take
// a row to what the flags leave of that column, within classes. It returns nil if
// there are no flags, or the data is wide.
func (e *Estimate) Residuals() (weights *matrix.Dense, columns []int) {
	if l := e.location(); l != nil {
		return l.residuals(), l.others
	}
	return nil, nil
}

// Estimate applies the rule.
func (e *Estimator) Estimate(rule Rule) (*Estimate, error) {
	if err := rule.Check(); err != nil {
		return nil, err
	}
	s := e.stageFor(rule)
	r := &application{Estimator: e, rule: rule, stage: s, n: len(s.columns)}
	r.out = &Estimate{Columns: s.columns, Centre: s.centre, Scale: s.scale, Notes: slices.Clip(s.notes)}
	r.out.location = func() *location { return e.locate(s) }
	r.raw, r.dim = r.stage.inSpan()
	if e.sizes == nil { // Known classes need neither step, unless it is asked for.
		r.rule.Shrink, r.rule.Pool = Fixed(rule.Shrink.value), Fixed(rule.Pool.value)
	}
	r.shrink()
	if !rule.Pooled {
		if err := r.pool(); err != nil {
			return nil, err
		}
	}
	r.out.Classes = r.classes()
	return r.out, nil
}

// Check reports what is wrong with the rule, whatever the data.
func (r Rule) Check() error {
	if !r.Shrink.valid() {
		return note.Errorf("Spec.Shrink is %v; it must be auto or from 0 to 1", r.Shrink)
	}
	if !r.Pool.valid() {
		return note.Errorf("Spec.Pool is %v; it must be auto or from 0 to 1", r.Pool)
	}
	return nil
}

// fewRows reports whether the rows are too few to trust S_W.
func (e *Estimator) fewRows() bool { return e.scarce(len(e.scaled.columns) - len(e.implied)) }

// stageFor is step 3. Dropping a column is harmless only to a method that an affine
// map leaves unchanged, and shrinking makes every method depend on the columns.
func (e *Estimator) stageFor(rule Rule) *stage {
	switch {
	case rule.Diagonal && e.scaled.span == nil && e.sizes != nil:
		return e.uncorrelated()
	case rule.Columnwise, rule.Diagonal, rule.Shrink.value > 0, !rule.Shrink.fixed && e.fewRows():
		return e.scaled
	case e.fewRows():
		return e.referenced()
	}
	return e.independent()
}

// An application is one use of steps 4 and 5.
type application struct {
	*Estimator
	rule        Rule
	stage       *stage
	raw, shrunk dense // for wide data, in the span of the rows
	n, dim      int   // the number of columns, and the order of those matrices
	out         *Estimate
}

func (r *application) note(kind note.Kind, option, format string, args ...any) {
	n := note.New(kind, format, args...)
	n.Option = option
	r.out.Notes = append(r.out.Notes, n)
}

func (r *application) singular(m *lazyMatrix) bool { return r.dim < r.n || m.singular(r.stage.floor) }

// shrink is step 4.
func (r *application) shrink() {
	var separators []int
	for j, variance := range r.stage.variances {
		if variance <= negligible {
			separators = append(separators, r.stage.columns[j])
		}
	}
	const separate = "Some classes separate perfectly: no class varies in %s. " +
		"Check that it does not give the label away."
	if len(separators) > 0 {
		r.note(note.Separation, "Options.Ignore", separate, r.columnList(separators))
	}
	switch {
	case r.rule.Shrink == Fixed(0) && r.rule.Columnwise && len(r.implied) > 0:
		r.out.Shrink = negligible // All of a text column's indicators make S_W singular, whatever the data.
	case r.rule.Shrink.fixed:
		r.out.Shrink = r.rule.Shrink.value
	case r.fewRows():
		whole, _ := r.scaled.inSpan()
		r.out.Shrink = intensity(whole.pooled().get(), r.n-r.dim, 0, r.total-float64(len(r.shares))+1)
		r.out.FewRows = true
		r.note(note.Regularised, "Spec.Shrink",
			"Shrank the covariances by %.3g, from a formula, since %.6g rows are few for %s.",
			r.out.Shrink, r.total, phrase.Count(r.n, "column"))
	case r.singular(r.raw.pooled()):
		r.out.Shrink = r.stage.ridge
		// Step 3 has left no small pivot over all rows, so this one is between classes.
		if len(separators) == 0 && !r.rule.Columnwise && r.raw.pooled().hasPivot(r.stage.floor) {
			r.note(note.Separation, "Options.Ignore", separate, "a combination of the columns")
		}
	}
	r.shrunk = r.raw.regularised(r.out.Shrink, nil, nil)
}

// pool is step 5.
func (r *application) pool() error {
	classes := len(r.shares)
	if need := 8 * float64(classes) * square(float64(r.dim)); need > maxBytes {
		return tooLarge(fmt.Sprintf("the covariances of %d classes in %d dimensions", classes, r.dim), need,
			"fewer columns, or the linear classifier, which needs only one")
	}
	if r.rule.Pool == Fixed(0) {
		return nil
	}
	// own is what a class has to itself, in n columns.
	own, shrunk, n := r.raw, r.shrunk, r.n
	if l := r.locate(r.stage); l != nil {
		r.noteFlags()
		r.raw, r.shrunk = l.shared, l.shared.regularised(r.out.Shrink, nil, nil)
		own, shrunk, n = l.own, l.own.regularised(r.out.Shrink, nil, nil), len(l.others)
	}
	if r.rule.Pool.fixed {
		r.out.Pool = slices.Repeat([]float64{r.rule.Pool.value}, classes)
		return nil
	}
	if n == 0 {
		return nil
	}
	work := float64(classes) * math.Pow(float64(min(n, r.dim)), 3)
	alphas, flat := make([]float64, classes), make([]bool, classes)
	parallel.IfWorth(classes, work, func(k int) {
		alphas[k] = poolForSize(r.sizes[k], n)
		flat[k] = r.sizes[k] > float64(n) && r.singular(own[k])
	})
	causes := slices.DeleteFunc(seq.UpTo(classes), func(k int) bool { return alphas[k] == 0 && !flat[k] })
	if len(causes) == 0 {
		return nil
	}
	factor := shrunk.pooled().factor()
	if factor == nil || r.out.Shrink == 0 && r.singular(r.raw.pooled()) {
		return errSingularWithin
	}
	r.out.SmallClass, r.out.SingularClass = slices.Max(alphas) > 0, slices.Contains(flat, true)
	if r.out.SingularClass {
		whitener, most := factor.InverseL(), poolForSize(float64(n+2), n+2)
		parallel.IfWorth(classes, work, func(k int) {
			whitened := matrix.Congruence(whitener, shrunk.covariance(k))
			alphas[k] = max(alphas[k], min(most, intensity(whitened, r.n-r.dim, 1, r.sizes[k])))
		})
	}
	r.out.Pool = alphas
	done, effect := fmt.Sprintf("by %.2g to %.2g", slices.Min(alphas), slices.Max(alphas)), ""
	if slices.Min(alphas) == 1 {
		done, effect = "fully", "; so quadratic becomes linear, and LD becomes FD"
	}
	r.note(note.Regularised, "Spec.Pool",
		"Pooled the class covariances %s, from a formula, because of too few rows or too little spread in %s (%s)%s.",
		done, phrase.Count(len(causes), "class"), note.Classes(namesOf(r.options.ClassNames, causes)), effect)
	return nil
}

// poolForSize returns how far to pool a class of that size in n columns. The amount
// rises smoothly from 0 at 5n rows, through a quarter at n rows, toward 1.
func poolForSize(size float64, n int) float64 {
	if size <= 2 {
		return 1
	}
	ratio := float64(n) / size
	return square(max(0, ratio-0.2) / (ratio + 0.6))
}

// noteFlags names the flags that are not indicators.
func (r *application) noteFlags() {
	flags := slices.Clone(r.flags())
	for _, j := range r.options.indicators() {
		flags[j] = false
	}
	named := slices.DeleteFunc(slices.Clone(r.stage.columns), func(j int) bool { return !flags[j] })
	if len(named) > 0 {
		r.note(note.Regularised, "Spec.Pool", "The classes share one spread in %s with nearly always the same "+
			"value: %s.",
			phrase.Count(len(named), "column"), r.columnList(named))
	}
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

func (r *application) classes() *Classes {
	s, final := r.stage, r.shrunk
	if r.out.Pool != nil {
		final = r.raw.regularised(r.out.Shrink, r.out.Pool, nil)
	}
	c := &Classes{
		names: r.options.ClassNames, shares: r.shares, sizes: r.sizes, means: s.means, spread: final, raw: s.raw,
	}
	allFlags := r.flags
	c.flags = func() []bool { return seq.Pick(allFlags(), s.columns) }
	if r.out.Shrink == 0 && r.sizes != nil {
		if r.rule.Shrink.fixed {
			c.withinFloor = s.floor
		}
		if r.rule.Pool == Fixed(0) || r.rule.Shrink.fixed && r.singular(r.raw.pooled()) {
			c.classFloor = s.floor
		}
	}
	if s.span != nil {
		onColumns := *s.raw.(*factored)
		onColumns.gamma, onColumns.alphas = r.out.Shrink, r.out.Pool
		if !r.rule.Pooled && r.rule.Pool != Fixed(0) {
			onColumns.flags = c.Flags()
		}
		c.spread = &onColumns
		c.span = sync.OnceValues(func() (*Classes, *span) { return c.moved(s.span().means, final), s.span() })
	}
	return c
}
