package eigen

import (
	"math"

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
	for k := range n {
		from := k &^ (kernel.Line - 1)
		row := a.From(k, 0).Data[:padded]
		kernel.Axpy(-v[k], w[from:], row[from:])
		kernel.Axpy(-w[k], v[from:], row[from:])
		diagonal[k], v[k], w[k] = row[k], 0, 0
		clear(row[:k+1])
		if k == n-1 {
			break
		}
		off[k] = matrix.Mirror(row[k+1 : n])

		from = (k + 1) &^ (kernel.Line - 1)
		u, p := row[from:], next[from:]
		clear(p)
		kernel.UpdateAndMultiply(&kernel.Symmetric{A: a.From(from, from), V: v[from:], W: w[from:], U: u, P: p})
		kernel.Axpy(-kernel.Dot(p, u)/2, u, p)
		clear(next[from : k+1])
		copy(v[from:], u)
		w, next = next, w
	}
	return diagonal, off
}

// maxIterations bounds the sweeps of Jacobi and the steps of QL for one eigenvalue.
var maxIterations = 60

// implicitQL diagonalises a small tridiagonal matrix by the QL algorithm with
// Wilkinson's shift, and applies each rotation to the rows of vectors. The last
// element of off is used as scratch.
func implicitQL(diagonal, off []float64, vectors *matrix.Dense) error {
	n := len(diagonal)
	for first := range n {
		for iteration := 0; ; iteration++ {
			last := first // of the block that has not split off
			for last < n-1 && math.Abs(off[last]) > ulp/2*(math.Abs(diagonal[last])+math.Abs(diagonal[last+1])+ulp) {
				last++
			}
			if last == first {
				break
			}
			if iteration == maxIterations {
				return ErrNoConvergence
			}
			chase(diagonal[first:last+1], off[first:last+1], vectors.View(first, 0, last+1-first, vectors.Cols()))
		}
	}
	return nil
}

// chase is one step of QL: it chases a bulge from the bottom of the matrix to the
// top. The recurrence is that of Bowdler, Martin, Reinsch and Wilkinson (1968),
// arranged so that its square root and its division need not wait for each other.
func chase(d, e []float64, vectors *matrix.Dense) {
	last := len(d) - 1
	half := (d[1] - d[0]) / 2
	shift := d[0] - e[0]*e[0]/(half+math.Copysign(math.Sqrt(half*half+e[0]*e[0]), half))
	c, s, g, p := 1.0, 1.0, d[last]-shift, 0.0
	for i := last - 1; i >= 0; i-- {
		bulge, b, below := s*e[i], c*e[i], d[i+1]-p
		squares := bulge*bulge + g*g
		if squares < 0x1p-900 { // the matrix has split by itself
			d[i+1], e[i+1], e[last] = below, 0, 0
			return
		}
		root, inverse := math.Sqrt(squares), 1/squares
		t := (d[i]-below)*bulge + 2*g*b
		c, s = g*inverse*root, bulge*inverse*root
		p, g = bulge*t*inverse, g*t*inverse-b
		d[i+1], e[i+1] = below+p, root
		kernel.Rotate(vectors.Row(i), vectors.Row(i+1), c, s)
	}
	d[0], e[0], e[last] = d[0]-p, g, 0
}
