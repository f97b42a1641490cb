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

// A trial is one reducer with one classifier on one of the paper's problems.
type trial struct {
	key        string
	projection *reduce.Projection // nil for no reduction
	reduced    *stats.Classes
	model      *model.Model // of the reduced classes
}

// solve draws and measures one problem of one run. Run 0 samples all its errors.
func (o PaperOptions) solve(ctx context.Context, run, problem int) (row PaperRow, err error) {
	random := rand.New(rand.NewPCG(o.Seed, uint64(run)<<32|uint64(problem)))
	row = PaperRow{N: o.Sizes[problem], Delta: math.NaN(), HMax: math.NaN(), Figures: map[string]float64{}}
	classes := o.Gaussians
	if classes == nil {
		if classes, err = drawProblem(row.N, random); err != nil {
			return row, err
		}
	}
	p := reduce.NewProblem(classes)
	trials, err := o.trials(ctx, p, random.Uint64())
	if err == nil && classes.Len() == 2 {
		err = row.addDistances(p, o.Reducers, trials)
	}
	if err != nil {
		return row, err
	}
	var toSample []trial
	for _, t := range trials {
		if exact, ok := t.exactError(); ok && run > 0 {
			row.Figures[t.key] = exact
		} else {
			toSample = append(toSample, t)
		}
	}
	if len(toSample) > 0 {
		err = sampleErrors(ctx, row.Figures, toSample, sampler(classes, o.Samples, random.Uint64()))
	}
	return row, err
}

// trials fits every classifier after each reducer in turn. A classifier that
// needs rows gets draws from the seed.
func (o PaperOptions) trials(ctx context.Context, p *reduce.Problem, seed uint64) (trials []trial, err error) {
	for _, reducer := range o.Reducers {
		t := trial{reduced: p.Classes()}
		if reducer != reduce.None {
			method, _ := reduce.Lookup(reducer) // Check has passed the name.
			dim := o.Dim
			if reducer == "fd" {
				dim = min(dim, t.reduced.Len()-1)
			}
			if t.projection, err = method.Reduce(ctx, p, dim); err != nil {
				return nil, err
			}
			t.reduced = t.reduced.Project(t.projection.Axes, t.projection.Centre)
		}
		fitter, err := model.Known(t.reduced, sampler(t.reduced, o.Samples, seed)).Fitter()
		if err != nil {
			return nil, err
		}
		for _, classifier := range o.Classifiers {
			if t.model, err = fitter.Fit(ctx, model.Spec{Classifier: classifier}); err != nil {
				return nil, err
			}
			t.key = ErrorKey(reducer, classifier)
			trials = append(trials, t)
		}
	}
	return trials, nil
}

// addDistances adds what only two classes have.
func (r *PaperRow) addDistances(p *reduce.Problem, reducers []string, trials []trial) error {
	diagonal, err := p.Diagonal()
	if err != nil {
		return err
	}
	p1, p2 := p.Classes().Shares()[0], p.Classes().Shares()[1]
	r.Delta, r.HMax = diagonal.Delta(p1), diagonal.HMax(p1)
	for i, reducer := range reducers {
		first, second, err := trials[i*len(trials)/len(reducers)].reduced.Pair(0, 1)
		if err != nil {
			return err
		}
		k, err := stats.Chernoff(first, second, p1)
		if err != nil {
			return err
		}
		r.Figures[DistanceKey(reducer)], r.Figures[ScaledKey(reducer)] = k, 2*k/(p1*p2)
	}
	return nil
}

// sampleErrors stores each trial's error on the same draws.
func sampleErrors(ctx context.Context, figures map[string]float64, trials []trial, draws model.RowSource) error {
	wrong, total := make([]float64, len(trials)), 0.0
	err := draws(ctx, func(b *dataset.Batch) error {
		out := model.Results{Class: make([]int, len(b.Class))}
		for j, t := range trials {
			rows := b.Values
			if t.projection != nil {
				rows = t.projection.Apply(rows)
			}
			if err := t.model.PredictRows(ctx, out, rows); err != nil {
				return err
			}
			for i, class := range out.Class {
				if class != int(b.Class[i]) {
					wrong[j]++
				}
			}
		}
		total += float64(len(b.Class))
		return nil
	})
	for j, t := range trials {
		figures[t.key] = wrong[j] / total
	}
	return err
}

// exactError returns the trial's error if it has a closed form: for a Gaussian
// classifier of two classes on one axis.
func (t trial) exactError() (float64, bool) {
	gaussian, ok := t.model.Classifier().(classify.Gaussian)
	if !ok || t.reduced.Len() != 2 || t.reduced.Dim() != 1 {
		return 0, false
	}
	var b stats.Boundary // the first class's log posterior less the second's
	form, priors := gaussian.Form(), t.model.Priors()
	for k, sign := range [2]float64{1, -1} {
		precision, mean := math.Pow(form.Whitener(k).At(0, 0), 2), form.Means.At(k, 0)
		b.A -= sign * precision / 2
		b.B += sign * precision * mean
		b.C += sign * (form.Offsets[k] + math.Log(priors[k]) - precision*mean*mean/2)
	}
	// The model's classifier sees the axis centred and scaled by S_W.
	scale := matrix.Diagonal([]float64{1 / math.Sqrt(t.reduced.WithinVariances()[0])})
	return stats.ExactError(t.reduced.Project(scale, t.reduced.Centre()), b), true
}
