package experiment

import (
	"cmp"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/model"
)

// size returns how many numbers describe a class in the candidate's classifier, in so many dimensions.
func (c *candidate) size(dim int) float64 {
	method, _ := classify.Lookup(c.Classifier) // It has been fitted.
	if method.Size == nil {
		return 1e12 + float64(dim)
	}
	return method.Size(dim)
}

// regularisation returns how far the candidate is shrunk and pooled by fixed amounts.
func (c *candidate) regularisation() float64 {
	shrink, _ := c.Shrink.Value()
	pool, _ := c.Pool.Value()
	return shrink + pool
}

// simpler orders candidates by size, then puts raw columns before normal scores, and then
// the more regularised first.
func simpler(a, b *candidate) int {
	return cmp.Or(
		cmp.Compare(a.size(a.Dim), b.size(b.Dim)),
		cmp.Compare(a.Prepare, b.Prepare),
		cmp.Compare(b.regularisation(), a.regularisation()),
	)
}

// simplerKind orders them by their classifier, and then puts raw columns before normal scores.
// Among very many candidates, finer steps would always find a worse one that is not surely worse.
func simplerKind(a, b *candidate) int {
	const dim = 100
	return cmp.Or(cmp.Compare(a.size(dim), b.size(dim)), cmp.Compare(a.Prepare, b.Prepare))
}

// A choice is a recommendation.
type choice struct {
	*candidate
	lead    *candidate // the same, unless it is a blend
	chooser *crossval.Chooser
	members []crossval.Member // their columns are nil if no scores were kept
}

// choose sorts the candidates, simplest first, and returns the one to recommend or a blend of them.
func (o CompareOptions) choose(candidates []*candidate, mayBlend bool) choice {
	order := simpler
	if o.searches() {
		order = simplerKind
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Or(order(a, b), simpler(a, b)) })
	options, tier := make([]crossval.Candidate, len(candidates)), 0
	for i, c := range candidates {
		if i > 0 && order(candidates[i-1], c) != 0 {
			tier++
		}
		options[i] = crossval.Candidate{Tier: tier, Criterion: c.criterion, Losses: c.losses, Column: c.column}
		options[i].Allowance = 1
		if mayBlend && !isSimple(c.Classifier) { // It is hardly simpler than a blend.
			options[i].Allowance = 0.5
		}
	}
	chooser := crossval.NewChooser(options, mayBlend, o.Seed)
	weights := chooser.Choose()
	lead, alone := weights.Lead()
	if alone {
		return choice{candidates[lead], candidates[lead], chooser, chooser.Members(weights)}
	}
	var members []model.Member
	plan, table := o.Resolved(), candidates[lead].column.Table()
	blend := &candidate{losses: table.First(plan.Repeats).Losses(chooser.Members(weights), plan.Metric)}
	for i, weight := range weights {
		if weight > 0 {
			members = append(members, model.Member{Weight: weight, Spec: candidates[i].Spec})
		}
	}
	blend.finish(model.NewBlend(members...), &model.Candidate{Dim: candidates[lead].Dim})
	return choice{blend, candidates[lead], chooser, chooser.Members(weights)}
}
