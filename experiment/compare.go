package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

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
	if d := o.Decision; d.Priors != nil || d.EqualPriors || d.Costs != nil || d.Threshold != 0 {
		o.Metric = cmp.Or(o.Metric, Cost)
	}
	c := &Comparison{Searched: o.searches(), data: data}
	candidates, err := c.score(ctx, data, o)
	if err != nil {
		return nil, err
	}
	candidates, err = c.dropFailures(candidates, o)
	if err != nil {
		return nil, err
	}
	if err := c.addTestErrors(ctx, candidates, o.Test); err != nil {
		return nil, fmt.Errorf("test data: %w", err)
	}
	best, candidates := c.recommend(candidates, o)
	c.Model, err = c.folds.Fitter().Fit(ctx, best.Spec)
	if err == nil {
		c.Model, err = c.Model.WithDecision(o.Decision)
	}
	if err != nil {
		return nil, err
	}
	if o.Test != nil {
		e, err := Evaluate(ctx, c.Model, o.Test)
		if err != nil {
			return nil, fmt.Errorf("test data: %w", err)
		}
		best.TestError = &e.Error
	}
	c.rank(candidates, best)
	summary := c.folds.Summary()
	c.Notes = slices.Concat(summary.Notes(), groupingNotes(summary, c.folds), c.Model.Notes(), c.Notes)
	if c.folds.Grouped() && c.Plan.Split == Shuffled {
		c.Groups = c.folds.Units()
	}
	if err := c.judge(ctx, best); err != nil {
		return nil, err
	}
	// The order of a table of frequencies means nothing, and blocks would split groups and copies.
	if c.Groups == 0 && c.Plan.Split == Shuffled && !data.Counted() {
		err = c.checkBlocks(ctx, best.lead)
	}
	if err == nil && o.Permutations > 0 {
		c.Permutation, err = c.permute(ctx, o, candidates)
		c.warnIfShufflesDoAsWell()
	}
	c.Plan.Folds = min(c.Plan.Folds, c.folds.Units())
	return c, err
}

// The most rows that are cross-validated in a search, and with lists of calibrated candidates.
const (
	searchRows = 20_000
	listRows   = 200_000
)

