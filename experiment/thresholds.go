package experiment

import (
	"slices"

	"github.com/discern/discern/internal/crossval"
)

// A Posteriors says how far a model's posteriors can be trusted, and what they can be used for.
type Posteriors struct {
	// Positive is the class that Thresholds and Reliability are about, if there are two classes.
	Positive   string      `json:"positive,omitempty"`
	Thresholds []Threshold `json:"thresholds,omitempty"`
	// Reliability sorts the rows by the positive class's posterior or, with more classes, by their highest.
	Reliability []ReliabilityBin `json:"reliability,omitempty"`
}

// A Threshold is what follows from flagging the rows whose posterior of the positive class is above it.
type Threshold struct {
	Threshold   float64 `json:"threshold"`
	Sensitivity Number  `json:"sensitivity"` // the share of the positive rows that are flagged
	Specificity Number  `json:"specificity"` // the share of the others that are not
	Precision   Number  `json:"precision"`   // the share of the flagged rows that are positive
	Flagged     float64 `json:"flagged"`     // their share of all the rows
	Cost        float64 `json:"cost"`        // for each row; without costs, the error
}

// A ReliabilityBin is some rows with like posteriors of a class.
type ReliabilityBin struct {
	Posterior float64 `json:"posterior"` // their mean
	Observed  float64 `json:"observed"`  // the share that are of that class
	Share     float64 `json:"share"`     // of all the rows
}

// A posteriorTally counts rows between thresholds.
type posteriorTally struct {
	positive int         // -1 unless there are two classes
	costs    [][]float64 // of two classes
	edges    []float64
	bins     []posteriorBin // one more than the edges
}

type posteriorBin struct {
	posterior crossval.Mean
	hits      float64 // the weight of the rows of the class
}

// newPosteriorTally takes the model's own threshold, or 0. Costs may be nil.
func newPosteriorTally(positive int, threshold float64, costs [][]float64) *posteriorTally {
	t := &posteriorTally{positive: positive, costs: costs}
	t.edges = []float64{0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99}
	if place, listed := slices.BinarySearch(t.edges, threshold); threshold > 0 && !listed {
		t.edges = slices.Insert(t.edges, place, threshold)
	}
	if costs == nil {
		t.costs = [][]float64{{0, 1}, {1, 0}}
	}
	t.bins = make([]posteriorBin, len(t.edges)+1)
	return t
}

// classFor returns the class whose posterior is tallied for a row.
func (t *posteriorTally) classFor(logPosteriors []float64) int {
	if t.positive >= 0 {
		return t.positive
	}
	return slices.Index(logPosteriors, slices.Max(logPosteriors))
}

func (t *posteriorTally) add(posterior float64, hit bool, weight float64) {
	place, _ := slices.BinarySearch(t.edges, posterior)
	t.bins[place].posterior.Add(posterior, weight)
	if hit {
		t.bins[place].hits += weight
	}
}

func (b *posteriorBin) merge(other posteriorBin) {
	b.posterior.Sum += other.posterior.Sum
	b.posterior.Weight += other.posterior.Weight
	b.hits += other.hits
}

func (b posteriorBin) misses() float64 { return max(0, b.posterior.Weight-b.hits) }

func mergedBins(bins []posteriorBin) (all posteriorBin) {
	for _, b := range bins {
		all.merge(b)
	}
	return all
}

// result is for so many rows.
func (t *posteriorTally) result(classes []string, rows float64) (p Posteriors) {
	all := mergedBins(t.bins)
	total := all.posterior.Weight
	const fewest = 15 // rows in a bin
	var bins []posteriorBin
	for i, b := range t.bins {
		last, least := len(bins)-1, total*fewest/rows
		if last >= 0 && (bins[last].posterior.Weight < least || mergedBins(t.bins[i:]).posterior.Weight < least) {
			bins[last].merge(b)
		} else {
			bins = append(bins, b)
		}
	}
	for _, b := range bins {
		p.Reliability = append(p.Reliability,
			ReliabilityBin{b.posterior.Value(), b.hits / b.posterior.Weight, b.posterior.Weight / total})
	}
	if t.positive < 0 {
		return p
	}
	p.Positive = classes[t.positive]
	yes, no := t.positive, 1-t.positive
	for i, threshold := range t.edges {
		passed, flagged := mergedBins(t.bins[:i+1]), mergedBins(t.bins[i+1:])
		cost := flagged.hits*t.costs[yes][yes] + flagged.misses()*t.costs[no][yes] +
			passed.hits*t.costs[yes][no] + passed.misses()*t.costs[no][no]
		p.Thresholds = append(p.Thresholds, Threshold{
			Threshold: threshold, Sensitivity: Number(flagged.hits / all.hits),
			Specificity: Number(passed.misses() / all.misses()),
			Precision:   Number(flagged.hits / flagged.posterior.Weight), Flagged: flagged.posterior.Weight / total,
			Cost: cost / total,
		})
	}
	return p
}
