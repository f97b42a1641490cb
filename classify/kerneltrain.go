package classify

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/bits"
	"strconv"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/registry"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// kernelRows is the budget of training rows. Their matrix takes 512 MB, or a quarter of
// that on a 32-bit machine, and a few seconds to solve.
const kernelRows = 128 * bits.UintSize

// metricRows is the most rows from which a metric is learned.
const metricRows = 3000

func init() {
	Register(Method{
		Name:    "kernel",
		Summary: "Fisher's discriminant in a kernel's space, with a learned metric; the model holds rows",
		Params: []Param{
			{
				Name: "metric", Summary: "none, or a diagonal or full one to learn", Default: "diagonal",
				Grid: []string{"none", "diagonal", "full"}, Check: registry.OneOf("none", "diagonal", "full"),
			},
			{
				Name: "rounds", Summary: "how often the metric is learned", Default: "1",
				Check: registry.WholeNumber(1, 10),
			},
			{
				Name: "distance", Summary: "euclidean or manhattan", Default: "euclidean",
				Check: registry.OneOf("euclidean", "manhattan"),
			},
			{Name: "width", Summary: "of the kernel, in usual widths", Default: "1", Check: registry.Number(1e-3, 1e3)},
			{
				Name: "ridge", Summary: "how much it smooths", Default: "0.1",
				Grid: []string{"0.003", "0.1", "1"}, Check: registry.Number(1e-6, 1e6),
			},
			{
				Name: "rows", Summary: "the most that it uses", Default: strconv.Itoa(kernelRows),
				Check: registry.WholeNumber(10, 2*kernelRows),
			},
		},
		Searched: true, Cost: costOfKernel,
		Variants: []string{
			"metric=none", "metric=diagonal", "metric=full", "metric=full:rounds=2:ridge=0.003",
			"metric=none:distance=manhattan:ridge=1", "distance=manhattan:width=0.15:ridge=0.3",
			"rounds=2:distance=manhattan:width=3", "rounds=3:distance=manhattan:width=0.33:ridge=0.01",
		},
		Traits: stats.Traits{Pooled: true, Columnwise: true}, HoldsRows: true,
		Train: trainKernel, Decode: decodeKernel,
	})
}

// costOfKernel is that of all the variants. It counts a copy of the rows as costly, for its memory.
func costOfKernel(s stats.Shape) float64 {
	rows := min(s.Rows, 2000)
	return rows * float64(s.Columns) * (16*rows + 5000)
}

// A kernelFit is what one fit of the kernel discriminant depends on, beside its rows.
type kernelFit struct {
	metric       metricKey
	manhattan    bool
	width, ridge float64
}

func trainKernel(ctx context.Context, t *Training) (Classifier, error) {
	s := t.Settings
	rounds, errRounds := s.Int("rounds")
	width, errWidth := s.Float("width")
	ridge, errRidge := s.Float("ridge")
	most, errRows := s.Int("rows")
	if err := cmp.Or(errRounds, errWidth, errRidge, errRows); err != nil {
		return nil, err
	}
	fit := kernelFit{metricKey{rounds, s.Text("metric") == "full"}, s.Text("distance") == "manhattan", width, ridge}
	if s.Text("metric") == "none" {
		fit.metric = metricKey{}
	}
	fit.metric.full = fit.metric.full && t.Classes.Dim() <= maxFullMetric

	learner, err := newKernelProblem(t, min(most, metricRows))
	if err != nil {
		return nil, err
	}
	all, err := newKernelProblem(t, most)
	if err != nil {
		return nil, err
	}
	source := learner // of the metric
	if fit.metric.rounds == 0 {
		source = all
	}
	e, err := all.fit(ctx, fit, source)
	if err != nil {
		return nil, err
	}
	return &learned{e, learner, fit.metric}, nil
}

// A kernelProblem is some training rows, with what all their fits share.
type kernelProblem struct {
	*Rows
	shares []float64
	scale  []float64 // takes each dimension to its usual size
}

func newKernelProblem(t *Training, most int) (*kernelProblem, error) {
	var rows *Rows
	var err error
	if t.Sample != nil {
		rows, err = t.Sample(most)
	} else {
		rows, err = t.Rows()
	}
	if err != nil {
		return nil, err
	}
	return rows.derive("kernel problem", func() (*kernelProblem, error) {
		p := &kernelProblem{Rows: rows.distinct()}
		for _, share := range t.Classes.Shares() {
			p.shares = append(p.shares, min(max(share, 1e-12), 1-1e-12))
		}
		p.scale = usualScale(p.Rows, t.Classes.Flags())
		return p, nil
	})
}

// fit solves (G + ridge·W⁻¹)α = Y, for the rows' similarities G, their weights W and the
// centred class indicators Y. That is Fisher's discriminant by optimal scoring. The metric
// is learned from the learner's rows.
func (p *kernelProblem) fit(ctx context.Context, fit kernelFit, learner *kernelProblem) (*expansion, error) {
	return p.derive(fit, func() (*expansion, error) {
		m, err := learner.metric(ctx, fit.metric)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		count := len(p.Class)
		form := Kernel{Map: m.Clone(), Manhattan: fit.manhattan, Centres: matrix.New(count, m.Cols()), Shares: p.shares}
		mapRows(form.Centres, p.Values, m)
		shrink := 1 / (fit.width * usualWidth(form.Centres, p.Weight, fit.manhattan))
		form.Map.Scale(shrink)
		mapRows(form.Centres, p.Values, form.Map)

		form.Coefficients = matrix.New(count, len(p.shares))
		e := newExpansion(form)
		var g block
		g.borrow(count, count)
		defer g.loan.Release()
		parallel.Ranges(count, aligned, func(lo, hi int) { // Only the upper triangle is needed.
			part := g.part(lo, lo, hi-lo)
			e.centres.similarities(&part, form.Centres.View(lo, 0, hi-lo, m.Cols()), lo)
		})
		for i, class := range p.Class {
			const leastRidge = 1e-7 // Rows of different classes may coincide.
			g.Set(i, i, 1+max(fit.ridge/p.Weight[i], leastRidge))
			matrix.Axpy(-1, p.shares, form.Coefficients.Row(i))
			form.Coefficients.Row(i)[class]++
		}
		if matrix.SolveDefinite(&g.Dense, form.Coefficients) != nil {
			return nil, errors.New("its rows are too alike for so small a ridge")
		}
		return e, nil
	})
}

// usualWidth returns the distance over which similarity falls by a factor of e: about twice
// the Euclidean distance between two rows, or once the Manhattan.
func usualWidth(points *matrix.Dense, weights []float64, manhattan bool) float64 {
	sum, total := 0.0, 0.0
	for i, weight := range weights {
		total += weight
		if !manhattan {
			sum += weight * matrix.Dot(points.Row(i), points.Row(i))
			continue
		}
		for _, value := range points.Row(i) {
			sum += weight * math.Abs(value)
		}
	}
	switch {
	case sum == 0:
		return 1
	case manhattan:
		return math.Sqrt2 * sum / total
	}
	return 2 * math.Sqrt(2*sum/total)
}
