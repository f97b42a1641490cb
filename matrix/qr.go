package matrix

import "github.com/discern/discern/internal/kernel"

// QR returns the thin factorisation a = q·r by Householder reflections. With k the
// lesser of a's dimensions, q has k orthonormal columns and r has k rows with
// zeros below the diagonal. The diagonal of r may have either sign.
func QR(a *Dense) (q, r *Dense) {
	length, k := a.rows, min(a.rows, a.cols)
	var scratch kernel.Loan
	all := FromStrided(scratch.Matrix(a.cols+2*k, length))
	defer scratch.Release()
	// The work is on transposes, where a column is a run of memory.
	rt, qt := all.View(0, 0, a.cols, length), all.View(a.cols+k, 0, k, length)
	reflectors := all.View(a.cols, 0, k, length)
	kernel.Transpose(rt.grid(), a.grid(), a.rows, a.cols)
	triangulate(rt, reflectors)
	formQ(qt, reflectors)
	return qt.Transpose(), rt.View(0, 0, a.cols, k).Transpose()
}

// Orthonormalize replaces the rows of m, which must not outnumber its columns, by the
// columns of q in the [QR] factorisation of mᵀ.
func Orthonormalize(m *Dense) {
	needShape("Orthonormalize", m, min(m.rows, m.cols), m.cols)
	var scratch kernel.Loan
	reflectors := FromStrided(scratch.Matrix(m.rows, m.cols))
	defer scratch.Release()
	triangulate(m, &reflectors)
	formQ(m, &reflectors)
}

// qrPanel is how many reflections are applied to the rest of a matrix at once.
const qrPanel = 16

// triangulate reflects the rows of m until it is lower triangular, and writes the
// reflectors from the diagonal rightwards.
func triangulate(m, reflectors *Dense) {
	reflectors.Zero()
	for first := 0; first < reflectors.rows; first += qrPanel {
		end, width := min(first+qrPanel, reflectors.rows), m.cols-first
		for i := first; i < end; i++ {
			row, reflector := m.Row(i), reflectors.Row(i)
			copy(reflector[i:], row[i:])
			row[i] = Householder(reflector[i:])
			clear(row[i+1:])
			kernel.ReflectRows(m.grid().From(i+1, first), end-i-1, reflector[first:])
		}
		panel := reflectors.View(first, first, end-first, width)
		reflectBlock(m.View(end, first, m.rows-end, width), panel, Transposed)
	}
}

// formQ sets dst to what [Reflect] makes of the identity, and skips its zeros.
func formQ(dst, reflectors *Dense) {
	dst.Zero()
	dst.AddDiagonal(1)
	for first := (dst.rows - 1) / qrPanel * qrPanel; first >= 0; first -= qrPanel {
		rows, width := dst.rows-first, dst.cols-first
		panel := reflectors.View(first, first, min(qrPanel, rows), width)
		reflectBlock(dst.View(first, first, rows, width), panel, Plain)
	}
}
