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
	"github.com/discern/discern/matrix"
)

// Extras are the optional columns of WritePredictions.
type Extras struct {
	Posteriors bool // p_<class> for each class
	Likelihood bool // see Model.Likelihoods
}

// WritePredictions writes CSV with one row for each row of data: its kept
// columns, "predicted", and the extras. Fields are empty where there is no
// answer. It returns notes on what was read, and on the rows left unanswered.
func (m *Model) WritePredictions(ctx context.Context, w io.Writer, data *dataset.Source, extras Extras) ([]string, error) {
	header, labels := []string{"predicted"}, make([]string, len(m.shares))
	for k, class := range m.schema.Classes {
		labels[k] = safetext.CSV(class)
		if extras.Posteriors {
			header = append(header, "p_"+class)
		}
	}
	if extras.Likelihood {
		header = append(header, "likelihood")
	}
	return m.writeCSV(ctx, w, data, func(*dataset.Batch) []string { return header }, func(p *piece, b *dataset.Batch, lo, hi int) (err error) {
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
			switch class {
			case Missing:
				p.missing++
				p.field("")
			case Rejected:
				p.rejected++
				p.field("")
			default:
				p.field(labels[class])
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

// WriteAxes writes CSV with one row for each row of data: its kept columns, its
// coordinates on the model's Axes, and its label if the data has one. It
// returns notes, as WritePredictions does.
func (m *Model) WriteAxes(ctx context.Context, w io.Writer, data *dataset.Source) ([]string, error) {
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
	return m.writeCSV(ctx, w, data, header, func(p *piece, b *dataset.Batch, lo, hi int) error {
		reduced := m.project(b.Values.View(lo, 0, hi-lo, m.width), projection)
		for i := range reduced.Rows() {
			p.startRow(b, lo+i)
			p.values(reduced.Row(i))
			if math.IsNaN(reduced.At(i, 0)) {
				p.missing++
			}
			if b.Label != nil {
				p.field(safetext.CSV(b.Label[lo+i]))
			}
			p.endRow()
		}
		return nil
	})
}

// writeCSV streams the data through fill, which writes rows lo to hi of a batch
// into a piece. Pieces are filled side by side and written in order.
func (m *Model) writeCSV(ctx context.Context, w io.Writer, data *dataset.Source,
	header func(first *dataset.Batch) []string, fill func(p *piece, b *dataset.Batch, lo, hi int) error) ([]string, error) {
	data, err := data.Under(m.schema)
	if err != nil {
		return nil, err
	}
	var text []byte
	started := false
	start := func(b *dataset.Batch) {
		names := slices.Concat(b.KeptNames, header(b))
		for j, name := range names {
			names[j] = safetext.CSV(name)
		}
		text, started = append(text, strings.Join(names, ",")+"\n"...), true
	}
	flush := func() error {
		_, err := w.Write(text)
		text = text[:0]
		return err
	}
	pieces, size := make([]piece, 16), m.blockRows()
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
	return append(report.Notes(), unanswered(pieces)...), flush()
}

func unanswered(pieces []piece) (notes []string) {
	var missing, rejected int64
	for _, p := range pieces {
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
	rowStart          int
	numbers           []float64
	missing, rejected int64
	_                 [64]byte // Keeps neighbouring pieces off one cache line.
}

func (p *piece) startRow(b *dataset.Batch, row int) {
	p.rowStart = len(p.text)
	for _, column := range b.Kept {
		p.field(safetext.CSV(column[row]))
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

func (p *piece) endRow() {
	if p.text = p.text[:len(p.text)-1]; len(p.text) == p.rowStart {
		p.text = append(p.text, `""`...) // Readers skip a blank line, and the row with it.
	}
	p.text = append(p.text, '\n')
}
