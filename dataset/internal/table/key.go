package table

import (
	"math"
	"slices"

	"github.com/discern/discern/internal/decimal"
)

// Key returns a number that stands for what a cell holds, so that ids can be compared
// without their text: the id itself if it is a short number, NaN if it is missing,
// and otherwise a hash that is no integer.
func (b *Block) Key(row, column int) float64 {
	w := b.Word(row, column)
	if w.Kind == Missing || w.Text == "" {
		return w.Value
	}
	return keyOf(w.Text, b.point)
}

// keyCell returns the cell for a field's text in Key mode.
func (b *Block) keyCell(column int, text []byte) float64 {
	if MeansMissing(string(text)) || slices.Contains(b.markers.texts, string(text)) {
		b.Worded[column] = true
		return box(0)
	}
	return keyOf(text, b.point)
}

func keyOf[T string | []byte](text T, point byte) float64 {
	const exactDigits = 15
	if len(text) <= exactDigits {
		if value, ok := decimal.Parse(text, point); ok && !math.IsInf(value, 0) {
			return value
		}
	}
	hash := uint64(14695981039346656037) // FNV-1a
	for i := range len(text) {
		hash = (hash ^ uint64(text[i])) * 1099511628211
	}
	return float64((hash^hash>>51)&(1<<51-1)) + 0.5
}
