package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// CompareOptions say what Compare tries: every combination of the lists. With
// no list at all it searches: no reduction over the grids of shrink and pool,
// and each reducer at a ladder of dimensions. A method is tried over the grid of each
// setting that its name does not fix, as "knn:k=7" does.
type CompareOptions struct {
	Reducers    []string       // default: none, and each that is Searched
	Dims        []int          // default: a ladder that suits each reducer
	Classifiers []string       // default: each that is Searched, as linear and quadratic are
	Shrinks     []stats.Amount // default: auto
	Pools       []stats.Amount // default: auto
	Unbiased    bool
	Select      int

	Plan
	Test dataset.Rows // labelled rows to score every candidate on; they never affect the choice
}

// A Comparison is the outcome of Compare.
type Comparison struct {
	Results []Result `json:"results"` // lowest loss first
	// Best is the recommendation: the simplest candidate within one standard
	// error of the lowest loss.
	Best Result `json:"best"`
	// ByDim holds the best result at each dimension, smallest first.
	ByDim []Result `json:"best_by_dim"`

	// Honest estimates the loss of choosing this way. The best of many
	// cross-validated losses is optimistic; this corrects for nearly all of that.
	Honest Interval `json:"honest"`
	// Blocks is the recommendation's result on contiguous blocks of each class,
	// when the folds were shuffled. Dependent reports that it is much worse, as
	// it is when neighbouring rows are alike.
	Blocks    *Result `json:"blocks,omitempty"`
	Dependent bool    `json:"dependent"`

	Classes []string `json:"classes"`
	// the recommendation's, cross-validated, for up to 100 classes
	Confusion [][]float64    `json:"confusion,omitempty"`
	Rows      int64          `json:"rows"` // or with counts, the cases that they stand for
	Groups    int            `json:"groups,omitempty"`
	Plan      Plan           `json:"plan"` // with no more folds than there are rows or groups
	Failures  []Failure      `json:"failures,omitempty"`
	Notes     []dataset.Note `json:"notes"`

	// Model is the recommendation, fitted to all rows.
	Model *model.Model `json:"-"`

	folds  *model.Folds
	fitter *model.Fitter
}

// A Failure is a candidate that could not be scored.
type Failure struct {
	model.Spec
	Reason string `json:"reason"`
}

// Compare cross-validates candidates on a table and recommends one.
func Compare(ctx context.Context, rows dataset.Rows, o CompareOptions) (*Comparison, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	data, err := dataset.From(ctx, rows)
	if err != nil {
		return nil, err
	}
	if test, ok := o.Test.(*dataset.Source); ok && test == nil {
		o.Test = nil
	} else if ok && data.Overlap(test) != "" {
		return nil, fmt.Errorf("%s is both a training file and a test file, so its test error would flatter",
			data.Overlap(test))
	}
	c, err := newComparison(ctx, data, o.Plan)
	if err != nil {
		return nil, err
	}
	specs, skipped, err := o.candidates(c.fitter, c.folds.Count(c.Plan)*c.Plan.Repeats)
	if err != nil {
		return nil, err
	}
	candidates, err := validate(ctx, c.folds, specs, c.Plan)
	if err != nil {
		return nil, err
	}
	candidates, err = c.dropFailures(candidates, o)
	if err != nil {
		return nil, err
	}
	testNotes, err := c.addTestErrors(ctx, candidates, o.Test)
	if err != nil {
		return nil, fmt.Errorf("test data: %w", err)
	}
	c.rank(candidates)
	c.Model, err = c.fitter.Fit(ctx, c.Best.Spec)
	if err != nil {
		return nil, err
	}
	c.Notes = slices.Concat(c.folds.Summary().Notes(), c.Model.Notes(), testNotes, skipped)
	if data.Grouped() {
		c.Groups = c.folds.Units()
	} else if c.Plan.Split == Shuffled && !data.Counted() { // The order of a table of frequencies means nothing.
		err = c.checkBlocks(ctx)
	}
	c.Plan.Folds = min(c.Plan.Folds, c.folds.Units())
	return c, err
}

