package matrix

import (
	"math"

	"github.com/discern/discern/internal/kernel"
)

// Dot returns the inner product of two vectors of one length.
func Dot(x, y []float64) float64 {
	needLength("Dot", y, len(x))
	return kernel.Dot(x, y)
}

// Axpy adds alpha·x to y, which has the same length.
func Axpy(alpha float64, x, y []float64) {
	needLength("Axpy", y, len(x))
	kernel.Axpy(alpha, x, y)
}

// Zero sets every element to zero.
func (m *Dense) Zero() {
	for i := range m.rows {
		clear(m.Row(i))
	}
}

// Scale multiplies every element by factor.
func (m *Dense) Scale(factor float64) {
	for i := range m.rows {
		kernel.Scale(factor, m.Row(i))
	}
}

// AddScaled adds factor·b to m.
func (m *Dense) AddScaled(factor float64, b *Dense) {
	needShape("AddScaled", b, m.rows, m.cols)
	for i := range m.rows {
		kernel.Axpy(factor, b.Row(i), m.Row(i))
	}
}

// AddDiagonal adds value to each element of the diagonal.
func (m *Dense) AddDiagonal(value float64) {
	for i := range min(m.rows, m.cols) {
		m.Row(i)[i] += value
	}
}

// ScaleRows multiplies row i by factors[i].
func (m *Dense) ScaleRows(factors []float64) {
	needLength("ScaleRows", factors, m.rows)
	for i, factor := range factors {
		kernel.Scale(factor, m.Row(i))
	}
}

// ScaleCols multiplies column j by factors[j].
func (m *Dense) ScaleCols(factors []float64) {
	needLength("ScaleCols", factors, m.cols)
	for i := range m.rows {
		row := m.Row(i)
		for j, factor := range factors {
			row[j] *= factor
		}
	}
}

// Trace returns the sum of the diagonal.
func (m *Dense) Trace() (sum float64) {
	for i := range min(m.rows, m.cols) {
		sum += m.At(i, i)
	}
	return sum
}

// Norm returns the Frobenius norm, the root of the sum of all squares.
func (m *Dense) Norm() (norm float64) {
	for i := range m.rows {
		for _, v := range m.Row(i) {
			norm = math.Hypot(norm, v)
		}
	}
	return norm
}

// Finite reports whether m is free of NaN and infinities.
func (m *Dense) Finite() bool {
	for i := range m.rows {
		for _, v := range m.Row(i) {
			if v*0 != 0 {
				return false
			}
		}
	}
	return true
}

// Standardize sets row i of dst to row index[i] of src, less shift and then times
// scale, column by column. A nil scale stands for ones. A nil index takes the
// rows as they come, and then dst may be src.
func Standardize(dst, src *Dense, index []int32, shift, scale []float64) {
	for i := range dst.rows {
		from := i
		if index != nil {
			from = int(index[i])
		}
		row := dst.Row(i)
		for j, v := range src.Row(from) {
			row[j] = v - shift[j]
			if scale != nil {
				row[j] *= scale[j]
			}
		}
	}
}

// RowSquares sets dst[i] to the sum of the squares in row i of a.
func RowSquares(dst []float64, a *Dense) {
	needLength("RowSquares", dst, a.rows)
	for i := range dst {
		dst[i] = kernel.Dot(a.Row(i), a.Row(i))
	}
}
