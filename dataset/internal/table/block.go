package table

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"unicode/utf8"

	"github.com/discern/discern/internal/decimal"
	"github.com/discern/discern/internal/safetext"
)

// A Mode says how much of a column is wanted.
type Mode uint8

// The modes.
const (
	Value Mode = iota // numbers as numbers, the rest as words
	Text              // everything as words, so that a number keeps its spelling
	Skip              // nothing; the cells are undefined
	Key               // only what [Block.Key] needs
)

// BlockCells is about the most cells in a block of more than one row.
const BlockCells = 256 << 10

// A Block is some consecutive rows. Each cell is a finite number, or a NaN
// whose payload is the index of a word; so rows of numbers are ready for use.
type Block struct {
	Rows, Width int
	Cells       []float64  // row by row
	Worded      []bool     // for each column, whether any of its cells may be a word
	Empty       []int      // the rows that have nothing in any field, in order
	Unended     bool       // whether the last row ends the file with no line end
	Offset      int64      // how many of the file's bytes had been read when it was cut
	Before      int64      // how many rows of data, empty ones too, came before it; its receiver counts them
	Notations   []Notation // of the first columns; the others' is Plain

	file    string
	lines   []int64 // of each row; empty for data that has no lines
	dropped []int   // the rows that DropEmpty removed, which still count in messages
	first   int64   // the number of the first line or row
	modes   []Mode
	markers Markers
	point   byte
	words   []Word
	index   [4]map[string]float64 // the cell for each field's text, in each notation
	given   map[given]float64     // the cell for each word whose meaning was given
	raw     []byte
}

type given struct {
	text string
	kind Kind
}

// Reset empties b, for rows of len(modes) cells whose first has the given number.
func (b *Block) Reset(file string, first int64, modes []Mode, markers Markers) {
	b.file, b.first, b.modes, b.markers, b.point = file, first, modes, markers, '.'
	b.Rows, b.Unended = 0, false
	b.Cells, b.lines = b.Cells[:0], b.lines[:0]
	b.Empty, b.dropped = nil, nil
	b.words = append(b.words[:0], Word{Value: math.NaN()})
	if b.given == nil {
		b.index, b.given = [...]map[string]float64{{}, {}, {}, {}}, map[given]float64{}
	}
	for _, cells := range b.index {
		clear(cells)
	}
	clear(b.given)
	b.setWidth(len(modes))
}

// Advance empties b, for rows like its own that start so many further on.
func (b *Block) Advance(rows int) {
	b.Reset(b.file, b.first+int64(rows), b.modes, b.markers)
	b.Before += int64(rows)
}

func (b *Block) setWidth(width int) {
	b.Width = width
	b.Worded = append(b.Worded[:0], make([]bool, width)...)
}

// File returns the name of the file that the rows are from.
func (b *Block) File() string { return b.file }

// Row returns the cells of a row.
func (b *Block) Row(i int) []float64 { return b.Cells[i*b.Width:][:b.Width] }

// Word returns what a cell holds. A number read in Value mode has no text.
func (b *Block) Word(row, column int) Word {
	cell := b.Cells[row*b.Width+column]
	if !math.IsNaN(cell) {
		return Word{Kind: Number, Value: cell}
	}
	return *b.WordOf(cell)
}

// WordOf returns the word of a cell that is NaN. It is quicker than Word in a loop over the cells.
func (b *Block) WordOf(cell float64) *Word { return &b.words[WordIndex(cell)] }

// WordIndex numbers the distinct words of a block from 0, given a cell that is NaN.
func WordIndex(cell float64) int { return int(uint32(math.Float64bits(cell))) }

// Errorf returns an [Error] in a row of b.
func (b *Block) Errorf(row int, column, format string, args ...any) *Error {
	e := &Error{File: b.file, Column: column, Problem: fmt.Sprintf(format, args...)}
	row = b.original(row)
	if len(b.lines) > 0 {
		e.Line = b.lines[row]
	} else {
		e.Row = b.first + int64(row)
	}
	return e
}

// Number returns a row's number among all the rows of data, from 1.
func (b *Block) Number(row int) int64 { return b.Before + int64(b.original(row)) + 1 }

// original returns the index that a row had before [Block.DropEmpty].
func (b *Block) original(row int) int {
	return row + sort.Search(len(b.dropped), func(k int) bool { return b.dropped[k]-k > row })
}

// AddRow appends a row of undefined cells, and returns it.
func (b *Block) AddRow() []float64 {
	b.Rows++
	b.Cells = slices.Grow(b.Cells, b.Width)[:b.Rows*b.Width]
	return b.Row(b.Rows - 1)
}

func (b *Block) addLine(line int64) []float64 {
	b.lines = append(b.lines, line)
	return b.AddRow()
}

