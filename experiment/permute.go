package experiment

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

const maxPermutations = 100_000

// A Permutation is a test of whether the labels have anything to do with the rows.
type Permutation struct {
	Count int `json:"count"`
	// P is the share of the labellings, the true one among them, that do at least as well as it.
	P float64 `json:"p"`
}

// permute scores each labelling by its candidates' lowest held-out loss, so that choosing among
// them flatters the shuffled labels as much as the true ones. The loss is the Brier score, if they
// are calibrated. In place of a whole search it takes a few candidates that were fixed beforehand.
func (c *Comparison) permute(ctx context.Context, o CompareOptions, candidates []*candidate) (*Permutation, error) {
	specs, plan := o.panel(c.folds.Moments()), c.Plan
	if !o.searches() {
		specs = nil
		for _, one := range candidates {
			specs = append(specs, one.Spec)
			specs[len(specs)-1].Calibrate, specs[len(specs)-1].Temperature = false, 0
		}
	}
	plan.Repeats, plan.Progress, plan.Metric = 1, nil, ErrorRate
	lowest := func(random *rand.Rand) (float64, error) {
		folds, err := c.folds.Shuffled(ctx, random)
		if err != nil {
			return 0, err
		}
		folds.TrialRows = 500
		scored, err := calibrate(ctx, folds, specs, plan)
		least := math.Inf(1)
		for _, one := range scored {
			if one.Err == nil {
				_, loss := one.criterion.Result()
				least = min(least, loss.Mean/one.baselineLoss())
			}
		}
		return least, err
	}
	observed, err := lowest(nil)
	if err == nil && math.IsInf(observed, 1) {
		err = errors.New("no candidate could be scored for the permutation test")
	}
	asGood := 1
	for i := 0; i < o.Permutations && err == nil; i++ {
		var loss float64
		loss, err = lowest(rand.New(rand.NewPCG(plan.Seed, uint64(i)+1<<40)))
		if loss <= observed*(1+1e-9) {
			asGood++
		}
		if o.Progress != nil {
			o.Progress(int64(i+1), int64(o.Permutations))
		}
	}
	return &Permutation{o.Permutations, float64(asGood) / float64(o.Permutations+1)}, err
}

// baselineLoss returns the criterion's loss for an answer that ignores the row. Moving labels
// between groups of unequal size changes it.
func (c *candidate) baselineLoss() float64 {
	table := c.column.Table()
	_, loss := table.Losses(table.Baseline(), c.criterion.Metric()).Result()
	return max(loss.Mean, 1e-12)
}

// panel returns a candidate for each classifier of a search, with amounts that suit most tables.
// Of very many columns, they take the best few, and the linear one also all.
func (o CompareOptions) panel(m *stats.Moments) (specs []model.Spec) {
	spec := model.Spec{Shrink: stats.Fixed(0.1), Pool: stats.Fixed(0.25), Seed: o.Seed, Uncalibrated: o.Uncalibrated}
	if m.Columns() > 100 {
		specs = append(specs, spec)
		spec.Select, spec.Rank = 30, model.RankF
	}
	for _, method := range classify.Methods() {
		if spec.Classifier = method.Name; method.Searched && (isSimple(method.Name) || !o.Simple) {
			specs = append(specs, spec)
		}
	}
	return specs
}
