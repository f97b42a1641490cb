package matrix

import "github.com/discern/discern/internal/kernel"

// Standardize sets row i of dst to row index[i] of src, less shift and then times
// scale, column by column. A nil shift or scale leaves out that step. A nil index
// takes the rows as they come, and then dst may be src. It reports whether dst is
// finite.
func Standardize(dst, src *Dense, index []int32, shift, scale []float64) (finite bool) {
	if index == nil {
		needShape("Standardize", dst, src.rows, src.cols)
	} else {
		needShape("Standardize", dst, len(index), src.cols)
		needDisjoint("Standardize", dst, src)
	}
	for _, i := range index {
		if uint(i) >= uint(src.rows) {
			panic(rowError{int(i), src.rows})
		}
	}
	if shift != nil {
		needLength("Standardize", shift, src.cols)
	}
	if scale != nil {
		needLength("Standardize", scale, src.cols)
	}
	var g kernel.Gather
	g.Rows, g.Cols = dst.rows, dst.cols
	g.Index, g.Shift, g.Scale = index, shift, scale
	dst.describe(&g.Dst, Plain)
	src.describe(&g.Src, Plain)
	return kernel.Standardize(&g)
}

// RowSquares sets dst[i] to the sum of the squares in row i of a.
func RowSquares(dst []float64, a *Dense) {
	needLength("RowSquares", dst, a.rows)
	kernel.RowSquares(dst, a.grid(), a.cols)
}

// RowLargest sets best[i] to the first column j at which a(i, j) + offsets[j] is
// largest, or to any column if a sum is NaN. It reports whether a is finite.
func RowLargest(best []int, a *Dense, offsets []float64) (finite bool) {
	needShape("RowLargest", a, len(best), len(offsets))
	return kernel.RowLargest(best, a.grid(), offsets)
}

// Distances sets dst(i, k) to ‖(xᵢ − mₖ)·Uₖ‖², for row i of x and row k of means. The
// square matrices Uₖ have zeros below their diagonals; a single one serves every mean.
func Distances(dst, x, means *Dense, u []*Dense) {
	needShape("Distances", dst, x.rows, means.rows)
	needShape("Distances", means, means.rows, x.cols)
	var scratch kernel.Loan
	work := FromStrided(scratch.Matrix(x.cols+means.rows, kernel.Pad(x.rows)))
	defer scratch.Release()
	for j := range x.cols {
		clear(work.Row(j)[x.rows:]) // what was left there might be subnormal, and slow
	}
	kernel.Transpose(work.grid(), x.grid(), x.rows, x.cols)
	sums := work.View(x.cols, 0, means.rows, work.cols)
	for k := range means.rows {
		factor := u[k%len(u)]
		needShape("Distances", factor, x.cols, x.cols)
		kernel.Distances(&kernel.Distance{
			Count: x.rows, Sums: sums.Row(k), Mean: means.Row(k), Points: work.grid(), U: factor.grid(),
		})
	}
	kernel.Transpose(dst.grid(), sums.grid(), means.rows, x.rows)
}
