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

// Stride returns a good distance between rows of n values: an odd number of cache
// lines, so that the rows spread over all the sets of a cache.
func Stride(n int) int { return Pad(n) | Line }

// Scratch is working memory on loan. Data starts on a cache line and holds
// whatever its last user left there.
type Scratch struct {
	Data []float64
	pool *sync.Pool
}

// pools[k] keeps scratch with room for 2ᵏ values. Anything larger than the last
// is not worth keeping or rounding up.
var pools [23]sync.Pool

// Borrow returns scratch of n values.
func Borrow(n int) *Scratch {
	class := bits.Len(uint(max(n, Line) - 1))
	if class >= len(pools) {
		return &Scratch{Data: aligned(n)}
	}
	s, ok := pools[class].Get().(*Scratch)
	if !ok {
		s = &Scratch{aligned(1 << class), &pools[class]}
	}
	s.Data = s.Data[:n]
	return s
}

// Matrix borrows a matrix of unspecified values whose rows start on cache lines, and
// returns that in the form that matrix.FromStrided takes. It releases what l held.
func (l *Loan) Matrix(rows, cols int) (_, _, stride int, data []float64) {
	l.Release()
	stride = Stride(cols)
	l.scratch = Borrow(rows * stride)
	return rows, cols, stride, l.scratch.Data
}

// A Loan is the memory of one matrix at a time. The zero value holds none.
type Loan struct{ scratch *Scratch }

// Release gives the memory back.
func (l *Loan) Release() {
	if l.scratch != nil {
		l.scratch.Release()
		l.scratch = nil
	}
}

// Release ends the loan.
func (s *Scratch) Release() {
	if s.pool != nil {
		s.pool.Put(s)
	}
}

func aligned(n int) []float64 {
	data := make([]float64, n+Line)
	skip := -(uintptr(unsafe.Pointer(&data[0])) / 8) % Line
	return data[skip:][:n]
}
