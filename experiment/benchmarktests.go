package experiment

import (
	"math"
	"slices"

	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A MethodPair compares two of a benchmark's methods across its tables.
type MethodPair struct {
	A int `json:"a"` // an index into the Methods
	B int `json:"b"` // a later one

	Wins   int `json:"wins"` // the tables on which A has the lower loss
	Losses int `json:"losses"`
	Ties   int `json:"ties"`

	P         float64 `json:"p"`          // by Wilcoxon's signed-rank test; see [stats.Wilcoxon]
	AdjustedP float64 `json:"adjusted_p"` // by Holm's rule, for all the pairs
}

// GapGuides put the first paper's question to a benchmark's two-class tables: how well do δ and
// h_max foretell the gap between two methods that differ only in that one has FD and the other LD?
type GapGuides struct {
	FD     int `json:"fd"` // an index into the Methods
	LD     int `json:"ld"`
	Tables int `json:"tables"` // how many have two classes

	// These are with the size of the gap, as in the paper.
	Delta Correlation `json:"delta"`
	HMax  Correlation `json:"h_max"`
	// These are with FD's loss less LD's, so they are positive if LD gains where the guide is large.
	SignedDelta Correlation `json:"signed_delta"`
	SignedHMax  Correlation `json:"signed_h_max"`
}

// A Correlation is Spearman's ρ, with its two-sided p-value.
type Correlation struct {
	Rho Number `json:"rho"`
	P   Number `json:"p"`
}

func spearman(x, y []float64) Correlation {
	rho, p := stats.Spearman(x, y)
	return Correlation{Number(rho), Number(p)}
}

// test fills in all that follows from the losses.
func (r *BenchmarkResult) test() {
	blocks := make([][]float64, len(r.Losses))
	for i, losses := range r.Losses {
		for _, loss := range losses {
			blocks[i] = append(blocks[i], rounded(loss))
		}
	}
	r.Friedman = stats.Friedman(blocks)
	r.MeanRanks = r.Friedman.MeanRanks
	r.CriticalDifference = Number(stats.CriticalDifference(len(r.Methods), len(r.Tables), 0.05))

	r.Pairs = []MethodPair{}
	var p []float64
	for a := range r.Methods {
		for b := a + 1; b < len(r.Methods); b++ {
			pair := r.pair(a, b)
			r.Pairs, p = append(r.Pairs, pair), append(p, pair.P)
		}
	}
	for i, adjusted := range stats.Holm(p) {
		r.Pairs[i].AdjustedP = adjusted
	}

	for fd, spec := range r.Specs {
		if spec.Reducer == reduce.Fisher {
			r.addGaps(fd)
		}
	}
}

// Differences returns method a's loss less method b's, on each table.
func (r *BenchmarkResult) Differences(a, b int) []float64 {
	differences := make([]float64, len(r.Losses))
	for i, losses := range r.Losses {
		differences[i] = rounded(losses[a] - losses[b])
	}
	return differences
}

func (r *BenchmarkResult) pair(a, b int) MethodPair {
	pair, differences := MethodPair{A: a, B: b}, r.Differences(a, b)
	for _, difference := range differences {
		switch {
		case difference < 0:
			pair.Wins++
		case difference > 0:
			pair.Losses++
		default:
			pair.Ties++
		}
	}
	_, pair.P = stats.Wilcoxon(differences)
	return pair
}

// addGaps adds the guides for each method that is the given one with LD in place of FD.
// Fewer than three tables say nothing.
func (r *BenchmarkResult) addGaps(fd int) {
	for ld, spec := range r.Specs {
		twin := spec
		twin.Reducer = reduce.Fisher
		if !twin.Pools() { // Pooling then bears on LD alone.
			twin.Pool = stats.Amount{}
		}
		if spec.Reducer != "ld" || twin != r.Specs[fd] {
			continue
		}
		var deltas, hMaxes, gaps []float64
		for i, gap := range r.Differences(fd, ld) {
			if d := r.Details[i]; !math.IsNaN(float64(d.Delta)) {
				deltas, hMaxes = append(deltas, float64(d.Delta)), append(hMaxes, float64(d.HMax))
				gaps = append(gaps, gap)
			}
		}
		if len(gaps) < 3 {
			return
		}
		sizes := slices.Clone(gaps)
		for i, gap := range gaps {
			sizes[i] = math.Abs(gap)
		}
		r.Gaps = append(r.Gaps, GapGuides{
			FD: fd, LD: ld, Tables: len(gaps),
			Delta: spearman(deltas, sizes), HMax: spearman(hMaxes, sizes),
			SignedDelta: spearman(deltas, gaps), SignedHMax: spearman(hMaxes, gaps),
		})
	}
}
