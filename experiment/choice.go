package experiment

import (
	"cmp"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/crossval"
)

// size returns how many numbers describe a class in the candidate's classifier.
func (c *candidate) size() float64 {
	method, _ := classify.Lookup(c.Classifier) // It has been fitted.
	if method.Size == nil {
		return 1e12 + float64(c.Dim)
	}
	return method.Size(c.Dim)
}

// regularisation returns how far the candidate is shrunk and pooled by fixed amounts.
func (c *candidate) regularisation() float64 {
	shrink, _ := c.Shrink.Value()
	pool, _ := c.Pool.Value()
	return shrink + pool
}

// simpler orders candidates by size, and then puts the more regularised first.
func simpler(a, b *candidate) int {
	return cmp.Or(cmp.Compare(a.size(), b.size()), cmp.Compare(b.regularisation(), a.regularisation()))
}

// choose sorts the candidates, simplest first. It returns the one to recommend, and an
// estimate of its loss that allows for its having been chosen among so many.
func choose(candidates []*candidate, plan Plan, rows int64) (*candidate, Interval) {
	slices.SortStableFunc(candidates, simpler)
	choices, losses := make([]crossval.Candidate, len(candidates)), make([]float64, len(candidates))
	tier := 0
	for i, c := range candidates {
		if i > 0 && simpler(candidates[i-1], c) != 0 {
			tier++
		}
		choices[i] = crossval.Candidate{Tier: tier, StandardError: c.LossStandardError, Losses: c.losses}
		losses[i] = c.Loss
	}
	mean, each := crossval.Bootstrap(choices, plan.Seed)
	honest := intervalOf(each)
	honest.Mean = Number(max(mean, slices.Min(losses))) // Choosing can only flatter.
	if plan.Metric != LogLoss {                         // Resamples of rows that are all right are all right too.
		low, high := wilson(float64(honest.Mean), float64(rows))
		honest.Low = min(honest.Low, Number(low))
		honest.High = max(honest.High, Number(high))
	}
	return candidates[crossval.Choose(choices, losses)], honest
}
