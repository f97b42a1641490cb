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
func Product(c *Dense, alpha float64, a *Dense, opA Op, b *Dense, opB Op, beta float64) {
	if opA {
		a = a.Transpose()
	}
	if opB {
		b = b.Transpose()
	}
	needShape("Product", b, a.cols, b.cols)
	needShape("Product", c, a.rows, b.cols)
	if beta == 0 {
		c.Zero()
	}
	c.Scale(beta)
	for i := range a.rows {
		for k, v := range a.Row(i) {
			kernel.Axpy(alpha*v, b.Row(k), c.Row(i))
		}
	}
}

// RankUpdate sets the lower triangle of c to that of alpha·op(a)·op(a)ᵀ + beta·c.
// It leaves unspecified values above the diagonal; see [Dense.MirrorLower].
func RankUpdate(c *Dense, alpha float64, a *Dense, op Op, beta float64) {
	Product(c, alpha, a, op, a, !op, beta)
}

// MulUpper sets c to a·u, for a square u with zeros below its diagonal, in about
// half the time of a full product.
func MulUpper(c, a, u *Dense) { Product(c, 1, a, Plain, u, Plain, 0) }

// Congruence returns a·s·aᵀ for a symmetric s. The result is exactly symmetric.
func Congruence(a, s *Dense) *Dense {
	c := MulT(Mul(a, s), a)
	c.MirrorLower()
	return c
}
