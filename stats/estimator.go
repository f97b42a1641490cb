package stats

import (
	"cmp"
	"errors"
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

// ErrConstant reports moments whose columns are all constant.
var ErrConstant = errors.New("no column varies, so nothing tells the classes apart")

// Options say what an Estimator works on. The zero value takes every column.
type Options struct {
	Columns     []int    // the columns to use; nil means all
	Categories  [][]int  // the indicators of each text column, which sum to 1; the first is its reference
	Flags       []int    // other columns that are flags, whatever their values
	Unbiased    bool     // divide by nₖ-1, and S_W by N-K, as R's MASS does
	Scaled      bool     // the columns keep their scales, in place of step 2
	ColumnNames []string // for notes and errors
	ClassNames  []string

	// Unweighted, if it is not nil, holds the same rows before some were given less weight,
	// as outliers are. It then gives the shares, sizes, divisors and flags.
	Unweighted *Moments
}

func (o Options) indicators() []int { return append(slices.Concat(o.Categories...), o.Flags...) }

// An Estimator turns one set of moments into Classes under any number of
// rules, sharing the work that they have in common.
type Estimator struct {
	options Options
	shares  []float64
	sizes   []float64
	total   float64 // N; infinite for known classes

	scaled       *stage        // after steps 1 and 2 of the rule
	uncorrelated func() *stage // that, with only its variances
	implied      map[int]bool  // the reference categories among its columns
	referenced   func() *stage // without those
	independent  func() *stage // after step 3 too
	flags        func() []bool // by column of the moments
	ranked       func() []int  // see rankByF
}

// A stage is the classes in some of the columns, centred and scaled.
type stage struct {
	columns       []int
	centre, scale []float64
	variances     []float64 // within classes
	means         *matrix.Dense
	raw           spread
	span          func() *span // nil unless the data is wide
	floor         float64      // the variance that counts as none
	ridge         float64      // the γ that makes a singular S_W definite
	notes         []note.Note

	located  sync.Once
	location *location
}

// inSpan returns the stage's matrices and their order. For wide data they are in the span of the rows.
func (s *stage) inSpan() (raw dense, dim int) {
	if s.span == nil {
		return s.raw.(dense), len(s.columns)
	}
	return s.span().raw, s.span().means.Cols()
}

// locate returns a stage's location model, or nil if it has no flags or is wide.
func (e *Estimator) locate(s *stage) *location {
	s.located.Do(func() {
		if raw, ok := s.raw.(dense); ok {
			s.location = newLocation(raw, seq.Pick(e.flags(), s.columns))
		}
	})
	return s.location
}

// NewEstimator prepares to estimate classes from m, which must have at least
// two classes, none of them empty, and must not change afterwards.
func NewEstimator(weighted *Moments, options Options) (*Estimator, error) {
	m := cmp.Or(options.Unweighted, weighted)
	if m.Len() < 2 {
		return nil, fmt.Errorf("found %s; at least 2 are needed", phrase.Count(m.Len(), "class"))
	}
	e := &Estimator{options: options}
	e.ranked = sync.OnceValue(e.rankByF)
	weight := m.TotalWeight()
	for k, t := range m.classes {
		if t.count == 0 {
			return nil, fmt.Errorf("class %s has no rows", phrase.Quote(nameOf(options.ClassNames, k)))
		}
		e.sizes = append(e.sizes, t.size())
		e.total += t.size()
	}
	if math.IsInf(weight, 0) {
		return nil, errors.New("the weights are too large to add up; rescale them")
	}
	for _, t := range m.classes {
		e.shares = append(e.shares, t.weight/weight)
	}
	columns := options.Columns
	if columns == nil {
		columns = seq.UpTo(m.columns)
	}
	var err error
	e.scaled, err = e.scale(weighted, columns, e.divisors(m, weight))
	if err != nil {
		return nil, err
	}
	e.implied = findImplied(e.scaled.columns, options.Categories)
	e.uncorrelated = sync.OnceValue(e.dropCorrelations)
	e.referenced = sync.OnceValue(e.dropImplied)
	e.independent = sync.OnceValue(e.dropExplained)
	e.flags = sync.OnceValue(func() []bool { return findFlags(m, options.indicators()) })
	return e, nil
}

// KnownEstimator returns an estimator for classes that are known exactly. It shrinks
// and pools them only by fixed amounts. Their Sizes are nil.
func KnownEstimator(c *Classes, options Options) (*Estimator, error) {
	e := &Estimator{options: options, shares: c.shares, total: math.Inf(1)}
	e.ranked = sync.OnceValue(e.rankByF)
	columns, raw := seq.UpTo(c.Dim()), c.spread.(dense)
	if options.Columns != nil {
		columns = options.Columns
		raw = raw.keep(columns)
	}
	s, keep, err := e.standardise(columns, c.means.Select(nil, columns), raw.variances(c.Len()))
	if err != nil {
		return nil, err
	}
	scaled := newDense(c.Len(), func(k int) *matrix.Dense {
		return rescaled(raw.covariance(k).Select(keep, keep), s.scale, 1)
	})
	for k := range c.Len() {
		if factor := c.lazy(k).factor(); factor != nil && len(keep) == c.Dim() {
			scaled[k].shortcut = func() *matrix.Cholesky { return factor.Scaled(s.scale) }
		}
	}
	s.raw = scaled
	e.scaled = s
	e.independent = func() *stage { return s }
	e.flags = func() []bool { return make([]bool, c.Dim()) }
	return e, nil
}

// scale makes the first stage. Only the columns that vary can make data wide.
func (e *Estimator) scale(m *Moments, columns []int, factors []float64) (*stage, error) {
	wide := func(n int) bool { return m.Rows() < int64(n) && e.scarce(n) }
	chosen := m.Select(nil, columns)
	if !chosen.Wide() || !wide(len(columns)) {
		return e.scaleSums(chosen, columns, factors)
	}
	fromRows, err := e.scaleRows(chosen, columns, factors)
	if err != nil || wide(len(fromRows.columns)) {
		return fromRows, err
	}
	s, err := e.scaleSums(m.Select(nil, fromRows.columns), fromRows.columns, factors)
	if err != nil {
		return nil, err
	}
	s.notes = append(fromRows.notes, s.notes...)
	return s, nil
}

// Sizes returns each class's size nₖ = (Σw)²/Σw², over its cases: without weights,
// their number.
func (e *Estimator) Sizes() []float64 { return e.sizes }

// scarce reports whether there are too few rows to trust S_W in n columns.
func (e *Estimator) scarce(n int) bool { return e.total-float64(len(e.shares)) < 2*float64(n) }

// divisors returns what turns each class's scatter, and then their sum, into a
// covariance.
func (e *Estimator) divisors(m *Moments, weight float64) []float64 {
	factor := func(weight, size, means float64) float64 {
		if e.options.Unbiased && size > means {
			return size / (size - means) / weight
		}
		return 1 / weight
	}
	var factors []float64
	for k, t := range m.classes {
		factors = append(factors, factor(t.weight, e.sizes[k], 1))
	}
	return append(factors, factor(weight, e.total, float64(m.Len())))
}

// scaleSums makes the first stage from scatter matrices.
func (e *Estimator) scaleSums(m *Moments, columns []int, factors []float64) (*stage, error) {
	classes, n := m.Len(), m.columns
	if err := checkBytes(8*square(float64(n)), m.Rows(), n); err != nil {
		return nil, err
	}
	means := matrix.New(classes, n)
	scatters := make([]*matrix.Dense, classes+1)
	scatters[classes] = matrix.New(scatterRows(n, m.diagonal), n)
	sum := func(k int) *matrix.Dense {
		s := m.classes[k].sums(n)
		copy(means.Row(k), s.mean)
		return s.scatter
	}
	parallel.IfWorth(classes, float64(min(m.Rows(), int64(classes)*blockRows))*square(float64(n)), func(k int) {
		if m.classes[k].outgrown(n) { // Otherwise the rows are smaller; recompute on demand.
			scatters[k] = sum(k)
		}
	})
	for k, scatter := range scatters[:classes] {
		if scatter == nil {
			scatter = sum(k)
		}
		scatters[classes].AddScaled(1, scatter)
	}
	variances := rowMatrix(diagonalOf(scatters[classes]))
	variances.Scale(factors[classes])
	s, keep, err := e.standardise(columns, means, variances.Row(0))
	if err != nil {
		return nil, err
	}
	raw := newDense(classes, func(k int) *matrix.Dense {
		scatter := scatters[k]
		if scatter == nil {
			scatter = m.classes[k].sums(n).scatter
		}
		if m.diagonal {
			variances := scatter.Select(nil, keep)
			variances.ScaleCols(s.scale)
			variances.ScaleCols(s.scale)
			variances.Scale(factors[k])
			return variances
		}
		if len(keep) < n {
			scatter, scatters[k] = scatter.Select(keep, keep), nil
		}
		return rescaled(scatter, s.scale, factors[k])
	})
	s.raw = raw
	if m.diagonal {
		s.raw = newDiagonal(raw)
	}
	return s, nil
}

// scaleRows makes the first stage from the rows of wide data.
func (e *Estimator) scaleRows(m *Moments, columns []int, factors []float64) (*stage, error) {
	classes, n, rows := m.Len(), m.columns, int(m.Rows())
	f := &factored{start: []int{0}, factor: factors}
	f.squares = sync.OnceValue(func() dense { return f.raw(f.rows, columnSquares) })
	for k, t := range m.classes {
		f.start = append(f.start, f.start[k]+int(t.count))
	}
	vectors := matrix.New(rows+classes, n)
	means, squares := matrix.New(classes, n), matrix.New(classes, n)
	parallel.IfWorth(classes, 30*float64(rows*n), func(k int) {
		part := vectors.View(f.start[k], 0, int(m.Count(k)), n)
		m.classes[k].centredRows(part, means.Row(k))
		copy(squares.Row(k), columnSquares(factors[classes], part).Row(0))
	})
	for k := 1; k < classes; k++ {
		matrix.Axpy(1, squares.Row(k), squares.Row(0))
	}
	s, keep, err := e.standardise(columns, means, squares.Row(0))
	if err != nil {
		return nil, err
	}
	if len(keep) < n {
		vectors = vectors.Select(nil, keep)
	}
	vectors.ScaleCols(s.scale)
	vectors.View(rows, 0, classes, len(keep)).CopyFrom(s.means)
	f.rows = vectors.View(0, 0, rows, len(keep))
	s.raw, s.span = f, sync.OnceValue(func() *span { return newSpan(vectors, f) })
	return s, nil
}

// standardise does steps 1 and 2 of the rule. It returns a stage that still
// lacks its spread, and the positions of the columns that stay.
func (e *Estimator) standardise(columns []int, means *matrix.Dense, within []float64) (*stage, []int, error) {
	// Offsets from the first mean keep a constant column exactly constant.
	offsets := matrix.New(means.Rows(), means.Cols())
	matrix.Standardize(offsets, means, nil, means.Row(0), nil)
	centre := matrix.Mul(rowMatrix(e.shares), offsets).Row(0)
	matrix.Axpy(1, means.Row(0), centre)
	apart := columnSquares(1, between(e.shares, offsets)).Row(0)

	n := len(columns)
	s := &stage{scale: make([]float64, 0, n), variances: make([]float64, 0, n), floor: negligible, ridge: negligible}
	keep := make([]int, 0, n)
	var constant []int
	for j, column := range columns {
		deviation := math.Sqrt(within[j] + apart[j])
		switch size := max(deviation, math.Abs(centre[j])); {
		case !(deviation < 1e150) || size > 0 && size < 1e-140:
			return nil, nil, fmt.Errorf("column %s holds values that are not finite, "+
				"or too large or too small to square; rescale it",
				e.columnList([]int{column}))
		case deviation <= 8*epsilon*math.Abs(centre[j]):
			constant = append(constant, column)
		default:
			scale := 1 / max(math.Sqrt(within[j]), 1e-3*deviation)
			if e.options.Scaled {
				scale = 1
			}
			keep = append(keep, j)
			s.scale = append(s.scale, scale)
			s.variances = append(s.variances, within[j]*scale*scale)
		}
	}
	if len(keep) == 0 {
		return nil, nil, ErrConstant
	}
	if len(constant) > 0 {
		count := phrase.Count(len(constant), "constant column")
		s.notes = []note.Note{note.New(note.LeftOut, "Dropped %s: %s.", count, e.columnList(constant))}
	}
	s.columns, s.centre, s.means = seq.Pick(columns, keep), seq.Pick(centre, keep), means.Select(nil, keep)
	matrix.Standardize(s.means, s.means, nil, s.centre, s.scale)
	return s, keep, nil
}

func (e *Estimator) columnList(columns []int) note.Columns {
	return namesOf(e.options.ColumnNames, columns)
}

func namesOf(names []string, index []int) []string {
	chosen := make([]string, len(index))
	for i, j := range index {
		chosen[i] = nameOf(names, j)
	}
	return chosen
}
