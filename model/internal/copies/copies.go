// Package copies tells rows that were copied from rows that repeat by nature.
//
// A copy that is held out while its original is trained on flatters a model. But in a table of
// a few discrete columns, new rows will equal old ones too, and holding equal rows out together
// would be unfair. So equal rows are copies only if so many rows would seldom hold their values
// by chance, or if every row of the table is there the same few times.
package copies

import (
	"math"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/fingerprint"
)

const (
	// negligible is the share of the cases that may be copies, and still be left ungrouped.
	negligible = 0.01
	// seldom is how many rows like it chance must be expected to give, for a row to repeat by nature.
	seldom = 0.05
)

// A pattern is some values, with the cases that have them.
type pattern struct {
	first  int // row
	cases  float64
	copied bool
}

// Groups returns a group for each row, which only its copies share, and how many cases repeat
// an earlier one. It returns nil if copies are negligible. It is told which columns are the
// indicators of categories.
func Groups(b *dataset.Batch, indicators []int) (groups []uint64, copies int) {
	var patterns []pattern
	places, placeOf, cases := map[uint64]int{}, make([]int, len(b.Class)), 0.0
	for i := range b.Class {
		hash := fingerprint.Row(0, b.Values.Row(i))
		if _, seen := places[hash]; !seen {
			places[hash], patterns = len(patterns), append(patterns, pattern{first: i})
		}
		placeOf[i] = places[hash]
		patterns[placeOf[i]].cases += b.CountOf(i)
		cases += b.CountOf(i)
	}
	if cases-float64(len(patterns)) <= negligible*cases {
		return nil, 0
	}
	whole, extra := isMultiple(patterns, cases), 0.0
	for i, logChance := range logChances(b, patterns, indicators) {
		if p := &patterns[i]; whole || logChance+math.Log(cases) < math.Log(seldom) {
			p.copied = true
			extra += p.cases - 1
		}
	}
	// The cases of a row with a count can be split only if there are no groups at all.
	if extra <= negligible*cases || b.Count != nil && extra < cases/4 {
		return nil, 0
	}
	for i, place := range placeOf {
		if patterns[place].copied {
			i = patterns[place].first
		}
		groups = append(groups, uint64(i))
	}
	return groups, int(extra)
}

// isMultiple reports whether the table is a smaller one several times over, in which most rows differ.
func isMultiple(patterns []pattern, cases float64) bool {
	const fewest = 20 // patterns, whose counts cannot share a divisor by chance
	divisor := 0.0
	for _, p := range patterns {
		for rest := p.cases; rest > 0; {
			divisor, rest = rest, math.Mod(divisor, rest)
		}
	}
	return len(patterns) >= fewest && divisor > 1 && cases <= 2*divisor*float64(len(patterns))
}

// logChances returns the logarithm of each pattern's probability, if the columns were independent.
func logChances(b *dataset.Batch, patterns []pattern, indicators []int) []float64 {
	isIndicator := make([]bool, b.Values.Cols())
	for _, j := range indicators {
		isIndicator[j] = true
	}
	chances, counts := make([]float64, len(patterns)), map[float64]float64{}
	for j, indicator := range isIndicator {
		clear(counts)
		for _, p := range patterns {
			counts[b.Values.At(p.first, j)]++
		}
		for i, p := range patterns {
			if x := b.Values.At(p.first, j); x != 0 || !indicator { // A text column counts once.
				chances[i] += math.Log(counts[x] / float64(len(patterns)))
			}
		}
	}
	return chances
}
