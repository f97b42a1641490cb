package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
)

type storedReport struct {
	Version  int      `json:"version"` // absent from the first
	Schema   *Schema  `json:"schema"`
	Rows     int64    `json:"rows"`
	Evidence *profile `json:"evidence"`
}

// MarshalJSON writes the schema, the rows, and the evidence that [Merge] and [Report.Settle] need.
func (r Report) MarshalJSON() ([]byte, error) {
	if r.applied {
		return nil, errNotTraining
	}
	return json.Marshal(storedReport{2, r.Schema, r.Rows, r.found})
}

// UnmarshalJSON reads what [Report.MarshalJSON] wrote, and checks it.
func (r *Report) UnmarshalJSON(data []byte) error {
	var stored storedReport
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if stored.Version == 0 && stored.Schema != nil && stored.Evidence != nil {
		stored.Evidence.respell(stored.Schema)
	}
	read := Report{Schema: stored.Schema, Rows: stored.Rows, found: stored.Evidence}
	if err := read.check(); err != nil {
		return err
	}
	read.Order = identity(read.Schema)
	*r = read
	return nil
}

// respell counts each spelling under the name that the schema gives its level. The
// first version took all spellings of a number for one level, as "01" and "1".
func (f *profile) respell(s *Schema) {
	for j := range f.Columns {
		c := &f.Columns[j]
		if c.Levels == nil {
			continue
		}
		index := s.index(s.Classes)
		if i := slices.IndexFunc(s.Inputs, func(in Input) bool { return in.Position == j+1 }); i >= 0 {
			index.names = s.Inputs[i].Categories
		}
		for spelled, rows := range maps.Clone(c.Levels) {
			if k := index.find(spelled); k >= 0 && index.names[k] != spelled {
				c.Levels[index.names[k]] += rows
				delete(c.Levels, spelled)
			}
		}
	}
}

var errNotTraining = errors.New("the report is not that of a scan for training")

// check refuses a report that is not whole, or that disagrees with itself.
func (r *Report) check() error {
	if r == nil || r.Schema == nil || r.found == nil || r.applied {
		return errNotTraining
	}
	if err := r.found.check(); err != nil {
		return fmt.Errorf("the record of the data is invalid: %w", err)
	}
	implied := r.found.schema()
	same := func(a, b Input) bool {
		return a.Name == b.Name && a.Position == b.Position && slices.Equal(a.Categories, b.Categories)
	}
	if r.Rows != r.found.delivered() || !slices.Equal(r.Schema.Classes, implied.Classes) ||
		!slices.EqualFunc(r.Schema.Inputs, implied.Inputs, same) {
		return errors.New("the record of the data is invalid: its schema or rows do not follow from its evidence")
	}
	if r.found.Read == 0 {
		return nil
	}
	return r.Schema.Check()
}

// maxRows keeps sums of counts from overflowing.
const maxRows = 1 << 53

// within reports whether all the counts are from 0 to most.
func within(most int64, counts ...int64) bool {
	return slices.Min(counts) >= 0 && slices.Max(counts) <= most
}

func (f *profile) check() error {
	switch names := f.names(); {
	case !within(maxRows, f.Read, int64(f.Files)),
		!within(f.Read, f.Unlabelled, f.Weightless, f.Incomplete, f.delivered()):
		return errors.New("its rows do not add up")
	case f.Fields < 0 || f.Fields > len(f.Columns) || f.Sparse && f.Fields != len(f.Columns):
		return errors.New("its columns do not add up")
	case !slices.Equal(names, uniqueNames(names)):
		return errors.New("its columns' names are not distinct")
	case f.Read > 0 && (len(f.namesUsed(roleLabel)) != 1 || f.Fields == 0), f.Read == 0 && !f.Shard:
		return errors.New("it has no rows, or not exactly one label")
	}
	for j := range f.Columns {
		switch c := &f.Columns[j]; {
		case !f.addsUp(c):
			return fmt.Errorf("the counts of %s do not add up", phrase.Quote(c.Name))
		case !slices.Contains(askedRoles, c.Asked), !slices.Contains(usedRoles, c.Use), !slices.Contains(types, c.Type),
			c.Use == undecided && f.Read > 0:
			return fmt.Errorf("%s has an unknown use", phrase.Quote(c.Name))
		}
	}
	return nil
}

// addsUp reports whether a column's counts agree with one another, and with the table's.
func (f *profile) addsUp(c *column) bool {
	var rows int64
	for _, n := range c.Levels {
		rows += n
		if !within(f.Read, n, rows) {
			return false
		}
	}
	// Some rows' categories may have been withheld.
	miscounted := c.Use == roleLabel && rows != f.delivered() || c.Use == roleCategory && rows > f.delivered()
	return !miscounted && c.Sample.valid(f.Read) && within(f.Read, c.Missing, c.Words, c.Missing+c.Words, c.Lost) &&
		within(c.Words, c.Examined) && within(c.Examined, c.Dates, c.Dressed)
}

var (
	sharedRoles = []role{undecided, roleLabel, roleWeight, roleCount, roleGroup, roleIgnored, roleID}
	askedRoles  = append([]role{roleFeature, roleUnlisted}, sharedRoles...)
	usedRoles   = append([]role{roleNumber, roleCategory, roleDate, roleText, roleEmpty}, sharedRoles...)
	types       = []table.Type{"", table.Numeric, table.Nominal, table.Date}
)
