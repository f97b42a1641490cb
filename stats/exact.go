package stats

import (
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/internal/special"
)

// A Boundary decides between two classes on a line: it chooses the first where
// A·y² + B·y + C is not negative.
type Boundary struct{ A, B, C float64 }

// ExactError returns the probability that the boundary misclassifies a draw
// from two classes in one dimension.
func ExactError(c *Classes, b Boundary) float64 { return ExactErrorOfScores(c, []Boundary{b, {}}) }

// ExactErrorOfScores is ExactError for any number of classes in one dimension. The rule
// gives a point y to the class k whose score, A·y² + B·y + C from scores[k], is highest.
func ExactErrorOfScores(c *Classes, scores []Boundary) float64 {
	if c.Len() != len(scores) || c.Dim() != 1 {
		panic(fmt.Sprintf("stats: exact error of %d classes in %d dimensions; want %d in 1",
			c.Len(), c.Dim(), len(scores)))
	}
	wrong := 0.0
	for k, share := range c.shares {
		mean, deviation := c.Mean(k)[0], math.Sqrt(c.Variances(k)[0])
		reached := math.Inf(-1) // The stretches overlap, so count each point once.
		for _, lost := range lostStretches(scores, k) {
			if from, to := max(lost[0], reached), lost[1]; to > from {
				wrong += share * special.NormalMass((from-mean)/deviation, (to-mean)/deviation)
				reached = to
			}
		}
	}
	return wrong
}

// lostStretches returns those where some other class beats class k, by their starts.
// A tie goes to the earlier class.
func lostStretches(scores []Boundary, k int) (lost [][]float64) {
	for j := range scores {
		if j == k {
			continue
		}
		first, second := scores[min(j, k)], scores[max(j, k)]
		low, high, firstInside := Boundary{first.A - second.A, first.B - second.B, first.C - second.C}.interval()
		if firstInside == (k < j) {
			lost = append(lost, []float64{math.Inf(-1), low}, []float64{high, math.Inf(1)})
		} else {
			lost = append(lost, []float64{low, high})
		}
	}
	slices.SortFunc(lost, slices.Compare)
	return lost
}

// interval returns a stretch of the line that goes to one class, the rest
// going to the other.
func (b Boundary) interval() (low, high float64, firstInside bool) {
	discriminant := b.B*b.B - 4*b.A*b.C
	switch {
	case b.A == 0 && b.B != 0:
		return -b.C / b.B, math.Inf(1), b.B > 0
	case discriminant <= 0:
		return math.Inf(-1), math.Inf(1), b.A > 0 || b.A == 0 && b.C >= 0
	}
	// This form of the roots does not cancel when A is tiny.
	q := -(b.B + math.Copysign(math.Sqrt(discriminant), b.B)) / 2
	return min(q/b.A, b.C/q), max(q/b.A, b.C/q), b.A < 0
}
