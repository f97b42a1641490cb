package experiment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// maxCandidates bounds one comparison.
const maxCandidates = 5000

// ShrinkGrid returns the amounts of shrinking that Compare searches.
func ShrinkGrid() []stats.Amount { return amounts(0, 0.03, 0.1, 0.3, 0.7) }

// PoolGrid returns the amounts of pooling that Compare searches.
func PoolGrid() []stats.Amount { return amounts(0, 0.05, 0.25, 0.5, 0.75, 1) }

func amounts(values ...float64) []stats.Amount {
	var out []stats.Amount
	for _, value := range values {
		out = append(out, stats.Fixed(value))
	}
	return out
}

// Check reports what is wrong with the options, whatever the data.
func (o CompareOptions) Check() error {
	specs := []model.Spec{{Select: o.Select}}
	for _, name := range o.Reducers {
		specs = append(specs, model.Spec{Reducer: name})
	}
	for _, name := range o.Classifiers {
		specs = append(specs, model.Spec{Classifier: name})
	}
	for _, spec := range specs {
		if err := spec.Check(); err != nil {
			return err
		}
	}
	if len(o.Dims) > 0 && slices.Min(o.Dims) < 1 {
		return fmt.Errorf("--dims holds %d; each must be at least 1", slices.Min(o.Dims))
	}
	return o.Plan.Check()
}

// searches reports whether the user has left all the choices to Compare.
func (o CompareOptions) searches() bool {
	return len(o.Reducers)+len(o.Dims)+len(o.Classifiers)+len(o.Shrinks)+len(o.Pools) == 0
}

// expects reports whether a failure only marks the edge of a default list.
func (o CompareOptions) expects(err error) bool {
	return errors.Is(err, reduce.ErrDimension) && len(o.Dims) == 0 && len(o.Reducers) == 0 ||
		errors.Is(err, stats.ErrSingular) && o.searches()
}

func or[T any](list []T, otherwise ...T) []T {
	if len(list) > 0 {
		return list
	}
	return otherwise
}

// candidates lists the specs to try on that many folds, with notes on the
// reducers that it leaves out.
func (o CompareOptions) candidates(fitter *model.Fitter, folds int) (specs []model.Spec, notes []string, err error) {
	base := model.Spec{Unbiased: o.Unbiased, Select: o.Select}
	estimator, err := fitter.Estimator(base)
	if err != nil {
		return nil, nil, err
	}
	auto, err := estimator.Estimate(stats.Rule{Pooled: !o.searches()})
	if err != nil {
		return nil, nil, err
	}
	inside, _ := auto.Classes.Span()
	classes, n := inside.Len(), inside.Dim()

	for _, reducer := range or(o.Reducers, reduce.None, "fd", "ld", "chernoff", "pca") {
		if len(o.Reducers) == 0 && tooSlow(reducer, float64(classes), float64(n), folds) {
			notes = append(notes, fmt.Sprintf("Left out %s, which would be slow on a problem this large; name it in --reducers to try it.", reducer))
			continue
		}
		base.Reducer = reducer
		dims, shrinks, pools := or(o.Dims, ladder(reducer, classes, n, auto.Classes.Wide())...), or(o.Shrinks, stats.Amount{}), or(o.Pools, stats.Amount{})
		if reducer == reduce.None {
			dims = []int{0}
			if o.searches() {
				// A pool of 1 is the linear classifier, which is tried anyway.
				shrinks, pools = withAuto(ShrinkGrid(), auto.Shrink == 0), withAuto(PoolGrid()[:5], auto.Pool == nil)
			}
		}
		classifiers := or(o.Classifiers, "linear", "quadratic")
		if float64(len(specs))+float64(len(dims))*float64(len(classifiers))*float64(len(shrinks))*float64(len(pools)) > maxCandidates {
			return nil, nil, fmt.Errorf("that makes more than %d candidates; shorten the lists", maxCandidates)
		}
		specs = cross(specs, base, dims, classifiers, shrinks, pools)
	}
	return specs, notes, nil
}

// cross adds each new combination to specs.
func cross(specs []model.Spec, spec model.Spec, dims []int, classifiers []string, shrinks, pools []stats.Amount) []model.Spec {
	for _, spec.Shrink = range shrinks {
		for _, pool := range pools {
			for _, spec.Dim = range dims {
				for _, spec.Classifier = range classifiers {
					if spec.Pool = pool; ignoresPool(spec) {
						spec.Pool = stats.Amount{}
					}
					if !slices.Contains(specs, spec) {
						specs = append(specs, spec)
					}
				}
			}
		}
	}
	return specs
}

func ignoresPool(spec model.Spec) bool {
	classifier, _ := classify.Lookup(spec.Classifier) // Check has passed the names.
	reducer, _ := reduce.Lookup(spec.Reducer)
	return classifier.Traits.Pooled && (spec.Reducer == reduce.None || reducer.Traits.Pooled)
}

// withAuto puts the rule's own choice before a grid that starts at 0, and in
// place of 0 if that is its choice.
func withAuto(grid []stats.Amount, autoIsZero bool) []stats.Amount {
	if autoIsZero {
		grid = grid[1:]
	}
	return append([]stats.Amount{{}}, grid...)
}

// ladder returns the dimensions at which to try a reducer on n columns.
func ladder(reducer string, classes, n int, wide bool) []int {
	most := n - 1 // With all n axes it is no reduction.
	switch {
	case reducer == "fd":
		most = min(classes-1, n)
	case reducer == "chernoff":
		most = min(most, 5) // Each dimension is a search of its own.
	case wide:
		most = n / 2 // The folds have fewer rows, and so fewer dimensions.
	}
	dims := slices.DeleteFunc([]int{1, 2, 3, 5, 8, 13, 21}, func(dim int) bool { return dim > max(most, 1) })
	if reducer == "fd" && !slices.Contains(dims, most) {
		dims = append(dims, most)
	}
	return dims
}

// tooSlow reports whether a reducer's work on all folds passes about 10¹²
// operations. LD and Chernoff work on every pair of classes.
func tooSlow(reducer string, classes, n float64, folds int) bool {
	pairs := classes * (classes + 1) / 2
	work := 0.0
	switch reducer {
	case "chernoff":
		work = 800 * (1e4*pairs + 40*classes*n*n)
		fallthrough
	case "ld":
		work += pairs * (10*n*n*n + 3e3*n*n)
	}
	return work*float64(folds) > 1e12
}
