package crossval

import (
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
)

// A Candidate is what choosing needs to know of one. Lists of them go simplest first.
type Candidate struct {
	Tier          int // equal for those that are equally simple
	StandardError float64
	Losses        *Losses
}

// Choose returns the simplest candidate within one standard error of the lowest of
// the losses, and among equally simple ones the best.
func Choose(candidates []Candidate, losses []float64) int {
	const rounding = 1 + 1e-12
	least := slices.Min(losses)
	lowest := slices.IndexFunc(losses, func(loss float64) bool { return loss <= least*rounding })
	limit := (least + candidates[lowest].StandardError) * rounding
	chosen := slices.IndexFunc(losses, func(loss float64) bool { return loss <= limit })
	for i := chosen + 1; i < len(losses) && candidates[i].Tier == candidates[chosen].Tier; i++ {
		if losses[i]*rounding < losses[chosen] {
			chosen = i
		}
	}
	return chosen
}

// resamples is how many Bootstrap takes.
const resamples = 1000

// Bootstrap estimates the loss of whatever Choose picks, without the luck of the
// choice, by the method of Tsamardinos, Greasidou and Borboudakis (2018). It chooses on
// a resample of the held-out losses, and scores the choice on those that were left out.
// It returns the mean, which weighs each row alike, and each resample's own, which is
// NaN if it left nothing out.
func Bootstrap(candidates []Candidate, seed uint64) (mean float64, each []float64) {
	var weights []float64
	sums := make([][]float64, len(candidates))
	for u, unit := range candidates[0].Losses.byUnit {
		if unit.Weight == 0 {
			continue
		}
		weights = append(weights, unit.Weight)
		for i, c := range candidates {
			sums[i] = append(sums[i], c.Losses.byUnit[u].Sum)
		}
	}
	leftOut, each := make([]Mean, resamples), make([]float64, resamples)
	parallel.For(resamples, func(draw int) {
		random := rand.New(rand.NewPCG(seed, ^uint64(draw)))
		times := make([]float64, len(weights))
		for range times {
			times[random.IntN(len(times))]++
		}
		losses, weight := make([]float64, len(sums)), kernel.Dot(weights, times)
		for i := range losses {
			losses[i] = kernel.Dot(sums[i], times) / weight
		}
		for u, sum := range sums[Choose(candidates, losses)] {
			if times[u] == 0 {
				leftOut[draw].merge(Mean{sum, weights[u]})
			}
		}
		each[draw] = leftOut[draw].Value()
	})
	return pool(leftOut).Mean, each
}