// newComparison reads the table.
func newComparison(ctx context.Context, data *dataset.Source, plan Plan) (*Comparison, error) {
	folds, err := model.NewFolds(ctx, data, plan)
	if err != nil {
		return nil, err
	}
	whole := folds.Summary()
	c := &Comparison{Plan: plan.Resolved(), Classes: whole.Schema().Classes, folds: folds}
	c.Rows = int64(whole.Moments().TotalCases())
	c.fitter, err = whole.Fitter()
	return c, err
}

// dropFailures records and removes the candidates that failed.
func (c *Comparison) dropFailures(candidates []*candidate, o CompareOptions) ([]*candidate, error) {
	var scored []*candidate
	for _, one := range candidates {
		if one.Err == nil {
			scored = append(scored, one)
		} else if !o.expects(one.Err) {
			c.Failures = append(c.Failures, Failure{one.Spec, one.Err.Error()})
		}
	}
	if len(scored) == 0 {
		return nil, fmt.Errorf("no candidate could be fitted: %w", candidates[0].Err)
	}
	return scored, nil
}

func (c *Comparison) addTestErrors(
	ctx context.Context, candidates []*candidate, test dataset.Rows,
) ([]dataset.Note, error) {
	if test == nil {
		return nil, nil
	}
	var specs []model.Spec
	for _, one := range candidates {
		specs = append(specs, one.Spec)
	}
	var notes []dataset.Note
	tested, err := score(c.folds, specs, ErrorRate, func(all []*model.Candidate) (err error) {
		notes, err = c.folds.Test(ctx, test, all)
		return err
	})
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(tested, func(one *candidate) bool { return one.Err == nil }) {
		return nil, tested[0].Err
	}
	for i, one := range tested {
		if one.Err == nil {
			candidates[i].TestError = &one.Error
		}
	}
	for i := range notes {
		notes[i].Text = "Test data: " + notes[i].Text
	}
	return notes, nil
}

// rank fills in the recommendation and the sorted results.
func (c *Comparison) rank(candidates []*candidate) {
	best, honest := choose(candidates, c.Plan, c.Rows)
	c.Best, c.Honest = best.Result, honest
	if best.losses.Confusion != nil {
		confusion := matrix.FromRows(best.losses.Confusion[:len(c.Classes)])
		weight := c.folds.Summary().Moments().TotalWeight()
		confusion.Scale(float64(c.Rows) / weight / float64(c.Plan.Repeats)) // The weights then average 1.
		c.Confusion = confusion.ToRows()
	}

	// Losses that differ only by rounding are ties, which go to the simpler.
	c.Results = resultsOf(candidates)
	rounded := func(r Result) float64 { return math.Round(r.Loss * 1e12) }
	slices.SortStableFunc(c.Results, func(a, b Result) int { return cmp.Compare(rounded(a), rounded(b)) })
	c.ByDim = slices.Clone(c.Results)
	slices.SortStableFunc(c.ByDim, func(a, b Result) int { return a.Dim - b.Dim })
	c.ByDim = slices.CompactFunc(c.ByDim, func(a, b Result) bool { return a.Dim == b.Dim })

}

// checkBlocks scores the recommendation on contiguous blocks.
func (c *Comparison) checkBlocks(ctx context.Context) error {
	plan := Plan{Folds: min(c.Plan.Folds, 10), Split: Blocks, Metric: c.Plan.Metric}
	if plan.Folds == LeaveOneOut {
		plan.Folds = 10
	}
	scored, err := validate(ctx, c.folds, []model.Spec{c.Best.Spec}, plan)
	if err != nil {
		return err
	}
	blocks := scored[0].Result
	if blocks.Err != nil {
		const format = "The recommendation could not be scored on contiguous blocks: %v."
		c.Notes = append(c.Notes, note.New(note.LeftOut, format, blocks.Err))
		return nil
	}
	gap := blocks.Loss - c.Best.Loss
	chance := 2 * math.Hypot(blocks.LossStandardError, c.Best.LossStandardError)
	c.Blocks = &blocks
	c.Dependent = gap > max(0.01, c.Best.Loss/4, chance)
	return nil
}
