package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/discern/discern/stats"
)

// A term is an input, or a few that nearly repeat each other, as the unit of an explanation.
// Apart, such inputs would get large weights of opposite sign, which mean nothing.
type term struct {
	inputs   []int
	features []int // those that the model uses, indicators of gaps included
}

// termName joins its inputs' names.
func (m *Model) termName(t term) string {
	var names []string
	for _, i := range t.inputs {
		names = append(names, m.schema.Inputs[i].Name)
	}
	return strings.Join(names, " + ")
}

// terms returns those that the model uses, in the order of its inputs.
func (m *Model) terms() (terms []term) {
	var used []int
	for _, l := range m.lines() {
		used = union(used, l.columns)
	}
	firstOf := map[int]int{}
	for _, inputs := range m.together() {
		for _, i := range inputs {
			firstOf[i] = inputs[0]
		}
	}
	features, places := layout{m.schema, m.gaps}.allFeatures(), map[int]int{}
	for _, j := range used {
		input := features[j].Input
		first, joined := firstOf[input]
		if !joined {
			first = input
		}
		if _, seen := places[first]; !seen {
			places[first], terms = len(terms), append(terms, term{})
		}
		t := &terms[places[first]]
		t.features = append(t.features, j)
		if !slices.Contains(t.inputs, input) {
			t.inputs = append(t.inputs, input)
		}
	}
	return terms
}

// together returns the sets of inputs that nearly repeat each other: in each, one explains nine
// tenths of another's variance within classes. There are none if the features are very many.
func (t *training) together() (sets [][]int) {
	const nearly, mostFeatures, fewestRows = 0.9, 1000, 20
	if len(t.features) > mostFeatures || t.moments != nil && t.moments.TotalCases() < fewestRows {
		return nil
	}
	e, err := t.fitter().estimate(estimateKey{rule: stats.Rule{Shrink: stats.Fixed(0), Pooled: true, Columnwise: true}})
	if err != nil || e.Classes.Wide() {
		return nil
	}
	inputs, width := len(t.schema.Inputs), len(t.features)-len(t.table.gaps)
	count, _ := slices.BinarySearch(e.Columns, width) // The indicators of gaps come after these.
	within, inputOf := e.Classes.Within(), func(j int) int { return t.features[e.Columns[j]].Input }
	covariance := func(i, j int) float64 { return within.At(i, j) / e.Scale[i] / e.Scale[j] }

	// Regressing on all of a text column's indicators divides by their shares, not their variances.
	divisors, variances := make([]float64, count), make([]float64, inputs)
	for j := range count {
		divisors[j] = covariance(j, j)
		variances[inputOf(j)] += divisors[j]
		if t.schema.Inputs[inputOf(j)].Categories != nil {
			divisors[j] = e.Centre[j]
		}
	}
	setOf, explained := upTo(inputs), map[[2]int]float64{}
	for i := range count {
		for j := range count {
			pair := [2]int{inputOf(i), inputOf(j)}
			share := covariance(i, j) * covariance(i, j) / divisors[j] / variances[pair[0]]
			if pair[0] == pair[1] || !(share > 1e-4) {
				continue
			}
			explained[pair] += share
			if explained[pair] >= nearly {
				merge(setOf, pair[0], pair[1])
			}
		}
	}
	members := make([][]int, inputs)
	for input, set := range setOf {
		members[set] = append(members[set], input)
	}
	sets = slices.DeleteFunc(members, func(set []int) bool { return len(set) < 2 })
	slices.SortFunc(sets, func(a, b []int) int { return cmp.Compare(a[0], b[0]) })
	return sets
}

// merge puts all of b's set into a's.
func merge(setOf []int, a, b int) {
	if from, to := setOf[b], setOf[a]; from != to {
		for i, set := range setOf {
			if set == from {
				setOf[i] = to
			}
		}
	}
}
