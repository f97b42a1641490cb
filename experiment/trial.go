package experiment

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A trial is one reducer with one classifier on one of the paper's problems.
type trial struct {
	key     string
	model   *model.Model
	reduced *stats.Classes // as its classifier sees them
}

// solve draws and measures one problem of one run. Run 0 samples all its errors.
func (o PaperOptions) solve(ctx context.Context, run, problem int) (row PaperRow, err error) {
	random := rand.New(rand.NewPCG(o.Seed, uint64(run)<<32|uint64(problem)))
	row = PaperRow{N: o.Sizes[problem], Delta: math.NaN(), HMax: math.NaN(), Figures: map[string]float64{}}
	classes := o.Gaussians
	if classes == nil {
		classes, err = drawProblem(row.N, random)
		if err != nil {
			return row, err
		}
	}
	fitter, err := model.Known(classes, sampler(classes, o.Samples, random.Uint64())).Fitter(ctx)
	if err != nil {
		return row, err
	}
	trials, err := o.trials(ctx, fitter, classes.Shape())
	if err == nil && classes.Len() == 2 {
		err = row.addDistances(ctx, fitter, o.Reducers, trials)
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

// trials fits every classifier after each reducer in turn.
func (o PaperOptions) trials(ctx context.Context, fitter *model.Fitter, shape stats.Shape) (trials []trial, err error) {
	for _, reducer := range o.Reducers {
		spec := model.Spec{Reducer: reducer, Dim: o.Dim}
		if method, _ := reduce.Lookup(reducer); method.MaxDim != nil {
			spec.Dim = min(spec.Dim, method.MaxDim(shape))
		}
		for _, spec.Classifier = range o.Classifiers {
			t := trial{key: errorKey(reducer, spec.Classifier)}
			t.model, err = fitter.Fit(ctx, spec)
			if err == nil {
				t.reduced, err = fitter.Reduced(ctx, spec)
			}
			if err != nil {
				return nil, err
			}
			trials = append(trials, t)
		}
	}
	return trials, nil
}

// addDistances adds what only two classes have.
func (r *PaperRow) addDistances(ctx context.Context, fitter *model.Fitter, reducers []string, trials []trial) error {
	_, p, err := fitter.Estimate(ctx, model.Spec{})
	if err != nil {
		return err
	}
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
		r.Figures[distanceKey(reducer)] = k
		r.Figures[scaledKey(reducer)] = 2 * k / (p1 * p2)
	}
	return nil
}

// sampleErrors stores each trial's error on the same draws.
func sampleErrors(ctx context.Context, figures map[string]float64, trials []trial, draws scan) error {
	errors := make([]crossval.Mean, len(trials))
	err := draws(ctx, func(b *dataset.Batch) error {
		out := model.Results{Class: make([]int, len(b.Class))}
		for j, t := range trials {
			if err := t.model.PredictRows(ctx, out, b.Values); err != nil {
				return err
			}
			for i, class := range out.Class {
				errors[j].AddError(int(b.Class[i]), class, 1)
			}
		}
		return nil
	})
	for j, t := range trials {
		figures[t.key] = errors[j].Value()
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
	return stats.ExactError(t.reduced, b), true
}
