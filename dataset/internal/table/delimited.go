package table

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/discern/discern/internal/decimal"
	"github.com/discern/discern/internal/phrase"
)

// delimited is the format of text whose fields have a separator between them.
type delimited struct {
	dialect
	text      *lines
	width     int
	point     byte       // the decimal mark of most columns
	notations []Notation // of each
	mergeTabs bool       // whether a row that is too long may be read again with runs of tabs merged
	firstLine int64      // of the rows

	named []bool // for each column, whether quotes around a field mark it as a name
}

func (f *delimited) cut(b *Block) error { return f.text.take(b, f.afterLastRow) }

// afterLastRow is afterLastRecord, but stops early among empty rows, since even a
// short line then stands for all of a row's cells.
func (f *delimited) afterLastRow(text []byte) int {
	most := max(1, 4*chunkSize/f.width) // more lines than a chunk has room for, if they are full
	if most >= len(text) || bytes.Count(text, newline) <= most {
		return f.afterLastRecord(text)
	}
	end := 0
	for range most {
		end += bytes.IndexByte(text[end:], '\n') + 1
	}
	if end = f.afterLastRecord(text[:end]); end > 0 {
		return end
	}
	return f.afterLastRecord(text)
}

// quickModes returns the block's modes, but with Text for the columns that have
// another decimal mark than most, so that no short path reads them.
func (f *delimited) quickModes(b *Block) []Mode {
	if !slices.ContainsFunc(f.notations, func(n Notation) bool { return n.Point != f.point }) {
		return b.modes
	}
	modes := slices.Clone(b.modes)
	for j, n := range f.notations {
		if n.Point != f.point {
			modes[j] = Text
		}
	}
	return modes
}

func (f *delimited) parse(b *Block) error {
	b.point, b.Notations = f.point, f.notations
	modes := f.quickModes(b)
	quoted := bytes.IndexByte(b.raw, '"') >= 0
	for text, line := b.raw, b.first; len(text) > 0; line++ {
		row := b.addLine(line)[:f.width]
		n, fields, used, err := f.record(b, row, text, modes, f.named)
		if err == nil && used > f.width && f.mergeTabs {
			m, merged, _, err := dialect{'\t', true, f.quoting}.record(b, row, text, modes, f.named)
			if err == nil && m == n && merged == f.width {
				fields, used = merged, merged
			}
		}
		switch fits := fields >= f.width && used <= f.width; {
		case err != nil:
			return b.Errorf(b.Rows-1, "", "%v", err)
		case used == 0 && f.isRow(text[:n]):
			b.MarkEmpty()
		case used == 0, !fits && text[0] != ';' && isComment(text[:n]):
			b.dropLine()
		case !fits:
			return b.Errorf(b.Rows-1, "", "%s", f.ragged(fields, line == f.firstLine, b.Unended && n == len(text)))
		}
		if quoted {
			line += int64(bytes.Count(text[:n-1], newline))
		}
		text = text[n:]
	}
	return nil
}

// isRow reports whether a line with nothing in its fields is a row all the same.
// In a table of several columns, one with no separator is only a blank line.
func (f *delimited) isRow(line []byte) bool {
	return f.width == 1 || slices.Contains(line, '"') || f.separator != ' ' && slices.Contains(line, f.separator)
}

// record parses the record that starts text into row. It returns the record's
// length in bytes and in fields, and the number of its last field that is not empty.
// In the named columns, a quoted "NA" or its like is a name.
func (d dialect) record(
	b *Block, row []float64, text []byte, modes []Mode, named []bool,
) (n, fields, used int, err error) {
	modes = modes[:len(row)]
	// Runs of plain numbers are read at once, until more tries have failed than have gained a field.
	valuesEnd, gain := 0, 2
	for at := 0; ; at++ {
		if fields < len(row) && modes[fields] == Value && gain > 0 {
			for valuesEnd = max(valuesEnd, fields); valuesEnd < len(modes) && modes[valuesEnd] == Value; {
				valuesEnd++
			}
			count, length := decimal.Fields(row[fields:valuesEnd], text[at:], b.point, d.separator)
			gain += count - 1
			if count > 0 {
				fields += count
				used = fields
				at += length
			}
		}
		if fields < len(row) && modes[fields] == Value {
			// The short path: a plain number, and then at once the field's end.
			for text[at] == ' ' {
				at++
			}
			value, length := decimal.Scan(text[at:], b.point)
			end := at + length
			if text[at] == '"' {
				value, length = decimal.Scan(text[at+1:], b.point)
				if text[at+1+length] == '"' {
					end = at + length + 2
				}
			}
			if c := text[end]; length > 0 && (c == d.separator || c == '\n') {
				row[fields] = value
				fields++
				at, used = end, fields
				if c == '\n' {
					return at + 1, fields, used, nil
				}
				continue
			}
		}
		var content []byte
		start := at
		content, at, err = d.field(text, at)
		if err != nil {
			return 0, 0, 0, err
		}
		if d.runs && len(content) == 0 && bytes.IndexByte(text[start:at], '"') < 0 && text[at] == '\n' {
			return at + 1, fields, used, nil // padding at the line's end
		}
		if fields < len(named) && named[fields] && MeansMissing(string(content)) && isQuoted(text[start:at]) {
			row[fields] = b.WordCell(fields, b.markers.ReadName(string(content)))
		} else if fields < len(row) {
			row[fields] = b.TextCell(fields, content)
		}
		fields++
		if len(content) > 0 {
			used = fields
		}
		if text[at] == '\n' {
			return at + 1, fields, used, nil
		}
	}
}

// ragged describes a row of the wrong length.
func (f *delimited) ragged(fields int, first, unended bool) string {
	problem := fmt.Sprintf("%s where the table has %d", phrase.Count(fields, "field"), f.width)
	switch {
	case first:
		return problem + "; if the table starts further down, use Options.Skip, " +
			"and if it has another separator, Options.Separator"
	case unended && fields < f.width:
		return problem + "; the file seems to be cut short"
	case fields > f.width:
		return problem + "; a field that holds the separator needs quotes"
	}
	return problem
}
