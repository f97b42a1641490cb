package experiment

import (
	"context"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// A Result is how well one candidate did on rows that it was not fitted to.
type Result struct {
	// Spec is the candidate, as model.Fit takes it.
	model.Spec
	// Dim is the number of axes or, with no reducer, of columns.
	Dim int `json:"dim"`

	Error             float64  `json:"error"`
	StandardError     float64  `json:"standard_error"` // from the spread among folds
	Loss              float64  `json:"loss"`           // by the plan's metric
	LossStandardError float64  `json:"loss_standard_error"`
	TestError         *float64 `json:"test_error,omitempty"`

	// Err is why the candidate could not be scored, if it could not.
	Err error `json:"-"`
}

// CrossValidate returns a result for each spec, in their order. All that a spec
// asks for, column selection and reducer included, is fitted inside each fold
// as model.Fit would fit it. The rows are read once for the folds' moments and
// once to score, and more often only to bound the memory. A spec that fails
// does so alone, in its Result.
func CrossValidate(ctx context.Context, data *dataset.Source, specs []model.Spec, plan Plan) ([]Result, error) {
	if err := plan.Check(); err != nil {
		return nil, err
	}
	plan = plan.resolved()
	t, err := readTable(ctx, data, plan)
	if err != nil {
		return nil, err
	}
	candidates, err := t.validate(ctx, specs, plan)
	return resultsOf(candidates), err
}

func resultsOf(candidates []*candidate) []Result {
	var results []Result
	for _, c := range candidates {
		results = append(results, c.Result)
	}
	return results
}

func (t *table) validate(ctx context.Context, specs []model.Spec, plan Plan) ([]*candidate, error) {
	contest := newContest(t, specs, plan.Metric)
	folds := t.folds(plan)
	for repeat := range plan.Repeats {
		contest.pass = func(ctx context.Context, visit func(*dataset.Batch, []seat) error) error {
			var seats []seat
			d := t.dealer(plan, repeat)
			return t.scan(ctx, func(b *dataset.Batch) error {
				seats = d.deal(b, seats)
				return visit(b, seats)
			})
		}
		err := t.eachFold(ctx, plan, repeat, func(fold int, training *stats.Moments) error {
			plan.Progress.report(repeat*folds+fold, plan.Repeats*folds)
			return contest.enter(ctx, fold, training, t.rowsOutside(plan, repeat, fold))
		})
		if err == nil {
			err = contest.flush(ctx)
		}
		if err != nil {
			return nil, err
		}
		for _, c := range contest.candidates {
			c.endRepeat(plan.Repeats)
		}
	}
	plan.Progress.report(plan.Repeats*folds, plan.Repeats*folds)
	return contest.finish(), nil
}

// test fits each spec to the whole table and scores it on other data. It also
// returns the notes on reading that data.
func (t *table) test(ctx context.Context, specs []model.Spec, data *dataset.Source) (_ []*candidate, notes []string, err error) {
	if data, err = data.Under(t.report.Schema); err != nil {
		return nil, nil, err
	}
	contest := newContest(t, specs, ErrorRate)
	contest.pass = func(ctx context.Context, visit func(*dataset.Batch, []seat) error) error {
		report, err := data.Scan(ctx, func(b *dataset.Batch) error {
			if b.Label == nil {
				return errNoLabels
			}
			return visit(b, make([]seat, len(b.Class)))
		})
		if err == nil {
			notes = report.Notes()
		}
		return err
	}
	if err = contest.enter(ctx, 0, t.whole, t.rowsOf(t.source)); err == nil {
		err = contest.flush(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, c := range contest.candidates {
		c.endRepeat(1)
	}
	return contest.finish(), notes, nil
}
