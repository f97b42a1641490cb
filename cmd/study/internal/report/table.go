package report

import (
	"slices"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/internal/safetext"
)

// labelWidth is the most room that a user's name takes in a table.
const labelWidth = 28

// A table is a grid of text. Its first column names the rows.
type table struct {
	Columns []column
	Rows    []row
}

type column struct {
	Group string // a heading shared with its neighbours
	Name  string
	Left  bool // words; numbers are set to the right
	Prose bool // wrapped to fit; only the last column can be
}

type row struct {
	Cells  []string
	Ruled  bool // it starts a new part of the table
	Marked bool
}

// A span is a run of columns with one Group.
type span struct {
	Name  string
	Count int
}

// label returns a user's name as a table shows it.
func label(name string) string { return glyph.Label(name, labelWidth) }

func (t *table) words(names ...string) *table {
	for _, name := range names {
		t.Columns = append(t.Columns, column{Name: name, Left: true})
	}
	return t
}

func (t *table) numbers(group string, names ...string) *table {
	for _, name := range names {
		t.Columns = append(t.Columns, column{Group: group, Name: name})
	}
	return t
}

func (t *table) prose(name string) *table {
	t.Columns = append(t.Columns, column{Name: name, Left: true, Prose: true})
	return t
}

// add appends a row, which is valid until the next is added.
func (t *table) add(cells ...string) *row {
	for i, cell := range cells {
		cells[i] = safetext.Terminal(cell)
	}
	t.Rows = append(t.Rows, row{Cells: cells})
	return &t.Rows[len(t.Rows)-1]
}

// pick returns a table of some of the columns.
func (t *table) pick(columns []int) *table {
	part := &table{Rows: slices.Clone(t.Rows)}
	for i := range part.Rows {
		part.Rows[i].Cells = nil
	}
	for _, j := range columns {
		part.Columns = append(part.Columns, t.Columns[j])
		for i, r := range t.Rows {
			part.Rows[i].Cells = append(part.Rows[i].Cells, r.Cells[j])
		}
	}
	return part
}

// compact returns the table without its empty columns.
func (t *table) compact() *table {
	var columns []int
	for j := range t.Columns {
		if slices.ContainsFunc(t.Rows, func(r row) bool { return r.Cells[j] != "" }) {
			columns = append(columns, j)
		}
	}
	return t.pick(columns)
}

// Spans returns the runs of columns, or nil if no column has a Group.
func (t *table) Spans() []span {
	if !slices.ContainsFunc(t.Columns, func(c column) bool { return c.Group != "" }) {
		return nil
	}
	var spans []span
	for j, c := range t.Columns {
		if j == 0 || c.Group != t.Columns[j-1].Group {
			spans = append(spans, span{Name: c.Group})
		}
		spans[len(spans)-1].Count++
	}
	return spans
}
