package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/discern/discern/internal/phrase"
)

// arff is Weka's format: declarations of attributes, and then rows that are
// dense ("1, a") or sparse ("{0 1, 1 a}"), each with an optional weight ("{2}").
type arff struct {
	text       *lines
	attributes []attribute
	weighted   bool
}

type attribute struct {
	name     string
	declared Type            // empty for a string
	values   map[string]bool // of a nominal attribute
	omitted  token           // what a sparse row leaves out
}

func isARFF(sample []byte) bool {
	for line := range bytes.Lines(sample) {
		if first, _ := cutToken(bytes.TrimSpace(line)); len(first) > 0 && first[0] != '%' {
			return bytes.EqualFold(first, []byte("@relation"))
		}
	}
	return false
}

// cutWeight returns a row's tokens without its weight, which is nil if it has none.
func cutWeight(tokens []token) (row []token, weight *token) {
	if n := len(tokens) - 3; n > 0 && tokens[n].is('{') && tokens[n+2].is('}') {
		return tokens[:n], &tokens[n+1]
	}
	return tokens, nil
}

// hasWeights reports whether any of the rows has a weight.
func hasWeights(rows []byte) bool {
	var tokens []token
	for line := range bytes.Lines(rows) {
		if bytes.IndexByte(line, '{') < 0 {
			continue
		}
		tokens, _ = tokenize(tokens[:0], line) // A bad row is refused when it is parsed.
		if _, weight := cutWeight(tokens); weight != nil {
			return true
		}
	}
	return false
}

func openARFF(layout *Layout, text *lines) (format, error) {
	f := &arff{text: text}
	if err := f.readHeader(); err != nil {
		return nil, err
	}
	for _, a := range f.attributes {
		layout.Names = append(layout.Names, a.name)
		layout.Types = append(layout.Types, a.declared)
		layout.Distinct = append(layout.Distinct, slices.Collect(maps.Keys(a.values)))
	}
	layout.Header, layout.LabelLast, layout.Fields = true, true, len(f.attributes)
	sample, err := text.sample()
	f.weighted = hasWeights(sample)
	layout.Weight = layout.AddColumn(f.weighted, "row weight")
	return f, err
}

func (f *arff) readHeader() error {
	for size := 0; size <= MaxLine; {
		sample, err := f.text.sample()
		if err != nil {
			return err
		}
		if len(sample) == 0 {
			return Errorf(f.text.file, 0, "the ARFF header has no @data line; the file may be cut short")
		}
		size += len(sample)
		for line := range bytes.Lines(sample) {
			err := f.declare(line)
			if unlessEOF(err) != nil {
				return Errorf(f.text.file, f.text.line, "%v", err)
			}
			f.text.skip(len(line))
			if err == io.EOF {
				return nil
			}
		}
	}
	return Errorf(f.text.file, 0, "the ARFF header is longer than the limit of %d MB", MaxLine>>20)
}

// declare reads a line of the header, and returns io.EOF for the last.
func (f *arff) declare(line []byte) error {
	tokens, err := tokenize(nil, line)
	if len(tokens) == 0 {
		return err
	}
	switch keyword := strings.ToLower(string(tokens[0].text)); {
	case keyword == "@relation":
		return nil
	case err != nil:
		return err
	case keyword == "@data" && len(tokens) > 1:
		return errors.New("the rows start on the line after @data")
	case keyword == "@data" && len(f.attributes) > 0:
		return io.EOF
	case keyword != "@attribute" || len(tokens) < 3:
		return errors.New("expected @attribute with a name and a type, or after those @data")
	case !utf8.Valid(tokens[1].text):
		return errors.New(notUTF8)
	case len(f.attributes) == MaxColumns-1:
		return fmt.Errorf("the table has more columns than the limit of %d", MaxColumns)
	}
	a := attribute{name: string(tokens[1].text), omitted: token{text: []byte("?")}}
	switch kind, _, _ := strings.Cut(strings.ToLower(string(tokens[2].text)), "["); kind {
	case "numeric", "real", "integer":
		a.declared, a.omitted = Numeric, token{text: []byte("0")}
	case "date":
		a.declared = Date
	case "string":
	case "{":
		values := tokens[3:]
		if len(values) < 2 || !values[len(values)-1].is('}') {
			return fmt.Errorf("the values of %s are not a list in braces", phrase.Quote(a.name))
		}
		a.declared, a.values = Nominal, map[string]bool{}
		a.omitted = token{text: bytes.Clone(values[0].text), quoted: true}
		for _, value := range values[:len(values)-1] {
			a.values[string(value.text)] = true
		}
	default:
		return fmt.Errorf("the type %s is not read; use numeric, nominal, string or date attributes",
			phrase.Quote(kind))
	}
	f.attributes = append(f.attributes, a)
	return nil
}

