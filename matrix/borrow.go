package matrix

import "github.com/discern/discern/internal/kernel"

// Borrow returns a matrix of unspecified values, to use until the loan is
// released. It comes from a pool, and its rows start on cache lines, so it suits
// the scratch space of a loop that must not allocate.
func Borrow(rows, cols int) (Dense, Loan) {
	stride := kernel.Stride(cols)
	scratch := kernel.Borrow(rows * stride)
	return Dense{rows, cols, stride, scratch.Data, nil}, Loan{scratch}
}

// A Loan is the memory of a borrowed matrix.
type Loan struct{ scratch *kernel.Scratch }

// Release gives the memory back. The zero Loan has none to give.
func (l Loan) Release() {
	if l.scratch != nil {
		l.scratch.Release()
	}
}
