package kernel

import (
	"math/bits"
	"sync"
	"unsafe"
)

// Line is the number of values in a cache line, and in the widest vector.
const Line = 8

// Pad rounds n up to whole cache lines.
func Pad(n int) int { return (n + Line - 1) &^ (Line - 1) }

// pools[k] keeps buffers of 2ᵏ values. A larger one than the last is not worth
// keeping or rounding up.
var pools [23]sync.Pool

// A Loan holds working memory from a pool, one buffer at a time. The zero value holds none.
type Loan struct {
	buffer *[]float64
	pool   *sync.Pool
}

// Values releases what l held, and borrows n values that start on a cache line. They
// are whatever the last user left there.
func (l *Loan) Values(n int) []float64 {
	l.Release()
	class := bits.Len(uint(max(n, Line) - 1))
	if class >= len(pools) {
		return aligned(n)
	}
	l.pool = &pools[class]
	l.buffer, _ = l.pool.Get().(*[]float64)
	if l.buffer == nil {
		l.buffer = new(aligned(1 << class))
	}
	return (*l.buffer)[:n]
}

// Matrix is [Loan.Values] for a matrix, and returns the arguments of matrix.FromStrided.
// Rows start an odd number of cache lines apart, to spread over all the sets of a cache.
func (l *Loan) Matrix(rows, cols int) (_, _, stride int, data []float64) {
	stride = Pad(cols) | Line
	return rows, cols, stride, l.Values(rows * stride)
}

// Release gives the memory back.
func (l *Loan) Release() {
	if l.buffer != nil {
		l.pool.Put(l.buffer)
		l.buffer = nil
	}
}

// Zeros returns n new values. It is make, but quicker to fill if they are many.
func Zeros(n int) []float64 {
	const many = 1 << 19 // 4 MB
	values := make([]float64, n)
	if n >= many {
		adviseHugePages(values)
	}
	return values
}

func aligned(n int) []float64 {
	data := Zeros(n + Line)
	skip := -(uintptr(unsafe.Pointer(&data[0])) / 8) % Line
	return data[skip:][:n]
}
