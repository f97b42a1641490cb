package table

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/discern/discern/dataset/internal/spelling"
)

// locate returns the index of the header's record, or -1, and that of the
// first row. What stands above them is titles and comments.
func (s *sample) locate(o Options) (header, first int) {
	numeric := s.numericColumns()
	solid := slices.IndexFunc(s.records, func(r record) bool {
		numbers, words := s.count(r, numeric)
		return s.fits(r) && 2*r.filled > s.width && numbers > 0 && numbers >= words
	})
	if !o.NoHeader {
		if header := s.findHeader(o, numeric, solid); header >= 0 {
			return header, s.afterSubheaders(header, numeric)
		}
	}
	for first < len(s.records) && first != solid && s.isTitle(s.records[first], numeric) {
		first++
	}
	return -1, first
}

// numericColumns marks the columns that hold mostly numbers in the later records.
func (s *sample) numericColumns() []bool {
	votes, numeric := make([]int, s.fields), make([]bool, s.fields)
	for _, r := range s.records[len(s.records)/2:] {
		if r.comment || !s.fits(r) {
			continue
		}
		for j, w := range r.fields[:r.used] {
			switch w.Kind {
			case Number:
				votes[j]++
				numeric[j] = true
			case Other:
				votes[j]--
			}
		}
	}
	for j := range numeric {
		numeric[j] = numeric[j] && votes[j] >= 0
	}
	return numeric
}

// count returns how many numbers and words r has in the numeric columns.
func (s *sample) count(r record, numeric []bool) (numbers, words int) {
	shift := s.shift(r)
	for j, w := range r.fields[:min(r.used, len(numeric))] {
		switch {
		case !numeric[j+shift]:
		case w.Kind == Number:
			numbers++
		case w.Kind == Other:
			words++
		}
	}
	return numbers, words
}

// mayName reports whether r has the shape of a header.
func (s *sample) mayName(r record) bool {
	if !r.comment {
		return len(r.fields) >= s.width-1 && r.used <= s.fields && (2*r.filled > s.width || r.filled == s.width-1)
	}
	if r.filled != s.width || !s.fits(r) {
		return false
	}
	if s.separator == ' ' { // as NumPy writes a header
		return r.numbers == 0 && r.distinct() == r.filled
	}
	return strings.IndexAny(r.fields[0].Text, "#%") == 0 // or a first name such as "% fat"
}

var (
	proseWord = regexp.MustCompile(`(?i)^(the|this|these|an|is|are|was|were|of|by|from|for|with|and|on|` +
		`data|dataset|file|measurements|rows|columns|(creat|generat|collect|export|measur|record|sav)ed)$` +
		`|[.:,!]$|^(//|;;)`)
	sentenceCase = regexp.MustCompile(`^\p{Lu}\p{Ll}+( \p{Ll}+){2,}$`)
)

// isSentence reports whether a comment with one word for each column is prose all the same.
func (s *sample) isSentence(r record) bool {
	var words []string
	for j, w := range r.fields[:r.used] {
		fraction := func(row record) bool { return j < len(row.fields) && row.fields[j].IsFraction() }
		misplaced := isLongLabelName(w.Text) && slices.ContainsFunc(s.records, fraction)
		if misplaced || proseWord.MatchString(w.Text) {
			return true
		}
		words = append(words, w.Text)
	}
	return sentenceCase.MatchString(strings.Join(words, " ")) && !IsLabelName(words[0])
}

