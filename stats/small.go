package stats

import (
	"math"

	"github.com/discern/discern/matrix"
)

// epsilon is the spacing of floating-point numbers at 1.
const epsilon = 0x1p-52

func isSequence(s []int, n int) bool {
	for i, v := range s {
		if v != i {
			return false
		}
	}
	return len(s) == n
}

func square(x float64) float64 { return x * x }

func rowMatrix(v []float64) *matrix.Dense { return matrix.FromSlice(1, len(v), v) }

// blend returns (1-t)·a + t·b, which is a itself when t is 0.
func blend(a, b *matrix.Dense, t float64) *matrix.Dense {
	if t == 0 {
		return a
	}
	out := a.Clone()
	out.Scale(1 - t)
	out.AddScaled(t, b)
	return out
}

// gram returns factor·op(a)·op(a)ᵀ.
func gram(factor float64, a *matrix.Dense, op matrix.Op) *matrix.Dense {
	n := a.Rows()
	if op == matrix.Transposed {
		n = a.Cols()
	}
	out := matrix.New(n, n)
	matrix.RankUpdate(out, factor, a, op, 0)
	out.MirrorLower()
	return out
}

// deviations returns the square roots of variances.
func deviations(variances []float64) []float64 {
	out := make([]float64, len(variances))
	for i, v := range variances {
		out[i] = math.Sqrt(v)
	}
	return out
}

// reciprocals returns 1/x for each x, and 0 for 0.
func reciprocals(x []float64) []float64 {
	out := make([]float64, len(x))
	for i, v := range x {
		if v != 0 {
			out[i] = 1 / v
		}
	}
	return out
}
