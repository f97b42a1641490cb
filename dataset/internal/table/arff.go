package table

import (
	"bytes"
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
// KEEL's format is the same, but may list its @inputs and @outputs.
type arff struct {
	text       *lines
	attributes []attribute
	weighted   bool

	inputs, outputs []string // in lower case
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
	f.assignRoles(layout)
	sample, err := text.sample()
	f.weighted = hasWeights(sample)
	layout.Weight = layout.AddColumn(f.weighted, "row weight")
	return f, err
}

// assignRoles follows KEEL's lists. Real files misspell names there, so a list
// that names anything but attributes is passed over.
func (f *arff) assignRoles(layout *Layout) {
	listed := make(map[string]bool, len(f.inputs))
	for _, name := range slices.Concat(f.inputs, f.outputs) {
		listed[name] = true
	}
	var unused []int
	for j, a := range f.attributes {
		name := strings.ToLower(a.name)
		if len(f.outputs) == 1 && f.outputs[0] == name {
			layout.Label = j + 1
		} else if !listed[name] {
			unused = append(unused, j)
		}
	}
	if f.inputs != nil && f.outputs != nil && len(f.attributes)-len(unused) == len(listed) {
		layout.Unused = unused
	}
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
			if err == io.EOF { // The first row may follow on the same line.
				f.text.skip(bytes.IndexByte(line, '@') + len("@data"))
				return nil
			}
			f.text.skip(len(line))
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
	case err != nil && len(tokens) < 3: // Whatever follows a declaration is passed over.
		return err
	case keyword == "@inputs" || keyword == "@input":
		f.inputs = appendNames(f.inputs, tokens[1:])
		return nil
	case keyword == "@outputs" || keyword == "@output":
		f.outputs = appendNames(f.outputs, tokens[1:])
		return nil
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
		end := slices.IndexFunc(tokens, func(t token) bool { return t.is('}') })
		if end < 3 {
			return fmt.Errorf("the values of %s are not a list in braces", phrase.Quote(a.name))
		}
		a.declared, a.values = Nominal, map[string]bool{}
		for i, value := range tokens[3:end] {
			if i == 0 {
				a.omitted = token{text: bytes.Clone(value.text), quoted: true}
			}
			a.values[string(value.text)] = true
		}
	default:
		return fmt.Errorf("the type %s is not read; use numeric, nominal, string or date attributes",
			phrase.Quote(kind))
	}
	f.attributes = append(f.attributes, a)
	return nil
}

func appendNames(names []string, tokens []token) []string {
	for _, t := range tokens {
		names = append(names, strings.ToLower(string(t.text)))
	}
	return names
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
	case t.is('?'), string(t.text) == "<null>" && !a.values["<null>"]:
		return b.WordCell(column, Word{Text: "?", Value: math.NaN()}), nil
	case a.declared != Nominal || b.mode(column) == Skip:
		return b.TextCell(column, t.text), nil
	case !a.values[string(t.text)]:
		return 0, fmt.Errorf("%s is not among the declared values of %s",
			phrase.Quote(string(t.text)), phrase.Quote(a.name))
	}
	return b.WordCell(column, b.markers.ReadName(string(t.text))), nil
}
