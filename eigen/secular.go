package eigen

import (
	"math"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// secular is the equation 1 + Σ weights[i]² / (poles[i] − λ) = 0, for ascending
// poles and no zero weight. It has one root above each pole, and these are the
// eigenvalues of diag(poles) + weights·weightsᵀ.
type secular struct {
	poles, weights []float64
	roots          []root // the largest few or all, ascending
}

// A root is kept as an offset from the nearest pole, so that its distance from
// every pole is known to full precision.
type root struct{ origin, offset float64 }

func (r root) value() float64 { return r.origin + r.offset }

// rootsPerTask is enough work to repay waking another core.
const rootsPerTask = 128

// solveSecular finds the count largest roots.
func solveSecular(poles, weights []float64, count int) *secular {
	s := &secular{poles, weights, make([]root, count)}
	parallel.Ranges(count, rootsPerTask, func(lo, hi int) {
		var scratch kernel.Loan
		defer scratch.Release()
		work := scratch.Values(len(poles))
		for i := lo; i < hi; i++ {
			s.roots[i] = s.rootAbove(len(poles)-count+i, work)
		}
	})
	return s
}

// rootAbove finds the root above pole j by Li's "middle way" (LAPACK Working Note
// 89): the terms on each side are modelled by their nearest pole and a constant,
// matched in value and slope. A bracket keeps the iteration safe.
func (s *secular) rootAbove(j int, scratch []float64) root {
	poles, weights := s.poles, s.weights
	if len(poles) == 1 {
		return root{poles[0], weights[0] * weights[0]}
	}
	outermost := j == len(poles)-1
	split := min(j+1, len(poles)-1) // the model's poles lie on either side of it
	gap := poles[split] - poles[split-1]
	low, high := 0.0, gap
	if outermost {
		high = 2 * kernel.Dot(weights, weights)
	}
	origin, x := poles[j], high/2
	for iteration := 0; ; iteration++ {
		left, leftSlope := kernel.Quotients(scratch, weights[:split], poles, origin, x)
		right, rightSlope := kernel.Quotients(scratch, weights[split:], poles[split:], origin, x)
		f := 1 + left + right
		if math.Abs(f) <= 2*ulp*(1+math.Abs(left)+math.Abs(right)) {
			return root{origin, x}
		}
		switch {
		case f > 0:
			high = x
		case iteration == 0 && !outermost: // the pole above is the nearer
			origin, x = poles[split], -x
			low, high = x, 0
		default:
			low = x
		}
		a, b := poles[split-1]-origin, poles[split]-origin
		toA, toB := a-x, b-x
		next := modelRoot(f-toA*leftSlope-toB*rightSlope, toA*toA*leftSlope, a, toB*toB*rightSlope, b, outermost)
		if math.Abs(next-x) <= 2*ulp*math.Abs(x) {
			return root{origin, next}
		}
		if !(low < next && next < high) || iteration > 100 {
			next = (low + high) / 2
			if next == low || next == high {
				return root{origin, x}
			}
		}
		x = next
	}
}

// modelRoot solves c + p/(a − x) + q/(b − x) = 0, where a < b and one of them is zero.
// It returns the root between them, or the one above both.
func modelRoot(c, p, a, q, b float64, above bool) float64 {
	linear, constant := c*(a+b)+p+q, p*b+q*a
	t := c*(b-a) + q - p
	radical := math.Sqrt(t*t + 4*p*q)
	if !above {
		radical = -radical
	}
	if (linear > 0) == above { // of the two formulas, the one without cancellation
		return (linear + radical) / (2 * c)
	}
	return 2 * constant / (linear - radical)
}

// exactWeights returns the weights for which the computed roots are exact, by
// Löwner's formula. Eigenvectors made from these are orthogonal however close the
// roots lie (Gu and Eisenstat, 1994).
func (s *secular) exactWeights() []float64 {
	exact := make([]float64, len(s.poles))
	parallel.Ranges(len(exact), rootsPerTask, func(lo, hi int) {
		poles := s.poles[:len(s.roots)]
		for i := lo; i < hi; i++ {
			pole, product := poles[i], 1.0
			for j, r := range s.roots {
				distance := (r.origin - pole) + r.offset
				if j != i {
					distance /= poles[j] - pole
				}
				product *= distance
			}
			exact[i] = math.Copysign(math.Sqrt(product), s.weights[i])
		}
	})
	return exact
}

// vectors writes the unit eigenvector of each root to a row of dst, with the poles
// in the given order.
func (s *secular) vectors(dst *matrix.Dense, order []int) {
	weights := s.weights
	if len(s.roots) == len(s.poles) {
		weights = s.exactWeights()
	}
	poles, picked := seq.Pick(s.poles, order), seq.Pick(weights, order)
	parallel.Ranges(len(s.roots), 2*rootsPerTask, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			_, squares := kernel.Quotients(dst.Row(i), picked, poles, s.roots[i].origin, s.roots[i].offset)
			kernel.Scale(1/math.Sqrt(squares), dst.Row(i))
		}
	})
}
