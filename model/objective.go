package model

import (
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/matrix"
)

// Decide makes every candidate decide so on the rows that are held out.
func (f *Folds) Decide(d Decision) error {
	t := f.fitter.training
	m := t.baseline()
	m.schema, m.positive = t.schema, rarer(m.shares)
	m, err := m.WithDecision(d)
	if err != nil {
		return err
	}
	spread := func(values []float64) []float64 { // over all the table's classes, empty ones too
		all := make([]float64, f.total.Len())
		for i, k := range t.classes {
			all[k] = values[i]
		}
		return all
	}
	square := func(costs [][]float64) (all [][]float64) {
		if costs != nil {
			all = matrix.New(f.total.Len(), f.total.Len()).ToRows()
		}
		for k, row := range costs {
			all[t.classes[k]] = spread(row)
		}
		return all
	}
	f.decision = crossval.Decision{Rule: square(m.rule), Costs: square(m.costs)}
	if m.costs == nil {
		f.decision.Costs = f.decision.Rule
	}
	if d.Priors != nil || d.EqualPriors {
		f.decision.Priors = spread(m.priors)
	}
	return nil
}

// An Objective holds a decision and the classes' shares, by which held-out rows are judged.
type Objective = crossval.Objective

// Objective returns that of the rows that are split into folds.
func (f *Folds) Objective() *Objective {
	o := &Objective{Decision: f.decision}
	for k := range f.total.Len() {
		o.Shares = append(o.Shares, f.total.Weight(k)/f.total.TotalWeight())
	}
	return o
}
