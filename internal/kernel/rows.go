package kernel

import (
	"math"
	"slices"
)

// batch is about the most values that one call into assembly covers.
const batch = 1 << 16

// A Gather describes row i of Dst ← (row Index[i] of Src − Shift) ∘ Scale, for Rows
// rows of Cols values. A nil Index, Shift or Scale leaves out that step.
type Gather struct {
	Rows, Cols   int
	Dst, Src     Grid
	Index        []int32
	Shift, Scale []float64
}

// Standardize computes g, and reports whether all the results are finite.
func Standardize(g *Gather) (finite bool) {
	if g.Rows == 0 || g.Cols == 0 {
		return true
	}
	last := uint(g.Rows - 1)
	if g.Index != nil {
		var highest uint32 // a negative index counts as a huge one
		for _, i := range g.Index[:g.Rows:len(g.Index)] {
			highest = max(highest, uint32(i))
		}
		last = uint(highest)
	}
	short := g.Shift != nil && len(g.Shift) < g.Cols || g.Scale != nil && len(g.Scale) < g.Cols
	if short || last >= uint(len(g.Src.Data)) {
		panic("kernel: a gather reaches past its slices")
	}
	g.Src.needRows(int(last)+1, g.Cols)
	g.Dst.needRows(g.Rows, g.Cols)
	step, ahead := batch/g.Cols+1, min(512/g.Cols+1, 32)
	finite = true
	for i := 0; i < g.Rows; i += step {
		finite = active.standardize(g, i, min(i+step, g.Rows), ahead) && finite
	}
	return finite
}

// standardize computes the rows from first up to end. The assembly also
// prefetches the row that it will need a given number of rows ahead.
func (portable) standardize(g *Gather, first, end, _ int) (finite bool) {
	finite = true
	for i := first; i < end; i++ {
		from := i
		if g.Index != nil {
			from = int(g.Index[i])
		}
		dst, shift, scale := g.Dst.row(i, g.Cols), g.Shift, g.Scale
		for j, v := range g.Src.row(from, g.Cols) {
			if shift != nil {
				v -= shift[j]
			}
			if scale != nil {
				v *= scale[j]
			}
			dst[j] = v
			if math.IsNaN(0 * v) {
				finite = false
			}
		}
	}
	return finite
}

// RowSquares sets sums[i] to the sum of the squares of the cols values in row i.
func RowSquares(sums []float64, a Grid, cols int) {
	if cols == 0 {
		clear(sums)
		return
	}
	a.needRows(len(sums), cols)
	for i, step := 0, batch/cols+1; i < len(sums); i += step {
		active.rowSquares(sums[i:min(i+step, len(sums))], a.Data[i*a.RowStep:], a.RowStep, cols)
	}
}

func (portable) rowSquares(sums, a []float64, stride, cols int) {
	for i := range sums {
		row := a[i*stride:][:cols]
		sums[i] = active.dot(row, row)
	}
}

// RowLargest sets best[i] to the first j at which a(i, j) + offsets[j] is largest, or
// to any column if a sum is NaN. It reports whether all of a is finite.
func RowLargest(best []int, a Grid, offsets []float64) (finite bool) {
	a.needRows(len(best), len(offsets))
	finite = true
	for i, step := 0, batch/len(offsets)+1; i < len(best); i += step {
		finite = active.rowLargest(best[i:min(i+step, len(best))], a.Data[i*a.RowStep:], a.RowStep, offsets) && finite
	}
	return finite
}

func (portable) rowLargest(best []int, a []float64, stride int, offsets []float64) (finite bool) {
	zero := 0.0 // becomes NaN if a value is not finite
	for i := range best {
		// Both loops compile without branches, which could not be predicted.
		row, top, first := a[i*stride:][:len(offsets)], math.Inf(-1), 0
		for j, v := range row {
			top = max(top, v+offsets[j])
			zero += 0 * v
		}
		for j, r := range slices.Backward(row) {
			if r+offsets[j] >= top {
				first = j
			}
		}
		best[i] = first
	}
	return zero == 0
}

// ReflectRows subtracts (x·v)·v from each of the first rows x of a. They are as long as v.
func ReflectRows(a Grid, rows int, v []float64) {
	if len(v) == 0 {
		return
	}
	a.needRows(rows, len(v))
	for i, step := 0, batch/len(v)+1; i < rows; i += step {
		active.reflectRows(a.Data[i*a.RowStep:], a.RowStep, min(step, rows-i), v)
	}
}

func (portable) reflectRows(a []float64, stride, rows int, v []float64) {
	for i := range rows {
		row := a[i*stride:][:len(v)]
		active.axpy(-active.dot(v, row), v, row)
	}
}

// A Rotation is the cosine and the sine of a plane rotation.
type Rotation struct{ Cos, Sin float64 }

// RotateChain applies [Rotate] with rotations[i] to rows i and i+1 of a, from the last
// rotation to the first. The rows have cols values, a multiple of [Line].
func RotateChain(a Grid, cols int, rotations []Rotation) {
	if cols%Line != 0 {
		panic("kernel: the rows are not whole lines")
	}
	a.needRows(len(rotations)+1, cols)
	if cols > 0 && len(rotations) > 0 {
		active.rotateChain(a.Data, a.RowStep, cols, rotations)
	}
}

func (portable) rotateChain(a []float64, stride, cols int, rotations []Rotation) {
	for i, r := range slices.Backward(rotations) {
		active.rotate(a[i*stride:][:cols], a[(i+1)*stride:][:cols], r.Cos, r.Sin)
	}
}

// Transpose writes the transpose of the rows×cols matrix src to dst.
func Transpose(dst, src Grid, rows, cols int) {
	const side = 32 // of a block whose rows and columns both stay in cache
	src.needRows(rows, cols)
	dst.needRows(cols, rows)
	for i := 0; i < rows; i += side {
		for j := 0; j < cols; j += side {
			to, from := dst.Data[j*dst.RowStep+i:], src.Data[i*src.RowStep+j:]
			active.transpose(to, dst.RowStep, from, src.RowStep, min(side, rows-i), min(side, cols-j))
		}
	}
}

func (portable) transpose(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
	for i := range rows {
		for j, v := range src[i*srcStride:][:cols] {
			dst[j*dstStride+i] = v
		}
	}
}
