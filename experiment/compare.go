package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// CompareOptions say what Compare tries: every combination of the lists. With
// no list at all it searches: no reduction over the grids of shrink and pool,
// and each built-in reducer at a ladder of dimensions.
type CompareOptions struct {
	Reducers    []string       // default: none and the built-in ones
	Dims        []int          // default: a ladder that suits each reducer
	Classifiers []string       // default: linear and quadratic
	Shrinks     []stats.Amount // default: auto
	Pools       []stats.Amount // default: auto
	Unbiased    bool
	Select      int

	Plan
	Test *dataset.Source // labelled rows to score every candidate on; they never affect the choice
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

	Classes   []string    `json:"classes"`
	Confusion [][]float64 `json:"confusion,omitempty"` // the recommendation's, cross-validated, for up to 100 classes
	Rows      int64       `json:"rows"`                // or with counts, the cases that they stand for
	Groups    int         `json:"groups,omitempty"`
	Plan      Plan        `json:"plan"` // with no more folds than there are rows or groups
	Failures  []Failure   `json:"failures,omitempty"`
	Notes     []string    `json:"notes"`

	// Model is the recommendation, fitted to all rows.
	Model *model.Model `json:"-"`

	table  *table
	fitter *model.Fitter
}

// A Failure is a candidate that could not be scored.
type Failure struct {
	model.Spec
	Reason string `json:"reason"`
}

// Compare cross-validates candidates on a table and recommends one.
func Compare(ctx context.Context, data *dataset.Source, o CompareOptions) (*Comparison, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if o.Test != nil {
		if file := data.Overlap(o.Test); file != "" {
			return nil, fmt.Errorf("%s is both a training file and a test file, so its test error would flatter", file)
		}
	}
	plan := o.Plan.resolved()
	t, err := readTable(ctx, data, plan)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Plan: plan, Rows: int64(t.cases()), Classes: t.report.Schema.Classes, table: t}
	c.fitter = model.NewFitter(t.report.Schema, t.whole, t.rowsOf(data))
	specs, skipped, err := o.candidates(c.fitter, t.folds(plan)*plan.Repeats)
	if err != nil {
		return nil, err
	}
	candidates, err := t.validate(ctx, specs, plan)
	if err != nil {
		return nil, err
	}
	if candidates, err = c.dropFailures(candidates, o); err != nil {
		return nil, err
	}
	var testNotes []string
	if o.Test != nil {
		if testNotes, err = c.addTestErrors(ctx, candidates, o.Test); err != nil {
			return nil, fmt.Errorf("test data: %w", err)
		}
	}
	best := c.rank(candidates)
	if c.Model, err = c.fitter.Fit(ctx, c.Best.Spec); err != nil {
		return nil, err
	}
	if best.confusion != nil {
		best.confusion.Scale(t.cases() / t.whole.TotalWeight() / float64(plan.Repeats)) // The weights then average 1.
		c.Confusion = best.confusion.ToRows()[:len(c.Classes)]
	}
	c.Notes = slices.Concat(t.report.Notes(), c.Model.Notes(), testNotes, skipped)
	if data.Grouped() {
		c.Groups = t.units
	} else if plan.Split == Shuffled && !data.Counted() { // The order of a table of frequencies means nothing.
		err = c.checkBlocks(ctx)
	}
	c.Plan.Folds = min(c.Plan.Folds, t.units)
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

func (c *Comparison) addTestErrors(ctx context.Context, candidates []*candidate, test *dataset.Source) ([]string, error) {
	var specs []model.Spec
	for _, one := range candidates {
		specs = append(specs, one.Spec)
	}
	tested, notes, err := c.table.test(ctx, specs, test)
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
	for i, note := range notes {
		notes[i] = "Test data: " + note
	}
	return notes, nil
}

// rank sorts the results and returns the recommendation.
func (c *Comparison) rank(candidates []*candidate) *candidate {
	slices.SortStableFunc(candidates, simpler)
	losses := make([]float64, len(candidates))
	for i, one := range candidates {
		losses[i] = one.Loss
	}
	best := candidates[choose(candidates, losses)]
	c.Best, c.Honest = best.Result, honestEstimate(candidates, c.Plan, c.Rows)

	// Losses that differ only by rounding are ties, which go to the simpler.
	c.Results = resultsOf(candidates)
	slices.SortStableFunc(c.Results, func(a, b Result) int { return cmp.Compare(math.Round(a.Loss*1e12), math.Round(b.Loss*1e12)) })
	c.ByDim = slices.Clone(c.Results)
	slices.SortStableFunc(c.ByDim, func(a, b Result) int { return a.Dim - b.Dim })
	c.ByDim = slices.CompactFunc(c.ByDim, func(a, b Result) bool { return a.Dim == b.Dim })
	return best
}

// checkBlocks scores the recommendation on contiguous blocks.
func (c *Comparison) checkBlocks(ctx context.Context) error {
	plan := Plan{Folds: min(c.Plan.Folds, 10), Split: Blocks, Metric: c.Plan.Metric}
	if plan.Folds == LeaveOneOut {
		plan.Folds = 10
	}
	scored, err := c.table.validate(ctx, []model.Spec{c.Best.Spec}, plan.resolved())
	if err != nil {
		return err
	}
	blocks := scored[0].Result
	if blocks.Err != nil {
		c.Notes = append(c.Notes, fmt.Sprintf("The recommendation could not be scored on contiguous blocks: %v.", blocks.Err))
		return nil
	}
	gap := blocks.Loss - c.Best.Loss
	c.Blocks, c.Dependent = &blocks, gap > 0.01 && gap > c.Best.Loss/4 && gap > 2*math.Hypot(blocks.LossStandardError, c.Best.LossStandardError)
	return nil
}
