package dataset

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
)

// A labelFile is a file of labels. It is read in step with the data, unless both
// carry ids and those part ways: it is then held in memory, and joined on them.
type labelFile struct {
	open  func() (*table.Reader, error)
	asked string // the column of labels, if the options name it

	reader *table.Reader
	column int
	next   func() (*table.Block, error, bool)
	stop   func()
	block  *table.Block
	row    int   // the next in block
	taken  int64 // labels so far

	ids      *idColumns            // nil if labels pair with rows by position
	byID     map[string]table.Word // nil while the files are in step
	unpaired [2]int64              // empty rows that only the data had, and that only this file had
}

// idColumns are the columns of ids in the file of labels and in the data.
type idColumns struct {
	ours, theirs int
	sameName     bool // Otherwise only their values can show that they are the same ids.
}

func openLabels(ctx context.Context, in *table.Input, o Options, markers table.Markers) (*labelFile, error) {
	reading := table.Options{Labels: true, Markers: markers, KeepEmpty: true}
	if o.Schema != nil {
		reading.Classes = o.Schema.Classes
	}
	l := &labelFile{asked: o.Label, stop: func() {}}
	l.open = func() (*table.Reader, error) { return table.Open(ctx, in, reading) }
	var err error
	l.reader, err = l.open()
	return l, err
}

func (l *labelFile) close() {
	l.stop()
	l.reader.Close()
}

// start begins to read the rows.
func (l *labelFile) start() {
	modes := slices.Repeat([]table.Mode{table.Skip}, max(1, len(l.reader.Names)))
	modes[l.column] = table.Text
	if l.ids != nil {
		modes[l.ids.ours] = table.Text
	}
	l.next, l.stop = iter.Pull2(l.reader.Blocks(modes, 0))
	l.block = nil
}

// describe picks the file's columns, and adds that of the labels to the data's layout.
func (l *labelFile) describe(data *table.Layout) (err error) {
	if data.Sparse {
		return table.Errorf(data.File, 0, "a LIBSVM file holds its own labels; leave out Options.Labels")
	}
	if l.column, err = labelColumn(&l.reader.Layout, data, l.asked); err != nil {
		return err
	}
	l.ids = findIDs(&l.reader.Layout, data, l.column)
	l.start()
	data.Remarks = slices.Concat(data.Remarks, l.reader.Remarks)
	if l.ids != nil && l.ids.sameName {
		data.ID = l.ids.theirs + 1
		data.Remark("Matched labels to rows by column %s.", phrase.Quote(data.Names[l.ids.theirs]))
	}
	data.Names = append(slices.Clip(data.Names), cmp.Or(nameAt(&l.reader.Layout, l.column), "label"))
	data.Label = len(data.Names)
	return nil
}

func nameAt(layout *table.Layout, column int) string {
	if column < len(layout.Names) {
		return layout.Names[column]
	}
	return ""
}

// mayHoldIDs reports whether a column's name, or its lack of one, suits ids.
func mayHoldIDs(layout *table.Layout, j int) bool {
	name := layout.Names[j]
	return isIDName(name) || isIndexName(name) || j == 0 && name == "" && layout.Header
}

// labelColumn picks the column of labels, in a file that may also have ids.
func labelColumn(labels, data *table.Layout, asked string) (int, error) {
	names := uniqueNames(labels.Names)
	switch named := slices.IndexFunc(names, table.IsLabelName); {
	case len(names) <= 1:
		return 0, nil
	case asked != "":
		return newIndex(labels.File, names).column("Options.Label", asked)
	case named >= 0:
		return named, nil
	case len(names) == 2 && labels.Header:
		for j := range names {
			if mayHoldIDs(labels, j) || newIndex("", data.Names).find(names[j]) >= 0 {
				return 1 - j, nil
			}
		}
	}
	return 0, table.Errorf(labels.File, 0,
		"a file of labels has one label on each row, and this has %d columns; choose one with Options.Label", len(names))
}

// findIDs returns the columns by which the two files may be joined, or nil.
func findIDs(labels, data *table.Layout, label int) *idColumns {
	inData := newIndex("", data.Names)
	var found *idColumns
	for ours, name := range labels.Names {
		theirs := inData.find(name)
		switch {
		case ours == label || name == "" || theirs < 0:
		case mayHoldIDs(labels, ours) || len(labels.Names) == 2:
			return &idColumns{ours, theirs, true}
		case ours == 0:
			found = &idColumns{ours: ours, theirs: theirs}
		}
	}
	if found != nil || label == 0 {
		return found
	}
	for theirs := range data.Names {
		if mayHoldIDs(data, theirs) {
			return &idColumns{theirs: theirs}
		}
	}
	if len(data.Sample) > 0 && data.Sample[0][0].Kind == table.Other {
		return &idColumns{} // Both start with a column of text.
	}
	return nil
}