// findHeader returns the header's index or -1, given that of the first record
// that is surely not a title, or -1.
func (s *sample) findHeader(o Options, numeric []bool, solid int) int {
	top := s.records
	if solid >= 0 {
		top = top[:solid+1]
	}
	known := nameSet(o.Names)
	if header := s.knownHeader(top, o.Names, known); header >= 0 {
		return header
	}
	best, most := -1, 0
	for i, r := range top {
		numbers, words := s.count(r, numeric)
		switch {
		case i == solid, words <= numbers, !s.mayName(r):
		case r.comment && !o.Header && s.separator == ' ' && s.isSentence(r):
		case r.comment && !o.Header && o.Names != nil && r.countNames(known) == 0:
			// The names to expect are known, and this comment has none of them.
		case best >= 0 && !s.records[best].comment && most >= max(2, s.width-1) && r.describesColumns():
			// It stands under a full line of names.
		case best >= 0 && o.rewritten && r.distinct() == most:
			// Before it was transposed, it was a column of descriptions beside the names.
		case r.distinct() >= most || !r.comment && s.records[best].comment:
			best, most = i, r.distinct()
		}
	}
	first := slices.IndexFunc(top, func(r record) bool { return !r.comment && s.mayName(r) })
	switch {
	case best >= 0 || first < 0:
		return best
	case o.Header:
		return first
	case s.records[first].holdsAny(o.Classes):
		return -1
	case first == solid && s.namesAreNumbers(first, o.Headerless):
		return first
	case o.Names == nil && s.namesText(first, numeric):
		return first
	}
	return -1
}

// holdsAny reports whether a record has one of the labels, as a word that is no number.
func (r record) holdsAny(labels []string) bool {
	isLabel := func(w Word) bool { return w.Kind != Number && slices.Contains(labels, w.Text) }
	return slices.ContainsFunc(r.fields, isLabel)
}

// namesText reports whether a record is the header of a table that is all text,
// but perhaps for the rows' numbers: one that is like none of the rows.
func (s *sample) namesText(i int, numeric []bool) bool {
	r := s.records[i]
	if r.fields[0].Text == "" || s.shift(r) > 0 {
		numeric = numeric[1:]
	}
	return r.numbers == 0 && !slices.Contains(numeric, true) && 2*s.recurring(i) < r.filled
}

// shift is 1 for a header that has no name for the first column, and otherwise 0.
func (s *sample) shift(r record) int {
	if r.used < s.width && len(r.fields) == s.fields-1 || len(r.fields) == s.width-1 {
		return 1
	}
	return 0
}

// nameSet returns the names in the form in which they are compared.
func nameSet(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[spelling.Name(name)] = true
	}
	return set
}

// countNames returns how many of a nameSet the record has.
func (r record) countNames(known map[string]bool) int {
	found := map[string]bool{}
	for _, w := range r.fields {
		if name := spelling.Name(w.Text); name != "" && known[name] {
			found[name] = true
		}
	}
	return len(found)
}

// hasInOrder reports whether the record has all the names, in their order.
func (r record) hasInOrder(names []string) bool {
	for _, w := range r.fields {
		if len(names) > 0 && w.Text == names[0] {
			names = names[1:]
		}
	}
	return len(names) == 0
}

// knownHeader returns the record that holds most of the expected names, or -1.
func (s *sample) knownHeader(records []record, names []string, known map[string]bool) int {
	const manyNames = 8 // which no row of numbers matches by chance
	best, most := -1, 0
	for i := 0; i < len(records) && len(names) > 0; i++ {
		r := records[i]
		needed := min(len(known), s.width)/2 + 1
		if r.numbers > 0 { // Numbers match by chance, so it takes nearly all.
			needed = max(2, len(known)-1)
		}
		if r.numbers == r.filled && len(known) < manyNames && !r.hasInOrder(names) {
			continue
		}
		if found := r.countNames(known); found >= needed && found > most && s.mayName(r) {
			best, most = i, found
		}
	}
	return best
}

func (r record) distinct() int {
	texts := map[string]bool{}
	for _, w := range r.fields {
		texts[w.Text] = true
	}
	delete(texts, "")
	return len(texts)
}

