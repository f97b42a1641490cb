package crossval

import "math"

// A Decision turns posteriors into a class, and says what a mistake costs. The zero value
// picks the most probable class, and counts errors. Matrices are true class by predicted class.
type Decision struct {
	Priors []float64   // in place of each candidate's own; may be nil
	Rule   [][]float64 // the costs that decide; may be nil
	Costs  [][]float64 // the costs that judge; nil means 1 for every error
}

// Cheapest returns the class of least expected cost, given odds in proportion to the posteriors.
func Cheapest(odds []float64, costs [][]float64) (best int) {
	least := math.Inf(1)
	for predicted := range odds {
		cost := 0.0
		for k, odd := range odds {
			cost += odd * costs[k][predicted]
		}
		if cost < least {
			best, least = predicted, cost
		}
	}
	return best
}

// decide returns the class for posteriors that hold under some priors. It changes them
// to those under the decision's.
func (d *Decision) decide(posteriors, under []float64) (best int) {
	if d.Priors != nil {
		total := 0.0
		for k, prior := range d.Priors {
			posteriors[k] = (posteriors[k] + 1e-300) * prior / max(under[k], 1e-300)
			total += posteriors[k]
		}
		for k := range posteriors {
			posteriors[k] /= total
		}
	}
	if d.Rule != nil {
		return Cheapest(posteriors, d.Rule)
	}
	for k, p := range posteriors {
		if p > posteriors[best] {
			best = k
		}
	}
	return best
}

// An Objective is what losses depend on, beside the metric.
type Objective struct {
	Decision
	Shares []float64 // of each class, in the table
}

// ClassFactor returns what takes the weight of a class's rows from its share to its prior.
func (o *Objective) ClassFactor(class int) float64 {
	if o.Priors == nil {
		return 1
	}
	return o.Priors[class] / o.Shares[class]
}

func (d *Decision) cost(truth, predicted int) float64 {
	switch {
	case d.Costs != nil:
		return d.Costs[truth][predicted]
	case truth != predicted:
		return 1
	}
	return 0
}
