package experiment

import (
	"context"
	"errors"
	"math"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A trial is one reducer with one classifier on one of the paper's problems.
type trial struct {
	figures map[string]float64 // where its error goes
	key     string

	model   *model.Model
	axes    int            // how many it got or, with no reducer, the problem's size
	reduced *stats.Classes // the true classes, in the space where its classifier works
}

// fit fits the spec, to the true classes if those are known and otherwise to rows from them.
func (t *trial) fit(ctx context.Context, f *model.Fitter, spec model.Spec, truth *stats.Classes, known bool) error {
	var err error
	t.model, err = fitAtMost(ctx, f, spec, truth.Shape())
	if err != nil {
		return err
	}
	t.axes = t.model.Spec().Dim
	if t.axes == 0 {
		t.axes = truth.Dim()
	}
	if known {
		t.reduced, err = f.Reduced(ctx, t.model.Spec())
	} else {
		t.reduced, err = throughModel(t.model, truth)
	}
	return err
}

// mostAxes returns the spec's dimension, or less if its reducer cannot have so many on such a problem.
func mostAxes(spec model.Spec, shape stats.Shape) int {
	if method, _ := reduce.Lookup(spec.Reducer); method.MaxDim != nil {
		return min(spec.Dim, method.MaxDim(shape))
	}
	return min(spec.Dim, shape.Dim)
}

// fitAtMost fits the spec with as many of its axes as the reducer has.
func fitAtMost(ctx context.Context, f *model.Fitter, spec model.Spec, shape stats.Shape) (*model.Model, error) {
	spec.Uncalibrated = true // The study is of the classifiers' own rules.
	for spec.Dim = mostAxes(spec, shape); ; spec.Dim-- {
		m, err := f.Fit(ctx, spec)
		if spec.Dim <= 1 || !errors.Is(err, reduce.ErrDimension) {
			return m, err
		}
	}
}

// throughModel returns the classes in the space where a model's classifier works. The way there
// is affine, so it follows from where the centre goes, and a step from that along each column.
func throughModel(m *model.Model, c *stats.Classes) (*stats.Classes, error) {
	n, centre := c.Dim(), c.Centre()
	points, inverseSteps := matrix.New(n+1, n), make([]float64, n)
	for i := range n + 1 {
		copy(points.Row(i), centre)
	}
	for j, variance := range c.WithinVariances() {
		points.Row(j)[j] += math.Sqrt(variance)
		inverseSteps[j] = 1 / (points.At(j, j) - centre[j])
	}
	images, err := m.Reduce(points)
	if err != nil {
		return nil, err
	}
	slopes, origin := images.View(0, 0, n, images.Cols()), images.Row(n)
	matrix.Standardize(slopes, slopes, nil, origin, nil)
	slopes.ScaleRows(inverseSteps)
	reduced := c.Project(slopes.Transpose(), centre)
	for k := range c.Len() {
		matrix.Axpy(1, origin, reduced.Mean(k)) // Nothing else has seen these means.
	}
	return reduced, nil
}

// sampleErrors stores each trial's error on the same draws.
func sampleErrors(ctx context.Context, trials []trial, draws dataset.Rows) error {
	if len(trials) == 0 {
		return nil
	}
	rates := make([]crossval.Mean, len(trials))
	err := draws.Scan(ctx, func(b *dataset.Batch) error {
		out := model.Results{Class: make([]int, len(b.Class))}
		for j, t := range trials {
			if err := t.model.PredictRows(ctx, out, b.Values); err != nil {
				return err
			}
			for i, class := range out.Class {
				rates[j].AddError(int(b.Class[i]), class, 1)
			}
		}
		return nil
	})
	for j, t := range trials {
		t.figures[t.key] = rates[j].Value()
	}
	return err
}

// storeExactError stores the trial's error and returns true, if that has a closed form. It has for a
// Gaussian classifier on one axis, and for a linear one of two classes on any number.
func (t trial) storeExactError() bool {
	gaussian, ok := t.model.Classifier().(classify.Gaussian)
	if !ok {
		return false
	}

	var logPriors []float64
	for _, prior := range t.model.Priors() {
		logPriors = append(logPriors, math.Log(prior))
	}
	switch form := gaussian.Form(); {
	case t.reduced.Dim() == 1:
		t.figures[t.key] = errorOnLine(t.reduced, form, logPriors)
	case t.reduced.Len() == 2 && form.Shared():
		t.figures[t.key] = errorOfPlane(t.reduced, form, logPriors)
	default:
		return false
	}
	return true
}

func errorOnLine(c *stats.Classes, form *classify.Form, logPriors []float64) float64 {
	scores := make([]stats.Boundary, c.Len())
	for k := range scores {
		precision, mean := math.Pow(form.Whitener(k).At(0, 0), 2), form.Means.At(k, 0)
		scores[k] = stats.Boundary{
			A: -precision / 2,
			B: precision * mean,
			C: form.Offsets[k] + logPriors[k] - precision*mean*mean/2,
		}
	}
	return stats.ExactErrorOfScores(c, scores)
}

// errorOfPlane looks along the normal of the plane that parts two classes.
func errorOfPlane(c *stats.Classes, form *classify.Form, logPriors []float64) float64 {
	weights, normal := form.Weights(), matrix.New(1, c.Dim())
	b := stats.Boundary{B: 1} // the first class's log posterior less the second's
	for k, sign := range [2]float64{1, -1} {
		matrix.Axpy(sign, weights.Row(k), normal.Row(0))
		b.C += sign * (form.Offsets[k] + logPriors[k] - matrix.Dot(weights.Row(k), form.Means.Row(k))/2)
	}
	if normal.Norm() == 0 { // The means are equal, so all rows go one way.
		normal.Set(0, 0, 1)
		b.B = 0
	}
	return stats.ExactError(c.Project(normal, nil), b)
}