// score reads the table, and cross-validates the candidates on all of it or on a sample.
func (c *Comparison) score(ctx context.Context, data *dataset.Source, o CompareOptions) (_ []*candidate, err error) {
	c.folds, err = model.NewFolds(ctx, data, o.Plan)
	if err != nil {
		return nil, err
	}
	c.folds.TrialRows = model.TrialRows
	if err := c.folds.Decide(o.Decision); err != nil {
		return nil, err
	}
	whole := c.folds.Summary().Moments()
	c.Classes, c.Rows = c.folds.Summary().Schema().Classes, int64(whole.TotalCases())
	repeats := max(1, o.Repeats)
	if o.searches() {
		// On a small table, the luck of one shuffle would sway the choice.
		small := c.Rows >= 30 && c.Rows < 700 && c.Rows*int64(whole.Columns()) <= 50_000
		if small && o.Folds == 0 && o.Repeats == 0 && o.Split != Blocks {
			repeats = 3
		}
		o.Folds = cmp.Or(o.Folds, model.DefaultFolds(whole))
	}
	c.Plan = o.Plan.Resolved()
	c.asked = c.Plan
	most := listRows
	if o.searches() {
		most = searchRows
	}
	most = model.SampleRows(whole, 1, most)
	fits := c.folds.Count(c.Plan) * repeats
	c.folds, err = c.folds.Sample(ctx, most, c.Plan)
	if err != nil {
		return nil, err
	}
	specs, skipped, err := o.candidates(ctx, c.folds, fits)
	if err != nil {
		return nil, err
	}
	c.Notes = skipped
	if fewer := model.SampleRows(whole, len(specs)*repeats, most); int64(fewer) < min(int64(most), whole.Rows()) {
		most = fewer
		c.folds, err = c.folds.Sample(ctx, most, c.Plan)
		if err != nil {
			return nil, err
		}
	}
	if whole.Rows() > int64(most) {
		c.Sampled = min(c.folds.Moments().Rows(), int64(most))
		const format = "Compared the candidates on %d of the %d rows, drawn from each class, and fitted the best " +
			"to all."
		c.Notes = append(c.Notes, note.New(note.Sampled, format, c.Sampled, whole.Rows()))
	}
	if o.searches() && !o.Uncalibrated {
		specs, err = shortlist(ctx, c.folds, specs, c.Plan)
		if err != nil {
			return nil, err
		}
		// Where a fair share of the rows are copies, some new rows will be too. So the choice also looks
		// at one shuffle that lets copies part. No figure comes from that.
		share := float64(c.folds.Copies()) / c.folds.Moments().TotalCases()
		if share > 0.03 && share < 0.25 && c.Plan.Split == Shuffled && c.Plan.Folds != LeaveOneOut {
			c.folds.LooseFrom = repeats
			repeats++
		}
	}
	if !o.Uncalibrated {
		candidates, err := calibrateOver(ctx, c.folds, specs, c.Plan, repeats)
		if !errors.Is(err, stats.ErrTooLarge) {
			return candidates, err
		}
		c.Notes = append(c.Notes, note.New(note.LeftOut,
			"Nothing is calibrated or blended: the classes, candidates and repeats make too many scores to keep."))
	}
	for i := range specs {
		specs[i].Uncalibrated = true
	}
	return validate(ctx, c.folds, specs, c.Plan)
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

func (c *Comparison) addTestErrors(ctx context.Context, candidates []*candidate, test dataset.Rows) error {
	if test == nil {
		return nil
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
		return err
	}
	if !slices.ContainsFunc(tested, func(one *candidate) bool { return one.Err == nil }) {
		return tested[0].Err
	}
	for i, one := range tested {
		if one.Err == nil {
			candidates[i].TestError = &one.Error
		}
	}
	for i := range notes {
		notes[i].Text = "Test data: " + notes[i].Text
	}
	c.Notes = append(notes, c.Notes...)
	return nil
}

// recommend chooses, and returns the candidates with any blend among them.
func (c *Comparison) recommend(candidates []*candidate, o CompareOptions) (choice, []*candidate) {
	simple := slices.DeleteFunc(slices.Clone(candidates), func(one *candidate) bool {
		return !isSimple(one.Classifier)
	})
	best := o.choose(candidates, o.searches() && !o.Simple && candidates[0].Calibrate)
	switch {
	case len(simple) == 0 || isSimple(best.Classifier) && !o.Simple:
	case o.Simple:
		best = o.choose(simple, false)
	default:
		c.Simple = &o.choose(simple, false).Result
	}
	if best.Blend != "" {
		c.Members, _ = best.Spec.Members()
		candidates = append(candidates, best.candidate)
	}
	if most := slices.MaxFunc(candidates,
		func(a, b *candidate) int { return a.sampled - b.sampled }); most.sampled > 0 {
		const format = "To save time, each fold of %s was fitted to %d rows, so its figures may understate it."
		name, _, _ := strings.Cut(most.Classifier, ":")
		c.Notes = append(c.Notes, note.New(note.Sampled, format, name, most.sampled))
	}
	return best, candidates
}

// rank fills in the recommendation and the sorted results.
func (c *Comparison) rank(candidates []*candidate, best choice) {
	c.Best = best.Result
	// Losses that differ only by rounding are ties, which go to the simpler.
	c.Results = resultsOf(candidates)
	slices.SortStableFunc(c.Results, func(a, b Result) int { return cmp.Compare(rounded(a.Loss), rounded(b.Loss)) })
	c.ByDim = slices.DeleteFunc(slices.Clone(c.Results), func(r Result) bool { return r.Blend != "" })
	slices.SortStableFunc(c.ByDim, func(a, b Result) int { return a.Dim - b.Dim })
	c.ByDim = slices.CompactFunc(c.ByDim, func(a, b Result) bool { return a.Dim == b.Dim })
}

// checkBlocks scores a candidate on contiguous blocks.
func (c *Comparison) checkBlocks(ctx context.Context, shuffled *candidate) error {
	plan := Plan{Folds: min(c.Plan.Folds, 10), Split: Blocks, Metric: c.Plan.Metric}
	if plan.Folds == LeaveOneOut {
		plan.Folds = 10
	}
	scored, err := validate(ctx, c.folds, []model.Spec{shuffled.Spec}, plan)
	if err != nil {
		return err
	}
	blocks := scored[0].Result
	if blocks.Err != nil {
		const format = "The recommendation could not be scored on contiguous blocks: %v."
		c.Notes = append(c.Notes, note.New(note.LeftOut, format, blocks.Err))
		return nil
	}
	gap := blocks.Loss - shuffled.Loss
	chance := 2 * math.Hypot(blocks.LossStandardError, shuffled.LossStandardError)
	c.Blocks = &blocks
	c.Dependent = gap > max(0.01, shuffled.Loss/4, chance)
	return nil
}
