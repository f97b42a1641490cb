package dataset

import (
	"cmp"
	"math"
	"slices"

	"github.com/discern/discern/internal/seq"
)

// A Report says what a scan read. One from a training scan can be stored as
// JSON, in a size that does not grow with the rows, and merged with others.
type Report struct {
	Schema *Schema // with no inputs, for a shard that had no rows
	Rows   int64   // delivered
	Order  Order   // of the scan's batches; not stored

	found   *profile
	applied bool // whether the scan was under a model's schema
}

// An Order gives, for each feature and each class of a schema, the number that
// it had somewhere else, or -1 if it had none there.
type Order struct {
	Features, Classes []int
	// Blank lists the numeric features that were missing there in every row. Their values
	// there mean nothing.
	Blank []int
}

func identity(s *Schema) Order {
	return Order{Features: seq.UpTo(s.width()), Classes: seq.UpTo(len(s.Classes))}
}

func (f *profile) report() *Report {
	s := f.schema()
	return &Report{Schema: s, Rows: f.delivered(), Order: identity(s), found: f}
}

// Settle judges the columns of a shard, or of merged ones, as one scan of all their
// rows would. It returns the report of that scan, and the place of its features and
// classes among r's. It fails if that scan would have refused the table, or needed
// rows or values that the shards did not keep.
func (r *Report) Settle() (*Report, Order, error) {
	if err := r.check(); err != nil {
		return nil, Order{}, err
	}
	if !r.found.Shard {
		return r, identity(r.Schema), r.found.checkRows()
	}
	revised, difference, err := r.found.reconsider(false)
	if err != nil {
		return nil, Order{}, err
	}
	if difference != "" {
		return nil, Order{}, revised.errorf(
			"in one pass over all the rows, %s when you summarize the shards", difference)
	}
	order, err := revised.orderIn(r.found)
	return revised.report(), order, cmp.Or(err, revised.checkRows())
}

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
		// These would give away an odd value that the moments withhold. Only a column
		// with no repeated value is judged by them.
		if c.Sequence.Repeats {
			c.Sequence.Mean, c.Sequence.Scatter = 0, 0
		}
	case roleText:
		c.Many = true
	}
}
