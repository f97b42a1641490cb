package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
)

// Rows is labelled data that can be scanned any number of times. A [Source] is one,
// and a program can implement it over a database, a queue or a generator.
type Rows interface {
	// Schema says what the batches hold. Of a program's own, only the Classes and the
	// Inputs' names and categories are needed.
	Schema(ctx context.Context) (*Schema, error)

	// Scan calls visit with the same rows each time, in the same order. Values has the
	// schema's features, with NaN for a missing number, and Class its classes, with -1
	// for no label. A category with no indicator set is a missing one.
	// If one batch has weights, counts or groups, all must.
	Scan(ctx context.Context, visit func(*Batch) error) error
}

// A Batch is some consecutive rows. It is read-only, and valid until the
// function that received it returns.
type Batch struct {
	Values *matrix.Dense // rows × features
	Class  []int32       // under a schema, -1 for no label and len(Classes) for one that it lacks
	Weight []float64     // each row's relative weight times its count; nil if all are 1
	Count  []float64     // how many cases each row stands for; nil if all are 1
	Empty  []bool        // under a schema, marks the rows that have nothing in them; may be nil
	Group  []uint64      // a hash of each row's group; nil without groups
	Kept   [][]string    // the text of each column in [Options.Keep]
	Label  []string      // each row's label as written; only under a schema, and if there are labels

	KeptNames []string // the names of the Kept columns

	// Incomplete is set by a Source in training, if Values may hold NaN.
	Incomplete bool

	block *table.Block // what the rows were read from; nil if they are a program's own
	rows  []int32      // the place in block of each row of the batch that this is a part of
	first int          // the place of its first row in that batch
}

// WeightOf returns the weight of row i.
func (b *Batch) WeightOf(i int) float64 {
	if b.Weight == nil {
		return 1
	}
	return b.Weight[i]
}

// CountOf returns how many cases row i stands for.
func (b *Batch) CountOf(i int) float64 {
	if b.Count == nil {
		return 1
	}
	return b.Count[i]
}

// Number returns the number of row i of a Source's batch among all the rows of data, from 1
// and across files. Rows that training leaves out take a number too, so it is the row's place
// in a scan under a schema.
func (b *Batch) Number(i int) int64 {
	if b.block == nil {
		return int64(b.first + i + 1)
	}
	return b.block.Number(int(b.rows[b.first+i]))
}

// Where names row i of a Source's batch for a message, as "line 7 of iris.csv" or "row 6".
func (b *Batch) Where(i int) string {
	place := &Error{Row: b.Number(i)}
	if b.block != nil {
		place = b.block.Errorf(int(b.rows[b.first+i]), "", "")
	}
	name := fmt.Sprintf("row %d", place.Row)
	if place.Line > 0 {
		name = fmt.Sprintf("line %d", place.Line)
	}
	if place.File != "" {
		name += " of " + place.File
	}
	return name
}

// Slice returns the rows from lo up to hi, which share the batch's storage.
func (b *Batch) Slice(lo, hi int) *Batch {
	part := &Batch{
		Class: some(b.Class, lo, hi), Weight: some(b.Weight, lo, hi), Count: some(b.Count, lo, hi),
		Group: some(b.Group, lo, hi), Label: some(b.Label, lo, hi), Empty: some(b.Empty, lo, hi),
		KeptNames: b.KeptNames, Incomplete: b.Incomplete, block: b.block, rows: b.rows, first: b.first + lo,
	}
	if b.Values != nil {
		part.Values = b.Values.View(lo, 0, hi-lo, b.Values.Cols())
	}
	for _, column := range b.Kept {
		part.Kept = append(part.Kept, column[lo:hi])
	}
	return part
}

func some[T any](all []T, lo, hi int) []T {
	if all == nil {
		return nil
	}
	return all[lo:hi:hi]
}

// From returns rows as a Source, which checks them as it does a file's. A Source is
// returned as it is.
func From(ctx context.Context, rows Rows) (*Source, error) {
	source, isSource := rows.(*Source)
	switch {
	case source != nil:
		return source, nil
	case isSource || rows == nil:
		return nil, errors.New("no data was given")
	}
	schema, err := rows.Schema(ctx)
	if err != nil {
		return nil, err
	}
	if err := checkCustomSchema(schema); err != nil {
		return nil, err
	}
	c := &customRows{rows: rows, schema: schema}
	err = c.scan(ctx, func(b *Batch) error {
		c.labelled, c.weighted = len(b.Class) > 0, len(b.Weight) > 0
		c.counted, c.grouped = len(b.Count) > 0, len(b.Group) > 0
		return table.ErrLimit
	})
	if err != nil && err != table.ErrLimit {
		return nil, err
	}
	return newSource(&generated{layout: c.layout(), write: c.write}, Options{})
}

