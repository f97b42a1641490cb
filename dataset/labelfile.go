package dataset

import (
	"context"
	"iter"
	"slices"

	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/table"
)

// A labelFile is a file of labels, read in step with the data.
type labelFile struct {
	reader *table.Reader
	column int
	next   func() (*table.Block, error, bool)
	stop   func()
	block  *table.Block
	row    int   // the next in block
	taken  int64 // labels so far
}

func openLabels(ctx context.Context, in *table.Input, o Options, markers table.Markers) (*labelFile, error) {
	reading := table.Options{Labels: true, Markers: markers}
	if o.Schema != nil {
		reading.Classes = o.Schema.Classes
	}
	reader, err := table.Open(ctx, in, reading)
	if err != nil {
		return nil, err
	}
	l := &labelFile{reader: reader}
	if l.column, err = labelColumn(&reader.Layout, o.Label); err != nil {
		reader.Close()
		return nil, err
	}
	modes := slices.Repeat([]table.Mode{table.Skip}, max(1, len(reader.Names)))
	modes[l.column] = table.Text
	l.next, l.stop = iter.Pull2(reader.Blocks(modes, 0))
	return l, nil
}

// labelColumn picks the column of a file of labels, which may also have ids.
func labelColumn(layout *table.Layout, asked string) (int, error) {
	names := uniqueNames(layout.Names)
	switch named := slices.IndexFunc(names, table.IsLabelName); {
	case len(names) <= 1:
		return 0, nil
	case asked != "":
		return newIndex(layout.File, names).column("--label", asked)
	case named >= 0:
		return named, nil
	case len(names) == 2 && layout.Header && (layout.Names[0] == "" || isIDName(names[0]) || isIndexName(names[0])):
		return 1, nil
	}
	return 0, table.Errorf(layout.File, 0, "a file of labels has one label on each row, and this has %d columns; choose one with --label", len(names))
}

func (l *labelFile) close() {
	l.stop()
	l.reader.Close()
}

// describe adds the labels' column to the data's layout.
func (l *labelFile) describe(layout *table.Layout) error {
	if layout.Sparse {
		return table.Errorf(layout.File, 0, "a LIBSVM file holds its own labels; leave out --labels")
	}
	name := "label"
	if l.reader.Header && l.reader.Names[l.column] != "" {
		name = l.reader.Names[l.column]
	}
	layout.Names = append(slices.Clip(layout.Names), name)
	layout.Label, layout.Remarks = len(layout.Names), slices.Concat(layout.Remarks, l.reader.Remarks)
	return nil
}

// advance reports whether there is another label, at l.row of l.block.
func (l *labelFile) advance() (more bool, err error) {
	if l.block != nil && l.row < l.block.Rows {
		return true, nil
	}
	l.block, err, more = l.next()
	l.row = 0
	return more && err == nil, err
}

// join writes the next labels into a column of b.
func (l *labelFile) join(b *table.Block, column int) error {
	for i := range b.Rows {
		if more, err := l.advance(); err != nil {
			return err
		} else if !more {
			return l.mismatch("the data has more rows than these %s")
		}
		b.Row(i)[column] = b.WordCell(column, l.block.Word(l.row, l.column))
		l.row++
		l.taken++
	}
	return nil
}

// finish checks that no label is left over.
func (l *labelFile) finish() error {
	if more, err := l.advance(); !more {
		return err
	}
	return l.mismatch("the data's rows end after %s, and the file goes on")
}

func (l *labelFile) mismatch(format string) error {
	err := table.Errorf(l.reader.File, 0, format, phrase.Count(l.taken, "label"))
	if l.reader.Header {
		err.Problem += `; its first line was taken as a header: if that is a label, put a line "label" above it`
	} else {
		err.Problem += `; its first line was taken as a label: if that is a header, change it to "label"`
	}
	return err
}