// recurring counts the words of a record that appear again further down their columns.
func (s *sample) recurring(i int) (n int) {
	for j, w := range s.records[i].fields {
		j += s.shift(s.records[i])
		again := func(r record) bool { return j < len(r.fields) && r.fields[j].Text == w.Text }
		if w.Kind == Other && slices.ContainsFunc(s.records[i+1:], again) {
			n++
		}
	}
	return n
}

// namesAreNumbers reports whether a record of mostly numbers is a header all
// the same: one that counts from 0, as pandas writes, or lists years or
// wavelengths, or has a word such as "label". Where no header is
// expected, only such a word will do.
func (s *sample) namesAreNumbers(i int, headerless bool) bool {
	var numbers []float64
	words, labelled := 0, false
	for _, w := range s.records[i].fields {
		switch w.Kind {
		case Number:
			numbers = append(numbers, w.Value)
		case Other:
			words++
			labelled = labelled || isLongLabelName(w.Text)
		}
	}
	if len(numbers) == 0 || i+1 == len(s.records) || s.recurring(i) > 0 {
		return false
	}
	rising, falling, counting := true, true, numbers[0] == math.Trunc(numbers[0])
	for j := 1; j < len(numbers); j++ {
		step := numbers[j] - numbers[j-1]
		rising = rising && step > 0
		falling = falling && step < 0
		counting = counting && step == 1
	}
	fractions := slices.ContainsFunc(s.records[i+1].fields, Word.IsFraction)
	switch n := len(numbers); {
	case labelled || headerless:
		return labelled
	case counting && numbers[0] == 0:
		return n >= 8 || n >= 3 && (fractions || s.outliers(i) > 0) || n >= 2 && words > 0 && fractions
	case counting && numbers[0] == 1 && n >= 3 && 2*s.outliers(i) > n:
		return true
	case counting && numbers[0] >= 1900 && numbers[0] <= 2100:
		return n >= 2 && words > 0
	default:
		return (rising || falling) && n >= 8 && words > 0 && len(s.records) > i+8
	}
}

// countsFrom reports whether the record's fields are consecutive integers from 0.
func (r record) countsFromZero() bool {
	for j, w := range r.fields[:r.used] {
		if w.Value != float64(j) {
			return false
		}
	}
	return true
}

// outliers counts the numbers of a record that lie well outside the range of those
// below them, or outside a few codes. It takes some rows to tell.
func (s *sample) outliers(i int) (n int) {
	const enough, fewCodes = 10, 10
	for j, w := range s.records[i].fields {
		var below []float64
		for _, r := range s.records[i+1:] {
			if j < len(r.fields) && r.fields[j].Kind == Number {
				below = append(below, r.fields[j].Value)
			}
		}
		rows := len(below)
		if w.Kind != Number || rows < enough {
			continue
		}
		slices.Sort(below)
		low, high := below[0], below[rows-1]
		slack := (high - low) / 4
		if distinct := len(slices.Compact(below)); distinct <= fewCodes && rows >= 5*distinct {
			slack = 0
		}
		if w.Value < low-slack || w.Value > high+slack {
			n++
		}
	}
	return n
}

// isTitle reports whether a record above a table with no header is no part of it.
func (s *sample) isTitle(r record, numeric []bool) bool {
	_, words := s.count(r, numeric)
	switch {
	case r.comment:
		return true
	case s.fits(r):
		return r.numbers == 0 && words > 0 && 2*r.filled < s.width
	case s.separator == ' ':
		return 2*r.numbers < r.filled
	}
	return r.numbers == 0 && (r.filled == 1 || 2*r.filled < s.width)
}

// names returns one name for each column.
func (s *sample) names(header record) []string {
	names := make([]string, max(s.width, header.used))
	shift := s.shift(header)
	for j, w := range header.fields[:header.used] {
		names[j+shift] = w.Text
	}
	if rest, ok := strings.CutPrefix(names[shift], "# "); ok && header.comment {
		names[shift] = strings.TrimSpace(rest)
	}
	return names
}