func (b *Block) dropLine() {
	b.Rows--
	b.Cells, b.lines = b.Cells[:b.Rows*b.Width], b.lines[:b.Rows]
}

// MarkEmpty makes the last row an empty one.
func (b *Block) MarkEmpty() {
	row := b.Row(b.Rows - 1)
	for j := range row {
		row[j], b.Worded[j] = box(0), true
	}
	b.Empty = append(b.Empty, b.Rows-1)
}

// IsEmpty reports whether a row is among the Empty ones.
func (b *Block) IsEmpty(row int) bool {
	_, found := slices.BinarySearch(b.Empty, row)
	return found
}

// DropEmpty removes the Empty rows.
func (b *Block) DropEmpty() {
	if len(b.Empty) == 0 {
		return
	}
	kept := 0
	for i := range b.Rows {
		if !b.IsEmpty(i) {
			copy(b.Row(kept), b.Row(i))
			kept++
		}
	}
	b.Rows, b.Cells = kept, b.Cells[:kept*b.Width]
	b.Empty, b.dropped = nil, b.Empty
}

func (b *Block) mode(column int) Mode {
	if column < len(b.modes) {
		return b.modes[column]
	}
	return Value
}

// box returns the cell that stands for the word with the given index.
func box(index int) float64 { return math.Float64frombits(0x7ff8<<48 | uint64(index)) }

// WordCell returns the cell for w in a column.
func (b *Block) WordCell(column int, w Word) float64 {
	b.Worded[column] = true
	cell, ok := b.given[given{w.Text, w.Kind}]
	if !ok {
		cell = b.addWord(w)
		b.given[given{w.Text, w.Kind}] = cell
	}
	return cell
}

func (b *Block) addWord(w Word) (cell float64) {
	b.words = append(b.words, w)
	return box(len(b.words) - 1)
}

// TextCell returns the cell for a field's text.
func (b *Block) TextCell(column int, text []byte) float64 {
	n := Plain
	if column < len(b.Notations) {
		n = b.Notations[column]
	}
	switch b.mode(column) {
	case Skip:
		return 0
	case Key:
		return b.keyCell(column, text)
	case Value:
		if value, ok := decimal.Parse(text, n.Point); ok && !math.IsInf(value, 0) {
			return value
		}
	}
	b.Worded[column] = true
	cells := b.index[n.index()]
	cell, ok := cells[string(text)]
	if !ok {
		key := string(text)
		w := b.markers.Read(safetext.Unguard(key), n)
		w.DecimalComma = w.DecimalComma && b.point == ','
		cell = b.addWord(w)
		cells[key] = cell
	}
	return cell
}

// NumberCell returns the cell for any float64, which had the given size in bits.
func (b *Block) NumberCell(column int, value float64, size int) float64 {
	if value-value == 0 && b.mode(column) != Text {
		return value
	}
	format := byte('g')
	if value == math.Trunc(value) && math.Abs(value) < 1e21 {
		format = 'f'
	}
	var text [32]byte
	return b.TextCell(column, strconv.AppendFloat(text[:0], value, format, -1, size))
}

// Finish completes a block whose rows have all been added.
func (b *Block) Finish() error {
	for _, marker := range b.markers.numbers {
		for i, cell := range b.Cells {
			if cell == marker {
				b.Cells[i], b.Worded[i%b.Width] = box(0), true
			}
		}
	}
	for index, w := range b.words {
		if !utf8.ValidString(w.Text) {
			holdsIt := func(cell float64) bool { return math.Float64bits(cell) == math.Float64bits(box(index)) }
			if at := slices.IndexFunc(b.Cells, holdsIt); at >= 0 {
				return b.Errorf(at/b.Width, "", notUTF8)
			}
		}
	}
	return nil
}

// Permute moves each column j of the first len(to) to to[j].
func (b *Block) Permute(to []int) {
	old := make([]float64, len(to))
	for i := range b.Rows {
		row := b.Row(i)
		copy(old, row)
		for j, cell := range old {
			row[to[j]] = cell
		}
	}
	for j, worded := range slices.Clone(b.Worded[:len(to)]) {
		b.Worded[to[j]] = worded
	}
}

// Keep returns a copy of b for reading only, and about how many bytes it holds.
func (b *Block) Keep() (kept *Block, size int) {
	for _, w := range b.words {
		size += 40 + len(w.Text)
	}
	return &Block{
		Rows: b.Rows, Width: b.Width, Unended: b.Unended, Before: b.Before, file: b.file, first: b.first,
		Cells: slices.Clone(b.Cells), Worded: slices.Clone(b.Worded), Empty: slices.Clone(b.Empty),
		lines: slices.Clone(b.lines), words: slices.Clone(b.words), dropped: b.dropped,
	}, size + 8*(len(b.Cells)+len(b.lines)) + b.Width
}
