package experiment

import (
	"context"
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
	specs := []model.Spec{{Select: o.Select, Rank: o.Rank}}
	for _, name := range o.Reducers {
		specs = append(specs, model.Spec{Reducer: name})
	}
	for _, name := range o.Classifiers {
		specs = append(specs, model.Spec{Classifier: name})
	}
	for _, name := range o.Prepares {
		specs = append(specs, model.Spec{Prepare: name})
	}
	for _, count := range o.Selects {
		specs = append(specs, model.Spec{Select: count})
	}
	for _, spec := range specs {
		if err := spec.Check(); err != nil {
			return err
		}
	}
	if len(o.Dims) > 0 && slices.Min(o.Dims) < 1 {
		return note.Errorf("CompareOptions.Dims holds %d; each must be at least 1", slices.Min(o.Dims))
	}
	if o.Permutations < 0 || o.Permutations > maxPermutations {
		return note.Errorf("CompareOptions.Permutations is %d; it must be from 0 to %d", o.Permutations,
			maxPermutations)
	}
	if o.Simple && len(o.Classifiers) > 0 && !slices.ContainsFunc(o.Classifiers, isSimple) {
		return note.Errorf("CompareOptions.Simple needs a linear or quadratic one among CompareOptions.Classifiers")
	}
	return o.Plan.Check()
}

// isSimple reports whether a few numbers describe each class in a classifier.
func isSimple(classifier string) bool {
	method, _ := classify.Lookup(classifier)
	return method.Size != nil
}

// searches reports whether the user has left the methods and amounts to Compare.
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

// A search lists the candidates to try on a table.
type search struct {
	CompareOptions
	fitter *model.Fitter
	sample *model.Fitter // of the rows that are compared on, whose normal scores cost no pass over the table
	shape  stats.Shape
	fits   float64 // of each candidate

	specs []model.Spec
	seen  map[model.Spec]bool
	notes []dataset.Note
}

// candidates lists the specs to fit so many times each, with notes on the methods that it leaves out.
func (o CompareOptions) candidates(
	ctx context.Context, folds *model.Folds, fits int,
) ([]model.Spec, []dataset.Note, error) {
	fitter := folds.Fitter()
	s := &search{
		CompareOptions: o, fitter: fitter, sample: folds.HeldFitter(), fits: float64(fits), seen: map[model.Spec]bool{},
	}
	prepares := or(o.Prepares, model.PrepareNone)
	if o.searches() && len(o.Prepares) == 0 && !isVast(fitter.Moments()) && s.sample.Normalises(ctx) {
		prepares = append(prepares, model.PrepareNormal)
	}
	base := model.Spec{Unbiased: o.Unbiased, Robust: o.Robust, Rank: o.Rank, Seed: o.Seed, Uncalibrated: o.Uncalibrated}
	for _, base.Select = range or(o.Selects, o.Select) {
		// A fixed amount spares the probe the choice of one.
		probe := model.Spec{Select: base.Select, Rank: base.Rank, Shrink: stats.Fixed(0)}
		e, _, err := fitter.Estimate(ctx, probe)
		if err != nil {
			return nil, nil, err
		}
		s.shape = e.Classes.Shape()
		for i := range prepares {
			base.Prepare = prepares[i]
			if o.searches() {
				err = s.addDefaults(ctx, base, e, i == 0)
			} else {
				err = s.addLists(base)
			}
			if err != nil {
				return nil, nil, err
			}
		}
	}
	return s.specs, s.notes, nil
}

// isVast reports whether a table has so many columns, and so few rows for them, that most of a
// search's time would go to normal scores, to reducers' axes and to the kernel's distances.
func isVast(m *stats.Moments) bool {
	return int64(m.Columns()) > 2*m.Rows() && m.Rows()*int64(m.Columns()) >= 2e6
}

