package dataset

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
)

// A labelFile is a file of labels. It is read in step with the data, unless both
// carry ids and those part ways: it is then held in memory, and joined on them.
type labelFile struct {
	input *table.Input
	open  opener
	asked string // the column of labels, if the options name it

	reader *table.Reader
	column int
	next   func() (*table.Block, error, bool)
	stop   func()
	block  *table.Block
	row    int   // the next in block
	taken  int64 // labels so far

	ids             []*idPair             // nil if labels pair with rows by position
	byID, byLooseID map[string]table.Word // nil while the files are in step

	emptyInData, emptyHere int64 // empty rows that have none beside them in the other file
}

func openLabels(ctx context.Context, in *table.Input, o *Options) (*labelFile, error) {
	reading := table.Options{Labels: true, Markers: table.NewMarkers(o.markers())}
	if o.Schema != nil {
		reading.Classes = o.Schema.Classes
	}
	open := openerOf(ctx, in, reading)
	reader, err := open()
	return &labelFile{input: in, open: open, asked: o.Label, reader: reader, stop: func() {}}, err
}

func (l *labelFile) close() {
	l.stop()
	l.reader.Close()
}

// start begins to read the rows.
func (l *labelFile) start() {
	modes := slices.Repeat([]table.Mode{table.Skip}, max(1, len(l.reader.Names)))
	modes[l.column] = table.Text
	for _, p := range l.ids {
		modes[p.labels.index] = table.Text
	}
	l.next, l.stop = iter.Pull2(l.reader.Blocks(modes, 0))
	l.block = nil
}

// describe picks the file's columns, and adds that of the labels to the data's layout.
func (l *labelFile) describe(data *table.Layout, openData opener) error {
	if data.Sparse {
		return table.Errorf(data.File, 0, "a LIBSVM file holds its own labels; leave out Options.Labels")
	}
	data.Remarks = slices.Concat(data.Remarks, l.reader.Remarks)
	if len(l.reader.Names) > 1 {
		if err := l.chooseColumns(data, openData); err != nil {
			return err
		}
	}
	l.start()
	name := "label"
	if l.reader.Header && l.reader.Names[l.column] != "" {
		name = l.reader.Names[l.column]
	}
	data.Names = slices.Clip(data.Names)
	data.Label = data.AddColumn(true, name)
	return nil
}

// chooseColumns finds the labels and the ids in a file of several columns.
func (l *labelFile) chooseColumns(data *table.Layout, openData opener) error {
	ours, ourErr := l.open.idColumns(&l.reader.Layout)
	theirs, err := openData.idColumns(data)
	if err := cmp.Or(ourErr, err); err != nil {
		return err
	}
	l.column, err = l.labelColumn(ours, data.Names)
	if err != nil {
		return err
	}
	pairs, err := l.idPairs(ours, theirs, data.Names)
	if err != nil {
		return err
	}
	l.ids, err = chooseIDs(l.reader.File, pairs)
	if err != nil {
		return err
	}
	if l.ids == nil {
		data.Remark("Paired labels with rows in order, since %s shares no ids with the data.", l.reader.File)
		return nil
	}
	var titles []string
	for _, p := range l.ids {
		titles = append(titles, p.data.title())
	}
	data.Remark("Matched labels to rows by %s.", phrase.Join(titles))
	if best := l.ids[0]; !best.conflict { // Otherwise it is a category, or its name marks it as an id.
		data.ID = best.data.index + 1
	}
	return nil
}

