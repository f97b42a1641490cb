package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/memo"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A Fitter fits models to one summary, by a line of stages: it prepares the rows, codes the
// categories, estimates the classes, reduces them, and trains a classifier. It keeps each
// stage's result by its settings, so models pay once for what they share. It is safe for
// concurrent use.
type Fitter struct {
	*training
	others     memo.Map[*training, *Fitter] // for the same rows in normal scores, or reweighted
	estimates  memo.Map[estimateKey, *estimate]
	reductions memo.Map[reductionKey, *reduction]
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
	axes       *reduce.Projection            // the reducer's; nil without one
	projection *matrix.Dense                 // from the estimate's columns; nil if those are the space
	classes    *stats.Classes                // in the space
	rows       memo.Map[int, *classify.Rows] // by the size of the sample; 0 for all
}

// fitter returns one that has kept nothing yet. Covariances are large, so whoever has
// many fits to make uses one for each group that shares them, and then lets it go.
func (t *training) fitter() *Fitter { return &Fitter{training: t} }

// Moments returns those of the filled rows, or nil for known Gaussians. Do not change them.
func (f *Fitter) Moments() *stats.Moments { return f.moments }

// stagesFor does what comes before a spec's estimate: normal scores, the choice of amounts,
// and robust weights. It returns the fitter of the rows so prepared, and the tuned pipeline.
func (f *Fitter) stagesFor(ctx context.Context, spec Spec) (*Fitter, *pipeline, []dataset.Note, error) {
	p, err := spec.pipeline()
	if err == nil && p.Prepare == PrepareNormal {
		f, err = f.fitterOf(f.normalised(ctx))
	}
	if err != nil {
		return nil, nil, nil, err
	}
	p, notes, err := f.tune(ctx, p)
	if err == nil && p.Robust {
		f, err = f.fitterOf(f.robust(ctx, p.gaussian(p.rule().Pooled)))
	}
	return f, p, notes, err
}

func (f *Fitter) fitterOf(t *training, err error) (*Fitter, error) {
	if err != nil {
		return nil, err
	}
	return f.others.Get(t, func() (*Fitter, error) { return t.fitter(), nil })
}

func (t *training) keyOf(p *pipeline) estimateKey {
	key := estimateKey{estimatorKey{p.Unbiased, p.Select, p.Rank}, p.rule()}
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
func (f *Fitter) Estimate(ctx context.Context, spec Spec) (*stats.Estimate, *reduce.Problem, error) {
	f, p, notes, err := f.stagesFor(ctx, spec)
	if err != nil {
		return nil, nil, err
	}
	e, err := f.estimate(f.keyOf(p))
	if err != nil {
		return nil, nil, err
	}
	out := *e.Estimate
	out.Notes = slices.Concat(e.Notes, notes)
	return &out, e.problem, nil
}

// Reduced returns the classes in the space where the spec's classifier works.
func (f *Fitter) Reduced(ctx context.Context, spec Spec) (*stats.Classes, error) {
	f, p, _, err := f.stagesFor(ctx, spec)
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
