package eigen

import (
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
)

// tridiagonalize reduces a symmetric matrix of order n by Householder reflections
// (Golub and Van Loan, "Matrix Computations", 8.3.1). The matrix is padded with
// zeros to whole cache lines, and its rows become the mirrors. The last element of
// off is zero.
//
// A reflection changes the rest of the matrix by −v·wᵀ − w·vᵀ. That is put off until
// the next step reads the matrix anyway, which halves the traffic to memory.
func tridiagonalize(a kernel.Grid, n int) (diagonal, off []float64) {
	results := make([]float64, 2*n)
	diagonal, off = results[:n:n], results[n:]
	padded := kernel.Pad(n)
	work, scratch := borrow(3, padded)
	defer scratch.Release()
	work.Zero()
	v, w, next := work.Row(0), work.Row(1), work.Row(2)
	step := kernel.Symmetric{A: a}
	for k := range n {
		from := k &^ (kernel.Line - 1)
		row := a.Data[k*a.RowStep:][:padded]
		kernel.Axpy(-v[k], w[from:], row[from:])
		kernel.Axpy(-w[k], v[from:], row[from:])
		diagonal[k], v[k], w[k] = row[k], 0, 0
		clear(row[:k+1])
		if k == n-1 {
			break
		}
		off[k] = matrix.Householder(row[k+1 : n])

		from = (k + 1) &^ (kernel.Line - 1)
		u, p := row[from:], next[from:]
		clear(p)
		step.A.Data, step.V, step.W, step.U, step.P = a.Data[from*a.RowStep+from:], v[from:], w[from:], u, p
		step.Upwards = !step.Upwards
		kernel.UpdateAndMultiply(&step)
		kernel.Axpy(-kernel.Dot(p, u)/2, u, p)
		clear(next[from : k+1])
		copy(v[from:], u)
		w, next = next, w
	}
	return diagonal, off
}
