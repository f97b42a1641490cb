package model

import (
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// indicators returns the features of each text column. That of a missing value goes
// last, so that a real category is the reference.
func indicators(schema *dataset.Schema) (columns [][]int) {
	feature := 0
	for _, in := range schema.Inputs {
		var own []int
		for k := range in.Categories {
			own = append(own, feature+k)
		}
		feature += max(1, len(own))
		if own == nil {
			continue
		}
		if in.Categories[0] == "" {
			own = append(own[1:], own[0])
		}
		columns = append(columns, own)
	}
	return columns
}

// A coding is a table's moments with its rare categories taken as unknown.
type coding struct {
	moments    *stats.Moments
	categories []stats.Category
	gaps       []int // the indicators of missing numbers that tell the classes apart
	columns    []int // the features fit for use: the numbers, those, and the common categories
	notes      []dataset.Note
}

func (t *training) newCoding() *coding {
	features, c := t.features, new(coding)
	var rare []int
	c.moments, c.categories, rare = t.moments.Categories(indicators(t.schema))
	if t.unweighted != nil {
		weighted := *t.unweighted.coding()
		weighted.moments = c.moments
		return &weighted
	}
	for _, place := range tellingGaps(t.moments, len(t.table.gaps)) {
		c.gaps = append(c.gaps, len(features)-len(t.table.gaps)+place)
	}
	c.columns = append(numericFeatures(t.schema), c.gaps...)
	if c.gaps != nil {
		names := note.Columns(featureNames(seq.Pick(features, c.gaps)))
		c.notes = append(c.notes,
			note.New(note.Missing, "Added %s: being missing there tells the classes apart.", names))
	}
	for _, category := range c.categories {
		c.columns = append(c.columns, category.Indicators...)
	}
	slices.Sort(c.columns)
	var names note.Columns
	for _, j := range rare {
		names = append(names, features[j].Name)
	}
	if names != nil {
		const format = "Took %s as unknown, which favours no class: each is in under five rows."
		c.notes = append(c.notes, note.New(note.Unknown, format, names))
	}
	return c
}

// unionOfCategories joins two lists of the same table's text columns.
func unionOfCategories(a, b []stats.Category) []stats.Category {
	first := func(c, d stats.Category) int { return slices.Min(c.Indicators) - slices.Min(d.Indicators) }
	all := slices.SortedStableFunc(slices.Values(slices.Concat(a, b)), first)
	return slices.CompactFunc(all, func(c, d stats.Category) bool { return first(c, d) == 0 })
}

// usedCategories returns those that have an indicator among the sorted columns.
func usedCategories(categories []stats.Category, columns []int) []stats.Category {
	used := func(j int) bool {
		_, found := slices.BinarySearch(columns, j)
		return found
	}
	return slices.DeleteFunc(slices.Clone(categories), func(c stats.Category) bool {
		return !slices.ContainsFunc(c.Indicators, used)
	})
}

// categoryShares returns each input's share of its text column's rows, as a row. It
// is 0 for a number or a rare category. There is none if no text column is used.
func (m *Model) categoryShares() *matrix.Dense {
	if len(m.categories) == 0 {
		return nil
	}
	shares := matrix.New(1, m.width)
	for _, c := range m.categories {
		for i, j := range c.Indicators {
			shares.Set(0, j, c.Shares[i])
		}
	}
	return shares
}

// categoriesOf undoes categoryShares.
func categoriesOf(schema *dataset.Schema, shares []float64) (categories []stats.Category) {
	for _, all := range indicators(schema) {
		var c stats.Category
		for _, j := range all {
			if shares[j] > 0 {
				c.Indicators = append(c.Indicators, j)
				c.Shares = append(c.Shares, shares[j])
			}
		}
		if c.Indicators != nil {
			categories = append(categories, c)
		}
	}
	return categories
}
