// Package classify defines what a classifier is, keeps the registry of them,
// and holds the built-in ones.
//
// A classifier scores rows that are already centred, scaled and reduced.
// Priors, costs, rejection, files and cross-validation are handled above it, so
// a new one is a Train function and a Score method:
//
//	func init() {
//		classify.Register(classify.Method{Name: "mine", Train: train, Decode: decode})
//	}
//
// The built-in classifiers register in the same way. Package classifytest
// checks that a classifier keeps the promises made here.
package classify

import (
	"context"
	"fmt"

	"github.com/discern/discern/internal/registry"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// A Classifier is immutable and safe for concurrent use.
type Classifier interface {
	// Score writes into scores, which has a row for each of rows and a column
	// for each class, the logarithm of each class's density at the row. Any
	// constant may be added to a row of scores. Scores leave out the priors: a
	// method that estimates posteriors subtracts the logarithm of each class's
	// share. Score must neither change rows nor keep either matrix.
	Score(scores, rows *matrix.Dense)
}

// An Encoder is a Classifier that can be saved.
type Encoder interface {
	// Encode returns all that the method's Decode needs to rebuild it.
	Encode() State
}

// A Distancer is a Classifier that can reject rows far from every class.
type Distancer interface {
	// Distances is like Score, but writes squared Mahalanobis distances.
	Distances(distances, rows *matrix.Dense)
}

// A Gaussian is a Classifier whose scores have a closed form, which lets it be
// exported as source code and its error be computed exactly.
type Gaussian interface {
	Form() *Form
}

// A Voter is a Classifier whose scores are the votes of the nearest rows, which lets
// it be exported as source code.
type Voter interface {
	// Votes returns the rows that it holds, and how many of them vote.
	Votes() (rows *Rows, neighbours int)
}

// An Expansion is a Classifier whose scores follow from a sum of kernel functions, which
// lets it be exported as source code.
type Expansion interface {
	Kernel() *Kernel
}

// A MetricLearner is a Classifier that finds which directions matter. A model takes its
// axes from that, unless it has a reducer.
type MetricLearner interface {
	// Metric returns each dimension's share of the importance, and the leading axes, one to a
	// row, with their shares. The axes are nil if the dimensions are too many.
	Metric() (importance []float64, axes *matrix.Dense, shares []float64)
}

// Training is what a classifier learns from.
type Training struct {
	// Classes are the reduced classes, with their sizes and flags. They cost nothing more to use.
	Classes *stats.Classes
	// Rows returns the reduced rows. It costs a pass over the data and the
	// memory to hold them, and fails if the model is fitted from moments.
	Rows func() (*Rows, error)
	// Sample is Rows for at most so many, drawn from each class. In a comparison it may give
	// fewer, to save time. It may be nil, if there is only Rows.
	Sample func(most int) (*Rows, error)

	Settings Settings // the values of the method's Params
	Seed     uint64   // for a method that draws random numbers
}

// A Param is a setting of a method's own, given as in "knn:k=7". It has a Name, a Summary,
// a Default, a Grid of the values that a comparison tries, and may have a Check.
type Param = registry.Param

// Settings are the values of a method's Params. Text, Int and Float read one by its name.
type Settings = registry.Settings

// State is a saved classifier: finite matrices, by name.
type State map[string]*matrix.Dense

// Matrix returns the named matrix if it has the given shape.
func (s State) Matrix(name string, rows, cols int) (*matrix.Dense, error) {
	m := s[name]
	if m == nil {
		return nil, fmt.Errorf("the matrix %q is missing", name)
	}
	if m.Rows() != rows || m.Cols() != cols {
		return nil, fmt.Errorf("the matrix %q is %d×%d; want %d×%d", name, m.Rows(), m.Cols(), rows, cols)
	}
	return m, nil
}

// A Method is a kind of classifier that can be asked for by name. Only Name and Train are needed.
type Method struct {
	Name    string
	Summary string       // one line, for "study list"
	Traits  stats.Traits // what the rule for degenerate data must know

	Params []Param

	// Size returns how many numbers describe a class in so many dimensions. Of candidates
	// that do equally well, a comparison recommends the smallest; nil counts as very large.
	Size func(dim int) float64
	// Cost returns about how many operations Train takes. A default comparison leaves
	// out a method that would be slow.
	Cost func(stats.Shape) float64
	// Searched makes a comparison try it without being asked to: over the grids of its Params
	// or, if there are any, with just the Variants, such as "k=3" or "k=9:weights=equal".
	Searched bool
	Variants []string

	// FisherSuffices promises that, when the classes share one covariance, the
	// scores depend on a row only through FD's axes. A model of wide data then
	// keeps those axes, and no basis of the training rows.
	FisherSuffices bool

	// EqualPriors makes the default priors equal, where they would be the classes' shares.
	EqualPriors bool

	// HoldsRows declares that training rows can be read from the classifier's state.
	HoldsRows bool

	// Train returns a new classifier. It must not change the training data.
	Train func(ctx context.Context, t *Training) (Classifier, error)

	// Decode rebuilds a classifier of that many classes and dimensions from
	// what its Encode returned. The state comes from a file, so check it.
	// Without Decode, models that use the method cannot be saved.
	Decode func(s State, classes, dim int) (Classifier, error)

	settings *Settings
}

var methods = registry.New[Method]("classifier", map[string]string{
	"lda": "linear", "qda": "quadratic", "rda": "quadratic", "dlda": "diagonal-linear", "dqda": "diagonal-quadratic",
	"naive-bayes": "diagonal-quadratic", "gaussiannb": "diagonal-quadratic", "nearest-centroid": "nearest-mean",
})

// Register adds a classifier. Call it from an init function. It panics if the
// name is taken or Train is nil.
func Register(m Method) {
	if m.Train == nil {
		panic("classify: Register needs a Train function")
	}
	methods.Register(m.Name, m, m.Params...)
}

// Lookup returns the classifier that text names, with the settings that follow the
// name, as in "knn:k=7".
func Lookup(text string) (Method, error) {
	m, settings, err := methods.Lookup(text)
	m.settings = &settings
	return m, err
}

// Settings returns those that Lookup read, or else the defaults.
func (m Method) Settings() Settings {
	if m.settings == nil {
		return registry.Defaults(m.Name, m.Params)
	}
	return *m.settings
}

// Methods returns all classifiers, in the order of registering.
func Methods() []Method { return methods.All() }

// Names returns the names of all classifiers, sorted.
func Names() []string { return methods.Names() }
