package table

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/discern/discern/internal/phrase"
)

// A Notation is how a column writes its numbers.
type Notation struct {
	Point  byte // the decimal mark
	Groups bool // whether the other mark groups thousands even where it stands alone, as in "1,234"
}

// Plain is the notation of a column of which nothing is known.
var Plain = Notation{Point: '.'}

// index numbers the four notations.
func (n Notation) index() (i int) {
	if n.Point == ',' {
		i = 2
	}
	if n.Groups {
		i++
	}
	return i
}

// ReadSample is [Markers.Read] for a word whose notation is not known yet.
func (m Markers) ReadSample(text string) Word {
	w := m.Read(text, Plain)
	if w.Kind == Other && strings.ContainsAny(w.Text, ".,") && !strings.HasSuffix(w.Text, ",") {
		w = m.Read(w.Text, Notation{Point: ',', Groups: true})
	}
	return w
}

// evidence is what some numbers show of their notation.
type evidence struct {
	points, commas     int // numbers that show which is the decimal mark
	onePoint, oneComma int // ambiguous numbers, with each mark
	numbers, words     int
	grouped            bool // whether a point or a comma surely groups thousands in any
	large              bool // whether any is in the hundreds at least
}

func (e *evidence) add(w Word) {
	if w.Kind == Other {
		e.words++
	}
	if w.Kind != Number {
		return
	}
	e.numbers++
	last := strings.LastIndexAny(w.Text, ".,")
	if last >= 0 && IsAmbiguous(w.Text) {
		countMark(w.Text[last] == '.', &e.onePoint, &e.oneComma)
		return
	}
	e.large = e.large || math.Abs(w.Value) >= 100
	if last < 0 {
		return
	}
	// The last mark groups thousands if it is repeated, or follows a dollar sign as in "$1,234".
	first := strings.IndexAny(w.Text, ".,")
	unsigned := w.Text[strings.IndexAny(w.Text, "0123456789.,"):]
	groups := w.Text[first] == w.Text[last] && (first < last || IsAmbiguous(unsigned))
	e.grouped = e.grouped || groups || first < last
	countMark(w.Text[last] == '.' != groups, &e.points, &e.commas)
}

func countMark(isPoint bool, points, commas *int) {
	if isPoint {
		*points++
	} else {
		*commas++
	}
}

// mark returns the decimal mark that most numbers show, or 0 if none does.
func (e *evidence) mark() byte {
	switch {
	case e.commas > e.points:
		return ','
	case e.points > 0:
		return '.'
	}
	return 0
}

// tableMark returns the decimal mark for the columns that do not show theirs, or 0 if nothing
// tells. Semicolons tell, since they separate where the comma is taken.
func tableMark(columns []evidence, separator byte) byte {
	var all evidence
	for _, e := range columns {
		if e.numbers >= e.words {
			all.points, all.commas = all.points+e.points, all.commas+e.commas
			all.onePoint, all.oneComma = all.onePoint+e.onePoint, all.oneComma+e.oneComma
		}
	}
	switch {
	case all.mark() != 0:
		return all.mark()
	case separator == ';' && all.oneComma > all.onePoint:
		return ','
	case all.onePoint > 0:
		return '.'
	}
	return 0
}

// notation returns a column's notation, given the table's mark, and whether that
// decided what a number such as "1,234" means.
func (e *evidence) notation(table, separator byte) (n Notation, assumed bool) {
	if separator == ',' && e.onePoint > 0 {
		table = '.'
	}
	point := cmp.Or(e.mark(), table)
	fractions, others := e.points+e.onePoint, e.oneComma
	if point == ',' {
		fractions, others = e.commas+e.oneComma, e.onePoint
	}
	// Among small fractions, a lone number with the other mark is more likely a slip.
	groups := point != 0 && (e.grouped || e.large || others > 0 && fractions == 0)
	assumed = point != 0 && e.mark() == 0 && e.numbers >= e.words && (e.oneComma > 0 || others > 0)
	return Notation{cmp.Or(point, '.'), groups}, assumed
}

// Notations returns how each of a layout's columns writes its numbers, judged by its Sample
// unless the decimal mark is given, and the table's usual mark. It notes what it assumed,
// and which columns hold percentages.
func (l *Layout) Notations(given, separator byte) (notations []Notation, point byte) {
	columns := make([]evidence, len(l.Names))
	for _, row := range l.Sample {
		for j, w := range row[:min(len(row), len(columns))] {
			columns[j].add(w)
			if w.IsPercentage() {
				l.setPercent(j, OfHundred)
			}
		}
	}
	point = cmp.Or(given, tableMark(columns, separator))
	var doubtful []string
	commas := false
	for j, e := range columns {
		n, assumed := e.notation(point, separator)
		if given != 0 {
			n, assumed = Notation{given, true}, false
		}
		if assumed {
			doubtful = append(doubtful, cmp.Or(l.Names[j], "column "+strconv.Itoa(j+1)))
		}
		commas = commas || n.Point == ',' && e.commas+e.oneComma > 0 && e.numbers >= e.words
		notations = append(notations, n)
	}
	if commas && given == 0 {
		l.Remark("Read the commas in the numbers of %s as decimal points.", l.File)
	}
	if doubtful != nil {
		meanings := `"1,234" as 1234, though it could be 1.234 (Options.Decimal comma)`
		if point == ',' {
			meanings = `"1,234" as 1.234 and "1.234" as 1234, though it could be the reverse (Options.Decimal point)`
		}
		l.Remark("In %s, read numbers such as %s.", phrase.List(doubtful), meanings)
	}
	if separator == ',' {
		return notations, '.'
	}
	return notations, cmp.Or(point, '.')
}
