package prepare

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// Knots is how many points define a column's normal scores.
const Knots = 17

// A Curve takes a column's values to normal scores: Φ⁻¹ of the share of the rows that lie
// below, with half of those that tie. It is straight between its knots, and flat past the
// ends. With fewer values than knots, the last is repeated.
type Curve struct{ Values, Scores [Knots]float64 }

// Score returns a value's normal score. NaN and the infinities stay as they are.
func (c *Curve) Score(x float64) float64 {
	if !(x > c.Values[0] && x < c.Values[Knots-1]) {
		return c.pastEnds(x)
	}
	i := 0
	for step := Knots / 2; step > 0; step /= 2 {
		i += step & -kernel.OneIf(x >= c.Values[i+step])
	}
	return c.Scores[i] + (x-c.Values[i])/(c.Values[i+1]-c.Values[i])*(c.Scores[i+1]-c.Scores[i])
}

// Value undoes Score.
func (c *Curve) Value(score float64) float64 {
	return (&Curve{Values: c.Scores, Scores: c.Values}).Score(score)
}

func (c *Curve) pastEnds(x float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return x
	case x <= c.Values[0]:
		return c.Scores[0]
	}
	return c.Scores[Knots-1]
}

// Normal holds a curve for each column of a row, or nil for one that stays as it is.
type Normal []*Curve

// NewNormal learns a curve for each of the listed columns that has three or more values.
// The rows have no missing value there. Weights may be nil.
func NewNormal(rows *matrix.Dense, weights []float64, columns []int) Normal {
	normal := make(Normal, rows.Cols())
	parallel.Ranges(len(columns), 8, func(lo, hi int) {
		values := make([]weighted, rows.Rows())
		for _, j := range columns[lo:hi] {
			for i := range values {
				values[i] = weighted{rows.At(i, j), 1}
				if weights != nil {
					values[i].weight = weights[i]
				}
			}
			normal[j] = newCurve(values)
		}
	})
	return normal
}

type weighted struct{ value, weight float64 }

// newCurve spaces its knots evenly in the score. It overwrites the values.
func newCurve(values []weighted) *Curve {
	slices.SortFunc(values, func(a, b weighted) int { return cmp.Compare(a.value, b.value) })
	distinct, total := values[:0], 0.0
	for _, v := range values {
		total += v.weight
		if last := len(distinct) - 1; last >= 0 && distinct[last].value == v.value {
			distinct[last].weight += v.weight
		} else {
			distinct = append(distinct, v)
		}
	}
	if len(distinct) < 3 {
		return nil
	}
	shares, below := make([]float64, len(distinct)), 0.0
	for i, v := range distinct {
		const least = 1e-12 // A share of 0 or 1 has no score.
		shares[i] = min(max((below+v.weight/2)/total, least), 1-least)
		below += v.weight
	}
	score := func(share float64) float64 { return math.Sqrt2 * math.Erfinv(2*share-1) }
	c, last := new(Curve), len(shares)-1
	low, high := score(shares[0]), score(shares[last])
	for knot := range Knots {
		i := min(knot, last)
		if len(shares) > Knots {
			i = nearest(shares, math.Erfc(-(low+(high-low)*float64(knot)/(Knots-1))/math.Sqrt2)/2)
		}
		c.Values[knot], c.Scores[knot] = distinct[i].value, score(shares[i])
	}
	return c
}

// nearest returns the place of the sorted value that is nearest to x, or the first of two that are as near.
func nearest(sorted []float64, x float64) int {
	i, _ := slices.BinarySearch(sorted, x)
	if i == len(sorted) || i > 0 && x-sorted[i-1] <= sorted[i]-x+1e-12 {
		return i - 1
	}
	return i
}

// Changes reports whether any column has a curve.
func (n Normal) Changes() bool {
	return slices.ContainsFunc(n, func(c *Curve) bool { return c != nil })
}

// Apply turns the rows into normal scores, in place.
func (n Normal) Apply(rows *matrix.Dense) {
	for i := range rows.Rows() {
		row := rows.Row(i)
		for j, curve := range n {
			if curve != nil {
				row[j] = curve.Score(row[j])
			}
		}
	}
}

// Matrix returns a row for each column: its knots' values and then their scores, or zeros if
// it has no curve. It is nil if n is.
func (n Normal) Matrix() *matrix.Dense {
	if n == nil {
		return nil
	}
	m := matrix.New(len(n), 2*Knots)
	for j, curve := range n {
		if curve != nil {
			copy(m.Row(j), slices.Concat(curve.Values[:], curve.Scores[:]))
		}
	}
	return m
}

// NormalOf undoes [Normal.Matrix], and checks that the knots are in order.
func NormalOf(m *matrix.Dense) (Normal, error) {
	if m == nil {
		return nil, nil
	}
	n := make(Normal, m.Rows())
	for j := range n {
		values, scores := m.Row(j)[:Knots], m.Row(j)[Knots:]
		if !slices.IsSorted(values) || !slices.IsSorted(scores) || math.IsInf(values[Knots-1]-values[0], 0) {
			return nil, errors.New("the knots of its normal scores are out of order")
		}
		if values[0] < values[Knots-1] {
			n[j] = &Curve{[Knots]float64(values), [Knots]float64(scores)}
		}
	}
	return n, nil
}
