// Package report shows the results of package experiment: as text for a
// terminal, as CSV, as one self-contained HTML page, and as SVG figures. It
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
	"strings"

	"github.com/discern/discern/internal/safetext"
)

// A Document describes one result.
type Document struct {
	title  string
	blocks []block
	notes  []string
	// records returns the main table in full, header first.
	records func() [][]string
}

// A kind says how a block is set.
type kind string

const (
	lead      kind = "lead" // the answer
	sentence  kind = "sentence"
	warning   kind = "warning"
	aside     kind = "aside"   // small print, on the block before it
	command   kind = "command" // never wrapped
	heading   kind = "heading" // on the page only
	tabulated kind = "table"
)

// A block is one piece of a Document. Its fields are exported for the page's
// template.
type block struct {
	Kind  kind
	Text  string // or the caption
	Table *table
}

func (d *Document) say(k kind, format string, args ...any) {
	d.blocks = append(d.blocks, block{Kind: k, Text: fmt.Sprintf(format, args...)})
}

func (d *Document) show(caption string, t *table) {
	d.blocks = append(d.blocks, block{Kind: tabulated, Text: caption, Table: t})
}

// sayCut owns up to a table that shows fewer things than there are.
func (d *Document) sayCut(shown, all int, things string) {
	if shown < all {
		d.say(aside, "Shown: %s of %s %s; --format json has all.", count(shown), count(all), things)
	}
}

// WriteCSV writes the result's main table in full. Its columns are named as the
// keys of the result's JSON, and its numbers read back exactly.
func (d *Document) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, record := range d.records() {
		for i, field := range record {
			record[i] = safetext.CSV(field)
		}
		out.WriteString(strings.Join(record, ",") + "\n")
	}
	return out.Flush()
}
