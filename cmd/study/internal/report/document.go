// Package report shows the results of package experiment: as text for a
// terminal, as Markdown, LaTeX or CSV, as one self-contained HTML page, and as SVG figures. It
// computes nothing.
//
// Each result is described once, as a [Document] of sentences, tables and
// figures, and every form is written from that. A Document holds users' text as
// it is, and each writer escapes it for its own medium.
package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/discern/discern/cmd/study/internal/plot"
	"github.com/discern/discern/internal/safetext"
)

// A Document describes one result.
type Document struct {
	title  string
	blocks []block
	notes  []string
	// records returns the main table in full, header first.
	records func() [][]string
	others  map[string]func() [][]string // tables that can take its place
}

// A kind says how a block is set.
type kind string

const (
	lead        kind = "lead" // the answer
	sentence    kind = "sentence"
	warning     kind = "warning"
	aside       kind = "aside"   // small print, on the block before it
	command     kind = "command" // never wrapped
	heading     kind = "heading"
	tabulated   kind = "table"
	illustrated kind = "figure"
)

// A medium is where a Document is shown.
type medium int

const (
	anywhere medium = iota
	onScreen
	onPage
)

// A block is one piece of a Document. Its fields are exported for the page's
// template.
type block struct {
	Kind   kind
	Text   string // or the caption
	Table  *table
	Figure func() plot.Figure

	name string // of a figure's file
	only medium
}

func (d *Document) add(b block) { d.blocks = append(d.blocks, b) }

func (d *Document) blocksFor(m medium) []block {
	return slices.DeleteFunc(slices.Clone(d.blocks), func(b block) bool { return b.only != anywhere && b.only != m })
}

// only keeps the blocks that add adds out of every other medium.
func (d *Document) only(m medium, add func()) {
	before := d.blocks
	d.blocks = nil
	add()
	added := d.blocksFor(m)
	for i := range added {
		added[i].only = m
	}
	d.blocks = append(before, added...)
}

// section starts a part of the page. A terminal has only the captions.
func (d *Document) section(title string) { d.add(block{Kind: heading, Text: title, only: onPage}) }

// draw adds a figure, which is drawn only when it is asked for.
func (d *Document) draw(name, caption string, figure func() plot.Figure) {
	d.add(block{Kind: illustrated, Text: caption, Figure: figure, name: name, only: onPage})
}

func (d *Document) say(k kind, format string, args ...any) {
	d.add(block{Kind: k, Text: fmt.Sprintf(format, args...)})
}

func (d *Document) show(caption string, t *table) {
	d.add(block{Kind: tabulated, Text: caption, Table: t})
}

// sayCut owns up to a table that shows fewer things than there are.
func (d *Document) sayCut(shown, all int, things string) {
	if shown < all {
		d.say(aside, "Shown: %s of %s %s; --format json has all.", count(shown), count(all), things)
	}
}

// Choose makes one of the result's other tables the one that WriteCSV writes.
func (d *Document) Choose(table string) {
	if records := d.others[table]; records != nil {
		d.records = records
	}
}

// WriteCSV writes the result's main table in full. Its columns are named as the
// keys of the result's JSON, and its numbers read back exactly.
func (d *Document) WriteCSV(w io.Writer, csv *safetext.CSV) error {
	out := bufio.NewWriter(w)
	for _, record := range d.records() {
		for i, field := range record {
			record[i] = csv.Field(field)
		}
		out.WriteString(strings.Join(record, ",") + "\n")
	}
	return out.Flush()
}
