package classify

import (
	"context"
	"math"
	"slices"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
)

// maxFullMetric is the most dimensions in which a metric can be full. Past that it is diagonal.
const maxFullMetric = 400

// A metricKey names a metric by how it is learned. The zero value is the one to start from.
type metricKey struct {
	rounds int
	full   bool
}

// before returns the metric that this one is learned from.
func (k metricKey) before() metricKey { return metricKey{k.rounds - 1, k.full && k.rounds > 1} }

// usualScale gives each dimension a deviation of 1, and each flag a range of 2. A rare flag
// would otherwise put its rows far from all others.
func usualScale(rows *Rows, flags []bool) []float64 {
	scale, total := make([]float64, len(flags)), 0.0
	low, high := slices.Clone(rows.Values.Row(0)), slices.Clone(rows.Values.Row(0))
	for i, weight := range rows.Weight {
		total += weight
		for j, value := range rows.Values.Row(i) { // The rows are centred.
			scale[j] += weight * value * value
			low[j], high[j] = min(low[j], value), max(high[j], value)
		}
	}
	for j, squares := range scale {
		switch {
		case low[j] == high[j]:
			scale[j] = 0
		case flags[j]:
			scale[j] = 2 / (high[j] - low[j])
		default:
			scale[j] = math.Sqrt(total / squares)
		}
	}
	return scale
}

// metric returns a root of the metric, as a Kernel's Map. Each round replaces the metric by
// the mean outer product of the last fit's gradients (Radhakrishnan and others, 2024).
func (p *kernelProblem) metric(ctx context.Context, key metricKey) (*matrix.Dense, error) {
	root := matrix.FromRows([][]float64{p.scale})
	if key.rounds == 0 {
		return root, nil
	}
	g, err := p.gradients(ctx, key.before())
	if err != nil || slices.Max(g.squares) == 0 {
		return root, err
	}
	if !key.full {
		for j, square := range g.squares {
			root.Row(0)[j] *= math.Sqrt(square)
		}
		return root, nil
	}
	return p.derive(key, func() (*matrix.Dense, error) {
		axes, shares, err := g.axes(p.scale)
		if err != nil {
			return nil, err
		}
		for i, share := range shares {
			shares[i] = math.Sqrt(share)
		}
		axes.ScaleRows(shares)
		return axes.Transpose(), nil
	})
}

// gradients sum up those of a fit, by the dimensions at their usual scale.
type gradients struct {
	squares  []float64     // each dimension's share
	products *matrix.Dense // the lower triangle of the outer products; nil if it would be too large
}

// axes returns the principal axes that matter, on the rows' own dimensions, and their shares.
func (g *gradients) axes(scale []float64) (*matrix.Dense, []float64, error) {
	d, err := eigen.Sym(g.products)
	if err != nil {
		return nil, nil, err
	}
	count, total := 1, g.products.Trace()
	for count < len(d.Values) && d.Values[count] > 1e-9*total {
		count++
	}
	axes := d.Vectors.View(0, 0, count, len(scale))
	axes.ScaleCols(scale)
	kernel.Scale(1/total, d.Values)
	return axes, d.Values[:count], nil
}

// gradientsOf is the key of the gradients under a metric.
type gradientsOf metricKey

// gradients fits with a metric, and differentiates each class's function at some of the rows.
func (p *kernelProblem) gradients(ctx context.Context, key metricKey) (*gradients, error) {
	return p.derive(gradientsOf(key), func() (*gradients, error) {
		e, err := p.fit(ctx, kernelFit{metric: key, width: 1, ridge: 0.1}, p)
		if err != nil {
			return nil, err
		}
		count, dim, classes := len(p.Class), len(p.scale), len(p.shares)
		if classes == 2 { // One's gradient mirrors the other's.
			classes = 1
		}
		const work, fewest, most = 4e8, 64, 600
		sampled := min(count, int(min(max(work/(float64(classes)*float64(count)*float64(dim)), fewest), most)))
		at, roots := make([]int, sampled), make([]float64, sampled)
		for i := range at {
			at[i] = int(math.Mod(float64(i)*math.Phi, 1) * float64(count)) // spread evenly, with no period
			if sampled == count {
				at[i] = i
			}
			roots[i] = math.Sqrt(p.Weight[at[i]])
		}
		g := &gradients{squares: make([]float64, dim)}
		if dim <= maxFullMetric {
			g.products = matrix.New(dim, dim)
		}
		e.eachGradient(at, classes, func(slopes *matrix.Dense) {
			slopes.ScaleRows(roots)
			g.add(slopes, p.scale)
		})
		g.finish()
		return g, nil
	})
}

