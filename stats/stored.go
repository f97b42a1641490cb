package stats

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
)

// Stored is one class of a Moments in the form that files keep: its mean, and its
// scatter or a factor of that. An empty class has none of them.
type Stored struct {
	Count  int64   // of rows
	Cases  float64 // the sum of their counts; 0 if that and the Modes were not recorded
	Size   float64 // (Σw)²/Σw², over the cases
	Weight float64 // Σw

	Mean    *matrix.Dense // 1×n
	Scatter *matrix.Dense // Σ w (x - mean)(x - mean)ᵀ
	// Factor stands for the scatter FactorᵀFactor of a class with no more rows than
	// columns. Its Count-1 rows are principal axes, so it tells no more than the scatter.
	Factor *matrix.Dense
	// Modes has four rows: a column's most frequent value and its cases, and the same
	// for the next. It is nil if no value recurs.
	Modes *matrix.Dense

	// Rows (Count×n) and Weights (1×Count) may replace the mean and scatter in [FromStored].
	Rows, Weights *matrix.Dense
}

// Store returns the classes for saving.
func (m *Moments) Store() ([]Stored, error) {
	stored := make([]Stored, m.Len())
	for k, t := range m.classes {
		if t.count == 0 {
			continue
		}
		modes := t.allModes(m.columns)
		s := Stored{Count: t.count, Cases: modes.cases, Size: t.size(), Weight: t.weight, Modes: modes.matrix()}
		if t.outgrown(m.columns) {
			all := t.sums(m.columns)
			all.scatter.MirrorLower()
			s.Mean, s.Scatter = rowMatrix(all.mean), all.scatter
		} else {
			centred := matrix.New(len(t.masses), m.columns)
			s.Mean = matrix.New(1, m.columns)
			t.centredRows(centred, s.Mean.Row(0))
			var err error
			s.Factor, err = principalFactor(centred)
			if err != nil {
				return nil, err
			}
		}
		stored[k] = s
	}
	return stored, nil
}

// principalFactor rotates centred rows onto their principal axes, and leaves out the
// last, which is zero. It is nil for one row.
func principalFactor(centred *matrix.Dense) (*matrix.Dense, error) {
	count := centred.Rows() - 1
	if count == 0 {
		return nil, nil
	}
	scale := reciprocals(deviations(columnSquares(1, centred).Row(0)))
	standard := centred.Clone()
	standard.ScaleCols(scale)
	d, err := eigen.Sym(gram(1, standard, matrix.Plain))
	if err != nil {
		return nil, err
	}
	factor := matrix.Mul(d.Vectors.View(0, 0, count, count+1), centred)
	// An axis's sign would otherwise follow from the rows.
	signs := make([]float64, count)
	for i := range signs {
		signs[i] = math.Copysign(1, matrix.Dot(factor.Row(i), scale))
	}
	factor.ScaleRows(signs)
	return factor, nil
}

func (m *modes) matrix() *matrix.Dense {
	if !slices.ContainsFunc(m.top, func(pair [2]mode) bool { return pair[0].cases > 0 }) {
		return nil
	}
	columns := matrix.New(len(m.top), 4)
	for j, pair := range m.top {
		copy(columns.Row(j), []float64{pair[0].value, pair[0].cases, pair[1].value, pair[1].cases})
	}
	return columns.Transpose()
}

// FromStored undoes [Moments.Store], and checks the classes.
func FromStored(columns int, classes []Stored) (*Moments, error) {
	m := &Moments{columns: columns}
	for k, s := range classes {
		t := new(tally)
		if s.Count != 0 {
			if err := cmp.Or(s.restoreSums(t, columns), s.restoreModes(t, columns)); err != nil {
				return nil, fmt.Errorf("class %d: %w", k+1, err)
			}
		}
		m.classes = append(m.classes, t)
	}
	return m, nil
}

func hasShape(m *matrix.Dense, rows int64, cols int) bool {
	return m != nil && int64(m.Rows()) == rows && m.Cols() == cols && m.Finite()
}

