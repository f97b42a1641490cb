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

// Axpy adds alpha·x to y, which has the same length and may be x.
func Axpy(alpha float64, x, y []float64) {
	needLength("Axpy", y, len(x))
	kernel.Axpy(alpha, x, y)
}

// runs yields every element of m once, in long runs of memory.
func (m *Dense) runs(yield func([]float64) bool) {
	together := 1
	if m.stride == m.cols && m.cols > 0 {
		together += 4096 / m.cols
	}
	for i := 0; i < m.rows; i += together {
		if !yield(m.data[i*m.stride:][:min(together, m.rows-i)*m.cols]) {
			return
		}
	}
}

// Zero sets every element to zero.
func (m *Dense) Zero() {
	for run := range m.runs {
		clear(run)
	}
}

// Scale multiplies every element by factor.
func (m *Dense) Scale(factor float64) {
	for run := range m.runs {
		kernel.Scale(factor, run)
	}
}

// AddScaled adds factor·b to m. b may be m.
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
	Standardize(m, m, nil, nil, factors)
}

// Trace returns the sum of the diagonal.
func (m *Dense) Trace() (sum float64) {
	for i := range min(m.rows, m.cols) {
		sum += m.At(i, i)
	}
	return sum
}

// Norm returns the Frobenius norm, the root of the sum of all squares. It is
// right even where the squares would overflow or underflow.
func (m *Dense) Norm() float64 {
	if sum := m.squares(); inRange(sum) {
		return math.Sqrt(sum)
	}
	norm := 0.0
	for run := range m.runs {
		for _, v := range run {
			if v != 0 {
				norm = math.Hypot(norm, v)
			}
		}
	}
	return norm
}

// inRange reports whether a sum of squares has lost nothing to the range of float64.
func inRange(squares float64) bool { return squares > 0x1p-900 && squares < 0x1p900 }

func (m *Dense) squares() (sum float64) {
	for run := range m.runs {
		sum += kernel.Dot(run, run)
	}
	return sum
}

// Finite reports whether m is free of NaN and infinities.
func (m *Dense) Finite() bool {
	if m.squares() <= math.MaxFloat64 {
		return true
	}
	for run := range m.runs { // the squares may only have overflowed
		for _, v := range run {
			if !(math.Abs(v) <= math.MaxFloat64) {
				return false
			}
		}
	}
	return true
}
