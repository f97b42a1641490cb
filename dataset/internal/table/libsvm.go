package table

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/discern/discern/internal/decimal"
	"github.com/discern/discern/internal/phrase"
)

// libsvm is the format of lines "label index:value index:value ...", whose
// indices rise and whose other values are 0. As in SVMlight, a "qid:" may
// follow the label and "#" starts a comment. The label is the first column.
type libsvm struct {
	text  *lines
	base  int  // the first index
	width int  // columns so far
	fixed bool // whether indices outside the columns are passed over
}

// SparseName returns the name of a column of a LIBSVM file.
func SparseName(column int, zeroBased bool) string {
	if zeroBased {
		column--
	}
	return "feature " + strconv.Itoa(column)
}

// isLIBSVM judges by the first line that has more than a label.
func isLIBSVM(sample []byte) bool {
	for line := range bytes.Lines(sample) {
		label, pairs := splitLabel(line)
		if len(pairs) == 0 {
			if _, ok := decimal.Parse(bytes.ReplaceAll(label, []byte(","), nil), '.'); ok || len(label) == 0 {
				continue
			}
			return false
		}
		for pair := range bytes.FieldsSeq(pairs) {
			if _, value, ok := splitPair(pair); !ok || bytes.ContainsAny(value, ",;:|") {
				return false
			}
		}
		severalPairs := bytes.Count(pairs, []byte(":")) > 1
		return !bytes.ContainsAny(label, ";|") && (severalPairs || !bytes.ContainsRune(label, ','))
	}
	return false
}

// declaredBase is the comment with which scikit-learn opens a file.
var declaredBase = regexp.MustCompile(`(?m)^# Column indices are (zero|one)-based`)

// isZeroBased finds where a file's indices start: as it declares, or else as
// expected, or else at 0 if one is.
func isZeroBased(file string, sample []byte, o Options) (bool, error) {
	if declared := declaredBase.FindSubmatch(sample); declared != nil {
		return string(declared[1]) == "zero", nil
	}
	zero, highest := false, 0
	for line := range bytes.Lines(sample) {
		_, pairs := splitLabel(line)
		zero = zero || bytes.HasPrefix(pairs, []byte("0:"))
		highest = max(highest, lastIndex(pairs))
	}
	// The first of the widths is the training file's, with its label.
	if o.ZeroBased && !zero && !o.Rebased && highest == o.Widths[0]-1 {
		return false, Errorf(file, 0, "its indices seem to be one-based (up to %d, and no 0), "+
			"and the training file's were zero-based; %s", highest, declareBase)
	}
	return o.ZeroBased || zero && !o.BaseKnown, nil
}

// IsZeroIndex reports whether err is about an index 0 in a file that was taken to be one-based.
func IsZeroIndex(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.zeroIndex
}

const declareBase = `say which with a first line "# Column indices are zero-based", or one-based`

func openLIBSVM(layout *Layout, text *lines, sample []byte, o Options) (_ format, err error) {
	f := &libsvm{text: text, base: 1, width: 1 + o.Indices, fixed: o.Indices > 0}
	layout.ZeroBased, err = isZeroBased(layout.File, sample, o)
	if err != nil {
		return nil, err
	}
	if layout.ZeroBased {
		f.base = 0
	}
	for line := range bytes.Lines(sample) {
		f.width = max(f.width, f.columnsFor(line))
	}
	layout.Names = make([]string, f.width)
	layout.Names[0] = "label"
	for j := 1; j < f.width; j++ {
		layout.Names[j] = SparseName(j, layout.ZeroBased)
	}
	layout.Header, layout.Sparse, layout.Label = true, true, 1
	return f, nil
}

// splitLabel returns a line's label, which may be absent, and its pairs.
func splitLabel(line []byte) (label, pairs []byte) {
	line, _, _ = bytes.Cut(line, []byte("#"))
	label, pairs = cutToken(bytes.TrimSpace(line))
	if bytes.IndexByte(label, ':') >= 0 {
		label, pairs = nil, bytes.TrimSpace(line)
	}
	if bytes.HasPrefix(pairs, []byte("qid:")) {
		_, pairs = cutToken(pairs)
	}
	return label, pairs
}

// cutToken splits text at its first run of blanks.
func cutToken(text []byte) (token, rest []byte) {
	end := 0
	for end < len(text) && text[end] != ' ' && text[end] != '\t' {
		end++
	}
	next := end
	for next < len(text) && (text[next] == ' ' || text[next] == '\t') {
		next++
	}
	return text[:end], text[next:]
}

// splitPair reads "index:value". An index past the limit reads as just past it.
func splitPair(pair []byte) (index int, value []byte, ok bool) {
	for i, c := range pair {
		if c-'0' >= 10 {
			return index, pair[i+1:], c == ':' && i > 0 && i+1 < len(pair)
		}
		index = min(10*index+int(c-'0'), MaxColumns+1)
	}
	return 0, nil, false
}

// lastIndex returns the index of the last of a line's pairs, or -1.
func lastIndex(pairs []byte) int {
	index, _, ok := splitPair(pairs[bytes.LastIndexAny(pairs, " \t")+1:])
	if !ok {
		return -1
	}
	return index
}

// columnsFor returns how many columns a line needs, or 0 if it can add none.
func (f *libsvm) columnsFor(line []byte) int {
	_, pairs := splitLabel(line)
	if width := lastIndex(pairs) - f.base + 2; !f.fixed && width <= MaxColumns {
		return width
	}
	return 0
}

func (f *libsvm) cut(b *Block) error {
	b.setWidth(max(f.width, b.Width))
	err := f.text.takeLines(b, f.columnsFor)
	f.width = b.Width
	return err
}

func (f *libsvm) parse(b *Block) error {
	number := b.first - 1
	for line := range bytes.Lines(b.raw) {
		number++
		label, pairs := splitLabel(line)
		if len(label)+len(pairs) == 0 {
			continue
		}
		row := b.addLine(number)
		clear(row)
		row[0] = b.TextCell(0, label)
		if bytes.IndexByte(label, ',') >= 0 {
			return b.Errorf(b.Rows-1, "", "%s is several labels; a row has one class", phrase.Quote(string(label)))
		}
		if problem := f.parsePairs(b, row, pairs); problem != "" {
			err := b.Errorf(b.Rows-1, "", "%s", problem)
			err.zeroIndex = f.base == 1 && bytes.HasPrefix(pairs, []byte("0:"))
			return err
		}
	}
	return nil
}

func (f *libsvm) parsePairs(b *Block, row []float64, pairs []byte) (problem string) {
	for previous := -1; len(pairs) > 0; {
		var pair []byte
		pair, pairs = cutToken(pairs)
		index, value, ok := splitPair(pair)
		switch column := index - f.base + 1; {
		case !ok:
			problem = "is not index:value"
		case column >= MaxColumns:
			problem = fmt.Sprintf("has an index past the limit of %d columns", MaxColumns)
		case index <= previous:
			problem = "is out of order; the indices on a line must rise"
		case column >= 1 && column < len(row):
			row[column] = b.TextCell(column, value)
		case column < 1:
			problem = "has index 0, though the training rows so far were one-based; " + declareBase
		}
		if problem != "" {
			return phrase.Quote(string(pair)) + " " + problem
		}
		previous = index
	}
	for j, mode := range b.modes {
		if mode == Text && row[j] == 0 {
			row[j] = b.TextCell(j, []byte("0"))
		}
	}
	return ""
}
