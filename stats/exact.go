package stats

import (
	"fmt"
	"math"

	"github.com/discern/discern/internal/special"
)

// A Boundary decides between two classes on a line: it chooses the first where
// A·y² + B·y + C is not negative.
type Boundary struct{ A, B, C float64 }

// ExactError returns the probability that the boundary misclassifies a draw
// from two classes in one dimension.
func ExactError(c *Classes, b Boundary) float64 {
	if c.Len() != 2 || c.Dim() != 1 {
		panic(fmt.Sprintf("stats: exact error of %d classes in %d dimensions; want 2 in 1", c.Len(), c.Dim()))
	}
	low, high, firstInside := b.interval()
	wrong := 0.0
	for k, share := range c.shares {
		mean, deviation := c.Mean(k)[0], math.Sqrt(c.Variances(k)[0])
		from, to := (low-mean)/deviation, (high-mean)/deviation
		if firstInside == (k == 0) {
			wrong += share * (special.NormalTail(-from) + special.NormalTail(to))
		} else {
			wrong += share * special.NormalMass(from, to)
		}
	}
	return wrong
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
