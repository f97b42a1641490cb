package table

import (
	"math"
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
	Infinite
	Other
)

// A Word is a field's text and its meaning.
type Word struct {
	Text  string
	Kind  Kind
	Value float64 // NaN unless Kind is Number
}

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

// Read returns the meaning of text, in which point is the decimal mark.
func (m Markers) Read(text string, point byte) Word {
	w := Word{Text: strings.TrimSpace(strings.TrimRight(text, "\x00")), Value: math.NaN()}
	if m.has(w.Text) {
		return w
	}
	switch w.Text {
	case "", "?", "NA", "na", "NaN", "nan", "NAN", "-nan", "n/a", "N/A", "#N/A", "<NA>", "null", "NULL":
		return w
	}
	value, ok := decimal.Parse(w.Text, point)
	switch unsigned := strings.TrimLeft(w.Text, "+-"); {
	case ok && slices.Contains(m.numbers, value):
	case ok && !math.IsInf(value, 0):
		w.Kind, w.Value = Number, value
	case ok || strings.EqualFold(unsigned, "inf") || strings.EqualFold(unsigned, "infinity"):
		w.Kind = Infinite
	default:
		w.Kind = Other
	}
	return w
}

// IsLabelName reports whether a column's name says that it holds the label.
func IsLabelName(name string) bool {
	switch strings.ToLower(name) {
	case "class", "label", "target", "y", "classes", "labels", "targets":
		return true
	}
	return false
}

func (m Markers) has(text string) bool { return slices.Contains(m.texts, text) }
