// Package predictions writes a model's answers for a table as CSV, with one row for each
// of the table's.
package predictions

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/decimal"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/safetext"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
)

// A Writer applies a model to a table that is read under the model's schema.
type Writer struct {
	Model *model.Model
	Data  *dataset.Source

	Posteriors bool // adds p_<class> for each class
	Likelihood bool // see [model.Model.Likelihoods]
	Distances  bool // adds d2_<class>; see [model.Model.Distances]
	Reasons    int  // how many to give; see [model.Model.Explain]
	Verbatim   bool // no apostrophe before text that a spreadsheet would run as a formula
}

// Classes writes each row's kept columns, "predicted", and what else was asked for. Fields
// are empty where there is no answer. It returns notes on what was read and left unanswered.
func (w Writer) Classes(ctx context.Context, out io.Writer) ([]dataset.Note, error) {
	header, classes := []string{"predicted"}, w.Model.Classes()
	labels, texts := make([]string, len(classes)), make([]safetext.CSV, len(classes))
	for k, class := range classes {
		texts[k].Verbatim = w.Verbatim
		labels[k] = labelField(&texts[k], class)
	}
	if w.Posteriors {
		header = append(header, prefixed("p_", classes)...)
	}
	extras := w.extras()
	for _, e := range extras {
		header = append(header, e.names...)
	}
	names := func(*dataset.Batch) []string { return header }
	return w.write(ctx, out, names, func(p *piece, rows *matrix.Dense) (err error) {
		count := rows.Rows()
		results := model.Results{Class: make([]int, count)}
		if w.Posteriors {
			p.numbers = slices.Grow(p.numbers[:0], count*len(labels))
			results.Posteriors = matrix.FromSlice(count, len(labels), p.numbers[:count*len(labels)])
		}
		writers := make([]func(*piece, int), len(extras))
		for j, e := range extras {
			writers[j], err = e.prepare(ctx, rows)
			if err != nil {
				return err
			}
		}
		if err := w.Model.PredictRows(ctx, results, rows); err != nil {
			return err
		}
		p.eachRow(count, len(header), func(i int) {
			switch class := results.Class[i]; class {
			case model.Missing:
				p.missing++
				p.field("")
			case model.Rejected:
				p.rejected++
				p.field("")
			default:
				p.field(labels[class])
				p.csv.Changed = p.csv.Changed || texts[class].Changed
			}
			if w.Posteriors {
				p.values(results.Posteriors.Row(i))
			}
			for _, write := range writers {
				write(p, i)
			}
		})
		return nil
	})
}

// labelField quotes a class such as NA, which would be read back as a missing value.
func labelField(csv *safetext.CSV, class string) string {
	if dataset.NeedsQuotes(class) {
		return `"` + class + `"`
	}
	return csv.Field(class)
}

// Axes writes each row's kept columns, its coordinates on the model's axes, and its
// label if the data has one. It returns notes, as Classes does.
func (w Writer) Axes(ctx context.Context, out io.Writer) ([]dataset.Note, error) {
	axes, err := w.Model.Axes()
	if err != nil {
		return nil, err
	}
	header := func(b *dataset.Batch) (names []string) {
		for i := range axes.Values {
			names = append(names, "axis"+strconv.Itoa(i+1))
		}
		if b.Label != nil {
			names = append(names, cmp.Or(w.Model.Schema().Label, "label"))
		}
		return names
	}
	return w.write(ctx, out, header, func(p *piece, rows *matrix.Dense) error {
		reduced, err := w.Model.Transform(rows)
		if err != nil {
			return err
		}
		p.eachRow(rows.Rows(), len(header(p.batch)), func(i int) {
			p.values(reduced.Row(i))
			if math.IsNaN(reduced.At(i, 0)) {
				p.missing++
			}
			switch b, row := p.batch, p.first+i; {
			case b.Label == nil:
			case b.Class[row] >= 0:
				p.field(labelField(&p.csv, b.Label[row]))
			default:
				p.field(p.csv.Field(b.Label[row]))
			}
		})
		return nil
	})
}

