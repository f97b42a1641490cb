package experiment

import (
	"cmp"
	"errors"
	"slices"

	"github.com/discern/discern/experiment/internal/claims"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/stats"
)

// NoReplicates, as PaperOptions.Replicates, asks for the single run alone.
const NoReplicates = -1

// Limits on PaperOptions.
const (
	maxPaperSize     = 2000
	maxPaperClasses  = 100
	maxPaperValues   = 40_000_000 // in one problem's covariances
	maxPaperSamples  = 10_000_000
	maxPaperProblems = 200_000
	maxPaperRows     = 1_000_000 // a problem makes one for each dimension and training size
	maxPaperVariants = 1000      // of one problem: its dimensions times its training sizes
)

// PaperOptions vary the paper's experiment. The zero value is the paper's own.
type PaperOptions struct {
	Seed uint64
	// Replicates is how many times the whole run is repeated. 0 means 200, or with TrainSizes
	// enough to make 200 problems. Gaussians without TrainSizes are by default not repeated.
	Replicates  int
	Samples     int      // test rows, and training rows for a classifier that needs them; 0 means 10,000
	Reducers    []string // default: fd and ld; differences are between the first two
	Classifiers []string // default: quadratic and linear
	Dim         int      // how many axes; 0 means 1. A reducer that has fewer uses those that it has.
	Dims        []int    // several such numbers, in place of Dim, to try on the same problems

	// TrainSizes asks for learning curves: each method is also fitted, as by model.Fit, to each of
	// these numbers of rows. The classes have their shares of those, and at least two each.
	TrainSizes []int

	Sizes   []int     // the random problems' dimensions; default 10, 20, …, 100
	Classes int       // how many they have; 0 means one for each of Shares, or else 2
	Shares  []float64 // the classes' priors, in any scale; by default each problem draws its own

	Gaussians *stats.Classes // the one problem to use, in place of random ones
	Progress  Progress
}

func (o PaperOptions) resolved() PaperOptions {
	o.Samples = cmp.Or(o.Samples, 10_000)
	o.Dims = ascending(or(o.Dims, cmp.Or(o.Dim, 1)))
	o.TrainSizes = ascending(o.TrainSizes)
	o.Sizes = or(o.Sizes, claims.Sizes...)
	o.Classes = cmp.Or(o.Classes, len(o.Shares), 2)
	o.Reducers = or(o.Reducers, "fd", "ld")
	o.Classifiers = or(o.Classifiers, "quadratic", "linear")
	if o.Gaussians != nil {
		o.Sizes, o.Classes = []int{o.Gaussians.Dim()}, o.Gaussians.Len()
	}
	switch {
	case o.Replicates != 0:
	case len(o.TrainSizes) > 0:
		o.Replicates = max(1, 200/len(o.Sizes))
	case o.Gaussians != nil:
		o.Replicates = NoReplicates
	default:
		o.Replicates = 200
	}
	return o
}

// ascending returns the numbers in order, each once.
func ascending(numbers []int) []int { return slices.Compact(slices.Sorted(slices.Values(numbers))) }

// Check reports what is wrong with the options.
func (o PaperOptions) Check() error {
	if err := cmp.Or(o.checkConflicts(), o.resolved().checkProblems()); err != nil {
		return err
	}
	dimOption := "PaperOptions.Dim is"
	if len(o.Dims) > 0 {
		dimOption = "PaperOptions.Dims holds"
	}
	o = o.resolved()
	for _, dim := range o.Dims {
		if dim < 1 || dim > slices.Min(o.Sizes) {
			return note.Errorf("%s %d; it must be from 1 to the smallest problem's size, %d",
				dimOption, dim, slices.Min(o.Sizes))
		}
	}
	if slices.Contains(o.Classifiers, "chernoff") {
		return errors.New(`"chernoff" is a reducer, not a classifier`)
	}
	return cmp.Or(o.checkWork(), CompareOptions{Reducers: o.Reducers, Classifiers: o.Classifiers}.Check())
}

func (o PaperOptions) checkConflicts() error {
	switch {
	case o.Dim != 0 && len(o.Dims) > 0:
		return note.Errorf("give PaperOptions.Dim or PaperOptions.Dims, not both")
	case o.Gaussians != nil && o.Classes != 0:
		return note.Errorf("PaperOptions.Gaussians gives the problem, so PaperOptions.Classes cannot")
	case o.Gaussians != nil && len(o.Shares) > 0:
		return note.Errorf("PaperOptions.Gaussians gives the problem, so PaperOptions.Shares cannot")
	case o.Classes != 0 && len(o.Shares) > 0 && len(o.Shares) != o.Classes:
		return note.Errorf("PaperOptions.Shares has %s, and PaperOptions.Classes is %d",
			phrase.Count(len(o.Shares), "number"), o.Classes)
	}
	return nil
}

func (o PaperOptions) checkProblems() error {
	unusable := func(share float64) bool { return !(share > 1e-300 && share < 1e300) }
	switch largest := slices.Max(o.Sizes); {
	case slices.Min(o.Sizes) < 1 || largest > maxPaperSize:
		return note.Errorf("each of PaperOptions.Sizes must be from 1 to %d", maxPaperSize)
	case o.Gaussians != nil:
	case len(o.Shares) == 1 || slices.ContainsFunc(o.Shares, unusable):
		return note.Errorf("PaperOptions.Shares needs a positive number for each of two or more classes")
	case o.Classes < 2 || o.Classes > maxPaperClasses:
		return note.Errorf("PaperOptions.Classes is %d; it must be from 2 to %d", o.Classes, maxPaperClasses)
	case o.Classes*largest*largest > maxPaperValues:
		return note.Errorf("PaperOptions.Classes is %d; with a size of %d it can be at most %d",
			o.Classes, largest, maxPaperValues/largest/largest)
	}
	return nil
}

func (o PaperOptions) checkWork() error {
	for _, size := range o.TrainSizes {
		if size < 2*o.Classes || size > maxPaperSamples {
			return note.Errorf("PaperOptions.TrainSizes holds %d; it must be from %d, two for each class, to %d",
				size, 2*o.Classes, maxPaperSamples)
		}
	}
	switch most := min(maxPaperProblems, maxPaperRows/o.rowsPerProblem()) / len(o.Sizes); {
	case o.Samples < 1 || o.Samples > maxPaperSamples:
		return note.Errorf("PaperOptions.Samples is %d; it must be from 1 to %d", o.Samples, maxPaperSamples)
	case len(o.Dims)*max(1, len(o.TrainSizes)) > maxPaperVariants:
		return note.Errorf("PaperOptions.Dims and PaperOptions.TrainSizes make more than %d pairs; shorten the lists",
			maxPaperVariants)
	case o.Replicates < NoReplicates || o.Replicates > most:
		return note.Errorf("PaperOptions.Replicates is %d; with %s it can be at most %d",
			o.Replicates, phrase.Count(len(o.Sizes), "size"), most)
	}
	return nil
}

// rowsPerProblem counts each dimension with known parameters, and again at each training size.
func (o PaperOptions) rowsPerProblem() int { return len(o.Dims) * (1 + len(o.TrainSizes)) }

// isPublished reports whether the options are those of the paper itself.
func (o PaperOptions) isPublished() bool {
	return o.Gaussians == nil && o.Classes == 2 && len(o.Shares) == 0 && slices.Equal(o.Sizes, claims.Sizes) &&
		slices.Equal(o.Reducers, []string{"fd", "ld"}) && slices.Equal(o.Classifiers, []string{"quadratic", "linear"})
}
