package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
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
	features, places := layout{schema: m.schema, gaps: m.gaps}.allFeatures(), map[int]int{}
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
	unshrunk := stats.Rule{Shrink: stats.Fixed(0), Pooled: true, Columnwise: true}
	e, err := t.correlated().fitter().estimate(estimateKey{rule: unshrunk})
	if err != nil || e.Classes.Wide() {
		return nil
	}
	inputs, width := len(t.schema.Inputs), len(t.features)-len(t.table.gaps)
	within, columnsOf := e.Classes.Within(), make([][]int, inputs)
	for j, feature := range e.Columns {
		if input := t.features[feature].Input; feature < width { // It is no indicator of gaps.
			columnsOf[input] = append(columnsOf[input], j)
		}
	}
	setOf := seq.UpTo(inputs)
	for by, own := range columnsOf {
		if own == nil {
			continue
		}
		covariance := within.Select(own, own)
		covariance.AddDiagonal(1e-6) // A text column's indicators sum to 1.
		factor, err := matrix.Factor(covariance)
		if err != nil {
			continue
		}
		explained, parts := make([]float64, within.Cols()), within.Select(own, nil)
		matrix.SolveLower(factor.L(), parts, matrix.Plain)
		matrix.RowSquares(explained, parts.Transpose())
		for input, columns := range columnsOf {
			part, variance := 0.0, 0.0
			for _, j := range columns {
				part += explained[j] / (e.Scale[j] * e.Scale[j])
				variance += within.At(j, j) / (e.Scale[j] * e.Scale[j])
			}
			if part > nearly*variance {
				merge(setOf, by, input)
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
