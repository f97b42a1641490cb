package matrix

import (
	"errors"
	"math"

	"github.com/discern/discern/internal/kernel"
)

// ErrNotPositiveDefinite reports a matrix that has no Cholesky factor.
var ErrNotPositiveDefinite = errors.New("matrix is not positive definite")

// Cholesky is the factorisation s = L·Lᵀ of a positive definite matrix.
type Cholesky struct{ l Dense }

// Factor returns the Cholesky factorisation of s, reading only its lower triangle.
// The error is [ErrNotPositiveDefinite], also for NaN or an infinity in s.
func Factor(s *Dense) (*Cholesky, error) {
	n := s.rows
	needShape("Factor", s, n, n)
	var scratch kernel.Loan
	u := FromStrided(scratch.Matrix(n, n))
	defer scratch.Release()
	kernel.Transpose(u.grid(), s.grid(), n, n)
	if n > 0 && !factorRows(&u) {
		return nil, ErrNotPositiveDefinite
	}
	c := &Cholesky{*New(n, n)}
	kernel.Transpose(c.l.grid(), u.grid(), n, n)
	for i := range n {
		clear(c.l.Row(i)[i+1:])
	}
	return c, nil
}

// SolveDefinite replaces b by s⁻¹·b, for a positive definite s. Unlike [Factor] it takes no
// more memory: it reads only the upper triangle of s, and overwrites all of s.
func SolveDefinite(s, b *Dense) error {
	needShape("SolveDefinite", s, b.rows, b.rows)
	needDisjoint("SolveDefinite", b, s)
	if b.rows > 0 && !factorRows(s) {
		return ErrNotPositiveDefinite
	}
	substitute(s, inUpper, b, Plain)
	substitute(s, inUpper, b, Transposed)
	return nil
}

// factorRows turns the leading rows of a symmetric matrix, from the diagonal
// rightwards, into those of Lᵀ. It is Gustavson's recursive algorithm (1997).
func factorRows(u *Dense) (definite bool) {
	if u.rows == 1 {
		row := u.Row(0)
		root := math.Sqrt(row[0])
		kernel.Scale(1/root, row)
		row[0] = root
		return root > 0 && root <= math.MaxFloat64
	}
	h := splitPoint(u.rows)
	if !factorRows(u.View(0, 0, h, u.cols)) {
		return false
	}
	rest := u.View(h, h, u.rows-h, u.cols-h)
	subtractProducts(rest, u.View(0, h, h, rest.cols))
	return factorRows(rest)
}

// subtractProducts takes aᵀ·a from the leading rows of a symmetric matrix, from the diagonal rightwards.
func subtractProducts(s, a *Dense) {
	const long = 384 // Rows this long lie too far apart to be read down the columns.
	if s.cols < long {
		multiply(s, -1, a.View(0, 0, a.rows, s.rows), Transposed, a, Plain, 1, kernel.UpperC)
		return
	}
	var scratch kernel.Loan
	defer scratch.Release()
	for k := 0; k < a.rows; k += blockDepth {
		depth := min(blockDepth, a.rows-k)
		left := FromStrided(scratch.Matrix(s.rows, depth))
		kernel.Transpose(left.grid(), a.grid().From(k, 0), depth, s.rows)
		multiply(s, -1, &left, Plain, a.View(k, 0, depth, a.cols), Plain, 1, kernel.UpperC)
	}
}

// L returns the lower triangular factor, which the caller must not change.
func (c *Cholesky) L() *Dense { return &c.l }

// Scaled returns the factorisation of D·s·D, for the positive diagonal of D.
func (c *Cholesky) Scaled(diagonal []float64) *Cholesky {
	l := c.l.Clone()
	l.ScaleRows(diagonal)
	return &Cholesky{*l}
}

// LogDet returns the logarithm of the determinant of s.
func (c *Cholesky) LogDet() (sum float64) {
	for i := range c.l.rows {
		sum += math.Log(c.l.At(i, i))
	}
	return 2 * sum
}

// Inverse returns s⁻¹, exactly symmetric.
func (c *Cholesky) Inverse() *Dense {
	inverse := New(c.l.rows, c.l.rows)
	RankUpdate(inverse, 1, c.InverseL(), Transposed, 0)
	inverse.MirrorLower()
	return inverse
}

// Solve returns s⁻¹·b.
func (c *Cholesky) Solve(b *Dense) *Dense {
	x := b.Clone()
	SolveLower(&c.l, x, Plain)
	SolveLower(&c.l, x, Transposed)
	return x
}

// FactorPivoted factors a positive semidefinite s as l·lᵀ, reading only its lower
// triangle. At each step it pivots on the largest diagonal element that is left,
// and it stops when none exceeds tolerance. So l has one column for each pivot,
// and order lists them. The rows of l are in s's own order; those that order
// lists form a lower triangle.
func FactorPivoted(s *Dense, tolerance float64) (l *Dense, order []int) {
	const panel = 32 // pivots between updates of the rest, as in LAPACK's dpstrf
	n := s.rows
	needShape("FactorPivoted", s, n, n)
	var scratch kernel.Loan
	both := FromStrided(scratch.Matrix(2*n, n))
	defer scratch.Release()
	rest, u := both.View(0, 0, n, n), both.View(n, 0, n, n) // u becomes lᵀ
	rest.CopyFrom(s)
	diagonal := s.Diag()
	order = make([]int, 0, n)
	for k, applied := 0, 0; k < n; k++ {
		pivot := largestAbove(diagonal, max(tolerance, 0))
		if pivot < 0 {
			break
		}
		if k-applied == panel {
			RankUpdate(rest, -1, u.View(applied, 0, panel, n), Transposed, 1)
			applied = k
		}
		row, root := u.Row(k), math.Sqrt(diagonal[pivot])
		for j := range row {
			row[j] = rest.data[max(j, pivot)*rest.stride+min(j, pivot)]
		}
		pending := u.View(applied, 0, k-applied, n) // the rows not yet subtracted from rest
		Product(u.View(k, 0, 1, n), -1, pending.View(0, pivot, k-applied, 1), Transposed, pending, Plain, 1)
		kernel.Scale(1/root, row)
		for _, j := range order {
			row[j] = 0
		}
		for j, v := range row {
			diagonal[j] -= v * v
		}
		row[pivot], diagonal[pivot] = root, 0
		order = append(order, pivot)
	}
	return u.View(0, 0, len(order), n).Transpose(), order
}

// largestAbove returns the index of the largest value above floor, or -1.
func largestAbove(values []float64, floor float64) int {
	index := -1
	for i, v := range values {
		if v > floor {
			index, floor = i, v
		}
	}
	return index
}
