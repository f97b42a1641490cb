package eigen

import (
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// A tridiagonal is a symmetric matrix after reduction, in borrowed memory.
type tridiagonal struct {
	diagonal, off []float64 // the last element of off is zero
	scale         float64   // that the matrix was multiplied by
	reflectors    matrix.Dense

	// The rows that a solver rotates, as many as the order. They start as zeros, and
	// are padded to whole cache lines.
	basis     matrix.Dense
	basisGrid kernel.Grid

	scratch kernel.Loan
}

// reduce makes t from a, with a basis of the given width.
func (t *tridiagonal) reduce(a *matrix.Dense, width int) (err error) {
	n := a.Rows()
	padded, cols := kernel.Pad(n), kernel.Pad(max(n, width))
	work, grid := borrow(&t.scratch, padded+n+7, cols) // the matrix, the basis and seven vectors
	clear(grid.Data)
	t.scale, err = loadScaled(work.View(0, 0, n, n), a, 0)
	if err != nil {
		return err
	}
	vector := func(i int) []float64 { return work.Row(padded + n + i)[:padded] }
	t.diagonal, t.off = vector(0)[:n], vector(1)[:n]
	t.reflectors = *work.View(0, 0, max(n-2, 0), padded)
	t.basis, t.basisGrid = *work.View(padded, 0, n, kernel.Pad(width)), grid.From(padded, 0)
	v, w, next := vector(2), vector(3), vector(4)
	if n < sharedOrder {
		t.reflect(grid, v, w, next, update)
		return nil
	}
	inHalves(vector(5), vector(6), func(update func(kernel.Symmetric)) { t.reflect(grid, v, w, next, update) })
	return nil
}

// reflect reduces a by Householder reflections (Golub and Van Loan, "Matrix
// Computations", 8.3.1). The matrix is padded with zeros to whole cache lines, and its
// rows become the reflectors. The three vectors are zeros to work in.
//
// A reflection changes the rest of the matrix by −v·wᵀ − w·vᵀ. That is put off until
// the next step reads the matrix anyway, which halves the traffic to memory.
func (t *tridiagonal) reflect(a kernel.Grid, v, w, next []float64, update func(kernel.Symmetric)) {
	n, padded := len(t.diagonal), len(v)
	step := kernel.Symmetric{A: a}
	for k := range n {
		from := k &^ (kernel.Line - 1)
		row := a.Data[k*a.RowStep:][:padded]
		kernel.Axpy(-v[k], w[from:], row[from:])
		kernel.Axpy(-w[k], v[from:], row[from:])
		t.diagonal[k], v[k], w[k] = row[k], 0, 0
		clear(row[:k+1])
		if k == n-1 {
			break
		}
		t.off[k] = matrix.Householder(row[k+1 : n])

		from = (k + 1) &^ (kernel.Line - 1)
		u, p := row[from:], next[from:]
		clear(p)
		step.A.Data = a.Data[from*a.RowStep+from:]
		step.V, step.W, step.U, step.P = v[from:], w[from:], u, p
		step.Upwards = !step.Upwards
		update(step)
		kernel.Axpy(-kernel.Dot(p, u)/2, u, p)
		clear(next[from : k+1])
		copy(v[from:], u)
		w, next = next, w
	}
}

func update(step kernel.Symmetric) { kernel.UpdateAndMultiply(&step) }

// sharedOrder is the order from which a step is worth sharing between two cores.
const sharedOrder = 192

// inHalves gives run a form of update that shares the long steps. It works in two spare vectors.
func inHalves(u, p []float64, run func(update func(kernel.Symmetric))) {
	var halves [2]kernel.Symmetric
	parallel.Halves(func(i int) { update(halves[i]) }, func(both func()) {
		run(func(step kernel.Symmetric) {
			if len(step.P) < sharedOrder {
				update(step)
				return
			}
			// U is a row of the matrix, which one half writes while the other would read it.
			step.U, step.Parts = append(u[:0], step.U...), 2
			halves[0], halves[1] = step, step
			halves[1].Part, halves[1].P = 1, p[:len(step.P)]
			clear(halves[1].P)
			both()
			kernel.Axpy(1, halves[1].P, step.P)
		})
	})
}
