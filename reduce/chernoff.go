package reduce

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// Chernoff returns axes that minimise LogBound. The bound has local minima, so
// the search descends from FD's axes and from LD's and keeps the better end:
// its bound is never above theirs. The subspace is then given LD's axes and
// values within it, which puts the best first. Unlike with FD and LD, the axes
// for one dim are not the first of those for the next.
func (p *Problem) Chernoff(ctx context.Context, dim int) (*Projection, error) {
	inside := p.inside()
	dim, err := p.resolve("Chernoff", dim, inside.Dim())
	if err != nil {
		return nil, err
	}
	if dim == inside.Dim() {
		return p.LD(ctx, dim)
	}
	w, err := p.whitened()
	if err != nil {
		return nil, err
	}
	starts, err := p.starts(ctx, w, dim)
	if err != nil {
		return nil, err
	}
	bounds, stacked := make([]float64, len(starts)), stackCovariances(w.Classes)
	err = parallel.Try(ctx, len(starts), func(i int) (err error) {
		bounds[i], err = minimise(ctx, newBound(w.Classes, stacked, dim).evaluate, starts[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	best := matrix.FromSlice(dim, inside.Dim(), starts[slices.Index(bounds, slices.Min(bounds))])
	axes := matrix.Mul(best, w.whitener)
	ordered, err := NewProblem(inside.Project(axes, nil)).solveLD(ctx, dim)
	if err != nil {
		return nil, err
	}
	return p.lifted(&solution{ordered.values, matrix.Mul(ordered.axes, axes)}), nil
}

// starts returns LD's axes, and FD's filled up with LD's, as orthonormal rows
// in the whitened space.
func (p *Problem) starts(ctx context.Context, w *whitened, dim int) ([][]float64, error) {
	ld, err := p.solveLD(ctx, dim)
	if err != nil {
		return nil, err
	}
	fd, err := p.fisher()
	if err != nil {
		return nil, err
	}
	fromLD := matrix.Mul(ld.axes, w.root).ToRows()
	fromFD := append(matrix.Mul(fd.axes, w.root).ToRows(), fromLD...)
	return [][]float64{orthonormal(fromLD, dim), orthonormal(fromFD, dim)}, nil
}

// orthonormal returns the first count independent rows, orthonormalised by
// Gram and Schmidt's method, one after another in one slice.
func orthonormal(rows [][]float64, count int) []float64 {
	var basis [][]float64
	for _, row := range rows {
		row = slices.Clone(row)
		before := matrix.Dot(row, row)
		for _, b := range basis {
			matrix.Axpy(-matrix.Dot(row, b), b, row)
		}
		if left := matrix.Dot(row, row); left > 1e-10*before && len(basis) < count {
			scale(row, 1/math.Sqrt(left))
			basis = append(basis, row)
		}
	}
	return slices.Concat(basis...)
}

// LogBound returns the logarithm of a bound on the least possible error among
// the classes after projecting them on the axes:
//
//	B(A) = log Σ pᵢᵇ·pⱼᵃ·exp(-kᵢⱼ(a))
//
// summed over pairs, with a = pᵢ/(pᵢ+pⱼ), b = 1-a, and kᵢⱼ the Chernoff distance.
func LogBound(c *stats.Classes, axes *matrix.Dense) (float64, error) {
	reduced, dim := c.Project(axes, nil), axes.Rows()
	identity := slices.Concat(matrix.Identity(dim).ToRows()...)
	value := newBound(reduced, stackCovariances(reduced), dim).evaluate(identity, make([]float64, dim*dim))
	if math.IsInf(value, 1) {
		return 0, errors.New("a class has no spread along some mix of the axes")
	}
	return value, nil
}

// stackCovariances returns [G₁ G₂ … G_K], side by side.
func stackCovariances(c *stats.Classes) *matrix.Dense {
	n := c.Dim()
	stacked := matrix.New(n, c.Len()*n)
	for k := range c.Len() {
		stacked.View(0, k*n, n, n).CopyFrom(c.Covariance(k))
	}
	return stacked
}
