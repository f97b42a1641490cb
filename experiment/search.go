package experiment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/note"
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
		return note.Errorf("CompareOptions.Dims holds %d; each must be at least 1", slices.Min(o.Dims))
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

// candidates lists the specs to try on that many folds, with notes on the methods that
// it leaves out.
func (o CompareOptions) candidates(
	fitter *model.Fitter, folds int,
) (specs []model.Spec, notes []dataset.Note, err error) {
	base := model.Spec{Unbiased: o.Unbiased, Select: o.Select}
	probe := base
	if o.searches() { // to see whether the rule pools
		probe.Classifier = classify.Quadratic
	}
	auto, _, err := fitter.Estimate(probe)
	if err != nil {
		return nil, nil, err
	}
	s := &search{shape: auto.Classes.Shape(), folds: folds}
	reducers, classifiers := s.reducers(o.Reducers), s.classifiers(o.Classifiers)
	for _, base.Reducer = range reducers {
		method, _ := reduce.Lookup(base.Reducer) // Check has passed the name.
		dims := or(o.Dims, method.Ladder(s.shape)...)
		shrinks, pools := or(o.Shrinks, stats.Amount{}), or(o.Pools, stats.Amount{})
		if base.Reducer == reduce.None {
			dims = []int{0}
		}
		if base.Reducer == reduce.None && o.searches() {
			shrinks = withAuto(ShrinkGrid(), auto.Shrink == 0)
			pools = withAuto(PoolGrid()[:5], auto.Pool == nil) // A pool of 1 is the linear classifier.
		}
		count := float64(len(dims)) * float64(len(classifiers)) * float64(len(shrinks)) * float64(len(pools))
		if float64(len(specs))+count > maxCandidates {
			return nil, nil, fmt.Errorf("that makes more than %d candidates; shorten the lists", maxCandidates)
		}
		specs = cross(specs, base, dims, classifiers, shrinks, pools)
	}
	return specs, s.notes, nil
}

// A search chooses the methods to try on a problem.
type search struct {
	shape stats.Shape
	folds int
	notes []dataset.Note
}

// reducers returns the given ones, or else the default ones, each over its grid of settings.
func (s *search) reducers(given []string) (all []string) {
	names := or(given, reduce.None)
	for _, m := range reduce.Methods() {
		if len(given) == 0 && m.Searched && s.affords(m.Name, m.Cost, "CompareOptions.Reducers") {
			names = append(names, m.Name)
		}
	}
	for _, name := range names {
		method, _ := reduce.Lookup(name) // None has no settings.
		all = append(all, method.Settings().Grid(maxCandidates)...)
	}
	return all
}

// classifiers is the same for classifiers.
func (s *search) classifiers(given []string) (all []string) {
	names := slices.Clone(given)
	for _, m := range classify.Methods() {
		if len(given) == 0 && m.Searched && s.affords(m.Name, m.Cost, "CompareOptions.Classifiers") {
			names = append(names, m.Name)
		}
	}
	for _, name := range names {
		method, _ := classify.Lookup(name)
		all = append(all, method.Settings().Grid(maxCandidates)...)
	}
	return all
}

// affords reports whether a method is quick enough to try unasked, and otherwise notes that.
func (s *search) affords(name string, cost func(stats.Shape) float64, option string) bool {
	if !tooSlow(cost, s.shape, s.folds) {
		return true
	}
	const format = "Left out %s, which would be slow on a problem this large; name it in %s to try it."
	s.notes = append(s.notes, note.New(note.LeftOut, format, name, option))
	return false
}

// tooSlow reports whether so many fits pass about 10¹² operations.
func tooSlow(cost func(stats.Shape) float64, shape stats.Shape, fits int) bool {
	return cost != nil && cost(shape)*float64(fits) > 1e12
}

// cross adds each new combination to specs.
func cross(
	specs []model.Spec, spec model.Spec, dims []int, classifiers []string, shrinks, pools []stats.Amount,
) []model.Spec {
	for _, spec.Shrink = range shrinks {
		for _, pool := range pools {
			for _, spec.Dim = range dims {
				for _, spec.Classifier = range classifiers {
					spec.Pool = stats.Amount{}
					if spec.Pools() {
						spec.Pool = pool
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

// withAuto puts the rule's own choice before a grid that starts at 0, and in
// place of 0 if that is its choice.
func withAuto(grid []stats.Amount, autoIsZero bool) []stats.Amount {
	if autoIsZero {
		grid = grid[1:]
	}
	return append([]stats.Amount{{}}, grid...)
}