// addLists adds every combination of the options' lists.
func (s *search) addLists(base model.Spec) error {
	classifiers := s.classifiers()
	for _, base.Reducer = range s.reducers() {
		err := s.cross(base, s.dims(base.Reducer), classifiers, or(s.Shrinks, stats.Amount{}),
			or(s.Pools, stats.Amount{}))
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) dims(reducer string) []int {
	method, err := reduce.Lookup(reducer)
	if err != nil { // Check has passed the name, so it is none.
		return []int{0}
	}
	return or(s.Dims, method.Ladder(s.shape)...)
}

// pools reports whether a classifier uses each class's own covariance.
func pools(classifier string) bool { return model.Spec{Classifier: classifier}.Pools() }

// reducers returns the given ones, or else none and the default ones, each over its grid of settings.
func (s *search) reducers() (all []string) {
	names := or(s.Reducers, reduce.None)
	for _, m := range reduce.Methods() {
		if len(s.Reducers) > 0 || !m.Searched {
			continue
		}
		_, shape := s.narrow(model.Spec{}, m.Cost)
		if !s.searches() {
			shape = s.shape
		}
		if s.affords(m.Name, m.Cost, shape, "CompareOptions.Reducers") {
			names = append(names, m.Name)
		}
	}
	for _, name := range names {
		if method, err := reduce.Lookup(name); err != nil {
			all = append(all, reduce.None)
		} else {
			all = append(all, method.Settings().Grid(maxCandidates)...)
		}
	}
	return all
}

// classifiers is the same for the classifiers that have no variants.
func (s *search) classifiers() (all []string) {
	names := slices.Clone(s.Classifiers)
	for _, m := range classify.Methods() {
		if len(s.Classifiers) == 0 && m.Variants == nil && s.triesUnasked(m, s.shape) {
			names = append(names, m.Name)
		}
	}
	for _, name := range names {
		method, _ := classify.Lookup(name)
		all = append(all, method.Settings().Grid(maxCandidates)...)
	}
	return all
}

// addVariants adds those of the default classifiers that have any. On a vast table they get the best columns.
func (s *search) addVariants(spec model.Spec) (err error) {
	shape, auto := s.shape, []stats.Amount{{}}
	if most := slices.Max(selections); spec.Select == 0 && isVast(s.fitter.Moments()) {
		spec.Select, spec.Rank, shape.Columns = most, model.RankF, most
	}
	for _, m := range classify.Methods() {
		for _, variant := range m.Variants {
			if s.triesUnasked(m, shape) {
				err = errors.Join(err, s.cross(spec, []int{0}, []string{m.Name + ":" + variant}, auto, auto))
			}
		}
	}
	return err
}

func (s *search) triesUnasked(m classify.Method, shape stats.Shape) bool {
	wanted := m.Searched && (m.Size != nil || !s.Simple)
	return wanted && s.affords(m.Name, m.Cost, shape, "CompareOptions.Classifiers")
}

// affords reports whether a method is quick enough to try unasked, and otherwise notes that.
func (s *search) affords(name string, cost func(stats.Shape) float64, shape stats.Shape, option string) bool {
	if !tooSlow(cost, shape, s.fits/patience) {
		return true
	}
	const format = "Left out %s, which would be slow on a problem this large; name it in %s to try it."
	s.notes = note.AppendNew(s.notes, note.New(note.LeftOut, format, name, option))
	return false
}

// budget is about how many operations a method may take unasked, before it is given fewer columns.
// Past patience times as many, it is left out.
const budget, patience = 2e11, 5

// tooSlow reports whether so many fits pass the budget.
func tooSlow(cost func(stats.Shape) float64, shape stats.Shape, fits float64) bool {
	return cost != nil && cost(shape)*fits > budget
}

// cross adds each new combination.
func (s *search) cross(spec model.Spec, dims []int, classifiers []string, shrinks, pools []stats.Amount) error {
	count := float64(len(dims)) * float64(len(classifiers)) * float64(len(shrinks)) * float64(len(pools))
	if float64(len(s.specs))+count > maxCandidates {
		return fmt.Errorf("that makes more than %d candidates; shorten the lists", maxCandidates)
	}
	for _, spec.Shrink = range shrinks {
		for _, pool := range pools {
			for _, spec.Dim = range dims {
				for _, spec.Classifier = range classifiers {
					spec.Pool = stats.Amount{}
					if spec.Pools() {
						spec.Pool = pool
					}
					if resolved := spec.Resolved(); !s.seen[resolved] {
						s.seen[resolved] = true
						s.specs = append(s.specs, resolved)
					}
				}
			}
		}
	}
	return nil
}
