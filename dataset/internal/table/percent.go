package table

import "strings"

// A Percent says how a column's percentages are read. It is "" for a column that shows none.
type Percent string

// Text has its sign dropped, and a workbook's cell is read as it is stored.
const (
	OfHundred Percent = "of 100" // 20% is 20
	OfOne     Percent = "of 1"   // 20% is 0.2
)

// Differs reports whether both columns hold percentages, on different scales.
func (p Percent) Differs(q Percent) bool { return p != "" && q != "" && p != q }

// Convert takes a percentage from the other scale to this one.
func (p Percent) Convert(value float64) float64 {
	if p == OfHundred {
		return value * 100
	}
	return value / 100
}

// Percent returns the scale of a column's percentages.
func (l *Layout) Percent(column int) Percent { return l.percents[column] }

func (l *Layout) setPercent(column int, p Percent) {
	if l.percents == nil {
		l.percents = map[int]Percent{}
	}
	l.percents[column] = p
}

// IsPercentage reports whether the word is a number with that sign, and so is on the scale OfHundred.
func (w Word) IsPercentage() bool { return w.Kind == Number && strings.Contains(w.Text, "%") }
