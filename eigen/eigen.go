package eigen

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// The ways in which a decomposition can fail. Where a matrix has to be positive
// definite and is not, the error is [matrix.ErrNotPositiveDefinite].
var (
	ErrNotFinite     = errors.New("matrix is not finite")
	ErrNotSymmetric  = errors.New("matrix is not symmetric")
	ErrNoConvergence = errors.New("eigenvalues did not converge")
)

var errHoldsNaN = fmt.Errorf("%w: it holds NaN or an infinity", ErrNotFinite)

const ulp = 0x1p-52 // the distance from 1 to the next float64

// maxIterations bounds the sweeps of Jacobi, and the steps of QL for one eigenvalue.
var maxIterations = 60

// Decomposition holds eigenvalues and their eigenvectors.
type Decomposition struct {
	Values  []float64     // in descending order
	Vectors *matrix.Dense // row i belongs to Values[i]
}

// Sym decomposes a symmetric matrix as Vectorsᵀ·diag(Values)·Vectors, with
// orthonormal vectors. It reduces a to tridiagonal form, and divides and conquers.
func Sym(a *matrix.Dense) (*Decomposition, error) {
	n := a.Rows()
	var t tridiagonal
	defer t.scratch.Release()
	if err := t.reduce(a, n); err != nil {
		return nil, err
	}
	if err := divideAndConquer(t.diagonal, t.off, &t.basis, t.basisGrid); err != nil {
		return nil, err
	}
	matrix.Reflect(&t.basis, &t.reflectors)
	return sorted(t.diagonal, t.basis.View(0, 0, n, n), t.scale)
}

// Coordinates returns the eigenvalues of a symmetric matrix as [Sym] does, and the
// rows of points in the basis of the eigenvectors: points·Vectorsᵀ. It does not
// form the eigenvectors, so for a few points it is the faster.
func Coordinates(a, points *matrix.Dense) (values []float64, coordinates *matrix.Dense, err error) {
	n, count := a.Rows(), points.Rows()
	var t tridiagonal
	defer t.scratch.Release()
	if err := t.reduce(a, count); err != nil {
		return nil, nil, err
	}
	var scratch kernel.Loan
	defer scratch.Release()
	reflected, grid := borrow(&scratch, count, n)
	reflected.CopyFrom(points)
	for i := range t.reflectors.Rows() {
		kernel.ReflectRows(grid, count, t.reflectors.Row(i)[:n])
	}
	kernel.Transpose(t.basisGrid, grid, count, n)
	if err := implicitQL(t.diagonal, t.off, t.basisGrid, t.basis.Cols()); err != nil {
		return nil, nil, err
	}
	d, err := sorted(t.diagonal, t.basis.View(0, 0, n, count), t.scale)
	if err != nil {
		return nil, nil, err
	}
	return d.Values, d.Vectors.Transpose(), nil
}

// Generalized solves a·v = λ·b·v for a symmetric a and a positive definite b. The
// vectors are scaled so that Vectors·b·Vectorsᵀ = I.
func Generalized(a, b *matrix.Dense) (*Decomposition, error) {
	n := a.Rows()
	var scratch kernel.Loan
	defer scratch.Release()
	work, _ := borrow(&scratch, 2*n, n)
	left, right := work.View(0, 0, n, n), work.View(n, 0, n, n)
	if err := cmp.Or(symmetrize(left, a, a.Norm(), 1), symmetrize(right, b, b.Norm(), 1)); err != nil {
		return nil, err
	}
	factor, err := matrix.Factor(right)
	if err != nil {
		return nil, err
	}
	whitener := factor.InverseL()
	d, err := Sym(matrix.Congruence(whitener, left))
	if err != nil {
		return nil, err
	}
	return &Decomposition{d.Values, matrix.Mul(d.Vectors, whitener)}, nil
}

// loadScaled copies a into dst, scaled by a power of two to a norm near 2^exponent so
// that later steps stay clear of overflow and underflow. It returns the scale.
func loadScaled(dst, a *matrix.Dense, exponent int) (scale float64, err error) {
	norm := a.Norm()
	scale = scaleTo(norm, exponent)
	return scale, symmetrize(dst, a, norm, scale)
}

// scaleTo returns the power of two that brings size near 2^exponent, or as near as
// a float64 can.
func scaleTo(size float64, exponent int) float64 {
	_, present := math.Frexp(min(size, math.MaxFloat64))
	return math.Ldexp(1, max(-1022, min(exponent-present, 1022)))
}

// symmetrize checks a, which has the given norm, and sets dst to its symmetric part
// times scale.
func symmetrize(dst, a *matrix.Dense, norm, scale float64) error {
	n := dst.Rows()
	if a.Rows() != n || a.Cols() != n {
		panic(fmt.Sprintf("eigen: the matrix must be %d×%d, not %d×%d", n, n, a.Rows(), a.Cols()))
	}
	if !(norm <= math.MaxFloat64) && !a.Finite() {
		return errHoldsNaN
	}
	tolerance := 1e-8 * min(norm, math.MaxFloat64)
	for i := range n {
		row := dst.Row(i)
		for j, below := range a.Row(i)[:i+1] {
			above := a.At(j, i)
			if math.Abs(above-below) > tolerance {
				return fmt.Errorf("%w: it has %g at (%d, %d) and %g at (%d, %d)",
					ErrNotSymmetric, above, j, i, below, i, j)
			}
			row[j] = scale * (below + (above-below)/2)
		}
	}
	dst.MirrorLower()
	return nil
}

// sorted returns a copy of the eigenpairs of a scaled matrix, in descending order
// and with the scale undone.
func sorted(values []float64, vectors *matrix.Dense, scale float64) (*Decomposition, error) {
	var buffer [leafOrder]int
	order := ascending(buffer[:0], values)
	slices.Reverse(order)
	d := &Decomposition{seq.Pick(values, order), vectors.Select(order, nil)}
	for i := range d.Values {
		d.Values[i] /= scale
		if math.IsInf(d.Values[i], 0) {
			return nil, fmt.Errorf("%w: an eigenvalue overflows", ErrNotFinite)
		}
	}
	return d, nil
}

// ascending returns the indices that sort values, in buffer if they fit. Of equal values
// the later comes first, so that the reverse is a stable descending order.
func ascending(buffer []int, values []float64) []int {
	order := slices.Grow(buffer, len(values))[:len(values)]
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		if values[i] < values[j] || values[i] == values[j] && i > j {
			return -1
		}
		return 1
	})
	return order
}

// cost estimates the multiplications in a decomposition of order n, for parallel.IfWorth.
func cost(n int) float64 { return 2.3 * float64(n) * float64(n) * float64(n) }

// borrow returns a matrix of unspecified values, to use until scratch is released, and
// the same matrix as the kernels take it.
func borrow(scratch *kernel.Loan, rows, cols int) (matrix.Dense, kernel.Grid) {
	_, _, stride, data := scratch.Matrix(rows, cols)
	return matrix.FromStrided(rows, cols, stride, data), kernel.Grid{Data: data, RowStep: stride, ColStep: 1}
}