// checkCustomSchema is [Schema.Check] for the part of a schema that a program's Rows must give.
func checkCustomSchema(s *Schema) error {
	if s == nil || len(s.Inputs) == 0 {
		return errNoColumns
	}
	complete := Schema{Inputs: slices.Clone(s.Inputs), Classes: s.Classes, Fields: len(s.Inputs), MatchCase: true}
	for j, name := range uniqueNames(s.names()) {
		complete.Inputs[j].Name, complete.Inputs[j].Position = name, j+1
	}
	return cmp.Or(complete.Check(), checkUTF8("name", append(s.names(), s.Label)))
}

// customRows adapts a program's own Rows.
type customRows struct {
	rows   Rows
	schema *Schema

	labelled, weighted, counted, grouped bool // as the first batch is
}

func (c *customRows) layout() table.Layout {
	l := table.Layout{Names: c.schema.names(), Header: true, Fields: len(c.schema.Inputs), Files: 1}
	for _, in := range c.schema.Inputs {
		kind := table.Nominal
		if in.Categories == nil {
			kind = table.Numeric
		}
		l.Types = append(l.Types, kind)
		l.Distinct = append(l.Distinct, in.Categories)
	}
	if c.labelled {
		l.Types = append(l.Types, table.Nominal)
		l.Distinct = append(l.Distinct, c.schema.Classes)
	}
	l.Label = l.AddColumn(c.labelled, cmp.Or(c.schema.Label, "label"))
	l.Weight = l.AddColumn(c.weighted, "weight")
	l.Count = l.AddColumn(c.counted, "count")
	l.Group = l.AddColumn(c.grouped, "group")
	return l
}

// scan visits the batches that have rows. It returns an error from visit as it is,
// even if the program's Scan wraps or drops it.
func (c *customRows) scan(ctx context.Context, visit func(*Batch) error) error {
	var stopped error
	width := c.schema.width()
	err := c.rows.Scan(ctx, func(b *Batch) error {
		switch {
		case stopped != nil:
		case b == nil || b.Values == nil || b.Values.Cols() != width:
			stopped = fmt.Errorf("a batch does not have the schema's %s", phrase.Count(width, "feature"))
		case b.Values.Rows() > 0:
			stopped = visit(b)
		}
		return stopped
	})
	return cmp.Or(stopped, err)
}

// check refuses a batch that does not fit the schema's classes, or the first batch.
func (c *customRows) check(b *Batch) error {
	fits := func(length int, wanted bool) bool {
		return wanted && length == b.Values.Rows() || !wanted && length == 0
	}
	if !fits(len(b.Class), c.labelled) || !fits(len(b.Weight), c.weighted) ||
		!fits(len(b.Count), c.counted) || !fits(len(b.Group), c.grouped) {
		return errors.New("a batch needs a class, weight, count and group for each row " +
			"if the first batch has them, and otherwise none")
	}
	if n := len(c.schema.Classes); c.labelled && int(slices.Max(b.Class)) >= n {
		return fmt.Errorf("a row has the class %d, and the schema has only %d", slices.Max(b.Class), n)
	}
	return nil
}

func (c *customRows) write(ctx context.Context, w *rowWriter) error {
	return c.scan(ctx, func(b *Batch) error {
		err := c.check(b)
		for i := 0; i < b.Values.Rows() && err == nil; i++ {
			err = c.writeRow(w, b, i)
		}
		return err
	})
}

func (c *customRows) writeRow(w *rowWriter, b *Batch, i int) error {
	if err := w.nextRow(); err != nil {
		return err
	}
	values := b.Values.Row(i)
	for _, in := range c.schema.Inputs {
		own := values[:in.width()]
		values = values[in.width():]
		if in.Categories == nil {
			w.number(own[0])
			continue
		}
		k, ok := decodeIndicators(own)
		if !ok {
			return w.block.Errorf(w.block.Rows-1, title(in.Name, false),
				"its indicators must be 0, but for at most one that is 1")
		}
		w.word(levelWord(in.Categories, k))
	}
	if c.labelled {
		w.word(levelWord(c.schema.Classes, int(b.Class[i])))
	}
	if c.weighted {
		w.number(b.Weight[i] / max(1, b.CountOf(i)))
	}
	if c.counted {
		w.number(b.Count[i])
	}
	if c.grouped {
		w.text(strconv.AppendUint([]byte{'g'}, b.Group[i], 36))
	}
	return nil
}

// decodeIndicators returns the index of the indicator that is 1, or -1 if none is.
// It reports whether all the others are 0 or NaN.
func decodeIndicators(indicators []float64) (k int, ok bool) {
	k = slices.Index(indicators, 1)
	for j, value := range indicators {
		if j != k && value != 0 && !math.IsNaN(value) {
			return k, false
		}
	}
	return k, true
}

// levelWord returns the kth name as a word, or a missing value if k is negative.
func levelWord(names []string, k int) table.Word {
	if k < 0 {
		return missingWord
	}
	return table.Markers{}.ReadName(names[k])
}
