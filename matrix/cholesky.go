package matrix

import (
	"errors"
	"math"
)

// ErrNotPositiveDefinite reports a matrix that has no Cholesky factor.
var ErrNotPositiveDefinite = errors.New("matrix is not positive definite")

// Cholesky is the factorisation s = L·Lᵀ of a positive definite matrix.
type Cholesky struct{ l Dense }

// Factor returns the Cholesky factorisation of s, reading its lower triangle.
func Factor(s *Dense) (*Cholesky, error) {
	l := New(s.rows, s.rows)
	for i := range s.rows {
		for j := range i + 1 {
			v := s.At(i, j) - Dot(l.Row(i)[:j], l.Row(j)[:j])
			if j < i {
				l.Set(i, j, v/l.At(j, j))
			} else if v > 0 {
				l.Set(i, i, math.Sqrt(v))
			} else {
				return nil, ErrNotPositiveDefinite
			}
		}
	}
	return &Cholesky{*l}, nil
}

// L returns the lower triangular factor, which the caller must not change.
func (c *Cholesky) L() *Dense { return &c.l }

// LogDet returns the logarithm of the determinant of s.
func (c *Cholesky) LogDet() (sum float64) {
	for i := range c.l.rows {
		sum += math.Log(c.l.At(i, i))
	}
	return 2 * sum
}

// Whitener returns L⁻¹, the lower triangular matrix w for which w·s·wᵀ = I.
func (c *Cholesky) Whitener() *Dense {
	w := Identity(c.l.rows)
	SolveLower(&c.l, w, Plain)
	return w
}

// Inverse returns s⁻¹, exactly symmetric.
func (c *Cholesky) Inverse() *Dense {
	inverse := New(c.l.rows, c.l.rows)
	RankUpdate(inverse, 1, c.Whitener(), Transposed, 0)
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

// FactorPivoted factors a positive semidefinite s as l·lᵀ.
func FactorPivoted(s *Dense, tolerance float64) (l *Dense, order []int) {
	n := s.rows
	l, left, done := New(n, n), s.Diag(), make([]bool, n)
	order = []int{}
	for k := range n {
		p := -1
		for i, v := range left {
			if !done[i] && v > tolerance && (p < 0 || v > left[p]) {
				p = i
			}
		}
		if p < 0 {
			break
		}
		order, done[p] = append(order, p), true
		l.Set(p, k, math.Sqrt(left[p]))
		for i := range n {
			if !done[i] {
				v := (s.At(max(i, p), min(i, p)) - Dot(l.Row(i)[:k], l.Row(p)[:k])) / l.At(p, k)
				l.Set(i, k, v)
				left[i] -= v * v
			}
		}
	}
	return l.View(0, 0, n, len(order)).Clone(), order
}

// SolveLower replaces b by op(l)⁻¹·b, reading only the lower triangle of l.
func SolveLower(l, b *Dense, op Op) {
	for i := range l.rows {
		if op == Transposed {
			i = l.rows - 1 - i
			for k := i + 1; k < l.rows; k++ {
				Axpy(-l.At(k, i), b.Row(k), b.Row(i))
			}
		} else {
			for k := range i {
				Axpy(-l.At(i, k), b.Row(k), b.Row(i))
			}
		}
		b.View(i, 0, 1, b.cols).Scale(1 / l.At(i, i))
	}
}
