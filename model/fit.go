package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// Fit fits a model to a table. It reads the rows once, and once more if the
// classifier asks for them.
func Fit(ctx context.Context, data *dataset.Source, spec Spec) (*Model, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	summary, err := Summarize(ctx, data)
	if err != nil {
		return nil, err
	}
	return summary.Fit(ctx, spec)
}

// A Fitter fits models to one set of moments. It is safe for concurrent use.
type Fitter struct {
	schema   *dataset.Schema // without empty classes
	features []dataset.Feature
	moments  *stats.Moments
	renumber []int32 // from the given schema's classes to those of schema
	rows     RowSource
	known    bool // the moments stand for known Gaussians, not for a sample

	coding     func() *coding
	estimators memo[estimatorKey, *stats.Estimator]
}

type estimatorKey struct {
	unbiased bool
	selected int
}

type problemKey struct {
	estimatorKey
	rule stats.Rule
}

// A problem is an estimate, ready to be reduced.
type problem struct {
	*stats.Estimate
	reduction *reduce.Problem
	sizes     []float64
}

// NewFitter returns a fitter for moments that follow the schema's features and
// classes, and that will not change. Classes with no rows are left out of its
// models. rows may be nil, if no classifier will ask for them.
func NewFitter(schema *dataset.Schema, moments *stats.Moments, rows RowSource) *Fitter {
	own := *schema
	own.Classes = nil
	f := &Fitter{schema: &own, features: schema.Features(), rows: rows}
	present := []int{}
	for k, name := range schema.Classes {
		f.renumber = append(f.renumber, int32(len(present)))
		if k < moments.Len() && moments.Count(k) > 0 {
			own.Classes, present = append(own.Classes, name), append(present, k)
		}
	}
	f.moments = moments.Select(present, nil)
	f.coding = sync.OnceValue(func() *coding { return newCoding(schema, f.features, f.moments) })
	return f
}

// Estimator returns the estimator behind the models with the spec's Unbiased
// and Select.
func (f *Fitter) Estimator(spec Spec) (*stats.Estimator, error) {
	return f.estimators.get(estimatorKey{spec.Unbiased, spec.Select}, func() (*stats.Estimator, error) {
		coding := f.coding()
		options := stats.Options{Columns: coding.columns, Unbiased: spec.Unbiased, ColumnNames: featureNames(f.features), ClassNames: f.schema.Classes}
		for _, c := range coding.categories {
			options.Categories = append(options.Categories, c.Indicators)
		}
		if spec.Select > 0 {
			all, err := f.Estimator(Spec{})
			if err != nil {
				return nil, err
			}
			options.Columns = slices.Sorted(slices.Values(all.SelectForward(spec.Select)))
		}
		return stats.NewEstimator(coding.moments, options)
	})
}

func (f *Fitter) problem(spec Spec, rule stats.Rule) (*problem, error) {
	estimator, err := f.Estimator(spec)
	if err != nil {
		return nil, err
	}
	estimate, err := estimator.Estimate(rule)
	if err != nil {
		return nil, err
	}
	return &problem{estimate, reduce.NewProblem(estimate.Classes), estimator.Sizes()}, nil
}

// Fit fits one model. A reducer or classifier that panics gives an error.
func (f *Fitter) Fit(ctx context.Context, spec Spec) (*Model, error) {
	return f.fit(ctx, spec, new(memo[problemKey, *problem]))
}

// FitAll returns a model or an error for each spec. Specs with the same shrink
// and pool share their estimates and decompositions.
func (f *Fitter) FitAll(ctx context.Context, specs []Spec) ([]*Model, []error) {
	models, errs := make([]*Model, len(specs)), make([]error, len(specs))
	shared := new(memo[problemKey, *problem])
	parallel.For(len(specs), func(i int) { models[i], errs[i] = f.fit(ctx, specs[i], shared) })
	return models, errs
}

