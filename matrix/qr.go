package matrix

import (
	"math"

	"github.com/discern/discern/internal/kernel"
)

// QR returns the thin factorisation a = q·r by Householder reflections. With k the
// lesser of a's dimensions, q has k orthonormal columns and r has k rows with
// zeros below the diagonal. The diagonal of r may have either sign.
func QR(a *Dense) (q, r *Dense) {
	length, k := a.rows, min(a.rows, a.cols)
	var scratch kernel.Loan
	all := FromStrided(scratch.Matrix(a.cols+2*k, length))
	defer scratch.Release()
	// The work is on transposes, where a column is a run of memory.
	rt, mirrors, qt := all.View(0, 0, a.cols, length), all.View(a.cols, 0, k, length), all.View(a.cols+k, 0, k, length)
	kernel.Transpose(rt.grid(), a.grid(), a.rows, a.cols)
	triangulate(rt, mirrors)
	reflectedAxes(qt, mirrors)
	return qt.Transpose(), rt.View(0, 0, a.cols, k).Transpose()
}

// Orthonormalize replaces the rows of m, which must not outnumber its columns, by the
// columns of q in the [QR] factorisation of mᵀ.
func Orthonormalize(m *Dense) {
	needShape("Orthonormalize", m, min(m.rows, m.cols), m.cols)
	var scratch kernel.Loan
	mirrors := FromStrided(scratch.Matrix(m.rows, m.cols))
	defer scratch.Release()
	triangulate(m, &mirrors)
	reflectedAxes(m, &mirrors)
}

// qrPanel is how many reflections are applied to the rest of a matrix at once.
const qrPanel = 16

// triangulate reflects the rows of m until it is lower triangular, and writes the
// mirrors from the diagonal rightwards.
func triangulate(m, mirrors *Dense) {
	mirrors.Zero()
	for first := 0; first < mirrors.rows; first += qrPanel {
		end, width := min(first+qrPanel, mirrors.rows), m.cols-first
		for i := first; i < end; i++ {
			row, mirror := m.Row(i), mirrors.Row(i)
			copy(mirror[i:], row[i:])
			row[i] = Householder(mirror[i:])
			clear(row[i+1:])
			kernel.ReflectRows(m.grid().From(i+1, first), end-i-1, mirror[first:])
		}
		reflectBlock(m.View(end, first, m.rows-end, width), mirrors.View(first, first, end-first, width), Transposed)
	}
}

// reflectedAxes sets dst to what [Reflect] makes of the identity, and skips its zeros.
func reflectedAxes(dst, mirrors *Dense) {
	dst.Zero()
	dst.AddDiagonal(1)
	for first := (dst.rows - 1) / qrPanel * qrPanel; first >= 0; first -= qrPanel {
		rows, width := dst.rows-first, dst.cols-first
		reflectBlock(dst.View(first, first, rows, width), mirrors.View(first, first, min(qrPanel, rows), width), Plain)
	}
}

// Householder replaces x by its mirror: the vector v for which the reflection I − v·vᵀ
// takes x to a multiple of the first axis, and returns that multiple. The length of
// v is √2, or 0 if x is on the axis already.
func Householder(x []float64) float64 {
	head, tail := x[0], kernel.Dot(x[1:], x[1:])
	squares := head*head + tail
	if !safe(squares) {
		if norm := asRow(x).Norm(); norm > 0 && norm <= math.MaxFloat64 {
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
// mirrors, made by [Householder]. Left of its diagonal, mirrors must be zero.
func Reflect(c, mirrors *Dense) {
	panel := min(kernel.Pad(1+c.cols/8), 2*grain) // joining its mirrors costs in proportion
	needShape("Reflect", mirrors, mirrors.rows, c.cols)
	needDisjoint("Reflect", c, mirrors)
	for first := (mirrors.rows - 1) / panel * panel; first >= 0; first -= panel {
		width := c.cols - first
		reflectBlock(c.View(0, first, c.rows, width), mirrors.View(first, first, min(panel, mirrors.rows-first), width), Plain)
	}
}

// fewValues is the size of matrix up to which joining reflections does not pay.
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
	vt, l, along := narrow.View(0, 0, n, k), narrow.View(n, 0, k, k), narrow.View(n+k, 0, c.rows, k)
	kernel.Transpose(vt.grid(), v.grid(), k, n)
	multiply(l, 1, v, Plain, vt, Plain, 0, kernel.LowerC)
	for i := range k {
		l.Set(i, i, 1)
	}
	var more kernel.Loan
	solved := FromStrided(more.Matrix(k, n))
	defer more.Release()
	solved.CopyFrom(v)
	substitute(l, &solved, op)
	Product(along, 1, c, Plain, vt, Plain, 0)
	Product(c, -1, along, Plain, &solved, Plain, 1)
}
