package xlsx

import (
	"bytes"
	"context"
	"io"
	"strconv"

	"github.com/discern/discern/internal/decimal"
)

// The size of a sheet.
const (
	maxRows    = 1 << 20
	maxColumns = 1 << 14
)

// A Kind is what a cell holds.
type Kind uint8

// The kinds of cell.
const (
	Number       Kind = iota
	Percent           // a number that is shown as a percentage; 0.2 for 20%
	Text              // also TRUE or FALSE, and a date as 2024-01-31 or 2024-01-31 12:30:00
	Error             // such as #DIV/0!
	Uncalculated      // a formula with no stored result, and so no text
)

// A Cell is one that is not empty.
type Cell struct {
	Column int // from 0
	Kind   Kind
	Text   []byte
}

// Rows reads the rows of a sheet that have anything in them.
type Rows struct {
	Number int    // of the current row, from 1
	Cells  []Cell // of that row, from the left; valid until the next

	book    *Workbook
	scanner *scanner
	text    []byte // holds that of the cells
	started bool   // whether the sheet's data has begun
	ended   bool
}

// Rows starts to read a sheet. It holds a goroutine until ctx is done or the rows have ended.
func (w *Workbook) Rows(ctx context.Context, s Sheet) *Rows {
	return &Rows{book: w, scanner: scan(ctx, s.part)}
}

// Next moves to the next row. It returns io.EOF after the last, once the sheet's checksum has been compared.
func (r *Rows) Next() error {
	r.Cells, r.text = r.Cells[:0], r.text[:0]
	for s := r.scanner; len(r.Cells) == 0; {
		err := s.next(nil)
		switch {
		case err == io.EOF && !r.ended:
			return damaged("a sheet's rows do not end")
		case err != nil:
		case s.is("sheetData"):
			r.started, r.ended = true, s.closes
		case s.is("row") && s.opens && r.started && !r.ended:
			err = r.readRow()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Rows) readRow() error {
	s := r.scanner
	number, ok := r.Number+1, true
	if s.ref != nil {
		number, ok = parseIndex(s.ref)
	}
	if !ok || number <= r.Number || number > maxRows {
		return damaged("its rows are out of order, or too many")
	}
	r.Number = number
	for next, open := 0, !s.closes; open; open = !s.closes || !s.is("row") {
		if err := s.within(nil); err != nil {
			return err
		}
		if !s.opens || !s.is("c") {
			continue
		}
		column := next
		if s.ref != nil {
			column = columnOf(s.ref)
		}
		if column < next || column >= maxColumns {
			return damaged("its cells are out of order, or too many")
		}
		next = column + 1
		if err := r.readCell(column); err != nil {
			return err
		}
	}
	return nil
}

// columnOf returns the column of a reference such as "AB12", from 0.
func columnOf(ref []byte) int {
	column := 0
	for i := 0; i < min(len(ref), 4) && ref[i] > '9'; i++ {
		column = 26*column + int(ref[i]|0x20-'a') + 1
	}
	return column - 1
}

// The values of a cell's attribute t, but for that of a number.
const (
	shared  = "s"
	boolean = "b"
	failed  = "e"
	other   = "str" // and "inlineStr", and "d" for a date that is written out
)

func typeOf(attribute []byte) string {
	switch string(attribute) {
	case "", "n":
		return ""
	case shared:
		return shared
	case boolean:
		return boolean
	case failed:
		return failed
	}
	return other
}

func (r *Rows) readCell(column int) error {
	s, start := r.scanner, len(r.text)
	kind, shown := typeOf(s.kind), general
	if i, _ := parseIndex(s.style); 0 <= i && i < len(r.book.styles) {
		shown = r.book.styles[i]
	}
	text, formula, err := s.appendContent(r.text, "c")
	if err != nil {
		return err
	}
	r.text = text
	c := Cell{column, Text, text[start:]}
	switch {
	case len(c.Text) == 0 && formula && kind == "":
		c.Kind = Uncalculated
	case len(c.Text) == 0:
	case kind == "":
		c = r.number(c, shown)
	case kind == shared:
		c.Text, err = r.book.strings.at(c.Text)
	case kind == boolean && (c.Text[0] == '1' || c.Text[0] == 't'):
		c.Text = []byte("TRUE")
	case kind == boolean:
		c.Text = []byte("FALSE")
	case kind == failed:
		c.Kind = Error
	default:
		c.Text = unescape(c.Text)
	}
	if c.Kind != Text || len(bytes.TrimSpace(c.Text)) > 0 {
		r.Cells = append(r.Cells, c)
	}
	return err
}

// number completes a cell that holds a number.
func (r *Rows) number(c Cell, shown style) Cell {
	c.Kind = Number
	if shown == percent {
		c.Kind = Percent
	}
	if shown != date && !isNoisy(c.Text) {
		return c
	}
	value, ok := decimal.Parse(c.Text, '.')
	start := len(r.text)
	switch {
	case !ok:
		return c
	case shown == date && 0 <= value && value <= lastDay:
		c.Kind, r.text = Text, r.book.epoch.appendDate(r.text, value)
	default:
		r.text = strconv.AppendFloat(r.text, value, 'g', -1, 64)
	}
	c.Text = r.text[start:]
	return c
}

// isNoisy reports whether a number is written as Excel writes 1.1, as 1.1000000000000001,
// which would make an ugly name for a class or a column.
func isNoisy(number []byte) bool {
	const digits = 16
	if len(number) <= digits {
		return false
	}
	run := string(number[11:15])
	return (run == "0000" || run == "9999") && bytes.IndexByte(number, '.') >= 0
}