// advance reports whether there is another row, at l.row of l.block.
func (l *labelFile) advance() (more bool, err error) {
	if l.block != nil && l.row < l.block.Rows {
		return true, nil
	}
	l.block, err, more = l.next()
	l.row = 0
	return more && err == nil, err
}

// advanceToLabel is advance that passes over empty rows, and counts them.
func (l *labelFile) advanceToLabel() (more bool, empty int64, err error) {
	for ; ; empty++ {
		if more, err = l.advance(); !more || !l.block.IsEmpty(l.row) {
			return more, empty, err
		}
		l.row++
	}
}

// join writes the labels of b's rows into one of its columns.
func (l *labelFile) join(b *table.Block, column int) error {
	for i := range b.Rows {
		label, err := l.labelOf(b, i)
		if err != nil {
			return err
		}
		b.Row(i)[column] = b.WordCell(column, label)
	}
	return nil
}

var missingWord = table.Word{Value: math.NaN()}

func (l *labelFile) labelOf(b *table.Block, row int) (table.Word, error) {
	if b.IsEmpty(row) {
		return missingWord, l.skipEmpty()
	}
	if l.byID != nil {
		return l.lookUp(b, row)
	}
	more, empty, err := l.advanceToLabel()
	if err != nil {
		return missingWord, err
	}
	if l.ids != nil && (!more || idKey(l.block, l.row, l.ids.ours) != idKey(b, row, l.ids.theirs)) {
		if err := l.changeMethod(b, row); err != nil {
			return missingWord, err
		}
		return l.labelOf(b, row)
	}
	l.unpaired[1] += empty
	switch {
	case !more:
		return missingWord, l.mismatch("the data has more rows than these %s")
	case l.ids == nil && l.unpaired[0] > 0 && l.unpaired[1] > 0:
		return missingWord, b.Errorf(row, "", "the data and its labels have empty rows in different places, so they may not pair up; delete those rows")
	}
	l.row++
	l.taken++
	return l.block.Word(l.row-1, l.column), nil
}

// skipEmpty passes over the empty row that may stand beside one of the data's.
func (l *labelFile) skipEmpty() error {
	more, err := l.advance()
	if more && l.block.IsEmpty(l.row) {
		l.row++
	} else {
		l.unpaired[0]++
	}
	return err
}

func idKey(b *table.Block, row, column int) string {
	return matching{matchCase: true, numbers: asWhole}.key(b.Word(row, column).Text)
}

// changeMethod is called at the first row whose id is not the next label's. It
// holds all labels by id, or else finds that the ids are of different kinds, and
// starts again without them.
func (l *labelFile) changeMethod(b *table.Block, row int) error {
	if err := l.restart(); err != nil {
		return err
	}
	l.byID = map[string]table.Word{}
	var conflict error
	for {
		more, _, err := l.advanceToLabel()
		if err != nil {
			return err
		} else if !more {
			break
		}
		id, label := idKey(l.block, l.row, l.ids.ours), l.block.Word(l.row, l.column)
		if earlier, twice := l.byID[id]; twice && spell(earlier) != spell(label) && conflict == nil {
			conflict = l.block.Errorf(l.row, "", "the id %s has two labels, and the data's rows are in another order", phrase.Quote(id))
		}
		l.byID[id] = label
		l.row++
	}
	if _, known := l.byID[idKey(b, row, l.ids.theirs)]; known || l.ids.sameName || l.taken > 0 {
		return conflict
	}
	l.ids, l.byID = nil, nil
	return l.restart()
}

func (l *labelFile) restart() error {
	reader, err := l.open()
	if err == nil {
		l.close()
		l.reader = reader
		l.start()
	}
	return err
}

func (l *labelFile) lookUp(b *table.Block, row int) (table.Word, error) {
	id := idKey(b, row, l.ids.theirs)
	label, known := l.byID[id]
	switch {
	case known && id != "":
		l.taken++
		return label, nil
	case l.ids.sameName:
		return missingWord, nil
	}
	return missingWord, b.Errorf(row, "", "%s has other rows' ids, but not %s; give the two columns one name to join on them, "+
		"or delete one to pair the rows in order", l.reader.File, phrase.Quote(id))
}

// finish checks that the files belong together.
func (l *labelFile) finish() error {
	switch {
	case l.next == nil: // The data had no columns.
		return nil
	case l.byID != nil && l.taken == 0:
		return table.Errorf(l.reader.File, 0, "none of its ids in column %s is among the data's", phrase.Quote(l.reader.Names[l.ids.ours]))
	case l.ids != nil:
		return nil
	}
	if more, _, err := l.advanceToLabel(); !more {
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
