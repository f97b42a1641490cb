package eigen

import (
	"cmp"
	"math"
	"slices"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// leafOrder is the order up to which QL is faster than dividing further.
const leafOrder = 32

// divideAndConquer solves a tridiagonal matrix of norm about 1 by Cuppen's method
// (1981): it is two smaller ones plus a matrix of rank one. The diagonal becomes the
// eigenvalues, in no order. The rows of vectors, zero on entry and padded to whole
// cache lines, become the eigenvectors; grid is the same matrix. off holds the
// off-diagonal, and one unused element.
func divideAndConquer(diagonal, off []float64, vectors *matrix.Dense, grid kernel.Grid) error {
	n := len(diagonal)
	if n <= leafOrder {
		vectors.AddDiagonal(1)
		return implicitQL(diagonal, off, grid, vectors.Cols())
	}
	h := kernel.Pad(n/2 - kernel.Line/2)
	coupling := off[h-1]
	diagonal[h-1] -= math.Abs(coupling)
	diagonal[h] -= math.Abs(coupling)

	var errs [2]error
	bounds := [3]int{0, h, n}
	blocks := [2]matrix.Dense{*vectors.View(0, 0, h, h), *vectors.View(h, h, n-h, vectors.Cols()-h)}
	parallel.IfWorth(2, cost(h), func(i int) {
		lo, hi := bounds[i], bounds[i+1]
		errs[i] = divideAndConquer(diagonal[lo:hi], off[lo:hi], &blocks[i], grid.From(lo, lo))
	})
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	merge(diagonal, vectors, h, coupling)
	return nil
}

// A side says in which half of the columns an eigenvector is not zero.
type side uint8

const (
	left side = 1 << iota
	right
)

// merge turns the eigenpairs of two halves, which an off-diagonal element couples at
// row h, into those of the whole.
func merge(values []float64, vectors *matrix.Dense, h int, coupling float64) {
	n, width := vectors.Rows(), vectors.Cols()
	z, sides := make([]float64, n), make([]side, n)
	root := math.Sqrt(math.Abs(coupling))
	for i := range n {
		if i < h {
			z[i], sides[i] = root*vectors.At(i, h-1), left
		} else {
			z[i], sides[i] = math.Copysign(root, coupling)*vectors.At(i, h), right
		}
	}
	kept, deflated := deflate(values, z, func(r rotation) {
		kernel.Rotate(vectors.Row(r.i), vectors.Row(r.j), r.c, r.s)
		sides[r.j] |= sides[r.i]
	})
	k := len(kept)
	equation := solveSecular(seq.Pick(values, kept), seq.Pick(z, kept), k)

	var scratch kernel.Loan
	defer scratch.Release()
	work, _ := borrow(&scratch, 2*k, width)
	old, mix := work.View(0, 0, k, width), work.View(k, 0, k, k)
	order, onLeft, onRight := groupBySide(kept, sides)
	for i, pole := range order {
		copy(old.Row(i), vectors.Row(kept[pole]))
	}
	// The new pairs take the first k places, so a deflated one there moves out.
	free := slices.DeleteFunc(kept, func(row int) bool { return row < k })
	for i, row := range slices.DeleteFunc(deflated, func(row int) bool { return row >= k }) {
		values[free[i]] = values[row]
		copy(vectors.Row(free[i]), vectors.Row(row))
	}
	for i, root := range equation.roots {
		values[i] = root.value()
	}
	equation.vectors(mix, order)
	combine := func(first, count, column, cols int) {
		a, b := mix.View(0, first, k, count), old.View(first, column, count, cols)
		matrix.Product(vectors.View(0, column, k, cols), 1, a, matrix.Plain, b, matrix.Plain, 0)
	}
	combine(0, onLeft, 0, h)
	combine(k-onRight, onRight, h, width-h)
}

// groupBySide orders the positions in rows so that those not zero on the left come
// first and those not zero on the right come last, and counts each kind. Products
// can then skip the zeros.
func groupBySide(rows []int, sides []side) (order []int, onLeft, onRight int) {
	order = make([]int, 0, len(rows))
	var ends [3]int
	for group, wanted := range [...]side{left, left | right, right} {
		for i, row := range rows {
			if sides[row] == wanted {
				order = append(order, i)
			}
		}
		ends[group] = len(order)
	}
	return order, ends[1], ends[2] - ends[0]
}