// write streams the data through fill, which writes some rows into a piece. Pieces are
// filled side by side and written in order.
func (w Writer) write(ctx context.Context, out io.Writer,
	header func(first *dataset.Batch) []string, fill func(p *piece, rows *matrix.Dense) error) ([]dataset.Note, error) {
	pieces := slices.Repeat([]piece{{csv: safetext.CSV{Verbatim: w.Verbatim}}}, 16)
	var text []byte
	started := false
	start := func(b *dataset.Batch) {
		names := slices.Concat(b.KeptNames, header(b))
		for j, name := range names {
			names[j] = pieces[0].csv.Field(name)
		}
		text = append(text, strings.Join(names, ",")+"\n"...)
		started = true
	}
	flush := func() error {
		_, err := out.Write(text)
		text = text[:0]
		return err
	}
	read, err := w.Data.Read(ctx, dataset.Pass{Visit: func(b *dataset.Batch) error {
		if !started {
			start(b)
		}
		const size = 384 // rows in a piece
		for lo, rows := 0, b.Values.Rows(); lo < rows; lo += len(pieces) * size {
			count := min(len(pieces), (rows-lo+size-1)/size)
			err := parallel.Try(ctx, count, func(i int) error {
				p := &pieces[i]
				p.text, p.batch, p.first = p.text[:0], b, lo+i*size
				return fill(p, b.Values.View(p.first, 0, min(size, rows-p.first), b.Values.Cols()))
			})
			if err != nil {
				return err
			}
			for i := range count {
				text = append(text, pieces[i].text...)
			}
			if err := flush(); err != nil {
				return err
			}
		}
		return nil
	}})
	if err != nil {
		return nil, err
	}
	if !started {
		start(new(dataset.Batch))
	}
	return append(read.Notes(), writingNotes(pieces)...), flush()
}

func writingNotes(pieces []piece) []dataset.Note {
	var all piece
	for _, p := range pieces {
		all.csv.Changed = all.csv.Changed || p.csv.Changed
		all.missing += p.missing
		all.rejected += p.rejected
	}
	notes := report.EscapeNotes(all.csv)
	if all.missing > 0 {
		notes = append(notes, note.New(note.Missing,
			"No answer for %s with missing values; --missing fill fills those in.",
			phrase.Count(all.missing, "row")))
	}
	if all.rejected > 0 {
		count := phrase.Count(all.rejected, "row")
		notes = append(notes, note.New(note.LeftOut, "Rejected %s as far from every class.", count))
	}
	return notes
}

// A piece is some rows of CSV being written.
type piece struct {
	batch             *dataset.Batch
	first             int // of the batch's rows
	text              []byte
	csv               safetext.CSV
	numbers           []float64
	missing, rejected int64
	_                 [64]byte // Keeps neighbouring pieces off one cache line.
}

// eachRow writes count rows: their kept columns, and then so many more fields. Those are
// blank for an empty row, and otherwise written by fill.
func (p *piece) eachRow(count, fields int, fill func(i int)) {
	for i := range count {
		start, row := len(p.text), p.first+i
		for _, column := range p.batch.Kept {
			p.field(p.csv.Field(column[row]))
		}
		if p.batch.Empty != nil && p.batch.Empty[row] {
			p.blanks(fields)
		} else {
			fill(i)
		}
		p.text = p.text[:len(p.text)-1] // Every field is followed by a comma.
		if len(p.text) == start {
			p.text = append(p.text, `""`...) // Readers skip a blank line, and the row with it.
		}
		p.text = append(p.text, '\n')
	}
}

func (p *piece) field(text string) { p.text = append(append(p.text, text...), ',') }

func (p *piece) blanks(count int) { p.text = append(p.text, strings.Repeat(",", count)...) }

func (p *piece) values(values []float64) {
	for _, value := range values {
		if !math.IsNaN(value) {
			p.text = decimal.Append(p.text, value)
		}
		p.text = append(p.text, ',')
	}
}
