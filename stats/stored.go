package stats

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/matrix"
)

// Stored is one class of a Moments in the form that files keep: its mean and
// scatter or, for wide data, its rows. An empty class has neither.
type Stored struct {
	Count          int64
	Weight         float64       // Σw
	SquaredWeights float64       // Σw²
	Mean           *matrix.Dense // 1×n
	Scatter        *matrix.Dense // Σ w (x - mean)(x - mean)ᵀ
	Rows           *matrix.Dense // Count×n
	Weights        *matrix.Dense // 1×Count
}

// Store returns the classes for saving. They hold rows only if the columns
// outnumber the rows of all classes together.
func (m *Moments) Store() ([]Stored, error) {
	wide := m.Wide()
	if !wide {
		if err := checkBytes(8*float64(m.Len())*square(float64(m.columns)), m.Rows(), m.columns); err != nil {
			return nil, err
		}
	}
	stored := make([]Stored, m.Len())
	for k, t := range m.classes {
		s := Stored{Count: t.count, Weight: t.weight, SquaredWeights: t.squares}
		switch {
		case t.count == 0:
		case wide:
			s.Rows, s.Weights = t.heldRows(m.columns), rowMatrix(t.weights)
		default:
			all := t.sums(m.columns)
			all.scatter.MirrorLower()
			s.Mean, s.Scatter = rowMatrix(all.mean), all.scatter
		}
		stored[k] = s
	}
	return stored, nil
}

// Restore checks stored classes and returns their Moments.
func Restore(columns int, classes []Stored) (*Moments, error) {
	m := &Moments{columns: columns}
	for k, s := range classes {
		t, err := s.tally(columns)
		if err != nil {
			return nil, fmt.Errorf("class %d: %w", k+1, err)
		}
		m.classes = append(m.classes, t)
	}
	return m, nil
}

func (s Stored) tally(columns int) (*tally, error) {
	has := func(m *matrix.Dense, rows int64, cols int64) bool {
		return m != nil && int64(m.Rows()) == rows && int64(m.Cols()) == cols && m.Finite()
	}
	n, t := int64(columns), new(tally)
	switch {
	case s.Count == 0:
	case s.Count < 0 || s.Count > 1<<48 || !(s.Weight > 0 && s.Weight <= math.MaxFloat64 && s.SquaredWeights >= 0):
		return nil, errors.New("its count or weight is out of range")
	case has(s.Rows, s.Count, n) && has(s.Weights, 1, s.Count):
		if slices.Min(s.Weights.Row(0)) <= 0 {
			return nil, errors.New("a row's weight is not positive")
		}
		t.held, t.weights = slices.Concat(s.Rows.ToRows()...), slices.Clone(s.Weights.Row(0))
	case has(s.Mean, 1, n) && has(s.Scatter, n, n):
		if slices.ContainsFunc(s.Scatter.Diag(), func(v float64) bool { return v < 0 }) {
			return nil, errors.New("a variance is negative")
		}
		t.folded.merge(&sums{totals{s.Count, s.Weight, s.SquaredWeights}, s.Mean.Row(0), s.Scatter})
	default:
		return nil, fmt.Errorf("it has neither finite rows nor a finite mean and scatter of %d columns", columns)
	}
	t.recount()
	return t, nil
}

// Moments returns the moments of a sample of the given size that has exactly
// these shares, means and covariances.
func (c *Classes) Moments(rows float64) *Moments {
	m := &Moments{columns: c.Dim()}
	for k, share := range c.shares {
		weight, t := share*rows, new(tally)
		t.merge(&sums{totals{max(1, int64(weight)), weight, weight}, c.Mean(k), c.Covariance(k)})
		t.folded.scatter.Scale(weight)
		m.classes = append(m.classes, t)
	}
	return m
}
