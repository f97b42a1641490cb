package crossval

import "math"

// The range of a temperature. At the least, the posteriors are the priors.
const (
	leastTemperature = 1e-9
	mostTemperature  = 100
)

// bestTemperature minimises the log loss of the rows in some buckets, or of all if that is
// nil. It takes Newton's steps in the logarithm of the temperature, within a bracket.
func (c *Column) bestTemperature(in *bucketSet, start float64) float64 {
	low, high := math.Log(leastTemperature), math.Log(mostTemperature)
	at, reach := math.Log(start), 1.0
	for range 40 {
		slope, curvature := c.derivatives(in, math.Exp(at))
		if slope > 0 {
			high = at
		} else {
			low = at
		}
		step := -slope / curvature
		if !(curvature > 0 && math.Abs(step) < reach) {
			step = -math.Copysign(reach, slope)
			reach *= 2
		}
		if math.Abs(step) < 0.02 {
			return math.Exp(min(max(at+step, low), high))
		}
		if high-low < 0.04 {
			break
		}
		at += step
		if at <= low || at >= high {
			at = (low + high) / 2
		}
	}
	return math.Exp(at)
}

// derivatives returns the first two of the log loss, by the logarithm of the temperature.
//
// They include a weak penalty on temperatures above 1. Without it, rows that all happen to
// be right would drive the temperature to its bound.
func (c *Column) derivatives(in *bucketSet, temperature float64) (slope, curvature float64) {
	t, classes := c.table, len(c.logPriors)
	uniform, total := t.floor/float64(classes), 0.0
	c.temper(temperature, 0, func(first int, all []float64) {
		for row := first; len(all) > 0; row, all = row+1, all[classes:] {
			weight, scores := t.weights[row], c.scores[row*classes:][:classes]
			if weight == 0 || !in.has(t.places[row]) {
				continue
			}
			total += weight
			truth := scores[t.classes[row]]
			if truth <= absent {
				continue
			}
			mean, squares := 0.0, 0.0 // of the tempered scores, less the true class's
			for k, p := range all[:classes] {
				lead := temperature * float64(scores[k]-truth)
				mean += p * lead
				squares += p * lead * lead
			}
			own := (1 - t.floor) * all[t.classes[row]]
			share := own / (own + uniform) // of the row's posterior that the temperature moves
			slope += weight * share * mean
			curvature += weight * share * (mean + squares - mean*mean - (1-share)*mean*mean)
		}
	})
	excess, penalty := max(0, math.Log(temperature)), total*t.floor // about one case's weight
	if excess > 0 {
		slope += penalty * excess
		curvature += penalty
	}
	return slope, curvature
}
