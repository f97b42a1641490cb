package table

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/discern/discern/internal/phrase"
)

// maxTransposed is the most bytes of text in a table whose samples are in columns, which is held whole.
const maxTransposed = 1 << 30

// firstColumn returns the first field of each record that has the table's length.
func (s *sample) firstColumn() (column record) {
	for _, r := range s.records {
		if !r.comment && s.fits(r) && r.filled > 1 {
			column.fields = append(column.fields, r.fields[0])
		}
	}
	return column
}

// mayTranspose reports whether the table has the shape of one with samples in columns:
// a first column that could name features, beside several that are mostly numbers.
func (s *sample) mayTranspose() bool {
	numeric := 0
	for _, isNumeric := range s.numericColumns() {
		if isNumeric {
			numeric++
		}
	}
	names := s.firstColumn()
	return s.width > 3 && 2*numeric > s.width && 10*names.distinct() >= 8*(len(names.fields)-2)
}

// hasNamesDown reports whether the expected names stand in the first column, and not in a header.
func (s *sample) hasNamesDown(names []string) bool {
	column := s.firstColumn()
	if len(names) == 0 || len(column.fields) == 0 || column.fields[0].Kind == Number {
		return false
	}
	known := nameSet(names)
	found := column.countNames(known)
	return found >= 2 && 2*found > min(len(known), len(column.fields)) && s.knownHeader(s.records, names, known) < 0
}

// isScale reports whether a record's numbers are many, and all rise or all fall, as wavelengths do.
func (r record) isScale() bool {
	var numbers []float64
	for _, w := range r.fields {
		if w.Kind == Number {
			numbers = append(numbers, w.Value)
		}
	}
	if len(numbers) < 8 || len(slices.Compact(slices.Clone(numbers))) < len(numbers) {
		return false
	}
	if numbers[0] > numbers[1] {
		slices.Reverse(numbers)
	}
	return slices.IsSorted(numbers)
}

// A transposer writes each column of a table as a line.
type transposer struct {
	dialect
	file  string
	width int
	rows  [][]byte // what is left of each, with its line feed
	done  int      // columns
}

// openTransposed reads all the text of which s is the start, and opens it with rows and columns exchanged.
func openTransposed(layout *Layout, text *lines, s *sample, o Options) (format, error) {
	if top := slices.IndexFunc(s.records, func(r record) bool { return !r.comment && s.mayName(r) }); top > 0 {
		text.skip(s.records[top-1].end)
	}
	t := &transposer{dialect: s.dialect, file: layout.File, width: s.width}
	if err := t.load(text); err != nil {
		return nil, err
	}
	layout.Remark("Took each column of %s as a sample, and each row as a feature.", layout.File)
	layout.File += " (transposed)"
	o.Transpose, o.Skip, o.Separator, o.rewritten = false, 0, t.outputSeparator(), true
	o.Header = o.Header || !o.NoHeader && s.firstColumn().isScale()
	layout.percents = nil // Those were of other columns.
	return openText(layout, &lineReader{next: t.appendColumn}, o)
}

func (t *transposer) outputSeparator() byte {
	if t.runs {
		return '|'
	}
	return t.separator
}

// load holds the rest of the text.
func (t *transposer) load(text *lines) error {
	for size := 0; size <= maxTransposed; {
		var b Block
		if err := text.take(&b, t.afterLastRecord); err != nil {
			return unlessEOF(err)
		}
		size += len(b.raw)
		for line, rest := b.first, b.raw; len(rest) > 0; {
			n, problem := t.addRow(rest)
			if problem != "" {
				return Errorf(t.file, line, "%s", problem)
			}
			line += int64(bytes.Count(rest[:n], newline))
			rest = rest[n:]
		}
	}
	return Errorf(t.file, 0, "a table to transpose is held in memory, and this is past the limit of %d MB",
		maxTransposed>>20)
}

// addRow takes the record that starts text, and returns its length.
func (t *transposer) addRow(text []byte) (n int, problem string) {
	fields, used := 0, 0
	for ; n == 0 || text[n-1] != '\n'; n++ {
		content, end, err := t.field(text, n)
		if err != nil {
			return 0, err.Error()
		}
		n, fields = end, fields+1
		if len(content) > 0 {
			used = fields
		}
	}
	switch row := text[:n]; {
	case used == 0:
	case len(t.rows) == MaxColumns:
		return 0, "transposed, the table has more columns than the limit of " + strconv.Itoa(MaxColumns)
	case fields == t.width-1 && len(t.rows) == 0: // R writes nothing above the rows' names.
		t.rows = append(t.rows, slices.Concat([]byte{'"', '"', t.separator}, row))
	case fields >= t.width && used <= t.width:
		t.rows = append(t.rows, row)
	case !isComment(row):
		return 0, fmt.Sprintf("%s where the table has %d", phrase.Count(fields, "field"), t.width)
	}
	return n, ""
}

func (t *transposer) appendColumn(line []byte) ([]byte, error) {
	if t.done == t.width || len(t.rows) == 0 {
		return line, io.EOF
	}
	t.done++
	separator := t.outputSeparator()
	for i, row := range t.rows {
		content, end, err := t.field(row, 0)
		if err != nil {
			return line, Errorf(t.file, 0, "%v", err)
		}
		line = append(appendField(line, content, separator, isQuoted(row[:end])), separator)
		t.rows[i] = row[min(end+1, len(row)-1):]
	}
	line[len(line)-1] = '\n'
	return line, nil
}