// labelColumn picks the column of labels. Of two columns, it is the one that does not hold ids.
func (l *labelFile) labelColumn(columns []*idColumn, dataNames []string) (int, error) {
	names, inData := uniqueNames(l.reader.Names), newIndex("", dataNames)
	if l.asked != "" {
		return newIndex(l.reader.File, names).column("Options.Label", l.asked)
	}
	if j := slices.IndexFunc(names, table.IsLabelName); j >= 0 {
		return j, nil
	}
	namedAsIDs := func(c *idColumn) bool { return c.idLike || c.name != "" && inData.find(c.name) >= 0 }
	allDistinct := func(c *idColumn) bool { return c.distinct == len(c.keys) }
	switch {
	case len(columns) > 2:
	case slices.ContainsFunc(columns, namedAsIDs):
		return count(namedAsIDs(columns[0])), nil
	case allDistinct(columns[0]) != allDistinct(columns[1]):
		return count(allDistinct(columns[0])), nil
	}
	return 0, table.Errorf(l.reader.File, 0, "a file of labels has one label on each row, and this has %d columns; "+
		"choose one with Options.Label", len(names))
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
		more, err = l.advance()
		if !more || !l.block.IsEmpty(l.row) {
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
	if l.ids != nil && (!more || l.ownID(strictIDs) != l.dataID(strictIDs, b, row)) {
		if err := l.holdByID(); err != nil {
			return missingWord, err
		}
		return l.lookUp(b, row)
	}
	l.emptyHere += empty
	switch {
	case !more:
		return missingWord, l.mismatch("the data has more rows than these %s")
	case l.ids == nil && l.emptyInData > 0 && l.emptyHere > 0:
		return missingWord, b.Errorf(row, "",
			"the data and its labels have empty rows in different places, so they may not pair up; delete those rows")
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
		l.emptyInData++
	}
	return err
}

// ownID returns the id of the file's next row, and dataID that of a row of the data.
func (l *labelFile) ownID(rule matching) string {
	return l.id(rule, func(p *idPair) table.Word { return l.block.Word(l.row, p.labels.index) })
}

func (l *labelFile) dataID(rule matching, b *table.Block, row int) string {
	return l.id(rule, func(p *idPair) table.Word { return b.Word(row, p.data.index) })
}

func (l *labelFile) id(rule matching, part func(*idPair) table.Word) string {
	parts := make([]string, len(l.ids))
	for i, p := range l.ids {
		parts[i] = rule.key(part(p).Text)
	}
	return strings.Join(parts, "\t")
}

// holdByID reads all the labels into memory. It is called at the first row whose id is not the next label's.
func (l *labelFile) holdByID() error {
	reader, err := l.open()
	if err != nil {
		return err
	}
	l.close()
	l.reader = reader
	l.start()
	l.byID, l.byLooseID = map[string]table.Word{}, map[string]table.Word{}
	for ; ; l.row++ {
		if more, _, err := l.advanceToLabel(); !more {
			return err
		}
		id, label := l.ownID(strictIDs), l.block.Word(l.row, l.column)
		if earlier, twice := l.byID[id]; twice && id != "" && spell(earlier) != spell(label) {
			return l.block.Errorf(l.row, l.ids[0].labels.title(),
				"the id %s has two labels, and the data's rows are in another order", phrase.Quote(id))
		}
		l.byID[id] = label
		loose := l.ownID(looseIDs)
		if earlier, twice := l.byLooseID[loose]; twice && spell(earlier) != spell(label) {
			label = missingWord // as for 3, if 03 and 003 have different labels
		}
		l.byLooseID[loose] = label
	}
}

func (l *labelFile) lookUp(b *table.Block, row int) (table.Word, error) {
	id := l.dataID(strictIDs, b, row)
	label, known := l.byID[id]
	if !known {
		label, known = l.byLooseID[l.dataID(looseIDs, b, row)]
	}
	switch {
	case known && id != "":
		l.taken++
		return label, nil
	case l.ids[0].sameName:
		return missingWord, nil
	}
	return missingWord, b.Errorf(row, l.ids[0].data.title(), "%s has other rows' ids, but not %s; "+
		"give the two columns one name to join on them, or delete one to pair the rows in order",
		l.reader.File, phrase.Quote(id))
}

// finish checks that the files belong together.
func (l *labelFile) finish() error {
	switch {
	case l.next == nil: // The data had no columns.
		return nil
	case l.byID != nil && l.taken == 0:
		return table.Errorf(l.reader.File, 0, "none of its ids in %s is among the data's", l.ids[0].labels.title())
	case l.ids != nil:
		return nil
	}
	if more, _, err := l.advanceToLabel(); !more {
		return err
	}
	return l.mismatch("the data's rows end after %s, and the file goes on")
}

func (l *labelFile) mismatch(format string) error {
	advice := `a label: if that is a header, change it to "label"`
	if l.reader.Header {
		advice = `a header: if that is a label, put a line "label" above it`
	}
	format += "; its first line was taken as " + advice
	return table.Errorf(l.reader.File, 0, format, phrase.Count(l.taken, "label"))
}
