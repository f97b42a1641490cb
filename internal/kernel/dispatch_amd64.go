//go:build !purego

package kernel

// The kernels are chosen by a switch because a call through a function value would
// move their arguments to the heap.

func (f *form) tile(p *Product, i, j, rows, cols int) {
	switch f {
	case avx512:
		tileAVX512(p, i, j, rows, cols)
	case avx2:
		tileAVX2(p, i, j, rows, cols)
	default:
		f.portable.tile(p, i, j, rows, cols)
	}
}

func (f *form) dot(x, y []float64) float64 {
	switch f {
	case avx512:
		return dotAVX512(x, y)
	case avx2:
		return dotAVX2(x, y)
	}
	return f.portable.dot(x, y)
}

func (f *form) axpy(alpha float64, x, y []float64) {
	switch f {
	case avx512:
		axpyAVX512(alpha, x, y)
	case avx2:
		axpyAVX2(alpha, x, y)
	default:
		f.portable.axpy(alpha, x, y)
	}
}

func (f *form) scale(alpha float64, x []float64) {
	switch f {
	case avx512:
		scaleAVX512(alpha, x)
	case avx2:
		scaleAVX2(alpha, x)
	default:
		f.portable.scale(alpha, x)
	}
}

func (f *form) rotate(x, y []float64, c, s float64) {
	switch f {
	case avx512:
		rotateAVX512(x, y, c, s)
	case avx2:
		rotateAVX2(x, y, c, s)
	default:
		f.portable.rotate(x, y, c, s)
	}
}

func (f *form) quotients(q, x, poles []float64, origin, offset float64) (value, slope float64) {
	switch f {
	case avx512:
		return quotientsAVX512(q, x, poles, origin, offset)
	case avx2:
		return quotientsAVX2(q, x, poles, origin, offset)
	}
	return f.portable.quotients(q, x, poles, origin, offset)
}

// distances takes U in strips as wide as a tile is tall, the narrow one first.
func (f *form) distances(d *Distance) {
	if f == plain {
		f.portable.distances(d)
		return
	}
	n, height := len(d.Mean), f.tileRows
	for end := (n-1)&(height-1) + 1; end <= n; end += height {
		for point := 0; point < d.Count; point += f.tileCols {
			if f == avx512 {
				distanceTileAVX512(d, max(0, end-height), end, point)
			} else {
				distanceTileAVX2(d, max(0, end-height), end, point)
			}
		}
	}
}

func (f *form) standardize(g *Gather, first, end, ahead int) (finite bool) {
	switch f {
	case avx512:
		return standardizeAVX512(g, first, end, ahead)
	case avx2:
		return standardizeAVX2(g, first, end, ahead)
	}
	return f.portable.standardize(g, first, end, ahead)
}

func (f *form) rowLargest(best []int, a []float64, stride int, offsets []float64) (finite bool) {
	switch f {
	case avx512:
		return rowLargestAVX512(best, a, stride, offsets)
	case avx2:
		return rowLargestAVX2(best, a, stride, offsets)
	}
	return f.portable.rowLargest(best, a, stride, offsets)
}

func (f *form) rowSquares(sums, a []float64, stride, cols int) {
	switch f {
	case avx512:
		rowSquaresAVX512(sums, a, stride, cols)
	case avx2:
		rowSquaresAVX2(sums, a, stride, cols)
	default:
		f.portable.rowSquares(sums, a, stride, cols)
	}
}

func (f *form) reflectRows(a []float64, stride, rows int, v []float64) {
	switch f {
	case avx512:
		reflectRowsAVX512(a, stride, rows, v)
	case avx2:
		reflectRowsAVX2(a, stride, rows, v)
	default:
		f.portable.reflectRows(a, stride, rows, v)
	}
}

func (f *form) rotateChain(a []float64, stride, cols int, rotations []Rotation) {
	switch f {
	case avx512:
		rotateChainAVX512(a, stride, cols, rotations)
	case avx2:
		rotateChainAVX2(a, stride, cols, rotations)
	default:
		f.portable.rotateChain(a, stride, cols, rotations)
	}
}

func (f *form) symmetricRows(s *Symmetric, first int) {
	switch f {
	case avx512:
		symmetricRowsAVX512(s, first)
	case avx2:
		symmetricRowsAVX2(s, first)
	default:
		f.portable.symmetricRows(s, first)
	}
}

func (f *form) transpose(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
	if f == plain || rows < 4 || cols < 4 {
		f.portable.transpose(dst, dstStride, src, srcStride, rows, cols)
	} else {
		transposeAVX2(dst, dstStride, src, srcStride, rows, cols)
	}
}

//lint:ignore U1000 MASK, in lanes_amd64.h, reads these lanes of ones and of zeros.
var laneMasks = [16]int64{-1, -1, -1, -1, -1, -1, -1, -1}

//go:noescape
func tileAVX2(p *Product, i, j, rows, cols int)

//go:noescape
func tileAVX512(p *Product, i, j, rows, cols int)

//go:noescape
func dotAVX2(x, y []float64) float64

//go:noescape
func dotAVX512(x, y []float64) float64

//go:noescape
func axpyAVX2(alpha float64, x, y []float64)

//go:noescape
func axpyAVX512(alpha float64, x, y []float64)

//go:noescape
func scaleAVX2(alpha float64, x []float64)

//go:noescape
func scaleAVX512(alpha float64, x []float64)

//go:noescape
func rotateAVX2(x, y []float64, c, s float64)

//go:noescape
func rotateAVX512(x, y []float64, c, s float64)

//go:noescape
func quotientsAVX2(q, x, poles []float64, origin, offset float64) (value, slope float64)

//go:noescape
func quotientsAVX512(q, x, poles []float64, origin, offset float64) (value, slope float64)

//go:noescape
func standardizeAVX2(job *Gather, first, end, ahead int) (finite bool)

//go:noescape
func standardizeAVX512(job *Gather, first, end, ahead int) (finite bool)

//go:noescape
func rowSquaresAVX2(sums, a []float64, stride, cols int)

//go:noescape
func rowSquaresAVX512(sums, a []float64, stride, cols int)

//go:noescape
func reflectRowsAVX2(a []float64, stride, rows int, v []float64)

//go:noescape
func reflectRowsAVX512(a []float64, stride, rows int, v []float64)

//go:noescape
func rotateChainAVX2(a []float64, stride, cols int, rotations []Rotation)

//go:noescape
func rotateChainAVX512(a []float64, stride, cols int, rotations []Rotation)

//go:noescape
func symmetricRowsAVX2(s *Symmetric, first int)

//go:noescape
func symmetricRowsAVX512(s *Symmetric, first int)

//go:noescape
func transposeAVX2(dst []float64, dstStride int, src []float64, srcStride, rows, cols int)

//go:noescape
func distanceTileAVX2(d *Distance, first, end, point int)

//go:noescape
func distanceTileAVX512(d *Distance, first, end, point int)

//go:noescape
func rowLargestAVX2(best []int, a []float64, stride int, offsets []float64) (finite bool)

//go:noescape
func rowLargestAVX512(best []int, a []float64, stride int, offsets []float64) (finite bool)
