package model

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/decimal"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/safetext"
	"github.com/discern/discern/internal/table"
	"github.com/discern/discern/matrix"
)

// Extras are the optional columns of WritePredictions, and how text is written.
type Extras struct {
	Posteriors bool // p_<class> for each class
	Likelihood bool // see Model.Likelihoods
	Verbatim   bool // no apostrophe before text that a spreadsheet would run as a formula
}

// WritePredictions writes CSV with one row for each row of data: its kept
// columns, "predicted", and the extras. Fields are empty where there is no
// answer. It returns notes on what was read, and on the rows left unanswered.
func (m *Model) WritePredictions(ctx context.Context, w io.Writer, data *dataset.Source, extras Extras) ([]string, error) {
	header := []string{"predicted"}
	labels, texts := make([]string, len(m.shares)), make([]safetext.CSV, len(m.shares))
	for k, class := range m.schema.Classes {
		texts[k].Verbatim = extras.Verbatim
		labels[k] = labelField(&texts[k], class)
		if extras.Posteriors {
			header = append(header, "p_"+class)
		}
	}
	if extras.Likelihood {
		header = append(header, "likelihood")
	}
	names := func(*dataset.Batch) []string { return header }
	return m.writeCSV(ctx, w, data, extras.Verbatim, names, func(p *piece, b *dataset.Batch, lo, hi int) (err error) {
		rows, out := b.Values.View(lo, 0, hi-lo, m.width), Results{Class: make([]int, hi-lo)}
		if extras.Posteriors {
			p.numbers = slices.Grow(p.numbers[:0], (hi-lo)*len(labels))
			out.Posteriors = matrix.FromSlice(hi-lo, len(labels), p.numbers[:(hi-lo)*len(labels)])
		}
		var likelihoods []float64
		if extras.Likelihood {
			if likelihoods, err = m.Likelihoods(rows); err != nil {
				return err
			}
		}
		if err := m.predictRun(ctx, out, rows, 0); err != nil {
			return err
		}
		for i, class := range out.Class {
			p.startRow(b, lo+i)
			if b.Empty != nil && b.Empty[lo+i] {
				p.blankRow(len(header))
				continue
			}
			switch class {
			case Missing:
				p.missing++
				p.field("")
			case Rejected:
				p.rejected++
				p.field("")
			default:
				p.field(labels[class])
				p.csv.Changed = p.csv.Changed || texts[class].Changed
			}
			p.values(rowOf(out.Posteriors, i))
			if extras.Likelihood {
				p.values(likelihoods[i : i+1])
			}
			p.endRow()
		}
		return nil
	})
}

// labelField quotes a class such as NA, which would be read back as a missing value.
func labelField(csv *safetext.CSV, class string) string {
	if table.MeansMissing(class) {
		return `"` + class + `"`
	}
	return csv.Field(class)
}

// WriteAxes writes CSV with one row for each row of data: its kept columns, its
// coordinates on the model's Axes, and its label if the data has one. It
// returns notes, as WritePredictions does. Of the extras, only Verbatim applies.
func (m *Model) WriteAxes(ctx context.Context, w io.Writer, data *dataset.Source, extras Extras) ([]string, error) {
	axes := m.view().axes
	if axes == nil {
		return nil, ErrNoAxes
	}
	header := func(b *dataset.Batch) []string {
		names := numbered("axis", axes.Rows())
		if b.Label != nil {
			names = append(names, cmp.Or(m.schema.Label, "label"))
		}
		return names
	}
	projection := axes.Transpose()
	return m.writeCSV(ctx, w, data, extras.Verbatim, header, func(p *piece, b *dataset.Batch, lo, hi int) error {
		reduced := m.project(b.Values.View(lo, 0, hi-lo, m.width), projection)
		for i := range reduced.Rows() {
			p.startRow(b, lo+i)
			if b.Empty != nil && b.Empty[lo+i] {
				p.blankRow(len(header(b)))
				continue
			}
			p.values(reduced.Row(i))
			if math.IsNaN(reduced.At(i, 0)) {
				p.missing++
			}
			if b.Label != nil && b.Class[lo+i] >= 0 {
				p.field(labelField(&p.csv, b.Label[lo+i]))
			} else if b.Label != nil {
				p.field(p.csv.Field(b.Label[lo+i]))
			}
			p.endRow()
		}
		return nil
	})
}

