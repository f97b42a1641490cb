package dataset

import (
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
	held := &heldRecords{width: len(header), index: map[string]int{}}
	row := 0
	for record := range records {
		row++
		for j, value := range record {
			if err := held.add(value); err != nil {
				return nil, fmt.Errorf("record %d, value %d: %w", row, j+1, err)
			}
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

// heldRecords is a compact copy of some records.
type heldRecords struct {
	width int
	cells []float64 // a finite number, or a NaN whose payload is the index of a text
	texts []string
	index map[string]int // of texts
}

func (h *heldRecords) add(value any) error {
	number, text, err := fieldOf(value)
	if math.IsNaN(number) {
		i, seen := h.index[text]
		if !seen {
			i = len(h.texts)
			h.index[text] = i
			h.texts = append(h.texts, text)
		}
		number = math.Float64frombits(0x7ff8<<48 | uint64(i))
	}
	h.cells = append(h.cells, number)
	return err
}

// sample returns the texts in the first records, with a missing value in place of each number.
func (h *heldRecords) sample(markers table.Markers) (rows [][]table.Word) {
	const enough = 20_000 // cells
	for record := range slices.Chunk(h.cells[:min(len(h.cells), max(enough, h.width))], h.width) {
		row := make([]table.Word, len(record))
		for j, cell := range record {
			if math.IsNaN(cell) {
				row[j] = markers.ReadSample(h.text(cell))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (h *heldRecords) text(cell float64) string { return h.texts[uint32(math.Float64bits(cell))] }

func (h *heldRecords) write(_ context.Context, w *rowWriter) error {
	for record := range slices.Chunk(h.cells, h.width) {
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
			text := h.text(cell)
			w.text(text)
			empty = empty && strings.TrimSpace(text) == ""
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
