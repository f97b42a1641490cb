package table

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/dataset/internal/xlsx"
)

// A sheetStart is what a sheet's first rows show of the table in it.
type sheetStart struct {
	xlsx.Sheet
	left, width int  // its columns
	rows        int  // how many of the first rows are its own
	numeric     bool // whether at least a third of those hold a number
	kinds       [xlsx.Uncalculated + 1]bool
	percents    map[int]bool // the sheet's columns that have a cell shown as a percentage
}

func readSheetStart(ctx context.Context, book *xlsx.Workbook, sheet xlsx.Sheet) (*sheetStart, error) {
	const enoughRows, enoughCells = 1000, 200_000
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &sheetStart{Sheet: sheet, percents: map[int]bool{}}
	var filled [][]int // the columns of each row's cells
	rows, cells, withNumbers := book.Rows(ctx, sheet), 0, 0
	for len(filled) < enoughRows && cells < enoughCells {
		if err := rows.Next(); err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		var columns []int
		for _, c := range rows.Cells {
			columns, s.kinds[c.Kind] = append(columns, c.Column), true
			if c.Kind == xlsx.Percent {
				s.percents[c.Column] = true
			}
		}
		if slices.ContainsFunc(rows.Cells, isNumberCell) {
			withNumbers++
		}
		filled, cells = append(filled, columns), cells+len(columns)
	}
	if filled != nil {
		s.locate(filled)
		s.numeric = 3*withNumbers >= s.rows
	}
	return s, nil
}

func isNumberCell(c xlsx.Cell) bool { return c.Kind != xlsx.Text }

// locate finds the table's columns: those that many rows fill, and their neighbours up to
// an empty one. That leaves out a title to its left, and notes to its right.
func (s *sheetStart) locate(filled [][]int) {
	lengths := make([]int, len(filled))
	for i, columns := range filled {
		lengths[i] = len(columns)
	}
	slices.Sort(lengths)
	usual := lengths[3*len(lengths)/4]
	var counts []int // of the rows that fill each column
	for _, columns := range filled {
		if 2*len(columns) < usual || len(columns) == 1 && usual > 1 {
			continue
		}
		s.rows++
		counts = append(counts, make([]int, max(0, slices.Max(columns)+1-len(counts)))...)
		for _, j := range columns {
			counts[j]++
		}
	}
	most := slices.Max(counts)
	left := slices.IndexFunc(counts, func(n int) bool { return 2*n >= most })
	right := len(counts) - 1
	for 2*counts[right] < most {
		right--
	}
	for left > 0 && counts[left-1] > 0 {
		left--
	}
	for right+1 < len(counts) && counts[right+1] > 0 {
		right++
	}
	s.left, s.width = left, right-left+1
}

// A sheetWriter writes the table in a sheet as comma-separated text.
type sheetWriter struct {
	*sheetStart
	file string
	rows *xlsx.Rows

	cells []xlsx.Cell // of a row that waits for the lines above it
	lines int         // written so far
	size  int64       // their bytes

	pastHeader bool // whether a row has had a number
}

// appendRow appends the next line. Empty rows after the last cell get none.
func (w *sheetWriter) appendRow(line []byte) ([]byte, error) {
	if len(w.cells) == 0 {
		if err := w.advance(); err != nil {
			return line, inFile(w.file, err)
		}
	}
	w.lines++
	column := w.left
	if w.lines == w.rows.Number {
		w.pastHeader = w.pastHeader || slices.ContainsFunc(w.cells, isNumberCell)
		for _, c := range w.cells {
			if c.Kind == xlsx.Text && w.percents[c.Column] && w.pastHeader {
				c.Text = asFraction(c.Text)
			}
			line = appendCell(appendCommas(line, c.Column-column), c)
			column = c.Column
			if len(line) > MaxLine {
				return nil, Errorf(w.file, int64(w.lines), "the row is longer than the limit of %d MB", MaxLine>>20)
			}
		}
		w.cells = nil
	}
	line = append(appendCommas(line, w.left+w.width-1-column), '\n')
	w.size += int64(len(line))
	if w.size > xlsx.MaxUnpacked || int64(w.rows.Number)*int64(w.width) > maxSheetCells {
		return nil, Errorf(w.file, 0, "the sheet is past the limit of %d million cells or %d MB of text; %s",
			maxSheetCells/1_000_000, xlsx.MaxUnpacked>>20, saveAsCSV)
	}
	return line, nil
}

// asFraction rewrites a text such as "20%" as the cells around it are stored.
func asFraction(text []byte) []byte {
	if w := (Markers{}).ReadSample(string(text)); w.IsPercentage() {
		return strconv.AppendFloat(nil, OfOne.Convert(w.Value), 'f', -1, 64)
	}
	return text
}

// maxSheetCells counts the empty ones too. Full ones would pass the limit on the unpacked size first.
const maxSheetCells = 250_000_000

// advance finds the next row with cells in the table's columns. It passes over lone
// texts after a gap, which are footnotes.
func (w *sheetWriter) advance() error {
	for {
		if err := w.rows.Next(); err != nil {
			return err
		}
		w.cells = slices.DeleteFunc(w.rows.Cells, func(c xlsx.Cell) bool {
			return c.Column < w.left || c.Column >= w.left+w.width
		})
		afterGap := w.lines > 0 && w.rows.Number > w.lines+1
		footnote := afterGap && w.width > 2 && len(w.cells) == 1 && !isNumberCell(w.cells[0])
		if len(w.cells) > 0 && !footnote {
			return nil
		}
	}
}

func appendCommas(line []byte, n int) []byte {
	for range n {
		line = append(line, ',')
	}
	return line
}

var lineEnds = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ")

func appendCell(line []byte, c xlsx.Cell) []byte {
	if c.Kind == xlsx.Error || c.Kind == xlsx.Uncalculated {
		return append(line, "NA"...)
	}
	for _, b := range c.Text {
		if b <= ',' { // Only such a byte needs care, and few numbers have one.
			text := c.Text
			if bytes.ContainsAny(text, "\r\n") { // A line is to be a row of the sheet.
				text = []byte(lineEnds.Replace(string(text)))
			}
			return appendField(line, text, ',', false)
		}
	}
	return append(line, c.Text...)
}
