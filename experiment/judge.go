package experiment

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// judge says how good the recommendation is, and what to beware of. It tells the model what to expect.
func (c *Comparison) judge(ctx context.Context, best choice) error {
	c.Warnings, c.Ranking = leakWarnings(c.folds.Summary().Schema(), c.folds), c.Model.Ranking()
	shares := c.folds.Objective().Shares
	c.BaselineError, c.BaselineLoss = 1-slices.Max(shares), Number(math.NaN())
	best.chooser.Judged = c.folds.LooseFrom
	estimate, judged := best.chooser.Honest(c.Plan.Metric)
	c.Honest = c.honest(estimate)

	keptAll := best.members[0].Column != nil
	if err := c.keepAnswers(ctx, best); err != nil || c.members == nil {
		return err
	}
	if err := c.assess(); err != nil {
		return err
	}
	members, table := c.members, c.members[0].Table()
	if c.folds.LooseFrom > 0 {
		table = table.First(c.folds.LooseFrom)
	}
	ignoring := table.Baseline()
	baseline := table.Losses(ignoring, c.Plan.Metric)
	_, loss := baseline.Result()
	c.BaselineLoss = Number(loss.Mean)
	excess := judged.Excess(baseline)
	excess.Mean = float64(c.Honest.Mean - c.BaselineLoss)
	// How surely the model has learned anything shows best in how it ranks the rows.
	const beyondDoubt, clear, leastGain = 4, 2.5, 0.02
	evidence := c.standardErrorsBelow(excess)
	if evidence < beyondDoubt && (keptAll || len(c.Results) == 1) {
		ranked := table.Losses(members, AUC)
		if keptAll {
			_, ranked = best.chooser.Honest(AUC)
		}
		evidence = c.standardErrorsBelow(ranked.Excess(table.Losses(ignoring, AUC)))
	}
	if len(c.Results) > 1 && excess.Mean < 0 {
		luck := -excess.Mean * shareOfLuck(evidence)
		excess.Mean += luck
		estimate.Mean = float64(c.Honest.Mean) + luck
		discounted := c.honest(estimate)
		c.Honest.Mean, c.Honest.High = discounted.Mean, discounted.High
	}
	if evidence > clear && excess.Mean < -leastGain*math.Abs(loss.Mean) {
		c.warnOfUnfound()
	} else {
		answer := 0
		table.Each(ignoring, func(a *crossval.Answer) { answer = a.Predicted })
		c.warnOfChance(c.Classes[answer], evidence > clear && c.Plan.Metric != Cost)
	}
	c.Model = c.Model.WithExpectation(model.Expectation{
		Metric: string(c.Plan.Metric), Loss: float64(c.Honest.Mean), Low: float64(c.Honest.Low),
		High:         float64(c.Honest.High),
		BaselineLoss: loss.Mean, Rows: cmp.Or(c.Sampled, c.Rows),
	})
	return nil
}

// keepAnswers records the recommendation's held-out answers, unless they are too many. If the
// comparison kept none, it cross-validates the recommendation again.
func (c *Comparison) keepAnswers(ctx context.Context, best choice) error {
	if best.members[0].Column == nil {
		kept, err := calibrate(ctx, c.folds, []model.Spec{best.Spec}, c.Plan)
		if errors.Is(err, stats.ErrTooLarge) {
			return nil
		}
		if err == nil {
			err = kept[0].Err
		}
		if err != nil {
			return err
		}
		best.members[0].Column = kept[0].column
	}
	c.members = best.members
	return nil
}

// standardErrorsBelow returns how far a difference lies under 0. It allows for few groups, as Student's t would.
func (c *Comparison) standardErrorsBelow(excess crossval.Estimate) float64 {
	if excess.Mean > -1e-9 {
		return 0
	}
	z, freedom := -excess.Mean/excess.StandardError, float64(c.folds.Units()-1)
	return math.Sqrt(freedom * math.Log1p(z*z/freedom))
}

// shareOfLuck returns how much of a gain over the baseline is put down to luck, given the evidence in
// standard errors: nearly all up to one, a third at two, and none from three. The folds train on one another,
// so the rows that choose and the rows that judge share some luck, which on noise is half a standard error.
func shareOfLuck(evidence float64) float64 { return math.Exp(-math.Pow(evidence/2, 4)) }

// honest returns the interval around the estimate for the way of choosing.
func (c *Comparison) honest(e crossval.Estimate) Interval {
	mean := max(e.Mean, c.Best.Loss) // Choosing can only flatter.
	// The folds train on one another, so the rows' own spread understates the estimate's.
	const allowance = 1.2
	reach := z95 * allowance * e.StandardError
	low, high := mean-reach, mean+reach
	switch c.Plan.Metric {
	case ErrorRate, Balanced, AUC: // Rows that are all right have no spread, and yet may be lucky.
		wilsonLow, wilsonHigh := wilson(mean, float64(cmp.Or(int64(c.Groups), c.Sampled, c.Rows)))
		low, high = max(0, min(low, wilsonLow)), min(max(high, wilsonHigh), 1)
	case LogLoss, Brier:
		low = max(0, low)
	}
	return Interval{Number(mean), Number(low), Number(high)}
}

// assess evaluates the held-out answers.
func (c *Comparison) assess() error {
	const mostClasses = 100
	if len(c.Classes) > mostClasses {
		return nil
	}
	table := c.members[0].Table().First(c.Plan.Repeats)
	e, logs := newEvaluator(c.Classes, c.Model, table.Costs), make([]float64, len(c.Classes))
	table.Each(c.members, func(a *crossval.Answer) {
		for k, p := range a.Posteriors {
			logs[k] = math.Log(p)
		}
		e.add(a.Class, a.Predicted, logs, a.Weight, table.ClassFactor(a.Class))
	})
	e.Rows = c.Rows
	result, err := e.finish()
	if err == nil {
		c.Confusion, c.PerClass, c.Posteriors = result.Confusion, result.PerClass, result.Posteriors
	}
	return err
}
