package stats

import (
	"math"
	"slices"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
)

// A mode is a value of a column, and how many cases were seen to hold it.
type mode struct{ value, cases float64 }

// modes tracks the two most frequent values of each column of a class. The counts
// are exact for a column of two values. For others they may fall short, by the
// cases in stretches of rows where the value was not frequent.
type modes struct {
	cases float64   // in all
	top   [][2]mode // by column, the more frequent first; nil until some value recurs
}

func (m *modes) clone() modes { return modes{m.cases, slices.Clone(m.top)} }

// of returns a column's modes. Those that are unknown have no cases.
func (m *modes) of(column int) [2]mode {
	if m.top == nil {
		return [2]mode{}
	}
	return m.top[column]
}

// holding returns how many cases are known to hold the value in a column.
func (m *modes) holding(column int, value float64) (cases float64) {
	for _, one := range m.of(column) {
		if one.value == value {
			cases += one.cases
		}
	}
	return cases
}

// set replaces the modes of one of so many columns.
func (m *modes) set(column, columns int, pair [2]mode) {
	if m.top == nil {
		m.top = make([][2]mode, columns)
	}
	if pair[1].cases > pair[0].cases {
		pair[0], pair[1] = pair[1], pair[0]
	}
	m.top[column] = pair
}

func (m *modes) merge(o *modes) {
	m.cases += o.cases
	for j, theirs := range o.top {
		if theirs[0].cases > 0 {
			m.set(j, len(o.top), mergeModes(m.of(j), theirs))
		}
	}
}

// mergeModes always keeps the newcomers' more frequent value, so that in a sorted
// file the first values cannot shut out a later, commoner one.
func mergeModes(old, newcomers [2]mode) [2]mode {
	var rest mode // the most frequent of the other values
	for _, one := range old {
		switch {
		case one.value == newcomers[0].value:
			newcomers[0].cases += one.cases
		case one.value == newcomers[1].value:
			newcomers[1].cases += one.cases
		case one.cases > rest.cases:
			rest = one
		}
	}
	if rest.cases > newcomers[1].cases {
		newcomers[1] = rest
	}
	return newcomers
}

// probes is how many rows are looked at to find the values worth counting.
const probes = 32

// countModes returns the modes of rows with the given masses; nil means those of a
// whole block of single cases. The rows may have been shifted; original gives each as it was.
func countModes(rows *matrix.Dense, masses []mass, original func(row int) []float64) (m modes) {
	m.cases = blockRows
	if masses != nil {
		m.cases = uncounted(masses)
	}
	if m.cases == 0 {
		return m
	}
	count := min(probes, rows.Rows())
	var index [probes]int
	var sample [probes][]float64
	for i := range count {
		index[i] = i * rows.Rows() / count
		sample[i] = rows.Row(index[i])
	}
	var room [64]counter
	counters := room[:0]
	for j := range rows.Cols() {
		if !recurs(sample[:count], j) {
			continue
		}
		first, second := mostFrequent(sample[:count], j)
		first, second = index[first], index[second]
		for i := 0; i < rows.Rows() && rows.At(second, j) == rows.At(first, j); i++ {
			second = i // The sample has one value, so take any other.
		}
		bits := [2]uint64{bitsOf(rows.At(first, j)), bitsOf(rows.At(second, j))}
		counters = append(counters, counter{column: j, rows: [2]int{first, second}, bits: bits})
	}
	countCases(counters, rows, masses)
	for _, c := range counters {
		pair := [2]mode{{original(c.rows[0])[c.column], c.cases[0]}}
		if c.bits[1] != c.bits[0] {
			pair[1] = mode{original(c.rows[1])[c.column], c.cases[1]}
		}
		m.set(c.column, rows.Cols(), pair)
	}
	return m
}

// recurs reports whether some value of a column is there twice among three rows, as
// one of two values must be. Measurements fail this, and so cost nothing more.
func recurs(sample [][]float64, column int) bool {
	for i := 2; i < len(sample); i += 5 {
		a, b, c := sample[i-2][column], sample[i-1][column], sample[i][column]
		if a == b || a == c || b == c {
			return true
		}
	}
	return len(sample) <= 2
}

// mostFrequent returns rows with a column's two most frequent values, or the
// same row twice if it has only one.
func mostFrequent(sample [][]float64, column int) (first, second int) {
	var counts [probes]int
	var values [probes]float64
	var rows [probes]int
	distinct := 0
	for i, row := range sample {
		at := slices.Index(values[:distinct], row[column])
		if at < 0 {
			at = distinct
			values[at], rows[at] = row[column], i
			distinct++
		}
		counts[at]++
	}
	first = slices.Index(counts[:], slices.Max(counts[:]))
	counts[first] = 0
	if distinct == 1 {
		return rows[first], rows[first]
	}
	return rows[first], rows[slices.Index(counts[:], slices.Max(counts[:]))]
}

// A counter adds up the cases that hold each of two values in a column.
type counter struct {
	column int
	rows   [2]int    // that have the values
	bits   [2]uint64 // of the values
	cases  [2]float64
}

// bitsOf returns the same bits for equal numbers, since adding 0 makes -0 into 0.
func bitsOf(value float64) uint64 { return math.Float64bits(value + 0) }

// countCases does not branch on the values, since no processor can foresee a column of zeros and ones.
func countCases(counters []counter, rows *matrix.Dense, masses []mass) {
	for i := 0; i < rows.Rows() && len(counters) > 0; i++ {
		row, cases := rows.Row(i), [2]float64{0, 1} // for a value that differs, and one that is the same
		if masses != nil {
			cases[1] = masses[i].uncounted()
		}
		for k := range counters {
			c := &counters[k]
			bits := bitsOf(row[c.column])
			c.cases[0] += cases[kernel.OneIf(bits == c.bits[0])]
			c.cases[1] += cases[kernel.OneIf(bits == c.bits[1])]
		}
	}
}

// commonest returns a column's commonest value over all classes, if most cases hold
// it, and otherwise some value. It is Boyer and Moore's majority vote.
func commonest(classes []modes, column int) mode {
	var leader mode
	for k := range classes {
		for _, one := range classes[k].of(column) {
			switch {
			case one.value == leader.value:
				leader.cases += one.cases
			case one.cases > leader.cases:
				leader = mode{one.value, one.cases - leader.cases}
			default:
				leader.cases -= one.cases
			}
		}
	}
	leader.cases = 0
	for k := range classes {
		leader.cases += classes[k].holding(column, leader.value)
	}
	return leader
}

// modes returns each class's modes, and the cases in all of them.
func (m *Moments) modes() (classes []modes, cases float64) {
	for _, t := range m.classes {
		classes = append(classes, t.allModes(m.columns))
		cases += classes[len(classes)-1].cases
	}
	return classes, cases
}
