package dataset

import (
	"cmp"
	"context"

	"github.com/discern/discern/dataset/internal/table"
)

// generated is the origin of rows that a function writes cell by cell.
type generated struct {
	layout  table.Layout
	write   func(ctx context.Context, w *rowWriter) error
	options Options
}

func (g *generated) streamed() bool     { return false }
func (g *generated) checkReplay() error { return nil }

func (g *generated) with(o Options) (origin, error) {
	return &generated{g.layout, g.write, o}, o.Check()
}

func (g *generated) read(ctx context.Context, p pass) error {
	layout := g.layout
	modes, err := p.prepare(&layout)
	if err != nil {
		return err
	}
	w := newRowWriter(ctx, p, &layout, modes, &g.options, 0)
	if err := g.write(ctx, w); err != nil {
		return err
	}
	return w.flush()
}

// A rowWriter gathers rows into blocks, and hands each to a pass.
type rowWriter struct {
	block  table.Block
	row    []float64
	column int // the next to write in row
	flush  func() error
}

// newRowWriter returns one whose first row follows so many others.
func newRowWriter(ctx context.Context, p pass, layout *table.Layout, modes []table.Mode, o *Options, done int) *rowWriter {
	w := new(rowWriter)
	markers := table.NewMarkers(o.markers())
	w.block.Reset(layout.File, int64(done+1), modes, markers)
	w.flush = func() error {
		done += w.block.Rows
		err := cmp.Or(w.block.Finish(), ctx.Err())
		if !o.applies() {
			w.block.DropEmpty()
		}
		if err == nil && w.block.Rows > 0 {
			err = p.visit(&w.block)
		}
		w.block.Reset(layout.File, int64(done+1), modes, markers)
		return err
	}
	return w
}

// nextRow starts a row, whose cells must then all be written, in order.
func (w *rowWriter) nextRow() (err error) {
	if len(w.block.Cells) >= table.BlockCells {
		err = w.flush()
	}
	w.row, w.column = w.block.AddRow(), 0
	return err
}

func (w *rowWriter) cell(cell float64) {
	w.row[w.column] = cell
	w.column++
}

func (w *rowWriter) number(value float64) { w.cell(w.block.NumberCell(w.column, value, 64)) }
func (w *rowWriter) word(word table.Word) { w.cell(w.block.WordCell(w.column, word)) }
func (w *rowWriter) text(text string)     { w.cell(w.block.TextCell(w.column, []byte(text))) }
