package eigen

import (
	"fmt"
	"math"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
)

// Map returns Vectorsᵀ·diag(f(Values))·Vectors: the matrix with the same
// eigenvectors, and f of each eigenvalue. It is exactly symmetric.
func (d *Decomposition) Map(f func(float64) float64) *matrix.Dense {
	var scratch kernel.Loan
	defer scratch.Release()
	scaled, _ := borrow(&scratch, d.Vectors.Rows(), d.Vectors.Cols())
	scaled.CopyFrom(d.Vectors)
	for i, value := range d.Values {
		kernel.Scale(f(value), scaled.Row(i))
	}
	m := matrix.TMul(d.Vectors, &scaled)
	m.MirrorLower()
	return m
}

// Sqrt returns the symmetric square root of a positive semidefinite matrix.
func Sqrt(a *matrix.Dense) (*matrix.Dense, error) { return Pow(a, 0.5) }

// InvSqrt returns the inverse of the square root of a positive definite matrix.
func InvSqrt(a *matrix.Dense) (*matrix.Dense, error) { return Pow(a, -0.5) }

// Log returns the logarithm of a positive definite matrix.
func Log(a *matrix.Dense) (*matrix.Dense, error) { return apply(a, math.Log) }

// Pow returns a symmetric matrix to the power p. For a negative p it must be
// positive definite, and for a fraction at least semidefinite.
func Pow(a *matrix.Dense, p float64) (*matrix.Dense, error) {
	return apply(a, func(value float64) float64 { return math.Pow(value, p) })
}

func apply(a *matrix.Dense, f func(float64) float64) (*matrix.Dense, error) {
	d, err := decomposeFor(f, a)
	if err != nil {
		return nil, err
	}
	m := d.Map(f)
	if !m.Finite() {
		return nil, fmt.Errorf("%w after the function is applied", ErrNotFinite)
	}
	return m, nil
}

// decomposeFor decomposes a and checks that f is defined at its eigenvalues. They must
// be positive if f(0) is infinite, and not negative if f(−1) is NaN. Where Sym would
// then leave the smallest with fewer than ten digits, Jacobi takes over.
func decomposeFor(f func(float64) float64, a *matrix.Dense) (*Decomposition, error) {
	n, needsPositive := a.Rows(), math.IsInf(f(0), 0)
	d, err := Sym(a)
	if err != nil || n == 0 || !needsPositive && !math.IsNaN(f(-1)) {
		return d, err
	}
	largest, smallest := d.Values[0], d.Values[n-1]
	switch {
	case smallest > 1e-6*largest:
		return d, nil
	case clearlyDefinite(a):
		return Jacobi(a)
	case needsPositive || smallest < -noise(n)*largest:
		return nil, fmt.Errorf("%w: its eigenvalues run from %.3g to %.3g",
			matrix.ErrNotPositiveDefinite, smallest, largest)
	}
	for i, value := range d.Values {
		d.Values[i] = max(value, 0)
	}
	return d, nil
}

// noise is the relative size below which rounding hides the sign of an eigenvalue.
func noise(n int) float64 { return 8 * float64(n) * ulp }

// clearlyDefinite reports whether a is positive definite by more than rounding, in
// the units that make its diagonal 1.
func clearlyDefinite(a *matrix.Dense) bool {
	units := a.Diag()
	for i, v := range units {
		if v <= 0 {
			return false
		}
		units[i] = 1 / math.Sqrt(v)
	}
	correlation := a.Clone()
	correlation.ScaleRows(units)
	correlation.ScaleCols(units)
	_, pivots := matrix.FactorPivoted(correlation, noise(len(units)))
	return len(pivots) == len(units)
}
