package dataset

import (
	"math"
	"slices"
)

// Withhold returns the report without the categories that have the given features,
// and with no trace of any value that few rows hold. It also returns the place of
// each remaining feature among r's.
func (r *Report) Withhold(features []int, few int64) (*Report, Order, error) {
	if err := r.check(); err != nil {
		return nil, Order{}, err
	}
	f := r.found.clone()
	first := 0 // the input's first feature
	for _, in := range r.Schema.Inputs {
		c := &f.Columns[in.Position-1]
		levels, _ := f.levels(c)
		for k, l := range levels {
			if _, withheld := slices.BinarySearch(features, first+k); withheld {
				for _, spelled := range l.spellings {
					delete(c.Levels, spelled)
				}
			}
		}
		first += in.width()
	}
	for j := range f.Columns {
		f.Columns[j].forgetValues(few, f.Read)
	}
	order, err := f.orderIn(r.found)
	return f.report(), order, err
}

// forgetValues clears the column's sample of hashes from which a value could be
// guessed, and keeps what a merge needs to judge the column.
func (c *column) forgetValues(few, rows int64) {
	old := c.Sample
	c.Sample = nil
	switch c.Use {
	case roleLabel:
		c.Sample = old
	case roleCategory:
		for spelled, count := range c.Levels {
			if spelled != "" && count > 0 {
				c.Sample.add(hashText(spelled), count)
			}
		}
	case roleNumber:
		// A rare value is taken to differ from all in other shards.
		salt := scramble(math.Float64bits(c.Sequence.Mean) ^ uint64(rows))
		for i, entry := range old {
			hash := uint64(entry[0]) << hashShift
			if entry[1] < few {
				hash = scramble(salt + uint64(i))
			}
			c.Sample.add(hash, entry[1])
		}
	case roleText:
		c.Many = true
	}
}
