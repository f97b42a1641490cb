package experiment

import (
	"context"
	"errors"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// addDefaults adds what is tried unasked, given an estimate on the same columns.
func (s *search) addDefaults(ctx context.Context, base model.Spec, e *stats.Estimate, withReducers bool) error {
	auto, none, classifiers := []stats.Amount{{}}, []int{0}, s.classifiers()
	pooled := slices.DeleteFunc(slices.Clone(classifiers), pools)
	own := slices.DeleteFunc(slices.Clone(classifiers), func(name string) bool { return !pools(name) })
	fewRows := s.shape.Rows-float64(s.shape.Classes) < 2*float64(s.shape.Columns)

	shrinks := append(auto, ShrinkGrid()[1:]...)
	if fewRows {
		shrinks = amounts(1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3, 0.7, 0.9)
	}
	err := s.cross(base, none, pooled, shrinks, auto)
	if slices.Contains(e.Classes.Flags(), false) { // The classes share their spread in flags.
		err = errors.Join(err, s.addOwn(ctx, base, own))
	}
	if base.Select == 0 && (fewRows || s.shape.Columns >= 100) {
		selecting := base
		selecting.Rank = model.RankF
		for _, selecting.Select = range selections {
			if 3*selecting.Select <= 2*s.shape.Columns {
				err = errors.Join(err, s.cross(selecting, none, pooled, amounts(0.1, 0.5, 0.9), auto))
			}
		}
	}
	err = errors.Join(err, s.addVariants(base))
	if !withReducers {
		return err
	}
	for _, base.Reducer = range s.reducers()[1:] {
		for _, base.Classifier = range classifiers {
			err = errors.Join(err, s.addReduced(ctx, base))
		}
	}
	return err
}

// selections are the numbers of columns that a search may keep, by their F statistics.
var selections = []int{10, 30, 100, 300, 1000}

// addOwn adds classifiers that use each class's own covariance, with as many of the most
// useful pairs of a shrinkage and a pooling as time allows.
func (s *search) addOwn(ctx context.Context, spec model.Spec, classifiers []string) error {
	spec.Classifier = classify.Quadratic
	spec, shape := s.narrow(spec, s.costOfOwn)
	tuned, err := s.tuned(ctx, spec)
	pairs := [][]stats.Amount{{tuned.Shrink, tuned.Pool}}
	for _, pool := range amounts(0.25, 0.75, 0.05) {
		pairs = append(pairs, []stats.Amount{tuned.Shrink, pool})
	}
	for _, shrink := range []float64{0.1, 0.5} {
		for _, pool := range []float64{0.05, 0.25, 0.75} {
			pairs = append(pairs, amounts(shrink, pool))
		}
	}
	count := min(max(budget/(s.costOfOwn(shape)*s.fits), 1), float64(len(pairs)))
	for _, pair := range pairs[:int(count)] {
		err = errors.Join(err, s.cross(spec, []int{0}, classifiers, pair[:1], pair[1:]))
	}
	return err
}

// costOfOwn is that of each class's own covariance in one fold, with the choice of its amounts.
func (s *search) costOfOwn(shape stats.Shape) float64 {
	dim := float64(shape.Dim)
	return 30 * float64(shape.Classes) * dim * dim * (dim + min(shape.Rows, searchRows)/s.fits)
}

// addReduced adds a reducer and a classifier at each dimension.
func (s *search) addReduced(ctx context.Context, spec model.Spec) (err error) {
	method, _ := reduce.Lookup(spec.Reducer)
	spec, shape := s.narrow(spec, func(shape stats.Shape) (cost float64) {
		if method.Cost != nil {
			cost = method.Cost(shape)
		}
		if spec.Pools() {
			cost = max(cost, s.costOfOwn(shape))
		}
		return cost
	})
	var tuned model.Spec
	if !method.Traits.Columnwise {
		tuned, err = s.tuned(ctx, spec)
	}
	shrinks, pools := []stats.Amount{tuned.Shrink}, []stats.Amount{tuned.Pool}
	return errors.Join(err, s.cross(spec, method.Ladder(shape), []string{spec.Classifier}, shrinks, pools))
}

// tuned lets held-out rows choose the amounts as they would in a fit, but once for all the folds.
func (s *search) tuned(ctx context.Context, spec model.Spec) (model.Spec, error) {
	spec.Robust = false
	if isVast(s.fitter.Moments()) { // The choice would cost as much as the rest of the search.
		spec.Shrink, spec.Pool = stats.Fixed(0.5), stats.Fixed(0.75)
		return spec, nil
	}
	if spec.Prepare == model.PrepareNormal {
		return s.sample.Tuned(ctx, spec)
	}
	return s.fitter.Tuned(ctx, spec)
}

// narrow returns the spec on the most columns at which the search can afford a method, and their
// shape. If even the fewest are too many, it returns those. All those of a vast table are too many.
func (s *search) narrow(spec model.Spec, cost func(stats.Shape) float64) (model.Spec, stats.Shape) {
	shape := s.shape
	for _, count := range slices.Backward(selections) {
		vast := spec.Select == 0 && isVast(s.fitter.Moments())
		if (vast || tooSlow(cost, shape, s.fits)) && count < shape.Columns {
			spec.Select, spec.Rank = count, model.RankF
			shape.Columns, shape.Dim, shape.Wide = count, min(count, shape.Dim), count > shape.Dim
		}
	}
	return spec, shape
}
