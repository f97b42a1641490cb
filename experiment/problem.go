package experiment

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/synthetic"
)

// A problem is one set of Gaussian classes, while the methods are measured on it.
type problem struct {
	PaperOptions
	classes   *stats.Classes
	facts     PaperRow // what all its rows share
	sampleAll bool     // whether even an error that has a closed form is sampled

	rows    []PaperRow
	waiting []trial // for their errors to be sampled
}

// solve draws and measures one problem of one run. With sampleAll it does as the paper does:
// it samples every error, and knows the parameters.
func (o PaperOptions) solve(ctx context.Context, run, index int, sampleAll bool) (_ []PaperRow, err error) {
	random := rand.New(rand.NewPCG(o.Seed, uint64(run)<<32|uint64(index)))
	p := &problem{PaperOptions: o, classes: o.Gaussians, sampleAll: sampleAll}
	if p.classes == nil {
		p.classes, err = synthetic.PaperProblem(random, o.Classes, o.Sizes[index], o.Shares)
		if err != nil {
			return nil, err
		}
	}
	p.facts = PaperRow{
		Replicate: run, N: p.classes.Dim(), Shares: p.classes.Shares(), Delta: math.NaN(), HMax: math.NaN(),
	}
	knownSeed, testSeed, trainSeed := random.Uint64(), random.Uint64(), random.Uint64()
	if err := p.know(ctx, synthetic.Sample(p.classes, o.Samples, knownSeed)); err != nil {
		return nil, err
	}
	for i := 0; i < len(o.TrainSizes) && !sampleAll; i++ {
		if err := p.learn(ctx, o.TrainSizes[i], trainSeed); err != nil {
			return nil, fmt.Errorf("with %d training rows of size %d: %w", o.TrainSizes[i], p.facts.N, err)
		}
	}
	return p.rows, sampleErrors(ctx, p.waiting, synthetic.Sample(p.classes, o.Samples, testSeed))
}

// know measures the methods with the true parameters. The rows are for a classifier that needs some.
func (p *problem) know(ctx context.Context, rows dataset.Rows) error {
	fitter, err := model.Known(p.classes, rows.Scan).Fitter(ctx)
	if err == nil && p.classes.Len() == 2 {
		err = p.addGuides(ctx, fitter)
	}
	if err != nil {
		return err
	}
	return p.measure(ctx, fitter, 0)
}

// addGuides adds δ and h_max.
func (p *problem) addGuides(ctx context.Context, known *model.Fitter) error {
	_, reduction, err := known.Estimate(ctx, model.Spec{})
	if err != nil {
		return err
	}
	diagonal, err := reduction.Diagonal()
	if err != nil {
		return err
	}
	p1 := p.classes.Shares()[0]
	p.facts.Delta, p.facts.HMax = diagonal.Delta(p1), diagonal.HMax(p1)
	return nil
}

// learn measures the methods as they are fitted to so many rows.
func (p *problem) learn(ctx context.Context, rows int, seed uint64) error {
	sample := synthetic.Stratified(p.classes, rows, seed)
	const fewValues = 1 << 22 // Those are quicker to hold than to draw again for each pass.
	if p.facts.N <= fewValues/rows {
		values, classes, err := hold(ctx, sample, rows, p.facts.N)
		if err == nil {
			sample, err = dataset.FromMatrix(values, classes, dataset.Columns{})
		}
		if err != nil {
			return err
		}
	}
	summary, err := model.Summarize(ctx, sample)
	if err != nil {
		return err
	}
	fitter, err := summary.Fitter(ctx)
	if err != nil {
		return err
	}
	return p.measure(ctx, fitter, rows)
}

// hold returns the rows of a sample of that size, and the class of each.
func hold(ctx context.Context, sample dataset.Rows, rows, columns int) (*matrix.Dense, []int, error) {
	values, classes := matrix.New(rows, columns), make([]int, 0, rows)
	err := sample.Scan(ctx, func(b *dataset.Batch) error {
		values.View(len(classes), 0, len(b.Class), columns).CopyFrom(b.Values)
		for _, k := range b.Class {
			classes = append(classes, int(k))
		}
		return nil
	})
	return values, classes, err
}

// measure adds a row for each dimension, with every classifier after each reducer.
func (p *problem) measure(ctx context.Context, fitter *model.Fitter, trainSize int) error {
	for _, dim := range p.Dims {
		row := p.facts
		row.Dim, row.TrainSize = dim, trainSize
		row.Axes, row.Figures = make([]int, len(p.Reducers)), map[string]float64{}
		for reducer := range p.Reducers {
			for _, classifier := range p.Classifiers {
				if err := p.try(ctx, fitter, &row, reducer, classifier); err != nil {
					return err
				}
			}
		}
		p.rows = append(p.rows, row)
	}
	return nil
}

// try adds one method's figures to a row. It may fail on too few training rows, which ends nothing else.
func (p *problem) try(ctx context.Context, fitter *model.Fitter, row *PaperRow, reducer int, classifier string) error {
	spec := model.Spec{Reducer: p.Reducers[reducer], Dim: row.Dim, Classifier: classifier}
	t, known := trial{key: errorKey(spec.Reducer, classifier), figures: row.Figures}, row.TrainSize == 0
	if err := t.fit(ctx, fitter, spec, p.classes, known); err != nil && known {
		return err
	} else if err != nil {
		if row.failures == nil {
			row.failures = map[string]error{}
		}
		row.Figures[t.key], row.failures[t.key] = math.NaN(), err
		return ctx.Err()
	}
	if p.sampleAll || !t.storeExactError() {
		p.waiting = append(p.waiting, t)
	}
	row.Axes[reducer] = t.axes
	if _, done := row.Figures[distanceKey(spec.Reducer)]; known && !done && p.classes.Len() == 2 {
		return row.addDistances(spec.Reducer, t.reduced)
	}
	return nil
}

// addDistances adds the Chernoff distance between two classes that a reducer keeps.
func (r *PaperRow) addDistances(reducer string, reduced *stats.Classes) error {
	first, second, err := reduced.Pair(0, 1)
	if err != nil {
		return err
	}
	p1, p2 := r.Shares[0], r.Shares[1]
	k, err := stats.Chernoff(first, second, p1)
	r.Figures[distanceKey(reducer)] = k
	r.Figures[scaledKey(reducer)] = 2 * k / (p1 * p2)
	return err
}
