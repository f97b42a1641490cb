package experiment

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// simpler orders candidates by their classifiers' sizes, and then puts first
// the one that is shrunk and pooled more.
func simpler(a, b *candidate) int {
	restraint := func(c *candidate) float64 {
		shrink, _ := c.Shrink.Value()
		pool, _ := c.Pool.Value()
		return shrink + pool
	}
	return cmp.Or(cmp.Compare(a.parameters, b.parameters), cmp.Compare(restraint(b), restraint(a)))
}

// choose returns the simplest candidate within one standard error of the lowest
// of the losses. The candidates are sorted, simplest first.
func choose(candidates []*candidate, losses []float64) int {
	const rounding = 1 + 1e-12
	least := slices.Min(losses)
	lowest := slices.IndexFunc(losses, func(loss float64) bool { return loss <= least*rounding })
	limit := (least + candidates[lowest].LossStandardError) * rounding
	chosen := slices.IndexFunc(losses, func(loss float64) bool { return loss <= limit })
	for i := chosen + 1; i < len(losses) && simpler(candidates[chosen], candidates[i]) == 0; i++ {
		if losses[i]*rounding < losses[chosen] {
			chosen = i
		}
	}
	return chosen
}

// bootstrapDraws is how many resamples honestEstimate takes.
const bootstrapDraws = 1000

// honestEstimate corrects the winner's loss for its having been chosen among
// many, by the bootstrap of Tsamardinos, Greasidou and Borboudakis (2018): it
// chooses a winner on a resample of the held-out losses, and scores it on the
// losses that the resample left out.
func honestEstimate(candidates []*candidate, plan Plan, rows int64) Interval {
	var used []int
	for u, unit := range candidates[0].units {
		if unit.weight > 0 {
			used = append(used, u)
		}
	}
	sums, weights := matrix.New(len(candidates), len(used)), make([]float64, len(used))
	for j, u := range used {
		weights[j] = candidates[0].units[u].weight
		for i, c := range candidates {
			sums.Set(i, j, c.units[u].sum)
		}
	}
	outside := make([]mean, bootstrapDraws)
	parallel.For(bootstrapDraws, func(draw int) {
		random := rand.New(rand.NewPCG(plan.Seed, ^uint64(draw)))
		times := make([]float64, len(used))
		for range used {
			times[random.IntN(len(used))]++
		}
		losses, weight := sums.MulVec(times), matrix.Dot(weights, times)
		for i := range losses {
			losses[i] /= weight
		}
		for j, sum := range sums.Row(choose(candidates, losses)) {
			if times[j] == 0 {
				outside[draw].add(mean{sum, weights[j]})
			}
		}
	})
	estimates := make([]float64, bootstrapDraws)
	for draw, o := range outside {
		estimates[draw] = o.sum / o.weight // NaN if none was left out
	}
	// The mean weighs each row alike, as the losses do, however unequal the groups.
	// It is no less than the lowest loss, since choosing can only flatter.
	pooled, _ := pooledMean(outside)
	lowest := slices.MinFunc(candidates, func(a, b *candidate) int { return cmp.Compare(a.Loss, b.Loss) })
	interval := intervalOf(estimates)
	interval.Mean = Number(max(pooled, lowest.Loss))
	if plan.Metric != LogLoss { // Resamples of rows that are all right are all right too.
		low, high := wilson(float64(interval.Mean), float64(rows))
		interval.Low, interval.High = min(interval.Low, Number(low)), max(interval.High, Number(high))
	}
	return interval
}