// writeCSV streams the data through fill, which writes rows lo to hi of a batch
// into a piece. Pieces are filled side by side and written in order.
func (m *Model) writeCSV(ctx context.Context, w io.Writer, data *dataset.Source, verbatim bool,
	header func(first *dataset.Batch) []string, fill func(p *piece, b *dataset.Batch, lo, hi int) error) ([]string, error) {
	data, err := data.Under(m.schema)
	if err != nil {
		return nil, err
	}
	pieces, size := slices.Repeat([]piece{{csv: safetext.CSV{Verbatim: verbatim}}}, 16), m.blockRows()
	var text []byte
	started := false
	start := func(b *dataset.Batch) {
		names := slices.Concat(b.KeptNames, header(b))
		for j, name := range names {
			names[j] = pieces[0].csv.Field(name)
		}
		text, started = append(text, strings.Join(names, ",")+"\n"...), true
	}
	flush := func() error {
		_, err := w.Write(text)
		text = text[:0]
		return err
	}
	report, err := data.Scan(ctx, func(b *dataset.Batch) error {
		if !started {
			start(b)
		}
		for lo, rows := 0, b.Values.Rows(); lo < rows; lo += len(pieces) * size {
			count := min(len(pieces), (rows-lo+size-1)/size)
			err := parallel.Try(ctx, count, func(i int) error {
				pieces[i].text = pieces[i].text[:0]
				return fill(&pieces[i], b, lo+i*size, min(lo+(i+1)*size, rows))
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
	})
	if err != nil {
		return nil, err
	}
	if !started {
		start(new(dataset.Batch))
	}
	return append(report.Notes(), writingNotes(pieces)...), flush()
}

func writingNotes(pieces []piece) (notes []string) {
	var missing, rejected int64
	for _, p := range pieces {
		if notes == nil {
			notes = p.csv.Notes()
		}
		missing, rejected = missing+p.missing, rejected+p.rejected
	}
	if missing > 0 {
		notes = append(notes, fmt.Sprintf("No answer for %s with missing values; --missing mean fills those in.", phrase.Count(missing, "row")))
	}
	if rejected > 0 {
		notes = append(notes, fmt.Sprintf("Rejected %s as far from every class.", phrase.Count(rejected, "row")))
	}
	return notes
}

// A piece is some rows of CSV being written. Every field is followed by a
// comma, until endRow turns the last one into a line end.
type piece struct {
	text              []byte
	csv               safetext.CSV
	rowStart          int
	numbers           []float64
	missing, rejected int64
	_                 [64]byte // Keeps neighbouring pieces off one cache line.
}

func (p *piece) startRow(b *dataset.Batch, row int) {
	p.rowStart = len(p.text)
	for _, column := range b.Kept {
		p.field(p.csv.Field(column[row]))
	}
}

func (p *piece) field(text string) { p.text = append(append(p.text, text...), ',') }

func (p *piece) values(values []float64) {
	for _, value := range values {
		if !math.IsNaN(value) {
			p.text = decimal.Append(p.text, value)
		}
		p.text = append(p.text, ',')
	}
}

// blankRow ends a row with so many empty fields.
func (p *piece) blankRow(fields int) {
	for range fields {
		p.field("")
	}
	p.endRow()
}

func (p *piece) endRow() {
	if p.text = p.text[:len(p.text)-1]; len(p.text) == p.rowStart {
		p.text = append(p.text, `""`...) // Readers skip a blank line, and the row with it.
	}
	p.text = append(p.text, '\n')
}
