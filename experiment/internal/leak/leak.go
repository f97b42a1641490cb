// Package leak finds the columns that give a table's label away.
//
// Each column is scored by itself, as a share of the errors that always giving the largest class
// would make. A column is a leak if it has few values and nearly fixes the class. It is also one if
// it does very well where every other does badly, which an honestly easy table seldom allows.
package leak

import (
	"cmp"
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
)

// Shares of the baseline's errors.
const (
	certain         = 0.02 // for a column of few values
	suspectFew      = 0.1  // likewise, beside weak columns
	suspectMeasured = 0.03 // for any other, beside weak columns
	weak            = 0.4
)

// Find returns the names of the columns that are leaks. The rows are finite, and their features
// are the schema's, and then any indicators of missing numbers.
func Find(b *dataset.Batch, features []dataset.Feature, schema *dataset.Schema) (names []string) {
	rows, classes := independentRows(b), int(slices.Max(b.Class))+1
	sizes := make([]float64, classes)
	for _, i := range rows {
		sizes[b.Class[i]] += b.CountOf(i)
	}
	const fewestErrors = 10 // With fewer, some column does well by chance.
	baseline := kernel.Sum(sizes) - slices.Max(sizes)
	if baseline < fewestErrors {
		return nil
	}
	columns := columnsOf(features, schema)
	parallel.Ranges(len(columns), 8, func(lo, hi int) {
		cells := make([]cell, len(rows))
		for j := lo; j < hi; j++ {
			for place, i := range rows {
				cells[place] = cell{columns[j].value(b.Values.Row(i)), b.CountOf(i), b.Class[i]}
			}
			errors, values := errorsOf(cells, sizes)
			columns[j].few = values <= 3*classes || columns[j].width > 1
			columns[j].score = errors / baseline
		}
	})
	others := math.Inf(1) // the best score of a column that is not suspect
	for _, c := range columns {
		if !c.suspect() {
			others = min(others, c.score)
		}
	}
	for _, c := range columns {
		if c.few && c.score <= certain || c.suspect() && others >= weak && !math.IsInf(others, 1) {
			names = append(names, c.name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// independentRows returns up to about 2,000 of the rows, with no two of one group and class.
func independentRows(b *dataset.Batch) (rows []int) {
	const most = 2000
	seen := map[[2]uint64]bool{}
	for i, class := range b.Class {
		// Steps of the golden ratio spread a share of the rows evenly, with no period.
		if _, place := math.Modf(float64(i) * math.Phi); place*float64(len(b.Class)) > most {
			continue
		}
		if b.Group != nil {
			key := [2]uint64{b.Group[i], uint64(class)}
			if seen[key] {
				continue
			}
			seen[key] = true
		}
		rows = append(rows, i)
	}
	return rows
}

// A column is a number, or the run of indicators of a text column.
type column struct {
	name         string
	first, width int

	few   bool // whether its values are
	score float64
}

func columnsOf(features []dataset.Feature, schema *dataset.Schema) (columns []column) {
	for j := 0; j < len(features); j += columns[len(columns)-1].width {
		input := schema.Inputs[features[j].Input]
		columns = append(columns, column{name: input.Name, first: j, width: max(1, len(input.Categories))})
	}
	return columns
}

func (c column) value(row []float64) float64 {
	if c.width == 1 {
		return row[c.first]
	}
	return float64(slices.Index(row[c.first:][:c.width], 1))
}

func (c column) suspect() bool { return c.score <= suspectMeasured || c.few && c.score <= suspectFew }

type cell struct {
	value, count float64
	class        int32
}

// errorsOf returns how many cases a column gets wrong, and how many values it has. A case goes by
// the others with its value or, if there are none, by the values on each side.
func errorsOf(cells []cell, sizes []float64) (errors float64, values int) {
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(a.value, b.value) })
	counts := make([]float64, len(sizes))
	previous, previousAlone, sides := int32(-1), false, 0.0
	for start, end := 0, 0; start < len(cells); start = end {
		total, commonest := 0.0, cells[start].class
		for ; end < len(cells) && cells[end].value == cells[start].value; end++ {
			class := cells[end].class
			total += cells[end].count
			counts[class] += cells[end].count
			if counts[class] > counts[commonest] {
				commonest = class
			}
		}
		alone := total == 1
		errors += total - counts[commonest]
		if !alone && 2*counts[commonest] <= total+1 { // Without one of its own, it would not lead.
			errors += min(counts[commonest], total-counts[commonest])
		}
		for _, judged := range []bool{alone, previousAlone} {
			if judged && previous >= 0 && previous != commonest {
				sides += 0.5
			}
		}
		for _, c := range cells[start:end] {
			counts[c.class] = 0
		}
		previous, previousAlone = commonest, alone
		values++
	}
	// Even a perfect column has a boundary between each class and the next.
	return errors + max(0, sides-float64(len(sizes)-1)), values
}
