package crossval

import (
	"cmp"
	"slices"

	"github.com/discern/discern/internal/kernel"
)

// A ranked is one row, in the order of its odds of one class.
type ranked struct {
	odds float64
	row  int
}

// misrankings returns a loss for each row whose weighted mean is 1 less the area under the ROC
// curve, averaged over the classes, each against the rest. It is the row's influence on that
// area, so its spread gives DeLong's standard error.
func (t *Table) misrankings(members []Member) []float64 {
	classes, losses := len(t.Shares), make([]float64, len(t.weights))
	var curves [][]ranked
	for range classes {
		curves = append(curves, make([]ranked, 0, len(t.weights)))
	}
	t.Each(members, func(a *Answer) {
		for k, p := range a.Posteriors {
			rest := 1 - p
			if p > 0.5 { // The others' sum is then more exact.
				rest = kernel.Sum(a.Posteriors[:k]) + kernel.Sum(a.Posteriors[k+1:])
			}
			curves[k] = append(curves[k], ranked{p / rest, a.Row})
		}
	})
	present := 0.0
	for k, curve := range curves {
		if t.addMisrankings(losses, curve, int32(k)) {
			present++
		}
	}
	for row := range losses {
		losses[row] /= max(1, present)
	}
	return losses
}

// addMisrankings adds the losses for one class against the rest, if both have rows.
func (t *Table) addMisrankings(losses []float64, curve []ranked, class int32) bool {
	slices.SortFunc(curve, func(a, b ranked) int { return cmp.Compare(a.odds, b.odds) })
	side := func(r ranked) int {
		if t.classes[r.row] == class {
			return 1
		}
		return 0
	}
	weigh := func(rows []ranked) (weights [2]float64) {
		for _, r := range rows {
			weights[side(r)] += t.weights[r.row]
		}
		return weights
	}
	all := weigh(curve)
	if all[0] == 0 || all[1] == 0 {
		return false
	}
	// wrong is the share of the other side's rows that each row is wrongly ranked against.
	wrong, mean := make([]float64, len(curve)), 0.0
	var below [2]float64
	for start, end := 0, 0; start < len(curve); start = end {
		for end < len(curve) && curve[end].odds == curve[start].odds {
			end++
		}
		tied := weigh(curve[start:end])
		shares := [2]float64{(below[1] + tied[1]/2) / all[1], 1 - (below[0]+tied[0]/2)/all[0]}
		for i := start; i < end; i++ {
			wrong[i] = shares[side(curve[i])]
		}
		mean += tied[1] / all[1] * shares[1]
		below[0], below[1] = below[0]+tied[0], below[1]+tied[1]
	}
	for i, r := range curve {
		losses[r.row] += mean + (wrong[i]-mean)*(all[0]+all[1])/all[side(r)]
	}
	return true
}
