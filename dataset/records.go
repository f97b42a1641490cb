package dataset

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/note"
)

// FromRecords returns a table of text and numbers, with a record for each row and a
// value in it for each name in the header. The table is read as a file would be, by
// the same options and rules, so "3.5" is a number and "NA" is missing.
//
// A value is a string, a number, a bool, a [time.Time] or nil, which is missing; V may
// be any. FromRecords ranges over the records once, and keeps a copy. An iterator that
// fails can yield its error as a value, and FromRecords returns that.
func FromRecords[V any](header []string, records iter.Seq[[]V], o Options) (*Source, error) {
	if len(header) == 0 || len(header) > table.MaxColumns {
		return nil, fmt.Errorf("the header has %d names; it needs from 1 to %d", len(header), table.MaxColumns)
	}
	if o.Labels != "" {
		return nil, note.Errorf("Options.Labels is for files; make the labels a column of the records")
	}
	held := &heldRecords{width: len(header)}
	row := 0
	for record := range records {
		row++
		if j, err := held.lastPage().add(record); err != nil {
			return nil, fmt.Errorf("record %d, value %d: %w", row, j+1, err)
		}
		if len(record) != len(header) {
			return nil, raggedRow(row, len(record), len(header), "the header")
		}
	}
	if err := checkUTF8("name", header); err != nil {
		return nil, err
	}
	layout := table.Layout{File: "the records", Header: true, Fields: len(header), Files: 1}
	for _, name := range header {
		layout.Names = append(layout.Names, strings.TrimSpace(name))
	}
	layout.Sample = held.sample(table.NewMarkers(o.markers()))
	notations, _ := layout.Notations(o.decimalMark(), ',')
	layout.Sample = nil
	return newSource(&generated{layout: layout, notations: notations, write: held.write}, o)
}

// heldRecords is a compact copy of some records. It is in pages, so that growing copies nothing.
type heldRecords struct {
	width int
	pages []*page
}

// A page is some whole records.
type page struct {
	cells []float64 // a finite number, or a NaN whose payload is the index of a text
	text  []byte    // all the texts, end to end
	ends  []int     // of each text, after a first 0
}

// lastPage returns one that has room for a record.
func (h *heldRecords) lastPage() *page {
	const pageCells = 1 << 14
	last := new(page)
	if len(h.pages) > 0 {
		last = h.pages[len(h.pages)-1]
	}
	if len(h.pages) == 0 || len(last.cells) >= pageCells {
		h.pages = append(h.pages, &page{ // It is likely to be as large as the last.
			cells: make([]float64, 0, len(last.cells)), text: make([]byte, 0, len(last.text)*9/8),
			ends: make([]int, 1, 1+len(last.ends)),
		})
	}
	return h.pages[len(h.pages)-1]
}

// add appends a record. If a value is of no use, it returns its place.
func (p *page) add[V any](record []V) (place int, err error) {
	if texts, ok := any(record).([]string); ok { // That spares each its conversion to any.
		for _, text := range texts {
			p.addText(text)
		}
		return 0, nil
	}
	for j, value := range record {
		number, isFloat := any(value).(float64)
		var text string
		if !isFloat || number-number != 0 {
			number, text, err = fieldOf(value)
		}
		switch {
		case err != nil:
			return j, err
		case math.IsNaN(number):
			p.addText(text)
		default:
			p.cells = append(p.cells, number)
		}
	}
	return 0, nil
}

func (p *page) addText(text string) {
	p.cells = append(p.cells, math.Float64frombits(0x7ff8<<48|uint64(len(p.ends))))
	p.text = append(p.text, text...)
	p.ends = append(p.ends, len(p.text))
}

func (p *page) textOf(cell float64) []byte {
	i := uint32(math.Float64bits(cell))
	return p.text[p.ends[i-1]:p.ends[i]]
}

// all yields each record's cells, with its page.
func (h *heldRecords) all(yield func(*page, []float64) bool) {
	for _, p := range h.pages {
		for record := range slices.Chunk(p.cells, h.width) {
			if !yield(p, record) {
				return
			}
		}
	}
}

// sample returns the texts in the first records, with a missing value in place of each number.
func (h *heldRecords) sample(markers table.Markers) (rows [][]table.Word) {
	const enough = 20_000 // cells
	for p, record := range h.all {
		if len(rows)*h.width >= enough {
			break
		}
		row := make([]table.Word, len(record))
		for j, cell := range record {
			if math.IsNaN(cell) {
				row[j] = markers.ReadSample(string(p.textOf(cell)))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (h *heldRecords) write(_ context.Context, w *rowWriter) error {
	for p, record := range h.all {
		if err := w.nextRow(); err != nil {
			return err
		}
		empty := true
		for _, cell := range record {
			if !math.IsNaN(cell) {
				w.number(cell)
				empty = false
				continue
			}
			text := p.textOf(cell)
			w.text(text)
			empty = empty && len(bytes.TrimSpace(text)) == 0
		}
		if empty {
			w.block.MarkEmpty()
		}
	}
	return nil
}

// fieldOf returns a program's value as a finite number, or else as NaN and the text that
// a file would have for it.
func fieldOf(value any) (number float64, text string, err error) {
	switch value := value.(type) {
	case string:
		return math.NaN(), value, nil
	case []byte:
		return math.NaN(), string(value), nil
	case time.Time:
		return math.NaN(), value.Format(time.RFC3339Nano), nil
	case error:
		return 0, "", value
	}
	switch v := reflect.ValueOf(value); {
	case !v.IsValid(), v.Kind() == reflect.Pointer && v.IsNil(), v.CanFloat() && math.IsNaN(v.Float()):
		return math.NaN(), "", nil
	case v.Kind() == reflect.Pointer:
		return fieldOf(v.Elem().Interface())
	case v.CanFloat() && !math.IsInf(v.Float(), 0):
		return v.Float(), "", nil
	case v.CanInt() && isWhole(float64(v.Int())):
		return float64(v.Int()), "", nil
	case v.CanUint() && isWhole(float64(v.Uint())):
		return float64(v.Uint()), "", nil
	case v.CanFloat(), v.CanInt(), v.CanUint(), v.Kind() == reflect.Bool:
		return math.NaN(), fmt.Sprint(value), nil
	case v.Kind() == reflect.String:
		return math.NaN(), v.String(), nil
	}
	return 0, "", fmt.Errorf("a %T is neither text nor a number", value)
}
