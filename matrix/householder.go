package matrix

import (
	"math"

	"github.com/discern/discern/internal/kernel"
)

// Householder replaces x by its reflector: the vector v for which the reflection I − v·vᵀ
// takes x to a multiple of the first axis, and returns that multiple. The length of
// v is √2, or 0 if x is on the axis already.
func Householder(x []float64) float64 {
	head, tail := x[0], kernel.Dot(x[1:], x[1:])
	squares := head*head + tail
	if !inRange(squares) {
		if norm := FromSlice(1, len(x), x).Norm(); norm > 0 && norm <= math.MaxFloat64 {
			for i := range x {
				x[i] /= norm
			}
			return norm * Householder(x)
		}
	}
	if tail == 0 {
		clear(x)
		return head
	}
	norm := math.Copysign(math.Sqrt(squares), head) // the sign avoids cancellation
	factor := 1 / math.Sqrt(squares+head*norm)
	kernel.Scale(factor, x)
	x[0] = factor * (head + norm)
	return -norm
}

// Reflect replaces c by c·Hₖ⋯H₂·H₁, where Hᵢ = I − vᵢ·vᵢᵀ and vᵢ is a row of
// reflectors, made by [Householder]. Left of its diagonal, reflectors must be zero.
func Reflect(c, reflectors *Dense) {
	panel := min(kernel.Pad(1+c.cols/8), 2*tileMultiple) // A larger one costs more to combine than it saves.
	needShape("Reflect", reflectors, reflectors.rows, c.cols)
	needDisjoint("Reflect", c, reflectors)
	for first := (reflectors.rows - 1) / panel * panel; first >= 0; first -= panel {
		count, width := min(panel, reflectors.rows-first), c.cols-first
		reflectBlock(c.View(0, first, c.rows, width), reflectors.View(first, first, count, width), Plain)
	}
}

// fewValues is the size of matrix up to which combining reflections does not pay.
const fewValues = 1024

// reflectBlock multiplies c by op(Hₖ⋯H₁) at once. That product is I − Vᵀ·L⁻¹·V, where
// L is the lower triangle of V·Vᵀ with ones on its diagonal (Joffrain and others,
// "Accumulating Householder transformations, revisited", 2006).
func reflectBlock(c, v *Dense, op Op) {
	k, n := v.rows, v.cols
	if k == 0 || c.rows == 0 {
		return
	}
	if c.rows*n <= fewValues {
		for i := range k {
			if op == Plain {
				i = k - 1 - i
			}
			kernel.ReflectRows(c.grid(), c.rows, v.Row(i))
		}
		return
	}
	var scratch kernel.Loan
	narrow := FromStrided(scratch.Matrix(n+k+c.rows, k))
	defer scratch.Release()
	vt, l := narrow.View(0, 0, n, k), narrow.View(n, 0, k, k)
	kernel.Transpose(vt.grid(), v.grid(), k, n)
	multiply(l, 1, v, Plain, vt, Plain, 0, kernel.LowerC)
	for i := range k {
		l.Set(i, i, 1)
	}
	var more kernel.Loan
	solved := FromStrided(more.Matrix(k, n))
	defer more.Release()
	solved.CopyFrom(v)
	substitute(l, inLower, &solved, op)
	projections := narrow.View(n+k, 0, c.rows, k)
	Product(projections, 1, c, Plain, vt, Plain, 0)
	Product(c, -1, projections, Plain, &solved, Plain, 1)
}
