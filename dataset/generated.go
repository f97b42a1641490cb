package dataset

import (
	"cmp"
	"context"

	"github.com/discern/discern/dataset/internal/table"
)

// generated is the origin of rows that a function writes cell by cell.
type generated struct {
	layout    table.Layout
	notations []table.Notation // of the columns that are written as text
	write     func(ctx context.Context, w *rowWriter) error
}

func (g *generated) fixed() table.Layout { return g.layout }

func (g *generated) read(ctx context.Context, s *Source, p pass) error {
	modes, err := p.prepare(&g.layout)
	if err != nil {
		return err
	}
	w := &rowWriter{ctx: ctx, visit: p.visit, keepEmpty: s.options.applies()}
	w.block.Reset(g.layout.File, 1, modes, table.NewMarkers(s.options.markers()))
	w.block.Notations = g.notations
	if err := g.write(ctx, w); err != nil {
		return err
	}
	return w.flush()
}

// A rowWriter gathers rows into blocks, and hands each to a pass.
type rowWriter struct {
	ctx       context.Context
	visit     func(*table.Block) error
	keepEmpty bool
	block     table.Block
	row       []float64
	column    int // the next to write in row
}

func (w *rowWriter) flush() error {
	defer w.block.Advance(w.block.Rows)
	if err := cmp.Or(w.block.Finish(), w.ctx.Err()); err != nil {
		return err
	}
	if !w.keepEmpty {
		w.block.DropEmpty()
	}
	if w.block.Rows == 0 {
		return nil
	}
	return w.visit(&w.block)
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
func (w *rowWriter) text(text []byte)     { w.cell(w.block.TextCell(w.column, text)) }
