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
// its bound is never above theirs. It then rotates the last axis through 180°, and
// descends from any local minimum that might be lower. The subspace is given
// LD's axes and values within it, which puts the best first. Unlike with FD and
// LD, the axes for one dim are not the first of those for the next.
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
	best, err := p.search(ctx, w, dim)
	if err != nil {
		return nil, err
	}
	axes := matrix.Mul(best, w.whitener)
	ordered, err := NewProblem(inside.Project(axes, nil)).solveLD(ctx, dim)
	if err != nil {
		return nil, err
	}
	return p.lifted(&solution{ordered.values, matrix.Mul(ordered.axes, axes)}), nil
}

// search returns the best axes that it finds, in the whitened space.
func (p *Problem) search(ctx context.Context, w *whitened, dim int) (*matrix.Dense, error) {
	ld, err := p.solveLD(ctx, dim+1)
	if err != nil {
		return nil, err
	}
	fd, err := p.fisher()
	if err != nil {
		return nil, err
	}
	stacked := stackCovariances(w.Classes)
	lowest := func(starts ...[]float64) (*matrix.Dense, error) {
		bounds := make([]float64, len(starts))
		err := parallel.Try(ctx, len(starts), func(i int) (err error) {
			bounds[i], err = minimise(ctx, newBound(w.Classes, stacked, dim).evaluate, starts[i])
			return err
		})
		return matrix.FromSlice(dim, w.Dim(), starts[slices.Index(bounds, slices.Min(bounds))]), err
	}
	fromLD := matrix.Mul(ld.axes, w.root).ToRows()
	fromFD := append(matrix.Mul(fd.axes, w.root).ToRows(), fromLD...)
	best, err := lowest(orthonormal(fromLD, dim), orthonormal(fromFD, dim))
	if err != nil {
		return nil, err
	}
	basis := matrix.FromSlice(dim+1, w.Dim(), orthonormal(append(best.ToRows(), fromLD...), dim+1))
	if starts := otherMinima(w.Classes, basis); len(starts) > 0 {
		return lowest(append(starts, orthonormal(basis.ToRows(), dim))...)
	}
	return best, nil
}

// otherMinima takes orthonormal rows: some axes, then one more. It rotates the last
// axis toward that row through 180°, and returns the axes at each other local
// minimum that, between its neighbours, might fall below the start.
func otherMinima(c *stats.Classes, basis *matrix.Dense) (starts [][]float64) {
	const steps = 48
	dim, reduced := basis.Rows()-1, c.Project(basis, nil)
	rotated := func(step int) []float64 {
		x := slices.Concat(matrix.Identity(dim + 1).ToRows()[:dim]...)
		x[len(x)-1], x[len(x)-2] = math.Sincos(math.Pi * float64(step) / steps)
		return x
	}
	var values [steps + 1]float64
	stacked := stackCovariances(reduced)
	parallel.Ranges(len(values), steps/4, func(lo, hi int) {
		b, gradient := newBound(reduced, stacked, dim), make([]float64, dim*(dim+1))
		for step := lo; step < hi; step++ {
			values[step] = b.evaluate(rotated(step), gradient)
		}
	})
	for step := 1; step < steps; step++ {
		before, value, after := values[step-1], values[step], values[step+1]
		lowest := 2*value - max(before, after) // if the bound is convex here
		if value <= min(before, after) && lowest < values[0]-lbfgsTolerance*(1+math.Abs(value)) {
			axes := matrix.Mul(matrix.FromSlice(dim, dim+1, rotated(step)), basis)
			starts = append(starts, slices.Concat(axes.ToRows()...))
		}
	}
	return starts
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
