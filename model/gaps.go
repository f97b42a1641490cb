package model

import (
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// gapped are the moments of rows that may lack numbers. Each gap holds its column's mean,
// and each feature that has gaps has one more column at the end: 1 where it is missing.
// Changing that mean is a linear map, so such moments merge exactly.
type gapped struct {
	*stats.Moments
	gaps []int // the features that those columns are for, increasing
}

func (g gapped) features() int { return g.Columns() - len(g.gaps) }

// inOrder returns the classes and features that an order lists, even if those are none.
func (g gapped) inOrder(o dataset.Order) gapped {
	var gaps, blank []int
	columns := append([]int{}, o.Features...)
	for j, was := range o.Features {
		place, found := slices.BinarySearch(g.gaps, was)
		switch {
		case found:
			columns = append(columns, g.features()+place)
		case slices.Contains(o.Blank, j):
			blank = append(blank, len(columns))
			columns = append(columns, -1)
		default:
			continue
		}
		gaps = append(gaps, j)
	}
	return gapped{g.Select(append([]int{}, o.Classes...), columns).WithConstant(blank, 1), gaps}
}

// mergeGapped returns the moments of all the parts, which have the same features and classes.
func mergeGapped(parts []gapped) (all gapped, err error) {
	for _, part := range parts {
		all.gaps = union(all.gaps, part.gaps)
	}
	widened, centres := make([]*stats.Moments, len(parts)), make([][]float64, len(parts))
	for i, part := range parts {
		widened[i] = part.withGaps(all.gaps)
		if all.gaps != nil && part.Rows() > 0 {
			centres[i] = widened[i].Centre()
		}
	}
	refills := make([][]stats.Refill, len(parts))
	for place, j := range all.gaps {
		indicator := parts[0].features() + place
		mean, seen := 0.0, 0.0
		for i, centre := range centres {
			if centre != nil && centre[indicator] < allMissing {
				weight := parts[i].TotalWeight() * (1 - centre[indicator])
				seen += weight
				mean += (centre[j] - mean) * (weight / seen)
			}
		}
		for i, centre := range centres {
			if centre != nil {
				refills[i] = append(refills[i],
					stats.Refill{Column: j, Indicator: indicator, From: centre[j], To: mean})
			}
		}
	}
	all.Moments = widened[0].Refilled(refills[0])
	for i := 1; i < len(parts); i++ {
		all.Moments, err = all.Plus(widened[i].Refilled(refills[i]))
		if err != nil {
			return gapped{}, err
		}
	}
	return all, nil
}

// allMissing is the share of the rows past which a column has no value, but for rounding.
const allMissing = 1 - 1e-12

// withGaps returns the moments with an indicator for each of more features.
func (g gapped) withGaps(gaps []int) *stats.Moments {
	if len(gaps) == len(g.gaps) {
		return g.Moments
	}
	columns := seq.UpTo(g.features())
	for _, j := range gaps {
		place, found := slices.BinarySearch(g.gaps, j)
		if found {
			columns = append(columns, g.features()+place)
		} else {
			columns = append(columns, -1)
		}
	}
	return g.Select(nil, columns)
}

// A gapCoder makes finite rows of those that a first pass delivers, when the means are not
// yet known. Each gap gets its column's first value, and sets an indicator. Features and
// indicators take the moments' columns in the order in which they appear.
type gapCoder struct {
	features []codedFeature
	columns  int
	unseen   int // features that have had no value yet
	gapped   int // features that have had a gap; with none, a row is its own code

}

type codedFeature struct {
	column, indicator int // 0 for no indicator, since that comes after its feature
	standIn           float64
	seen              bool
}

// observe learns a batch's features and gaps. It returns what must change in the rows so far.
func (c *gapCoder) observe(b *dataset.Batch) (refills []stats.Refill) {
	for len(c.features) < b.Values.Cols() {
		c.features = append(c.features, codedFeature{column: c.columns})
		c.columns++
		c.unseen++
	}
	for i := 0; i < b.Values.Rows() && (c.unseen > 0 || b.Incomplete && c.gapped < len(c.features)); i++ {
		for j, x := range b.Values.Row(i) {
			switch f := &c.features[j]; {
			case f.indicator == 0 && math.IsNaN(x) && b.Incomplete:
				f.indicator = c.columns
				c.columns++
				c.gapped++
			case !f.seen && !math.IsNaN(x):
				f.standIn, f.seen = x, true
				c.unseen--
				if f.indicator > 0 {
					refills = append(refills, stats.Refill{Column: f.column, Indicator: f.indicator, To: x})
				}
			}
		}
	}
	return refills
}

// code writes finite rows into dst, which is zero.
func (c *gapCoder) code(dst, rows *matrix.Dense) {
	for i := range rows.Rows() {
		out := dst.Row(i)
		for j, x := range rows.Row(i) {
			f := &c.features[j]
			out[f.column] = kernel.IfNaN(x, f.standIn)
			if f.indicator > 0 {
				out[f.indicator] = kernel.OneIfNaN(x)
			}
		}
	}
}

// finish puts the means in the gaps of the coded rows' moments, and the indicators last.
func (c *gapCoder) finish(m *stats.Moments) gapped {
	if c.gapped == 0 {
		return gapped{Moments: m}
	}
	var columns, indicators, gaps []int
	var refills []stats.Refill
	centre := m.Centre()
	for j, f := range c.features {
		columns = append(columns, f.column)
		if f.indicator == 0 {
			continue
		}
		gaps, indicators = append(gaps, j), append(indicators, f.indicator)
		if missing := centre[f.indicator]; missing < allMissing {
			mean := f.standIn + (centre[f.column]-f.standIn)/(1-missing)
			refills = append(refills, stats.Refill{Column: f.column, Indicator: f.indicator, From: f.standIn, To: mean})
		}
	}
	return gapped{m.Refilled(refills).Select(nil, append(columns, indicators...)), gaps}
}
