package matrix

import "github.com/discern/discern/internal/kernel"

// Op says whether a matrix enters an operation as it is or transposed.
type Op bool

// The two ways to read a matrix.
const (
	Plain      Op = false
	Transposed Op = true
)

func (op Op) shape(m *Dense) (rows, cols int) {
	if op == Transposed {
		return m.cols, m.rows
	}
	return m.rows, m.cols
}

// Mul returns a·b.
func Mul(a, b *Dense) *Dense { return newProduct(a, Plain, b, Plain) }

// MulT returns a·bᵀ.
func MulT(a, b *Dense) *Dense { return newProduct(a, Plain, b, Transposed) }

// TMul returns aᵀ·b.
func TMul(a, b *Dense) *Dense { return newProduct(a, Transposed, b, Plain) }

func newProduct(a *Dense, opA Op, b *Dense, opB Op) *Dense {
	rows, _ := opA.shape(a)
	_, cols := opB.shape(b)
	c := New(rows, cols)
	Product(c, 1, a, opA, b, opB, 0)
	return c
}

// MulVec returns m·x.
func (m *Dense) MulVec(x []float64) []float64 {
	needLength("MulVec", x, m.cols)
	y := make([]float64, m.rows)
	for i := range y {
		y[i] = kernel.Dot(m.Row(i), x)
	}
	return y
}

// Product sets c to alpha·opA(a)·opB(b) + beta·c. With beta 0, c is not read.
// It panics if c shares an element with a or b.
func Product(c *Dense, alpha float64, a *Dense, opA Op, b *Dense, opB Op, beta float64) {
	multiply(c, alpha, a, opA, b, opB, beta, kernel.Full)
}

// Precede says that next, which may be nil, will be read after m. A product with m as
// its first factor may then bring next into cache while it works. No result changes.
func (m *Dense) Precede(next *Dense) { m.next = next }

// RankUpdate sets the lower triangle of c to that of alpha·op(a)·op(a)ᵀ + beta·c.
// It leaves unspecified values above the diagonal; see [Dense.MirrorLower].
func RankUpdate(c *Dense, alpha float64, a *Dense, op Op, beta float64) {
	multiply(c, alpha, a, op, a, !op, beta, kernel.LowerC)
}

// Congruence returns a·s·aᵀ for a symmetric s. The result is exactly symmetric.
func Congruence(a, s *Dense) *Dense {
	var scratch kernel.Loan
	left := FromStrided(scratch.Matrix(a.rows, a.cols))
	defer scratch.Release()
	c := New(a.rows, a.rows)
	Product(&left, 1, a, Plain, s, Plain, 0)
	multiply(c, 1, &left, Plain, a, Transposed, 0, kernel.LowerC)
	c.MirrorLower()
	return c
}
