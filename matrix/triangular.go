package matrix

import (
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
)

// SolveLower replaces b by op(l)⁻¹·b. It reads only the lower triangle of l, whose
// diagonal must hold no zero. It panics if b shares an element with l.
func SolveLower(l, b *Dense, op Op) {
	needShape("SolveLower", l, b.rows, b.rows)
	needDisjoint("SolveLower", b, l)
	const panel = 4 * tileMultiple
	if b.cols <= 2*panel {
		substitute(l, inLower, b, op)
		return
	}
	factor, whole := *l, *b // copies, so that the callers' headers do not escape
	parallel.Ranges(b.cols, panel, func(lo, hi int) {
		substitute(&factor, inLower, whole.View(0, lo, whole.rows, hi-lo), op)
	})
}

// A side says where a lower triangular matrix is stored: as it is, or as its transpose.
type side bool

const (
	inLower side = false
	inUpper side = true
)

// substitute is forward or back substitution by recursive halving, which turns
// nearly all of the work into products.
func substitute(l *Dense, stored side, b *Dense, op Op) {
	n := b.rows
	if n <= 1 {
		if n == 1 {
			kernel.Scale(1/l.At(0, 0), b.Row(0))
		}
		return
	}
	h := splitPoint(n)
	firstL, firstB := l.View(0, 0, h, h), b.View(0, 0, h, b.cols)
	secondL, secondB := l.View(h, h, n-h, n-h), b.View(h, 0, n-h, b.cols)
	if op == Transposed {
		firstL, firstB, secondL, secondB = secondL, secondB, firstL, firstB
	}
	substitute(firstL, stored, firstB, op)
	if stored == inUpper {
		Product(secondB, -1, l.View(0, h, h, n-h), !op, firstB, Plain, 1)
	} else {
		Product(secondB, -1, l.View(h, 0, n-h, h), op, firstB, Plain, 1)
	}
	substitute(secondL, stored, secondB, op)
}

// splitPoint returns where to split n ≥ 2 rows so that the parts hold whole tiles.
func splitPoint(n int) int {
	if n > kernel.Line {
		return kernel.Pad(n / 2)
	}
	return n / 2
}

// InverseL returns L⁻¹, the lower triangular matrix w for which w·s·wᵀ = I.
func (c *Cholesky) InverseL() *Dense {
	const panel = 2 * tileMultiple // columns solved for at once, leaving out the zeros above them
	n := c.l.rows
	inverse := Identity(n)
	parallel.Ranges(n, panel, func(lo, hi int) {
		substitute(c.l.View(lo, lo, n-lo, n-lo), inLower, inverse.View(lo, lo, n-lo, hi-lo), Plain)
	})
	return inverse
}
