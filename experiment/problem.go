package experiment

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// paperScale is the paper's b.
const paperScale = 10.0

// drawProblem draws two classes in n dimensions as the paper's section 3 does,
// and transforms them so that their covariances are I and Λ.
func drawProblem(n int, random *rand.Rand) (*stats.Classes, *stats.Diagonal, error) {
	step := paperScale / float64(n)
	uniform := func(count int, low, high float64) []float64 {
		values := make([]float64, count)
		for i := range values {
			values[i] = high - (high-low)*random.Float64() // Never low, so no variance is zero.
		}
		return values
	}
	var drawn [2]*stats.Gaussian
	for k := range drawn {
		mean := uniform(n, float64(k)*step, float64(k+1)*step)
		vectors, _ := matrix.QR(matrix.FromSlice(n, n, uniform(n*n, 0, step)))
		deviations := uniform(n, 0, paperScale)
		for j, variance := range deviations {
			deviations[j] = math.Sqrt(variance)
		}
		vectors.ScaleCols(deviations)
		covariance := matrix.New(n, n)
		matrix.RankUpdate(covariance, 1, vectors, matrix.Plain, 0)
		covariance.MirrorLower()
		var err error
		if drawn[k], err = stats.NewGaussian(mean, covariance); err != nil {
			return nil, nil, err
		}
	}
	d, err := stats.Diagonalize(drawn[0], drawn[1])
	if err != nil {
		return nil, nil, err
	}
	p1 := uniform(1, 0.3, 0.7)[0]
	classes, err := stats.NewClasses(
		[]float64{p1, 1 - p1},
		[][]float64{d.Transform.MulVec(drawn[0].Mean()), d.Transform.MulVec(drawn[1].Mean())},
		[]*matrix.Dense{matrix.Identity(n), matrix.Diagonal(d.Variances)})
	return classes, d, err
}

// sampler returns a source of that many labelled draws from the classes. It
// gives the same ones each time.
func sampler(c *stats.Classes, count int, seed uint64) model.RowSource {
	return func(ctx context.Context, visit func(*dataset.Batch) error) error {
		random := rand.New(rand.NewPCG(seed, 0))
		counts := make([]int, c.Len())
		for range count {
			k, left := 0, random.Float64()
			for ; k < c.Len()-1 && left >= c.Shares()[k]; k++ {
				left -= c.Shares()[k]
			}
			counts[k]++
		}
		for k, left := range counts {
			gaussian, err := c.Gaussian(k)
			for ; err == nil && left > 0; left -= 4096 {
				b := &dataset.Batch{Values: gaussian.Sample(min(left, 4096), random), Class: make([]int32, min(left, 4096))}
				for i := range b.Class {
					b.Class[i] = int32(k)
				}
				if err = ctx.Err(); err == nil {
					err = visit(b)
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// sampledErrors returns each model's error on the same draws.
func sampledErrors(ctx context.Context, models []*model.Model, draws model.RowSource) ([]float64, error) {
	errors, total := make([]float64, len(models)), 0.0
	err := draws(ctx, func(b *dataset.Batch) error {
		out := model.Results{Class: make([]int, len(b.Class))}
		for j, m := range models {
			if err := m.PredictRows(ctx, out, b.Values); err != nil {
				return err
			}
			for i, class := range out.Class {
				if class != int(b.Class[i]) {
					errors[j]++
				}
			}
		}
		total += float64(len(b.Class))
		return nil
	})
	for j := range errors {
		errors[j] /= total
	}
	return errors, err
}

// reducedClasses returns the true classes on the axes of m's reducer.
func reducedClasses(c *stats.Classes, m *model.Model) (*stats.Classes, error) {
	if m.Spec().Reducer == reduce.None {
		return c, nil
	}
	axes, err := m.Axes()
	if err != nil {
		return nil, err
	}
	return c.Project(axes.Axes, axes.Centre), nil
}

// exactError returns m's error on the reduced classes, if it has a closed form:
// for a Gaussian classifier of two classes on one axis.
func exactError(reduced *stats.Classes, m *model.Model) (float64, bool) {
	gaussian, ok := m.Classifier().(classify.Gaussian)
	if !ok || reduced.Len() != 2 || reduced.Dim() != 1 || m.Spec().Reducer == reduce.None {
		return 0, false
	}
	var b stats.Boundary // the first class's log posterior less the second's
	form, priors := gaussian.Form(), m.Priors()
	for k, sign := range [2]float64{1, -1} {
		precision, mean := math.Pow(form.Whitener(k).At(0, 0), 2), form.Means.At(k, 0)
		b.A -= sign * precision / 2
		b.B += sign * precision * mean
		b.C += sign * (form.Offsets[k] + math.Log(priors[k]) - precision*mean*mean/2)
	}
	return stats.ExactError(reduced, b), true
}
