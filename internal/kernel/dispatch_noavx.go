//go:build !amd64 || purego

package kernel

// These kernels have assembly for amd64 alone.

func scale(alpha float64, x []float64) { scaleGo(alpha, x) }

func quotients(q, x, poles []float64, origin, offset float64) (value, slope float64) {
	return quotientsGo(q, x, poles, origin, offset)
}

func distances(d *Distance) { distancesGo(d) }

func standardize(g *Gather, first, end, _ int) (finite bool) { return standardizeGo(g, first, end) }

func rowLargest(best []int, a []float64, stride int, offsets []float64) (finite bool) {
	return rowLargestGo(best, a, stride, offsets)
}

func rowSquares(sums, a []float64, stride, cols int) { rowSquaresGo(sums, a, stride, cols) }

func reflectRows(a []float64, stride, rows int, v []float64) { reflectRowsGo(a, stride, rows, v) }

func rotateChain(a []float64, stride, cols int, rotations []Rotation) {
	rotateChainGo(a, stride, cols, rotations)
}

func symmetricRows(s *Symmetric, first int) { symmetricRowsGo(s, first) }

func transpose(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
	transposeGo(dst, dstStride, src, srcStride, rows, cols)
}
