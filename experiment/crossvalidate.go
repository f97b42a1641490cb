package experiment

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/model"
)

// A Plan says how to cross-validate: by how many Folds and Repeats, with which Split and
// Metric, and from which Seed. The zero value is ten shuffled folds, once, by error
// rate. If the data has groups, a group's rows share a fold.
type Plan = crossval.Plan

// LeaveOneOut, as a Plan's Folds, makes each row a fold, or each group.
const LeaveOneOut = crossval.LeaveOneOut

// A Split says how rows are assigned to folds.
type Split = crossval.Split

// The splits. Both spread each class evenly over the folds.
const (
	Shuffled = crossval.Shuffled
	Blocks   = crossval.Blocks // each fold is a contiguous stretch of each class
)

// A Metric is the loss that ranks candidates.
type Metric = crossval.Metric

// The metrics.
const (
	ErrorRate = crossval.ErrorRate
	Balanced  = crossval.Balanced // the mean of the classes' error rates
	LogLoss   = crossval.LogLoss  // -log of the true class's posterior, floored at 1e-15
	Brier     = crossval.Brier    // the squared distance from the posteriors to certainty of the true class
	AUC       = crossval.AUC      // 1 less the area under the ROC curve, averaged over the classes
	Cost      = crossval.Cost     // the expected cost, or else error, where the classes have the decision's priors
)

// A Result is how well one candidate did on rows that it was not fitted to. Its JSON
// can be read back as a Result or as a [model.Spec], and either refits the candidate.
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
	// FoldLosses has the loss in each fold, repeat after repeat, for up to about a thousand folds.
	FoldLosses []float64 `json:"fold_losses,omitempty"`

	// Err is why the candidate could not be scored, if it could not.
	Err error `json:"-"`
}

// UnmarshalJSON gives the one "dim" to both the result and its spec.
func (r *Result) UnmarshalJSON(data []byte) error {
	type fields Result
	if err := json.Unmarshal(data, (*fields)(r)); err != nil {
		return err
	}
	r.Spec.Dim = r.Dim
	r.Spec = r.Spec.Resolved()
	return nil
}

// CrossValidate returns a result for each spec, in their order. All that a spec
// asks for, column selection and reducer included, is fitted inside each fold
// as model.Fit would fit it. The rows are read once for the folds' moments and
// once to score, and more often only to bound the memory. A spec that fails
// does so alone, in its Result.
func CrossValidate(ctx context.Context, data dataset.Rows, specs []model.Spec, plan Plan) ([]Result, error) {
	folds, err := model.NewFolds(ctx, data, plan)
	if err != nil {
		return nil, err
	}
	candidates, err := validate(ctx, folds, specs, plan.Resolved())
	return resultsOf(candidates), err
}

// A candidate is a result, with the losses behind it.
type candidate struct {
	Result
	losses    *crossval.Losses // by the plan's metric
	criterion *crossval.Losses // by which a recommendation is chosen
	column    *model.Column    // nil unless it was calibrated here
	sampled   int              // see model.Candidate
}

func resultsOf(candidates []*candidate) (results []Result) {
	for _, c := range candidates {
		results = append(results, c.Result)
	}
	return results
}

func validate(ctx context.Context, folds *model.Folds, specs []model.Spec, plan Plan) ([]*candidate, error) {
	if plan.Metric == AUC { // That needs all the scores at once.
		specs = slices.Clone(specs)
		for i := range specs {
			specs[i].Uncalibrated = !specs[i].Resolved().Calibrate
		}
		return calibrate(ctx, folds, specs, plan)
	}
	return score(folds, specs, plan.Metric, func(all []*model.Candidate) error {
		return folds.Validate(ctx, plan, all)
	})
}

// score adds up the losses of the held-out scores that run produces.
func score(
	folds *model.Folds, specs []model.Spec, metric Metric, run func([]*model.Candidate) error,
) ([]*candidate, error) {
	objective := folds.Objective()
	candidates, scored := make([]*candidate, len(specs)), make([]*model.Candidate, len(specs))
	for i, spec := range specs {
		candidates[i] = &candidate{losses: crossval.NewLosses(metric, objective)}
		scored[i] = &model.Candidate{Spec: spec, Sink: candidates[i].losses.Add, Posteriors: metric.NeedsPosteriors()}
	}
	if err := run(scored); err != nil {
		return nil, err
	}
	for i, c := range candidates {
		c.criterion = c.losses
		c.finish(specs[i], scored[i])
	}
	return candidates, nil
}

// calibrate is validate for the specs at their best temperatures, unless they are Uncalibrated. Where
// the metric is the error, the criterion is the Brier score, which ranks alike with less noise.
func calibrate(ctx context.Context, folds *model.Folds, specs []model.Spec, plan Plan) ([]*candidate, error) {
	return calibrateOver(ctx, folds, specs, plan, plan.Repeats)
}

// calibrateOver takes the temperatures and the criterion from so many repeats, which may be more than the plan's.
func calibrateOver(
	ctx context.Context, folds *model.Folds, specs []model.Spec, plan Plan, repeats int,
) ([]*candidate, error) {
	candidates, scored := make([]*candidate, len(specs)), make([]*model.Candidate, len(specs))
	for i, spec := range specs {
		scored[i] = &model.Candidate{Spec: spec}
	}
	longer := plan
	longer.Repeats = repeats
	table, err := folds.Calibrate(ctx, longer, scored)
	if err != nil {
		return nil, err
	}
	criterion := plan.Metric
	if plan.Metric == ErrorRate && !specs[0].Uncalibrated {
		criterion = Brier
	}
	parallel.For(len(specs), func(i int) {
		c, spec := &candidate{column: scored[i].Column}, specs[i]
		if scored[i].Err == nil {
			alone := []crossval.Member{{Column: c.column, Weight: 1}}
			c.losses, c.criterion = table.First(plan.Repeats).Losses(alone, plan.Metric), table.Losses(alone, criterion)
			spec.Temperature = c.column.Temperature
		}
		c.finish(spec, scored[i])
		candidates[i] = c
	})
	return candidates, nil
}

// finish fills in the result.
func (c *candidate) finish(spec model.Spec, scored *model.Candidate) {
	c.Spec, c.Dim, c.Err, c.sampled = spec.Resolved(), spec.Dim, scored.Err, scored.Sampled
	if c.Err != nil {
		return
	}
	errorRate, loss := c.losses.Result()
	if math.IsNaN(errorRate.Mean) {
		c.Err = errors.New("no row could be scored")
		return
	}
	c.Dim = scored.Dim
	c.Error, c.StandardError = errorRate.Mean, errorRate.StandardError
	c.Loss, c.LossStandardError, c.FoldLosses = loss.Mean, loss.StandardError, c.losses.ByFold()
}