func (g *gradients) add(slopes *matrix.Dense, scale []float64) {
	for i := range slopes.Rows() {
		row := slopes.Row(i)
		for j := range row {
			if scale[j] > 0 {
				row[j] /= scale[j]
			}
			g.squares[j] += row[j] * row[j]
		}
	}
	if g.products != nil {
		matrix.RankUpdate(g.products, 1, slopes, matrix.Transposed, 1)
	}
}

func (g *gradients) finish() {
	total := 0.0
	for _, square := range g.squares {
		total += square
	}
	if total > 0 {
		kernel.Scale(1/total, g.squares)
	}
	if g.products != nil {
		g.products.MirrorLower()
	}
}

// eachGradient visits the gradients of each of the first classes, at some of the centres of
// a Euclidean expansion. A centre at the point itself, where the kernel has a peak, is left out.
func (e *expansion) eachGradient(at []int, classes int, visit func(slopes *matrix.Dense)) {
	f, points := &e.form, e.form.Centres.Select(at, nil)
	count, rank := f.Centres.Rows(), f.Centres.Cols()
	var pulls block // similarity over distance
	pulls.borrow(len(at), count)
	defer pulls.loan.Release()
	e.centres.measure(&pulls, points, 0)
	similar := make([]float64, count)
	for i := range at {
		row := pulls.Row(i)
		copy(similar, row)
		kernel.Decay(similar, true)
		for j, square := range row {
			row[j] = 0
			if square > 1e-10 {
				row[j] = similar[j] / math.Sqrt(square)
			}
		}
	}
	// The gradient is Σ pull·coefficient·(centre - point). One product serves several classes.
	const wide = 120
	together := min(max(1, wide/rank), classes)
	var weighted, sums block // the centres times each class's coefficients, and the sums over those
	defer weighted.loan.Release()
	defer sums.loan.Release()
	totals, slopes := matrix.Mul(&pulls.Dense, f.Coefficients), matrix.New(len(at), max(f.Map.Rows(), rank))
	for first := 0; first < classes; first += together {
		some := min(together, classes-first)
		weighted.borrow(count, some*rank)
		for j := range count {
			row := weighted.Row(j)
			clear(row)
			for k, coefficient := range f.Coefficients.Row(j)[first:][:some] {
				matrix.Axpy(coefficient, f.Centres.Row(j), row[k*rank:][:rank])
			}
		}
		sums.borrow(len(at), some*rank)
		matrix.Product(&sums.Dense, 1, &pulls.Dense, matrix.Plain, &weighted.Dense, matrix.Plain, 0)
		for k := range some {
			own := sums.View(0, k*rank, len(at), rank)
			for i := range at {
				matrix.Axpy(-totals.At(i, first+k), points.Row(i), own.Row(i))
			}
			if f.Map.Rows() == 1 {
				mapRows(slopes, own, f.Map)
			} else {
				matrix.Product(slopes, 1, own, matrix.Plain, f.Map, matrix.Transposed, 0)
			}
			visit(slopes)
		}
	}
}

// learned is a kernel discriminant that still has its rows, and so can describe its metric.
type learned struct {
	*expansion
	learner *kernelProblem
	key     metricKey
}

// Metric describes the metric that was learned or, if none was, the one that would have been.
func (l *learned) Metric() (importance []float64, axes *matrix.Dense, shares []float64) {
	key := l.key
	key.rounds = max(key.rounds, 1)
	g, err := l.learner.gradients(context.Background(), key.before())
	if err != nil || slices.Max(g.squares) == 0 {
		return nil, nil, nil
	}
	if g.products != nil {
		axes, shares, _ = g.axes(l.learner.scale) // The products are finite.
	}
	return g.squares, axes, shares
}