func (f *Fitter) fit(ctx context.Context, spec Spec, shared *memo[problemKey, *problem]) (_ *Model, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	spec = spec.Resolved()
	reducer, classifier, err := spec.methods()
	if err != nil {
		return nil, err
	}
	traits := classifier.Traits
	if reducer != nil { // The classifier then sees axes, not columns.
		traits = stats.Traits{Pooled: traits.Pooled && reducer.Traits.Pooled, Columnwise: reducer.Traits.Columnwise}
	}
	rule := stats.Rule{Shrink: spec.Shrink, Traits: traits}
	if !traits.Pooled {
		rule.Pool = spec.Pool
	}
	p, err := shared.get(problemKey{estimatorKey{spec.Unbiased, spec.Select}, rule}, func() (*problem, error) { return f.problem(spec, rule) })
	if err != nil {
		return nil, err
	}
	m := f.newModel(spec, p, classifier)

	defer catch(&err, "fitting", spec)
	var found *reduce.Projection
	training := &classify.Training{Classes: p.Classes}
	if reducer != nil {
		if found, err = m.reduce(ctx, reducer, p); err == nil {
			m.projection, training.Classes = found.Axes.Transpose(), p.Classes.Project(found.Axes, nil)
		}
	} else if p.Classes.Wide() && !traits.Columnwise {
		m.projection, training.Classes, err = narrow(p, classifier)
	}
	if err != nil {
		return nil, err
	}
	m.view = f.lazyView(spec, rule, found)
	var rowsGiven atomic.Int64
	training.Rows = sync.OnceValues(func() (*classify.Rows, error) {
		rowsGiven.Store(f.moments.Rows())
		return f.reducedRows(ctx, m)
	})
	if m.classifier, err = classifier.Train(ctx, training); err != nil {
		return nil, fmt.Errorf("%s: %w", spec.Classifier, err)
	}
	if m.classifier == nil {
		return nil, fmt.Errorf("%s: Train returned neither a classifier nor an error", spec.Classifier)
	}
	given := int(rowsGiven.Load())
	m.holdsRows = classifier.HoldsRows || given > 0 && keepsRows(m.classifier, given)
	_, gaussian := m.classifier.(classify.Gaussian)
	m.conditional = sync.OnceValues(func() (*conditional, error) {
		if !gaussian || given > 0 || m.wide {
			return nil, nil
		}
		p, _ := f.problem(spec, rule) // It has succeeded once.
		return newConditional(p.Estimate, found, classifier)
	})
	return m, nil
}

// catch turns a panic, most likely in a user's own method, into an error.
func catch(err *error, doing string, spec Spec) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic while %s with reducer %s and classifier %s: %v", doing, spec.Reducer, spec.Classifier, cause)
	}
}

// newModel returns a model that still lacks its projection and classifier.
func (f *Fitter) newModel(spec Spec, p *problem, classifier classify.Method) *Model {
	m := &Model{
		spec: spec, schema: f.schema, width: len(f.features),
		sizes: p.sizes, shares: p.Classes.Shares(), wide: p.Classes.Wide(), notes: slices.Concat(f.coding().notes, p.Notes),
		categories: usedCategories(f.coding().categories, p.Columns), columns: p.Columns, centre: p.Centre, scale: p.Scale,
	}
	m.setPriors(m.shares)
	if classes := len(m.shares); classifier.EqualPriors {
		m.setPriors(slices.Repeat([]float64{1 / float64(classes)}, classes))
	}
	if f.known {
		m.sizes = nil
	}
	if spec.Select > 0 {
		schema := *f.schema
		schema.Inputs = slices.Clone(schema.Inputs)
		for i := range schema.Inputs {
			schema.Inputs[i].Optional = true
		}
		var names []string
		for _, j := range p.Columns {
			schema.Inputs[f.features[j].Input].Optional = false
			names = append(names, f.features[j].Name)
		}
		m.schema = &schema
		m.notes = append(m.notes, fmt.Sprintf("Selected %s by Wilks' lambda: %s.", phrase.Count(len(names), "column"), phrase.List(names)))
	}
	return m
}

// lazyView estimates the classes anew if the view is ever needed, so that the
// many models of a comparison do not each keep a set of covariances.
func (f *Fitter) lazyView(spec Spec, rule stats.Rule, found *reduce.Projection) func() *view {
	rule.Pooled = true
	return sync.OnceValue(func() *view {
		p, _ := f.problem(spec, rule) // It has succeeded once, under a stricter rule.
		return newView(p.reduction, found)
	})
}

// reduce runs the reducer, and checks and notes what it found.
func (m *Model) reduce(ctx context.Context, reducer *reduce.Method, p *problem) (*reduce.Projection, error) {
	found, err := reducer.Reduce(ctx, p.reduction, m.spec.Dim)
	if err != nil {
		return nil, err
	}
	dim := found.Axes.Rows()
	if dim == 0 || len(found.Values) != dim || found.Axes.Cols() != len(m.columns) || !found.Axes.Finite() {
		return nil, fmt.Errorf("%s: its axes are not finite, or have the wrong shape", reducer.Name)
	}
	if m.spec.Dim == 0 && dim < min(len(m.shares)-1, len(m.columns)) {
		m.notes = append(m.notes, fmt.Sprintf("The reducer has only %s for these %d classes.", phrase.Count(dim, "axis"), len(m.shares)))
	}
	m.spec.Dim = dim
	return found, nil
}

// narrow returns the smallest projection of wide data that leaves the
// classifier's answers as they would be on all columns, and the classes under it.
func narrow(p *problem, classifier classify.Method) (*matrix.Dense, *stats.Classes, error) {
	if classifier.FisherSuffices && (classifier.Traits.Pooled || p.Pool != nil && slices.Min(p.Pool) == 1) {
		fd, err := p.reduction.FD(0)
		if err == nil {
			return fd.Axes.Transpose(), p.Classes.Project(fd.Axes, nil), nil
		} else if !errors.Is(err, reduce.ErrDimension) {
			return nil, nil, err
		}
	}
	basis, inside := p.Classes.Basis()
	return basis, inside, nil
}
