package matrix

import "math"

// QR returns the thin factorisation a = q·r.
func QR(a *Dense) (q, r *Dense) {
	k := min(a.rows, a.cols)
	t, v, qt := a.Transpose(), New(k, a.rows), New(k, a.rows)
	reflect := func(m *Dense, j int) {
		for i := j; i < m.rows; i++ {
			Axpy(-Dot(m.Row(i), v.Row(j)), v.Row(j), m.Row(i))
		}
	}
	for j := range k {
		x := v.Row(j)[j:]
		copy(x, t.Row(j)[j:])
		if norm := math.Sqrt(Dot(x, x)); norm > 0 {
			x[0] += math.Copysign(norm, x[0])
			FromSlice(1, len(x), x).Scale(1 / math.Sqrt(norm*math.Abs(x[0])))
		}
		reflect(t, j)
		clear(t.Row(j)[j+1:])
	}
	qt.AddDiagonal(1)
	for j := k - 1; j >= 0; j-- {
		reflect(qt, j)
	}
	return qt.Transpose(), t.View(0, 0, a.cols, k).Transpose()
}
