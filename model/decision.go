package model

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/suggest"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/prepare"
)

// A decision turns a classifier's scores into a class. It changes no
// covariance and no axis.
type decision struct {
	priors, logPriors []float64
	costs             *matrix.Dense // true class by predicted class; nil means 0 or 1
	reject, cutoff    float64       // a tail area, and its squared distance; 0 means never
	measure           *line         // what measures that distance
}

func (d *decision) setPriors(priors []float64) {
	d.priors, d.logPriors = priors, make([]float64, len(priors))
	for k, prior := range priors {
		d.logPriors[k] = math.Log(prior)
	}
}

// decide returns the class of least expected cost, given the most probable, and
// writes those of the posteriors and their logarithms that are not nil. It
// overwrites scores.
func (d *decision) decide(scores []float64, best int, posteriors, logPosteriors []float64) int {
	top := scores[best] + d.logPriors[best]
	for k, logPrior := range d.logPriors {
		scores[k] = scores[k] + logPrior - top
	}
	copy(logPosteriors, scores)
	kernel.Exps(scores)
	others := 0.0
	scores[best] = 0
	for _, odds := range scores {
		others += odds
	}
	scores[best] = 1
	for k := range posteriors {
		posteriors[k] = scores[k] / (1 + others)
	}
	if logPosteriors != nil {
		logTotal := math.Log1p(others)
		for k := range logPosteriors {
			logPosteriors[k] -= logTotal
		}
	}
	if d.costs != nil {
		return d.cheapest(scores)
	}
	return best
}

// cheapest returns the class of least expected cost, given odds in proportion
// to the posteriors.
func (d *decision) cheapest(odds []float64) (best int) {
	least := math.Inf(1)
	for predicted := range odds {
		cost := 0.0
		for k, odd := range odds {
			cost += odd * d.costs.At(k, predicted)
		}
		if cost < least {
			best, least = predicted, cost
		}
	}
	return best
}

// Priors returns each class's prior. By default it is the class's share of the
// training rows, or for a classifier such as nearest-mean the same for all.
func (m *Model) Priors() []float64 { return slices.Clone(m.priors) }

// Costs returns what was given to WithCosts, or nil if every error costs the same.
func (m *Model) Costs() map[string]map[string]float64 {
	if m.costs == nil {
		return nil
	}
	costs := map[string]map[string]float64{}
	for k, truth := range m.schema.Classes {
		costs[truth] = map[string]float64{}
		for j, predicted := range m.schema.Classes {
			costs[truth][predicted] = m.costs.At(k, j)
		}
	}
	return costs
}

// Rejection returns what was given to WithRejection, or 0 if no row is rejected.
func (m *Model) Rejection() float64 { return m.reject }

// WithPriors returns a model with the given prior for each class, by name. The
// priors are scaled to sum to 1.
func (m *Model) WithPriors(priors map[string]float64) (*Model, error) {
	ordered, err := byClass(m, priors)
	if err == nil {
		err = checkPriors(m, ordered)
	}
	if err != nil {
		return nil, fmt.Errorf("priors: %w", err)
	}
	total := sum(ordered)
	for k := range ordered {
		ordered[k] /= total
	}
	out := *m
	out.setPriors(ordered)
	return &out, nil
}

func checkPriors(m *Model, priors []float64) error {
	for k, prior := range priors {
		if !(prior >= 0 && prior < 1e300) {
			return fmt.Errorf("class %s has %v; a prior must be finite and not negative",
				phrase.Quote(m.schema.Classes[k]), prior)
		}
	}
	if slices.Max(priors) == 0 {
		return errors.New("all are zero")
	}
	return nil
}

// WithCosts returns a model that predicts the class of least expected cost.
// costs[a][b] is the cost of predicting b for a row of class a, and must be
// given for every pair. Posteriors do not change.
func (m *Model) WithCosts(costs map[string]map[string]float64) (*Model, error) {
	rows, err := byClass(m, costs)
	if err != nil {
		return nil, fmt.Errorf("costs: %w", err)
	}
	out := *m
	out.costs = matrix.New(len(rows), len(rows))
	for k, row := range rows {
		ordered, err := byClass(m, row)
		if err == nil && !rowMatrix(ordered).Finite() {
			err = errors.New("a cost is missing or not finite")
		}
		if err != nil {
			return nil, fmt.Errorf("costs for true class %s: %w", phrase.Quote(m.schema.Classes[k]), err)
		}
		copy(out.costs.Row(k), ordered)
	}
	return &out, nil
}

// byClass puts values that are keyed by label into the model's order.
func byClass[V any](m *Model, values map[string]V) ([]V, error) {
	classes := m.schema.Classes
	ordered, given := make([]V, len(classes)), make([]bool, len(classes))
	for _, label := range slices.Sorted(maps.Keys(values)) {
		k, ok := m.schema.Class(label)
		if !ok {
			return nil, fmt.Errorf("unknown class %s (the classes are %s)%s",
				phrase.Quote(label), phrase.List(classes), suggest.Hint(label, classes))
		}
		if given[k] {
			return nil, fmt.Errorf("class %s is given twice", phrase.Quote(classes[k]))
		}
		ordered[k], given[k] = values[label], true
	}
	if k := slices.Index(given, false); k >= 0 {
		return nil, fmt.Errorf("none is given for class %s", phrase.Quote(classes[k]))
	}
	return ordered, nil
}

// WithFill returns a model that takes a missing number to be its expected value, given the
// row's other numbers. That is the default, except in a model of format 1, which knows only
// the means. Save keeps none of these three choices.
func (m *Model) WithFill() *Model {
	if m.learned == nil {
		return m.WithMeanFill()
	}
	out := *m
	out.filling = m.learned
	return &out
}

// WithMeanFill returns a model that takes a missing number to be its column's training mean.
func (m *Model) WithMeanFill() *Model {
	out := *m
	out.filling = sync.OnceValue(func() *prepare.Filling {
		if m.learned == nil {
			return m.centreFilling()
		}
		means := *m.learned()
		means.Factors = nil
		return &means
	})
	return &out
}

// WithoutFill returns a model that gives no answer for a row that lacks a number that it uses.
func (m *Model) WithoutFill() *Model {
	out := *m
	out.filling = nil
	return &out
}

// centreFilling gives each column that the model uses its centre.
func (m *Model) centreFilling() *prepare.Filling {
	return &prepare.Filling{Columns: m.columns, Means: m.centre, Deviations: make([]float64, len(m.columns))}
}
