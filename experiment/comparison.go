package experiment

import (
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// CompareOptions say what Compare tries: every combination of the lists. With none of the
// first five it searches: the linear and quadratic classifiers over amounts of shrinking and
// pooling and after each reducer, the kernel, normal scores, and blends of all those. A method
// is tried over the grid of each setting that its name does not fix, as "knn:k=7" does.
type CompareOptions struct {
	Reducers    []string       // default: none, and each that is Searched
	Dims        []int          // default: a ladder that suits each reducer
	Classifiers []string       // default: each that is Searched, as linear and quadratic are
	Shrinks     []stats.Amount // default: auto
	Pools       []stats.Amount // default: auto

	Prepares []string // default: none and, in a search, normal
	Selects  []int    // default: Select and, in a search of a wide table, several numbers
	Select   int
	Rank     string
	Unbiased bool
	Robust   bool

	Simple       bool // recommends one linear or quadratic model
	Uncalibrated bool // judges and saves the classifiers' own posteriors, and so makes no blend

	// Decision is how every candidate decides, and how the saved model does. With priors, costs or
	// a threshold, the default metric is Cost.
	Decision model.Decision
	// Permutations is how many times to shuffle the labels, for a test against chance.
	Permutations int

	Plan
	Test dataset.Rows // labelled rows to score every candidate on; they never affect the choice
}

// A Comparison is the outcome of Compare.
type Comparison struct {
	Warnings []Warning `json:"warnings"` // gravest first
	Results  []Result  `json:"results"`  // lowest loss first
	Searched bool      `json:"searched"` // whether the candidates were left to Compare
	// Best is the recommendation: the simplest candidate that is within one standard error of the
	// best on the same rows. That is by the Brier score, if the metric is the calibrated error.
	Best Result `json:"best"`
	// Members are those of Best, if it is a blend.
	Members []model.Member `json:"members,omitempty"`
	// Simple is the linear or quadratic model to use, if Best is not one.
	Simple *Result `json:"simple,omitempty"`
	// ByDim holds the best result at each dimension, smallest first.
	ByDim []Result `json:"best_by_dim"`

	// Honest estimates the loss of choosing this way. The best of many
	// cross-validated losses is optimistic; this corrects for nearly all of that.
	Honest Interval `json:"honest"`
	// BaselineError is that of always giving the largest class, and BaselineLoss the least loss
	// of any answer that ignores the row.
	BaselineError float64      `json:"baseline_error"`
	BaselineLoss  Number       `json:"baseline_loss"`
	Permutation   *Permutation `json:"permutation,omitempty"`
	// Blocks is the result of the recommendation, or a blend's lead, on contiguous blocks of each class,
	// when the folds were shuffled. Dependent reports that it is much worse, as
	// it is when neighbouring rows are alike.
	Blocks    *Result `json:"blocks,omitempty"`
	Dependent bool    `json:"dependent"`

	Classes []string `json:"classes"`
	// These three are the recommendation's on held-out rows, for up to 100 classes.
	Confusion [][]float64   `json:"confusion,omitempty"`
	PerClass  []ClassResult `json:"per_class,omitempty"`
	Posteriors
	Ranking []model.Rank `json:"ranking"` // of the columns, by the Model

	Rows     int64          `json:"rows"`                   // or with counts, the cases that they stand for
	Sampled  int64          `json:"sampled_rows,omitempty"` // how many were cross-validated, if not all
	Groups   int            `json:"groups,omitempty"`
	Plan     Plan           `json:"plan"` // with no more folds than there are rows or groups
	Failures []Failure      `json:"failures,omitempty"`
	Notes    []dataset.Note `json:"notes"`

	// Model is the recommendation, fitted to all rows.
	Model *model.Model `json:"-"`

	members []crossval.Member // the recommendation's held-out scores, if they were kept
	asked   Plan              // before its folds were limited to the rows
	data    *dataset.Source
	folds   *model.Folds
}

// A Failure is a candidate that could not be scored.
type Failure struct {
	model.Spec
	Reason string `json:"reason"`
}
