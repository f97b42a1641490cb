package stats

import (
	"math"
	"slices"

	"github.com/discern/discern/internal/seq"
)

// FewCases is the least number of cases from which something is learned about a
// category, or told about it, without being about those very rows.
const FewCases = 5

// rareShare is the share of the cases that makes a category common in a small table.
const rareShare = 0.01

// A Category is a text column as a model knows it: the columns that indicate its
// common values, and each one's share of the rows that have any of them.
type Category struct {
	Indicators []int
	Shares     []float64
}

// newCategory takes the shares from the mean of some rows.
func newCategory(indicators []int, mean []float64) Category {
	c := Category{indicators, seq.Pick(mean, indicators)}
	rowMatrix(c.Shares).Scale(1 / (1 - c.unknown(mean)))
	return c
}

// Known reports whether Complete would leave a row as it is.
func (c Category) Known(row []float64) bool {
	sum := 0.0
	for _, j := range c.Indicators {
		sum += row[j]
	}
	return sum == 1
}

// unknown returns the part of a row's category that its indicators leave open: 0
// if one is set, and 1 if none is. NaN counts as not set.
func (c Category) unknown(row []float64) float64 {
	unknown := 1.0
	for _, j := range c.Indicators {
		if !math.IsNaN(row[j]) {
			unknown -= row[j]
		}
	}
	return unknown
}

// Complete gives a row of an unknown category the indicators' expected values, which
// favour no class.
func (c Category) Complete(row []float64) {
	unknown := c.unknown(row)
	if math.IsInf(unknown, 0) {
		return
	}
	for i, j := range c.Indicators {
		if math.IsNaN(row[j]) {
			row[j] = 0
		}
		row[j] += c.Shares[i] * unknown
	}
}

// hasUnknown reports whether some of the rows with that mean have an unknown category.
func (c Category) hasUnknown(mean []float64) bool { return c.unknown(mean) > 1e-13 }

// Categories takes the indicators of each text column, and treats each rare category
// as unknown: one seen in under five cases and under 1% of them. It returns the
// moments of the rows after [Category.Complete], and the columns that have at least
// two common categories. Their indicators are the only ones fit for use.
func (m *Moments) Categories(indicators [][]int) (completed *Moments, categories []Category, rare []int) {
	if len(indicators) == 0 {
		return m, nil, nil
	}
	modes, cases := m.modes()
	centre := m.Centre()
	for _, all := range indicators {
		var common []int
		for _, j := range all {
			holding := 0.0
			for k := range modes {
				holding += modes[k].holding(j, 1)
			}
			if holding >= min(FewCases, rareShare*cases) {
				common = append(common, j)
			} else if holding > 0 {
				rare = append(rare, j)
			}
		}
		if len(common) > 1 {
			categories = append(categories, newCategory(common, centre))
		}
	}

	completed = &Moments{columns: m.columns, classes: slices.Clone(m.classes)}
	for k, t := range m.classes {
		var r recoding
		mean := t.mean(m.columns)
		for _, c := range categories {
			if t.count == 0 || !c.hasUnknown(mean) {
				continue
			}
			if r.tally == nil {
				r = recode(t, m.columns)
				completed.classes[k] = r.tally
			}
			r.complete(c)
		}
	}
	return completed, categories, rare
}