func (f *arff) cut(b *Block) error {
	return f.text.takeLines(b, func([]byte) int { return b.Width })
}

func (f *arff) parse(b *Block) (err error) {
	var tokens []token
	number := b.first - 1
	for line := range bytes.Lines(b.raw) {
		number++
		tokens, err = tokenize(tokens[:0], line)
		if err == nil && len(tokens) > 0 {
			err = f.parseRow(b, b.addLine(number), tokens)
		}
		if err != nil {
			return Errorf(b.file, number, "%v", err)
		}
	}
	return nil
}

func (f *arff) parseRow(b *Block, row []float64, tokens []token) (err error) {
	width := len(f.attributes)
	tokens, weight := cutWeight(tokens)
	switch {
	case f.weighted && weight == nil:
		row[width] = b.NumberCell(width, 1, 64)
	case f.weighted:
		row[width] = b.TextCell(width, weight.text)
	case weight != nil:
		return errors.New("this row has a weight, though the first rows have none; give the first row one")
	}
	if tokens[0].is('{') {
		return f.parseSparse(b, row, tokens[1:])
	}
	if len(tokens) != width {
		return fmt.Errorf("%s where the header declares %d", phrase.Count(len(tokens), "value"), width)
	}
	for j := 0; j < width && err == nil; j++ {
		row[j], err = f.cell(b, j, tokens[j])
	}
	return err
}

func (f *arff) parseSparse(b *Block, row []float64, tokens []token) (err error) {
	for j, a := range f.attributes {
		value := a.omitted
		if len(tokens) > 2 {
			if index, err := strconv.Atoi(string(tokens[0].text)); err == nil && index == j {
				value, tokens = tokens[1], tokens[2:]
			}
		}
		if row[j], err = f.cell(b, j, value); err != nil {
			return err
		}
	}
	if len(tokens) != 1 || !tokens[0].is('}') {
		return fmt.Errorf("a sparse row is {index value, ...}, with indices that rise from 0 to at most %d",
			len(f.attributes)-1)
	}
	return nil
}

func (f *arff) cell(b *Block, column int, t token) (float64, error) {
	a := &f.attributes[column]
	switch {
	case t.is('?'):
		return b.WordCell(column, Word{Text: "?", Value: math.NaN()}), nil
	case a.declared != Nominal || b.mode(column) == Skip:
		return b.TextCell(column, t.text), nil
	case !a.values[string(t.text)]:
		return 0, fmt.Errorf("%s is not among the declared values of %s",
			phrase.Quote(string(t.text)), phrase.Quote(a.name))
	}
	return b.WordCell(column, b.markers.ReadName(string(t.text))), nil
}

// A token is a value, a keyword or a brace on a line of an ARFF file.
type token struct {
	text   []byte
	quoted bool
}

func (t token) is(c byte) bool { return !t.quoted && len(t.text) == 1 && t.text[0] == c }

// endsToken marks the bytes that a bare token cannot hold.
var endsToken = [256]bool{' ': true, '\t': true, '\n': true, ',': true, '{': true, '}': true, '%': true}

// tokenize appends the tokens of a line that ends in a line feed. Commas and
// blanks both separate, and "%" starts a comment.
func tokenize(tokens []token, line []byte) ([]token, error) {
	for at := 0; len(tokens) <= 3*MaxColumns; {
		start := at
		switch c := line[at]; c {
		case '\n', '%':
			return tokens, nil
		case ' ', '\t', ',':
			at++
		case '{', '}':
			at++
			tokens = append(tokens, token{text: line[start:at]})
		case '\'', '"':
			text, n := unquote(line[at+1:], c)
			if n == 0 {
				return tokens, errOpenQuote
			}
			at += 1 + n
			tokens = append(tokens, token{text: text, quoted: true})
		default:
			for !endsToken[line[at]] {
				at++
			}
			tokens = append(tokens, token{text: line[start:at]})
		}
	}
	return tokens, errors.New("the line has more values than a table may have columns")
}

var escapes = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t'}

// unquote returns the text before the closing quote, with its backslash
// escapes undone, and the length through that quote, or 0 if there is none.
func unquote(line []byte, quote byte) (text []byte, n int) {
	if end := bytes.IndexByte(line, quote); end >= 0 && bytes.IndexByte(line[:end], '\\') < 0 {
		return line[:end], end + 1
	}
	for ; n < len(line)-1; n++ {
		c := line[n]
		switch c {
		case quote:
			return text, n + 1
		case '\\':
			n++
			c = cmp.Or(escapes[line[n]], line[n])
		}
		text = append(text, c)
	}
	return nil, 0
}
