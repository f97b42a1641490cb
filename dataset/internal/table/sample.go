package table

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strings"
)

// A record is a line of the sample, split by one dialect.
type record struct {
	start, end int // in the sample
	fields     []Word
	quoted     []bool // for each field
	used       int    // the number of the last field that is not empty
	filled     int    // how many fields are not empty
	numbers    int    // how many are numbers
	comment    bool   // whether it is among the comments that open the file
}

// A sample is the start of a file, split by one dialect, without its blank lines.
type sample struct {
	dialect
	records []record
	fields  int // in most records
	width   int // the same, without the fields that trailing separators make
}

// bestSample splits text by the dialect that makes it most like a table.
func bestSample(text []byte, o Options) *sample {
	dialects := []dialect{
		{separator: '\t'}, {separator: '\t', runs: true},
		{separator: ';'}, {separator: ','}, {separator: '|'}, {separator: ' ', runs: true},
	}
	fallback := dialect{separator: ','}
	switch {
	case o.Separator == '\t' && !o.rewritten:
		dialects, fallback = dialects[:2], dialects[0]
	case o.Separator != 0:
		dialects, fallback = nil, dialect{separator: o.Separator, runs: o.Separator == ' '}
	case o.Labels:
		dialects = dialects[:5]
	}
	var best *sample
	bestScore := 0.0
	for _, d := range dialects {
		if bytes.IndexByte(text, d.separator) < 0 {
			continue
		}
		s := d.split(text, o, 2)
		score := s.score()
		if slices.Contains(o.Widths, s.expectedWidth(o.Widths)) {
			score *= 1.001 // to break a tie
		}
		if score > bestScore {
			best, bestScore = s, score
		}
	}
	if best == nil {
		best = fallback.split(text, o, 1)
	}
	return best
}

var commentMark = regexp.MustCompile(`^[ \t]*[#%]+`)

// split reads the first records of text, and measures them.
func (d dialect) split(text []byte, o Options, fewest int) *sample {
	const enough = 1000
	if !o.rewritten && !o.sheet {
		d.quoting = d.quotingIn(text)
	}
	s := &sample{dialect: d}
	opening, rows, fields := true, 0, 0
	for at := 0; at < len(text) && rows < enough && fields <= 2*MaxColumns && len(s.records) < 100*enough; {
		line := text[:at+bytes.IndexByte(text[at:], '\n')+1]
		comment := opening && isComment(line[at:])
		if comment && d.separator == ' ' {
			at += len(commentMark.Find(line[at:])) // The mark is not a field.
		}
		r, err := d.splitRecord(line, at, o.Markers)
		if err == errOpenQuote && !comment {
			if longer, err := d.splitRecord(text, at, o.Markers); err == nil {
				r = longer
			} else if err == errOpenQuote && rows >= 2 {
				break // the sample ends inside this record
			}
		}
		at = r.end
		fields += len(r.fields)
		if r.filled > 0 {
			r.comment, opening = comment, comment
			s.records = append(s.records, r)
			if !comment {
				rows++
			}
		}
	}
	for i := 0; rows == 0 && i < len(s.records); i++ {
		s.records[i].comment = false // if all lines start so, it is their first field
	}
	s.measure(fewest)
	s.findDressedNames()
	return s
}

// findDressedNames takes a word such as "5%" in the first record for a name, unless
// its column has such numbers further down.
func (s *sample) findDressedNames() {
	if len(s.records) < 2 {
		return
	}
	top := &s.records[0]
	for j, w := range top.fields {
		dressed := func(r record) bool { return j < len(r.fields) && r.fields[j].Dressed }
		if w.Dressed && !slices.ContainsFunc(s.records[1:], dressed) {
			top.fields[j] = Word{Text: w.Text, Kind: Other, Value: math.NaN()}
			top.numbers--
		}
	}
}

// measure finds the most common length among the records that have at least so many fields.
func (s *sample) measure(fewest int) {
	counts := map[int]int{}
	for _, r := range s.records {
		if n := len(r.fields); !r.comment && n >= fewest {
			counts[n]++
			if counts[n] >= counts[s.fields] {
				s.fields = n
			}
		}
	}
	for _, r := range s.records {
		if !r.comment && len(r.fields) == s.fields {
			s.width = max(s.width, r.used)
		}
	}
}

// splitRecord reads numbers with either decimal mark. If the record's quotes
// are wrong, it takes the rest of the line as one field.
func (d dialect) splitRecord(text []byte, at int, markers Markers) (record, error) {
	r := record{start: at}
	for ; ; at++ {
		content, end, err := d.field(text, at)
		if err != nil || len(r.fields) == MaxColumns {
			end = at + bytes.IndexByte(text[at:], '\n')
			content = text[at:end]
		}
		w := markers.ReadSample(string(content))
		r.fields = append(r.fields, w)
		r.quoted = append(r.quoted, isQuoted(text[at:end]))
		if w.Text != "" {
			r.used = len(r.fields)
			r.filled++
		}
		if w.Kind == Number {
			r.numbers++
		}
		at = end
		if text[at] == '\n' {
			r.end = at + 1
			return r, err
		}
	}
}

// fits reports whether r has the length of the table's rows.
func (s *sample) fits(r record) bool { return len(r.fields) >= s.width && r.used <= s.fields }

// score is high when the records have one length and their fields are numbers,
// and 0 when the separator does not seem to be one.
func (s *sample) score() float64 {
	var all, fitting, filled, numbers, unsplit int
	for _, r := range s.records {
		if r.comment {
			continue
		}
		all++
		if s.fields == 0 || !s.fits(r) {
			continue
		}
		fitting++
		filled += r.filled
		numbers += r.numbers
		for _, w := range r.fields {
			if s.separator == ',' && w.Kind == Other && strings.ContainsAny(w.Text, ";\t|") {
				unsplit++ // a sign that the commas are decimal
			}
		}
	}
	if fitting == 0 || fitting == 1 && numbers == 0 && all > 1 ||
		3*fitting < all && !s.fits(s.records[len(s.records)-1]) {
		return 0
	}
	share := func(part, whole int) float64 { return float64(part) / float64(whole) }
	score := share(fitting, all) * (0.25 + share(numbers, filled)) * (1 - 0.9*share(unsplit, filled))
	if s.separator == ' ' {
		score *= 0.6 // spaces also stand inside fields, as in "class 1"
	}
	return score
}

// expectedWidth settles whether a last field that is always empty is a column.
func (s *sample) expectedWidth(expected []int) int {
	for width := s.width; width <= s.fields; width++ {
		if slices.Contains(expected, width) {
			return width
		}
	}
	return s.width
}
