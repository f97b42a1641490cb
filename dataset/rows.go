package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
)

// Rows is labelled data that can be scanned any number of times. A [Source] is one,
// and a program can implement it over a database, a queue or a generator.
type Rows interface {
	// Schema says what the batches hold. Of a program's own, only the Classes and the
	// Inputs' names and categories are needed.
	Schema(ctx context.Context) (*Schema, error)

	// Scan calls visit with the same rows each time, in the same order. Values has the
	// schema's features, with NaN for a missing number, and Class its classes, with -1
	// for no label. If one batch has weights, counts or groups, all must.
	Scan(ctx context.Context, visit func(*Batch) error) error
}

// From returns rows as a Source, which checks them as it does a file's. A Source is
// returned as it is.
func From(ctx context.Context, rows Rows) (*Source, error) {
	if source, ok := rows.(*Source); ok && source != nil {
		return source, nil
	} else if ok || rows == nil {
		return nil, errors.New("no data was given")
	}
	schema, err := rows.Schema(ctx)
	if err != nil {
		return nil, err
	}
	if schema == nil || len(schema.Inputs) == 0 {
		return nil, errors.New("the data has no columns")
	}
	f := &foreign{rows: rows, schema: schema}
	errSeen := errors.New("one batch is enough")
	err = rows.Scan(ctx, func(b *Batch) error {
		f.first = Batch{Class: some(b.Class, 0, 0), Weight: some(b.Weight, 0, 0), Count: some(b.Count, 0, 0), Group: some(b.Group, 0, 0)}
		return errSeen
	})
	if err != nil && !errors.Is(err, errSeen) {
		return nil, err
	}
	return &Source{origin: &generated{layout: f.layout(), write: f.write}}, nil
}

// foreign is a program's own Rows.
type foreign struct {
	rows   Rows
	schema *Schema
	first  Batch // with no rows: it shows what the batches have
}

func (f *foreign) layout() table.Layout {
	l := table.Layout{Header: true, Fields: len(f.schema.Inputs), Files: 1}
	for _, in := range f.schema.Inputs {
		kind := table.Nominal
		if in.Categories == nil {
			kind = table.Numeric
		}
		l.Names = append(l.Names, in.Name)
		l.Types = append(l.Types, kind)
		l.Distinct = append(l.Distinct, in.Categories)
	}
	l.Types, l.Distinct = append(l.Types, table.Nominal), append(l.Distinct, f.schema.Classes)
	l.Label = l.AddColumn(f.first.Class != nil, cmp.Or(f.schema.Label, "label"))
	if l.Label == 0 {
		l.Types = l.Types[:l.Fields]
	}
	l.Weight = l.AddColumn(f.first.Weight != nil, "weight")
	l.Count = l.AddColumn(f.first.Count != nil, "count")
	l.Group = l.AddColumn(f.first.Group != nil, "group")
	return l
}

// check refuses a batch that does not fit the schema, or the first batch.
func (f *foreign) check(b *Batch) error {
	if b.Values == nil || b.Values.Cols() != f.schema.width() {
		return fmt.Errorf("a batch does not have the schema's %s", phrase.Count(f.schema.width(), "feature"))
	}
	fits := func(length int, wanted bool) bool {
		return wanted && length == b.Values.Rows() || !wanted && length == 0
	}
	if !fits(len(b.Class), f.first.Class != nil) || !fits(len(b.Weight), f.first.Weight != nil) ||
		!fits(len(b.Count), f.first.Count != nil) || !fits(len(b.Group), f.first.Group != nil) {
		return errors.New("a batch needs a class, weight, count and group for each row if the first batch has them, and otherwise none")
	}
	if len(b.Class) > 0 && int(slices.Max(b.Class)) >= len(f.schema.Classes) {
		return fmt.Errorf("a row has the class %d, and the schema has %s", slices.Max(b.Class), phrase.Count(len(f.schema.Classes), "class"))
	}
	return nil
}

func (f *foreign) write(ctx context.Context, w *rowWriter) error {
	return f.rows.Scan(ctx, func(b *Batch) error {
		if err := f.check(b); err != nil {
			return err
		}
		for i := range b.Values.Rows() {
			if err := w.nextRow(); err != nil {
				return err
			}
			f.writeRow(w, b, i)
		}
		return nil
	})
}

func (f *foreign) writeRow(w *rowWriter, b *Batch, i int) {
	name := func(names []string, k int) {
		if k < 0 {
			w.word(noLabel)
		} else {
			w.word(table.Markers{}.ReadName(names[k]))
		}
	}
	values := b.Values.Row(i)
	for _, in := range f.schema.Inputs {
		if in.Categories == nil {
			w.number(values[0])
		} else {
			name(in.Categories, slices.Index(values[:in.width()], 1))
		}
		values = values[in.width():]
	}
	if b.Class != nil {
		name(f.schema.Classes, int(b.Class[i]))
	}
	if b.Weight != nil {
		w.number(b.Weight[i] / max(1, b.CountOf(i)))
	}
	if b.Count != nil {
		w.number(b.Count[i])
	}
	if b.Group != nil {
		w.text("g" + strconv.FormatUint(b.Group[i], 36))
	}
}
