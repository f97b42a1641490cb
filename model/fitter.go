package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/memo"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A Fitter fits models to one summary, by a line of stages: it codes the categories,
// estimates the classes, reduces them, and trains a classifier. It keeps each stage's
// result by its settings, so models pay once for what they share. It is safe for
// concurrent use.
type Fitter struct {
	*training
	estimates  memo.Map[estimateKey, *estimate]
	reductions memo.Map[reductionKey, *reduction]
}

// training is what all the fits to one summary start from.
type training struct {
	schema   *dataset.Schema // without empty classes
	features []dataset.Feature
	classes  []int // the place of each of schema's classes among those of the rows

	moments *stats.Moments // nil for known Gaussians
	known   *stats.Classes
	rows    scan // nil if the rows are out of reach

	coding     func() *coding
	estimators memo.Map[estimatorKey, *stats.Estimator]
}

// A scan replays training rows. It leaves a row out by giving it a negative class.
type scan func(ctx context.Context, visit func(*dataset.Batch) error) error

type estimatorKey struct {
	unbiased bool
	selected int
}

type estimateKey struct {
	estimatorKey
	rule stats.Rule
}

// An estimate is the classes in the centred and scaled columns.
type estimate struct {
	*stats.Estimate
	problem *reduce.Problem
}

type reductionKey struct {
	estimateKey
	reducer string
	dim     int
	seed    uint64

	fisherSuffices bool // of the classifier, if there is no reducer
}

// A reduction is the space that a classifier works in.
type reduction struct {
	*estimate
	axes       *reduce.Projection // the reducer's; nil without one
	projection *matrix.Dense      // from the estimate's columns; nil if those are the space
	classes    *stats.Classes     // in the space
	rows       memo.Value[*classify.Rows]
}

// newFitter returns a fitter for a settled summary, whose moments will not change.
// Classes with no rows are left out of its models.
func newFitter(s *Summary) *Fitter {
	t := &training{schema: new(*s.schema), features: s.schema.Features(), known: s.known, rows: s.rows}
	t.schema.Classes, t.classes = nil, []int{}
	for k, name := range s.schema.Classes {
		if s.known != nil || k < s.moments.Len() && s.moments.Count(k) > 0 {
			t.schema.Classes = append(t.schema.Classes, name)
			t.classes = append(t.classes, k)
		}
	}
	if s.known == nil {
		t.moments = s.moments.Select(t.classes, nil)
	}
	t.coding = sync.OnceValue(func() *coding { return newCoding(t.schema, t.features, t.moments) })
	return t.fitter()
}

// fitter returns one that has kept nothing yet. Covariances are large, so whoever has
// many fits to make uses one for each group that shares them, and then lets it go.
func (t *training) fitter() *Fitter { return &Fitter{training: t} }

func (t *training) estimator(key estimatorKey) (*stats.Estimator, error) {
	return t.estimators.Get(key, func() (*stats.Estimator, error) {
		coding := t.coding()
		options := stats.Options{
			Columns: coding.columns, Unbiased: key.unbiased,
			ColumnNames: featureNames(t.features), ClassNames: t.schema.Classes,
		}
		for _, c := range coding.categories {
			options.Categories = append(options.Categories, c.Indicators)
		}
		if key.selected > 0 {
			all, err := t.estimator(estimatorKey{})
			if err != nil {
				return nil, err
			}
			options.Columns = slices.Sorted(slices.Values(all.SelectForward(key.selected)))
		}
		if t.known != nil {
			return stats.KnownEstimator(t.known, options)
		}
		return stats.NewEstimator(coding.moments, options)
	})
}

func (t *training) keyOf(p *pipeline) estimateKey {
	key := estimateKey{estimatorKey{p.Unbiased, p.Select}, p.rule()}
	if t.known != nil { // Nothing is pooled unasked, so all methods can share one estimate.
		key.rule.Pooled = false
	}
	return key
}

func (f *Fitter) estimate(key estimateKey) (*estimate, error) {
	return f.estimates.Get(key, func() (*estimate, error) {
		estimator, err := f.estimator(key.estimatorKey)
		if err != nil {
			return nil, err
		}
		e, err := estimator.Estimate(key.rule)
		if err != nil {
			return nil, err
		}
		return &estimate{e, reduce.NewProblem(e.Classes)}, nil
	})
}

func (f *Fitter) reduction(ctx context.Context, p *pipeline) (*reduction, error) {
	key := reductionKey{estimateKey: f.keyOf(p), reducer: p.Reducer, dim: p.Dim, seed: p.Seed}
	key.fisherSuffices = p.reducer == nil && p.classifier.FisherSuffices
	return f.reductions.Get(key, func() (_ *reduction, err error) {
		defer catch(&err, "fitting", p.Spec)
		e, err := f.estimate(key.estimateKey)
		if err != nil {
			return nil, err
		}
		r := &reduction{estimate: e, classes: e.Classes}
		switch {
		case p.reducer != nil:
			err = r.reduce(ctx, p)
		case e.Classes.Wide() && !key.rule.Columnwise:
			shared := key.rule.Pooled || e.Pool != nil && slices.Min(e.Pool) == 1
			err = r.narrow(key.fisherSuffices && shared)
		}
		return r, err
	})
}

// reduce runs the reducer, and checks what it found.
func (r *reduction) reduce(ctx context.Context, p *pipeline) error {
	problem := *r.problem
	problem.Settings, problem.Seed = p.reducer.Settings(), p.Seed
	found, err := p.reducer.Reduce(ctx, &problem, p.Dim)
	if err != nil {
		return err
	}
	if err := found.Check(len(r.Columns), 0); err != nil {
		return fmt.Errorf("%s: %w", p.Reducer, err)
	}
	r.axes = found
	r.project(found.Axes)
	return nil
}

func (r *reduction) project(axes *matrix.Dense) {
	r.projection = axes.Transpose()
	r.classes = r.Classes.Project(axes, nil)
}

// narrow finds the smallest projection of wide data that leaves the classifier's
// answers as they would be on all columns.
func (r *reduction) narrow(fisherSuffices bool) error {
	if fisherSuffices {
		fd, err := r.problem.FD(0)
		if err == nil {
			r.project(fd.Axes)
		}
		if !errors.Is(err, reduce.ErrDimension) {
			return err
		}
	}
	r.projection, r.classes = r.Classes.Basis()
	return nil
}

// Estimate returns the classes as the spec's methods get them, and the problem of
// reducing them.
func (f *Fitter) Estimate(spec Spec) (*stats.Estimate, *reduce.Problem, error) {
	p, err := spec.pipeline()
	if err != nil {
		return nil, nil, err
	}
	e, err := f.estimate(f.keyOf(p))
	if err != nil {
		return nil, nil, err
	}
	return e.Estimate, e.problem, nil
}

// Reduced returns the classes in the space where the spec's classifier works.
func (f *Fitter) Reduced(ctx context.Context, spec Spec) (*stats.Classes, error) {
	p, err := spec.pipeline()
	if err != nil {
		return nil, err
	}
	r, err := f.reduction(ctx, p)
	if err != nil {
		return nil, err
	}
	return r.classes, nil
}

// catch turns a panic, most likely in a user's own method, into an error.
func catch(err *error, doing string, spec Spec) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic while %s with reducer %s and classifier %s: %v",
			doing, spec.Reducer, spec.Classifier, cause)
	}
}
