// Package eigen solves symmetric eigenproblems.
package eigen

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
)

// The ways in which a decomposition can fail.
var (
	ErrNotFinite     = errors.New("matrix holds NaN or an infinity")
	ErrNotSymmetric  = errors.New("matrix is not symmetric")
	ErrNoConvergence = errors.New("eigenvalues did not converge")
)

// Decomposition holds eigenvalues and their eigenvectors.
type Decomposition struct {
	Values  []float64     // in descending order
	Vectors *matrix.Dense // row i belongs to Values[i]
}

// Sym decomposes a symmetric matrix.
func Sym(a *matrix.Dense) (*Decomposition, error) { return Jacobi(a) }

// Jacobi decomposes a symmetric matrix by plane rotations.
func Jacobi(a *matrix.Dense) (*Decomposition, error) {
	if !a.Finite() {
		return nil, ErrNotFinite
	}
	n := a.Rows()
	a, v := a.Clone(), matrix.Identity(n)
	a.MirrorLower()
	for range 100 {
		done := true
		for p := range n {
			for q := range p {
				x, y, z := a.At(p, p), a.At(q, q), a.At(p, q)
				if math.Abs(z) <= 1e-16*math.Sqrt(math.Abs(x))*math.Sqrt(math.Abs(y)) {
					continue
				}
				done = false
				h := (y - x) / (2 * z)
				t := math.Copysign(1, h) / (math.Abs(h) + math.Hypot(1, h))
				c := 1 / math.Hypot(1, t)
				kernel.Rotate(a.Row(p), a.Row(q), c, c*t)
				kernel.Rotate(v.Row(p), v.Row(q), c, c*t)
				a.Row(p)[p], a.Row(q)[q], a.Row(p)[q], a.Row(q)[p] = x-t*z, y+t*z, 0, 0
				for i := range n {
					a.Row(i)[p], a.Row(i)[q] = a.At(p, i), a.At(q, i)
				}
			}
		}
		if done {
			order, values := make([]int, n), a.Diag()
			for i := range order {
				order[i] = i
			}
			slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
			return &Decomposition{a.Select(order, order).Diag(), v.Select(order, nil)}, nil
		}
	}
	return nil, ErrNoConvergence
}

// Generalized solves a·v = λ·b·v for a positive definite b.
func Generalized(a, b *matrix.Dense) (*Decomposition, error) {
	factor, err := matrix.Factor(b)
	if err != nil {
		return nil, err
	}
	w := factor.Whitener()
	d, err := Sym(matrix.Congruence(w, a))
	if err != nil {
		return nil, err
	}
	return &Decomposition{d.Values, matrix.Mul(d.Vectors, w)}, nil
}

// RankOne returns the count largest eigenpairs of diag(d) + z·zᵀ.
func RankOne(d, z []float64, count int) (*Decomposition, error) {
	a := matrix.Diagonal(d)
	matrix.RankUpdate(a, 1, matrix.FromSlice(len(z), 1, z), matrix.Plain, 1)
	a.MirrorLower()
	e, err := Sym(a)
	if err != nil {
		return nil, err
	}
	return &Decomposition{e.Values[:count], e.Vectors.View(0, 0, count, len(d))}, nil
}

// Map returns the matrix with the same eigenvectors and f of each eigenvalue.
func (d *Decomposition) Map(f func(float64) float64) *matrix.Dense {
	values := slices.Clone(d.Values)
	for i, v := range values {
		values[i] = f(v)
	}
	return matrix.Congruence(d.Vectors.Transpose(), matrix.Diagonal(values))
}

// Sqrt returns the square root of a.
func Sqrt(a *matrix.Dense) (*matrix.Dense, error) { return Pow(a, 0.5) }

// InvSqrt returns the inverse of the square root of a.
func InvSqrt(a *matrix.Dense) (*matrix.Dense, error) { return Pow(a, -0.5) }

// Log returns the logarithm of a.
func Log(a *matrix.Dense) (*matrix.Dense, error) { return apply(a, math.Log) }

// Pow returns a to the power p.
func Pow(a *matrix.Dense, p float64) (*matrix.Dense, error) {
	return apply(a, func(v float64) float64 { return math.Pow(v, p) })
}

func apply(a *matrix.Dense, f func(float64) float64) (*matrix.Dense, error) {
	d, err := Sym(a)
	if err != nil {
		return nil, err
	}
	if m := d.Map(f); m.Finite() {
		return m, nil
	}
	return nil, matrix.ErrNotPositiveDefinite
}
