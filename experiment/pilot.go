package experiment

import (
	"cmp"
	"context"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/model"
)

// On a table of pilotFrom rows or more, a search first tries its slow candidates on pilotRows,
// and goes on with only so many finalists.
const (
	pilotFrom = 1200
	pilotRows = 800
	finalists = 6
)

// shortlist drops most of the candidates whose time grows faster than the rows. It keeps the
// members of their best blend on a sample, and then the best of the rest.
func shortlist(ctx context.Context, folds *model.Folds, specs []model.Spec, plan Plan) ([]model.Spec, error) {
	slow := slices.DeleteFunc(slices.Clone(specs), func(s model.Spec) bool { return !isSlow(s) })
	const fewestInClass = 10
	rows := max(pilotRows, fewestInClass*folds.Moments().Len())
	if len(slow) <= finalists || folds.Moments().Rows()*pilotRows < int64(rows)*pilotFrom {
		return specs, nil
	}
	plan = Plan{Folds: 4, Metric: Brier, Seed: plan.Seed}.Resolved()
	sample, err := folds.Subsample(ctx, rows, plan)
	if err != nil {
		return specs, ctx.Err() // Such as one group: all go on.
	}
	tried, err := calibrate(ctx, sample, slow, plan)
	tried = slices.DeleteFunc(tried, func(c *candidate) bool { return c.Err != nil })
	if err != nil || len(tried) <= finalists {
		return specs, ctx.Err()
	}
	slices.SortStableFunc(tried, func(a, b *candidate) int { return cmp.Compare(a.Loss, b.Loss) })
	var options []crossval.Candidate
	for _, c := range tried {
		options = append(options, crossval.Candidate{Criterion: c.criterion, Column: c.column})
	}
	weights := crossval.NewChooser(options, true, plan.Seed).Blend()
	weights[0] = slices.Max(weights)
	order := make([]int, len(tried))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return weights[j] - weights[i] })
	dropped := map[model.Spec]bool{}
	for _, i := range order[finalists:] {
		spec := tried[i].Spec
		spec.Calibrate, spec.Temperature = false, 0
		dropped[spec] = true
	}
	return slices.DeleteFunc(specs, func(s model.Spec) bool { return dropped[s] }), nil
}

func isSlow(s model.Spec) bool {
	method, _ := classify.Lookup(s.Classifier)
	return method.Variants != nil && method.HoldsRows
}