func (s Stored) restoreSums(t *tally, n int) error {
	positive := func(x float64) bool { return x > 0 && x <= math.MaxFloat64 }
	hold := func(rows *matrix.Dense, weights []float64, counted bool) {
		t.held = slices.Concat(rows.ToRows()...)
		for _, weight := range weights { // Such counts give the class its size.
			t.masses = append(t.masses, mass{weight, s.Size * (weight / s.Weight), counted})
		}
	}
	switch {
	case s.Count < 0 || s.Count > 1<<48 || !positive(s.Weight) || !positive(s.Size) ||
		s.Cases != 0 && !positive(s.Cases):
		return errors.New("its count, size or weight is out of range")
	case hasShape(s.Rows, s.Count, n) && hasShape(s.Weights, 1, s.Rows.Rows()):
		if slices.Min(s.Weights.Row(0)) <= 0 {
			return errors.New("a row's weight is not positive")
		}
		hold(s.Rows, s.Weights.Row(0), false)
	case hasShape(s.Mean, 1, n) && hasShape(s.Scatter, int64(n), n):
		if slices.ContainsFunc(s.Scatter.Diag(), func(v float64) bool { return v < 0 }) {
			return errors.New("a variance is negative")
		}
		t.folded.merge(&sums{totals{s.Count, s.Weight, s.Size}, s.Mean.Row(0), s.Scatter})
	case hasShape(s.Mean, 1, n) && (s.Count == 1 || hasShape(s.Factor, s.Count-1, n)):
		weight := s.Weight / float64(s.Count)
		hold(s.standIns(weight), slices.Repeat([]float64{weight}, int(s.Count)), true)
	default:
		return fmt.Errorf("it has no finite mean and scatter of %d columns", n)
	}
	t.recount()
	return nil
}

// standIns returns rows of the given weight that have the class's mean and scatter.
// They are Helmert's contrasts times the factor.
func (s Stored) standIns(weight float64) *matrix.Dense {
	rows := matrix.New(int(s.Count), s.Mean.Cols())
	later := slices.Clone(s.Mean.Row(0)) // with what the later contrasts give every row
	for i := rows.Rows() - 1; i >= 0; i-- {
		copy(rows.Row(i), later)
		if i > 0 {
			unit := 1 / math.Sqrt(weight) / math.Sqrt(float64(i)*float64(i+1))
			matrix.Axpy(-float64(i)*unit, s.Factor.Row(i-1), rows.Row(i))
			matrix.Axpy(unit, s.Factor.Row(i-1), later)
		}
	}
	return rows
}

func (s Stored) restoreModes(t *tally, n int) error {
	switch {
	case s.Cases == 0 && t.folded.count > 0:
		t.modes = inferModes(&t.folded)
	case s.Modes == nil:
		t.modes.cases = s.Cases
	case !hasShape(s.Modes, 4, n) || min(slices.Min(s.Modes.Row(1)), slices.Min(s.Modes.Row(3))) < 0:
		return errors.New("its modes are out of shape or range")
	default:
		t.modes.cases = s.Cases
		for j, column := range s.Modes.Transpose().ToRows() {
			t.modes.set(j, n, [2]mode{{column[0], column[1]}, {column[2], column[3]}})
		}
	}
	return nil
}

// inferModes finds the modes that moments alone give away: those of a constant
// column, and of one whose variance is that of zeros and ones.
func inferModes(s *sums) modes {
	m := modes{cases: s.size()}
	for j, mean := range s.mean {
		switch variance := s.scatter.At(j, j) / s.weight; {
		case variance == 0:
			m.set(j, len(s.mean), [2]mode{{mean, m.cases}})
		case math.Abs(variance-mean*(1-mean)) <= 1e-9*variance:
			ones := max(1, math.Round(mean*m.cases))
			m.set(j, len(s.mean), [2]mode{{0, m.cases - ones}, {1, ones}})
		}
	}
	return m
}
