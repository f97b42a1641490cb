package dataset

import (
	"math"
	"math/bits"
	"regexp"
	"strings"
	"unicode"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/decimal"
)

// A tally sums up a column's values in bounded space. Tallies can be merged.
// The rows that are neither missing nor words are numbers.
type tally struct {
	Missing int64 `json:"missing,omitempty"`
	Words   int64 `json:"words,omitempty"`

	// Of the words, those such as "<0.5" or "<LOD", and those of them with no number.
	Censored   int64 `json:"censored,omitempty"`
	Undetected int64 `json:"undetected,omitempty"`

	// The first words are looked at closely.
	Examined int64 `json:"examined,omitempty"`
	Dates    int64 `json:"dates,omitempty"`
	Dressed  int64 `json:"dressed,omitempty"` // numbers with trimmings, such as "$1,200"
	Prose    bool  `json:"prose,omitempty"`   // whether any is a sentence
	Many     bool  `json:"many,omitempty"`    // whether they outgrew their use as categories

	Fractional bool `json:"fractional,omitempty"`
	NonYear    bool `json:"non_year,omitempty"`
	// Residues has a bit for each number's remainder by a prime, which counts
	// a few distinct numbers at almost no cost.
	Residues uint64 `json:"residues,omitempty,string"`

	Sample  sample `json:"sample,omitempty"`  // of the distinct words
	Sampled bool   `json:"sampled,omitempty"` // whether the sample takes in numbers too

	Sequence sequence `json:"progression,omitzero"`

	firstWord *Error // the error that it is, if the column is numeric
}

const (
	maxExamined = 2000
	prime       = 61
	allResidues = 1<<prime - 1
)

// add counts a column of a block. If its numbers are known to be a feature,
// there is no more to learn from them.
func (t *tally) add(b *table.Block, column int, feature bool) {
	mayBeCensored := !t.variedNumbers() && (b.Worded[column] || t.Censored > 0)
	numbers := t.Sampled || mayBeCensored || !feature && t.Residues != allResidues
	if !b.Worded[column] {
		for at := column; numbers && at < len(b.Cells); at += b.Width {
			t.addNumber(b.Cells[at])
		}
		return
	}
	for at := column; at < len(b.Cells); at += b.Width {
		cell := b.Cells[at]
		if !math.IsNaN(cell) {
			if numbers {
				t.addNumber(cell)
			}
			continue
		}
		switch w := b.WordOf(cell); {
		case w.Kind == table.Missing:
			t.Missing++
		case w.Kind != table.Number:
			t.addWord(*w)
			if t.firstWord != nil {
				continue
			}
			if _, ok := w.Measurement(); !ok {
				t.firstWord = b.Errorf(at/b.Width, "", "%s", notNumber(*w))
			}
		case numbers:
			t.addNumber(w.Value)
		}
	}
}

// variedNumbers reports whether the column has at least three different numbers.
func (t *tally) variedNumbers() bool { return bits.OnesCount64(t.Residues) >= 3 }

// strayWords returns how many words have no meaning in a column of numbers. "<30"
// is a measurement among measurements, and a category beside "30-40".
func (t *tally) strayWords() int64 {
	if t.variedNumbers() {
		return t.Words - t.Censored
	}
	return t.Words - t.Undetected
}

func (t *tally) addNumber(value float64) {
	id := math.Float64bits(value)
	if math.Abs(value) < 1<<62 && float64(int64(value)) == value {
		id = uint64(int64(value))
	} else {
		t.Fractional = true
	}
	t.NonYear = t.NonYear || value < 1900 || value > 2100
	t.Residues |= 1 << (id % prime)
	if t.Sampled {
		t.Sample.add(scramble(id), 1)
	}
}

var datePattern = regexp.MustCompile(`(?i)^(\d{4}[-/]\d\d?([-/]\d\d?|$)|\d{4}\.\d\d?\.\d\d?` +
	`|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}\b|\d\d?:\d\d(:\d\d|$| ?[ap]m))` +
	`|(^|[\d,][ -]?)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[ -]?\d\d`)

func (t *tally) addWord(w table.Word) {
	t.Words++
	t.Sample.add(hashText(w.Text), 1)
	if w.Kind == table.Censored {
		t.Censored++
		if table.IsUndetected(w.Text) {
			t.Undetected++
		}
	}
	if t.Examined >= maxExamined {
		return
	}
	t.Examined++
	t.Prose = t.Prose || strings.Count(w.Text, " ") >= 4
	switch {
	case w.Kind == table.Infinite:
		t.Dressed++
	case len(w.Text) > 40 || !strings.ContainsAny(w.Text, "0123456789"):
	case datePattern.MatchString(w.Text):
		t.Dates++
	case isDressed(w.Text):
		t.Dressed++
	}
}

// isDressed reports whether text is a number but for signs of currency or per
// cent, or marks that group digits.
func isDressed(text string) bool {
	_, ok := decimal.Parse(strings.Map(func(r rune) rune {
		if strings.ContainsRune("%,'’−", r) || unicode.In(r, unicode.Sc, unicode.Zs) {
			return -1
		}
		return r
	}, text), '.')
	return ok
}

func (t *tally) merge(u *tally) {
	t.Missing += u.Missing
	t.Words += u.Words
	t.Examined += u.Examined
	t.Dates += u.Dates
	t.Dressed += u.Dressed
	t.Prose = t.Prose || u.Prose
	t.Many = t.Many || u.Many
	t.Fractional = t.Fractional || u.Fractional
	t.NonYear = t.NonYear || u.NonYear
	t.Censored += u.Censored
	t.Undetected += u.Undetected
	t.Sequence.merge(&u.Sequence)
	t.Residues |= u.Residues
	t.Sampled = t.Sampled || u.Sampled
	for _, entry := range u.Sample {
		t.Sample.add(uint64(entry[0])<<hashShift, entry[1])
	}
}

// distinct estimates the number of distinct values among so many that are present.
// It is exact for a few hundred words, or a few dozen consecutive integers.
func (t *tally) distinct(present int64) float64 {
	numbers := float64(present - t.Words)
	switch {
	case t.Sampled:
		return t.Sample.distinct(present)
	case t.Residues != allResidues:
		numbers = float64(bits.OnesCount64(t.Residues))
	}
	return numbers + t.Sample.distinct(t.Words)
}
