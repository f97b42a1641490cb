package table

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/discern/discern/internal/decimal"
)

// A Kind is what a field's text stands for.
type Kind uint8

// The kinds of word.
const (
	Missing Kind = iota
	Number
	Censored // a measurement past a limit of detection, such as "<0.5" or "<LOD"
	Infinite
	Other
)

// A Word is a field's text and its meaning.
type Word struct {
	Text  string
	Value float64 // NaN unless Kind is Number or Censored
	Kind  Kind

	Dressed      bool // whether it is a Number such as "20%" or "$1,200"
	DecimalComma bool // whether it is a plain Number in a table whose decimal mark is a comma
}

// Measurement returns what the word means in a column of numbers: NaN if it is
// missing, and false if it has no meaning there. Quotes make "NA" a name only
// among names.
func (w Word) Measurement() (value float64, ok bool) {
	return w.Value, w.Kind < Infinite || MeansMissing(w.Text)
}

// IsFraction reports whether the word is a number, but no integer.
func (w Word) IsFraction() bool { return w.Kind == Number && w.Value != math.Trunc(w.Value) }

// Markers are the values that stand for a missing one, besides the usual ones.
type Markers struct {
	texts   []string
	numbers []float64
}

// NewMarkers returns the markers. One that is a number matches however that
// number is written.
func NewMarkers(texts []string) Markers {
	var m Markers
	for _, text := range texts {
		text = strings.TrimSpace(text)
		m.texts = append(m.texts, text)
		if value, ok := decimal.Parse(text, '.'); ok {
			m.numbers = append(m.numbers, value)
		}
	}
	return m
}

// MeansMissing reports whether text is a usual way to write a missing value.
func MeansMissing(text string) bool {
	switch text {
	case "", "?", ".", "NA", "na", "NaN", "nan", "NAN", "-nan", "n/a", "N/A", "#N/A", "<NA>", "null", "NULL":
		return true
	}
	return false
}

// Read returns the meaning of text, in a column of that notation.
func (m Markers) Read(text string, n Notation) Word {
	w := Word{Text: strings.TrimSpace(strings.TrimRight(text, "\x00")), Value: math.NaN()}
	if slices.Contains(m.texts, w.Text) || MeansMissing(w.Text) {
		return w
	}
	value, ok := decimal.Parse(w.Text, n.Point)
	dressed := false
	if !ok {
		value, dressed = undress(w.Text, n)
		ok = dressed
	}
	switch unsigned := strings.TrimLeft(w.Text, "+-"); {
	case ok && slices.Contains(m.numbers, value):
	case ok && !math.IsInf(value, 0):
		w.Kind, w.Value = Number, value
		w.Dressed, w.DecimalComma = dressed, !dressed && n.Point == ','
	case ok || strings.EqualFold(unsigned, "inf") || strings.EqualFold(unsigned, "infinity"):
		w.Kind = Infinite
	default:
		w.Kind = Other
		if value, ok := substitute(w.Text, n.Point); ok {
			w.Kind, w.Value = Censored, value
		}
	}
	return w
}

// ReadName is [Markers.Read] for text that its writer marked as a name, by quotes
// or by declaring it. "NA" and its like then mean themselves.
func (m Markers) ReadName(text string) Word {
	w := m.Read(text, Plain)
	if w.Text != "" && MeansMissing(w.Text) && !slices.Contains(m.texts, w.Text) {
		w.Kind = Other
	}
	return w
}

// substitute returns the value that customarily stands for a censored one: half
// a lower limit, 0 if that limit is not given, or an upper limit itself.
func substitute(text string, point byte) (value float64, ok bool) {
	if IsUndetected(text) {
		return 0, true
	}
	if text[0] != '<' && text[0] != '>' {
		return 0, false
	}
	limit, ok := decimal.Parse(strings.TrimLeft(text[1:], "= "), point)
	if text[0] == '<' && limit > 0 {
		limit /= 2
	}
	return limit, ok && !math.IsInf(limit, 0)
}

var undetected = regexp.MustCompile(`(?i)^(< ?(l?lo[dqr]|m?dl|l[dq]|rl|d\.l\.)|bdl|b\.d\.l\.|blo?q|blod)$`)

// IsUndetected reports whether text says, with no number, that a measurement was
// below its limit of detection.
func IsUndetected(text string) bool {
	return text != "" && strings.IndexByte("<bB", text[0]) >= 0 && undetected.MatchString(text)
}

// isLongLabelName is IsLabelName without "y", which may be anything.
func isLongLabelName(name string) bool { return len(name) > 1 && IsLabelName(name) }

// IsLabelName reports whether a column's name says that it holds the label.
func IsLabelName(name string) bool {
	switch strings.ToLower(name) {
	case "class", "label", "target", "y", "classes", "labels", "targets":
		return true
	}
	return false
}
