package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/suggest"
	"github.com/discern/discern/matrix"
)

// A decision turns a classifier's scores into a class. It changes no
// covariance and no axis.
type decision struct {
	priors, logPriors []float64
	costs             [][]float64 // true class by predicted class; nil means 0 or 1
	rule              [][]float64 // the costs that decide: those, or the ones that a threshold implies
	positive          int         // the class that is given from the threshold on
	threshold         float64     // 0 for none
	reject, cutoff    float64     // a tail area, and its squared distance; 0 means never
	measure           *line       // what measures that distance
}

// A Decision is all that can be asked of how a model decides. The zero value changes nothing.
type Decision struct {
	Priors      map[string]float64 // see [Model.WithPriors]
	EqualPriors bool
	Costs       map[string]map[string]float64 // see [Model.WithCosts]

	Positive  string  // of two classes; "" means the rarer
	Threshold float64 // see [Model.WithThreshold]; 0 means none
}

// WithDecision returns a model that decides so.
func (m *Model) WithDecision(d Decision) (_ *Model, err error) {
	if d.EqualPriors {
		d.Priors = map[string]float64{}
		for _, class := range m.schema.Classes {
			d.Priors[class] = 1
		}
	}
	if d.Priors != nil {
		m, err = m.WithPriors(d.Priors)
	}
	if err == nil && d.Costs != nil {
		m, err = m.WithCosts(d.Costs)
	}
	if err == nil && d.Positive != "" {
		m, err = m.withPositive(d.Positive)
	}
	if err == nil && d.Threshold != 0 {
		return m.WithThreshold(d.Positive, d.Threshold)
	}
	return m, err
}

// WithThreshold returns a model of two classes that predicts the positive one where its posterior
// is above the threshold. "" keeps the model's positive class. Any costs then no longer decide,
// and only judge.
func (m *Model) WithThreshold(positive string, threshold float64) (*Model, error) {
	if !(threshold > 0 && threshold < 1) {
		return nil, note.Errorf("Decision.Threshold is %v; it must lie between 0 and 1", threshold)
	}
	m, err := m.withPositive(cmp.Or(positive, m.schema.Classes[m.positive]))
	if err != nil {
		return nil, err
	}
	out := m.redecided()
	out.setThreshold(threshold)
	return out, nil
}

// setThreshold makes a false alarm cost 1, and a miss the odds against the threshold.
func (d *decision) setThreshold(threshold float64) {
	d.threshold, d.rule = threshold, [][]float64{{0, 0}, {0, 0}}
	d.rule[1-d.positive][d.positive], d.rule[d.positive][1-d.positive] = 1, (1-threshold)/threshold
}

// withPositive names the positive class, and leaves the decision as it is.
func (m *Model) withPositive(class string) (*Model, error) {
	if len(m.shares) != 2 {
		return nil, note.Errorf("Decision.Positive and Decision.Threshold need two classes, and there are %d; "+
			"give Decision.Costs or Decision.Priors", len(m.shares))
	}
	k, err := m.class(class)
	if err != nil {
		return nil, note.Errorf("Decision.Positive: %w", err)
	}
	out := *m
	if out.positive = k; k != m.positive && m.threshold > 0 {
		out.threshold = 1 - m.threshold
	}
	return &out, nil
}

// Threshold returns the positive class of a model of two, which by default is the rarer, and
// what was given to WithThreshold, or 0.
func (m *Model) Threshold() (positive string, threshold float64) {
	if len(m.shares) != 2 {
		return "", 0
	}
	return m.schema.Classes[m.positive], m.threshold
}

// rarer returns the place of the lesser of two shares, or of the second if they are equal.
func rarer(shares []float64) int {
	if len(shares) == 2 && shares[1] <= shares[0]*(1+1e-9) {
		return 1
	}
	return 0
}

func denseOf(rows [][]float64) *matrix.Dense {
	if rows == nil {
		return nil
	}
	return matrix.FromRows(rows)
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
	if d.rule != nil {
		return crossval.Cheapest(scores, d.rule)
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
			costs[truth][predicted] = m.costs[k][j]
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
	total := kernel.Sum(ordered)
	for k := range ordered {
		ordered[k] /= total
	}
	out := m.redecided()
	out.setPriors(ordered)
	return out, nil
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
// given for every pair. Posteriors do not change, and any threshold goes.
func (m *Model) WithCosts(costs map[string]map[string]float64) (*Model, error) {
	rows, err := byClass(m, costs)
	if err != nil {
		return nil, fmt.Errorf("costs: %w", err)
	}
	out := m.redecided()
	out.costs = make([][]float64, len(rows))
	out.rule, out.threshold = out.costs, 0
	for k, row := range rows {
		ordered, err := byClass(m, row)
		if err == nil && !rowMatrix(ordered).Finite() {
			err = errors.New("a cost is missing or not finite")
		}
		if err != nil {
			return nil, fmt.Errorf("costs for true class %s: %w", phrase.Quote(m.schema.Classes[k]), err)
		}
		out.costs[k] = ordered
	}
	return out, nil
}

func (m *Model) class(label string) (int, error) {
	k, known := m.schema.Class(label)
	if classes := m.schema.Classes; !known {
		return 0, fmt.Errorf("unknown class %s (the classes are %s)%s",
			phrase.Quote(label), phrase.List(classes), suggest.Hint(label, classes))
	}
	return k, nil
}

// byClass puts values that are keyed by label into the model's order.
func byClass[V any](m *Model, values map[string]V) ([]V, error) {
	classes := m.schema.Classes
	ordered, given := make([]V, len(classes)), make([]bool, len(classes))
	for _, label := range slices.Sorted(maps.Keys(values)) {
		k, err := m.class(label)
		if err != nil {
			return nil, err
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
