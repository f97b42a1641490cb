package table

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/discern/discern/internal/phrase"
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

var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^\w"\n])"?[,;\t ]*\n`)

// openDelimited guesses how a file is laid out from its first lines.
func openDelimited(layout *Layout, text *lines, start []byte, o Options) (format, error) {
	if m := separatorLine.FindSubmatch(start); m != nil {
		if o.Separator == 0 && m[1][0] < utf8.RuneSelf {
			o.Separator = m[1][0]
			if !CanSeparate(o.Separator) {
				return nil, Errorf(layout.File, 1, "the separator cannot be %q, which may be part of a number", m[1])
			}
		}
		text.skip(len(m[0]))
		start = start[len(m[0]):]
	}
	s := bestSample(start, o)
	if len(s.records) == 0 {
		if !text.ended {
			return nil, Errorf(layout.File, 0, "there is no row in the first %d MB", len(start)>>20)
		}
		return nil, nil
	}
	if s.fields > MaxColumns {
		return nil, Errorf(layout.File, 0, "the table has more columns than the limit of %d", MaxColumns)
	}
	header, first := s.locate(o)
	above, end := first, 0
	if header >= 0 {
		above = header
		layout.Names, layout.Header = s.names(s.records[header]), true
		layout.Commented = s.records[header].comment && s.separator == ' '
		// NumPy and pandas write such headers over bare arrays.
		layout.LabelLast = s.records[header].comment || s.records[header].countsFromZero()
	} else {
		layout.Names = make([]string, s.expectedWidth(o.Widths))
	}
	if first > 0 {
		end = s.records[first-1].end
	}
	if !utf8.ValidString(strings.Join(layout.Names, " ")) {
		return nil, Errorf(layout.File, 0, notUTF8)
	}
	rows := s.records[first:]
	f := &delimited{dialect: s.dialect, text: text, width: len(layout.Names)}
	f.point, f.named = s.decimalMark(rows), namedColumns(rows, f.width)
	f.mergeTabs = s.dialect == dialect{separator: '\t'}
	for _, r := range rows {
		layout.Sample = append(layout.Sample, r.fields)
		f.mergeTabs = f.mergeTabs && r.filled >= f.width
	}
	if len(rows) > 0 {
		f.firstLine = text.line + int64(bytes.Count(start[:rows[0].start], newline))
	}
	if above > 0 {
		layout.Remark("Passed over %s above the table in %s.", phrase.Count(above, "line"), layout.File)
	}
	if header >= 0 && s.records[header].numbers > 0 && !o.Header {
		layout.Remark("Took the first row of %s as column names, though it holds numbers; "+
			"Options.Header no reads it as data.", layout.File)
	}
	if header < 0 && o.Headerless && !o.NoHeader && len(rows) > 0 && s.namesAreNumbers(first, false) {
		layout.Remark("Took the first row of %s as data, though it could be a header; "+
			"Options.Header yes passes over it.", layout.File)
	}
	if f.point == ',' {
		layout.Remark("Read the commas in the numbers of %s as decimal points.", layout.File)
	}
	text.skip(end)
	return f, nil
}

// namedColumns marks the columns in which quotes tell the name "NA" from a missing
// value: those with no bare number. It returns nil for a file whose writer quotes
// everything, numbers too, since quotes then say nothing.
func namedColumns(rows []record, width int) []bool {
	named := slices.Repeat([]bool{true}, width)
	bare, numbers := false, false
	for _, r := range rows {
		for j, w := range r.fields[:min(r.used, width)] {
			bare = bare || !r.quoted[j] && w.Text != ""
			numbers = numbers || w.Kind == Number
			named[j] = named[j] && (r.quoted[j] || w.Kind != Number)
		}
	}
	if numbers && !bare {
		return nil
	}
	return named
}

// bestSample splits text by the dialect that makes it most like a table.
func bestSample(text []byte, o Options) *sample {
	dialects := []dialect{{'\t', false}, {'\t', true}, {';', false}, {',', false}, {'|', false}, {' ', true}}
	fallback := dialect{separator: ','}
	switch {
	case o.Separator == '\t':
		dialects, fallback = dialects[:2], dialects[0]
	case o.Separator != 0:
		dialects, fallback = nil, dialect{o.Separator, o.Separator == ' '}
	case o.Labels:
		dialects = dialects[:5]
	}
	var best *sample
	bestScore := 0.0
	for _, d := range dialects {
		if bytes.IndexByte(text, d.separator) < 0 {
			continue
		}
		s := d.split(text, o.Markers, 2)
		score := s.score()
		if slices.Contains(o.Widths, s.expectedWidth(o.Widths)) {
			score *= 1.001 // to break a tie
		}
		if score > bestScore {
			best, bestScore = s, score
		}
	}
	if best == nil {
		best = fallback.split(text, o.Markers, 1)
	}
	return best
}

var commentMark = regexp.MustCompile(`^[ \t]*[#%]+`)

// split reads the first records of text, and measures them.
func (d dialect) split(text []byte, markers Markers, fewest int) *sample {
	const enough = 1000
	s := &sample{dialect: d}
	opening, rows, fields := true, 0, 0
	for at := 0; at < len(text) && rows < enough && fields <= 2*MaxColumns && len(s.records) < 100*enough; {
		line := text[:at+bytes.IndexByte(text[at:], '\n')+1]
		comment := opening && isComment(line[at:])
		if comment && d.separator == ' ' {
			at += len(commentMark.Find(line[at:])) // The mark is not a field.
		}
		r, err := d.splitRecord(line, at, markers)
		if err == errOpenQuote && !comment {
			if longer, err := d.splitRecord(text, at, markers); err == nil {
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
	return s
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
		w := markers.Read(string(content), '.')
		if w.Kind == Other && strings.Contains(w.Text, ",") && !strings.HasSuffix(w.Text, ",") {
			w = markers.Read(w.Text, ',')
		}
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

var thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)

// decimalMark returns a comma if that is what most fractions have. Commas that
// might all group thousands count only beside semicolons.
func (s *sample) decimalMark(rows []record) byte {
	points, commas, certain := 0, 0, s.separator == ';'
	for _, r := range rows {
		for _, w := range r.fields {
			switch {
			case w.Kind != Number:
			case strings.Contains(w.Text, "."):
				points++
			case strings.Contains(w.Text, ","):
				commas++
				certain = certain || !thousands.MatchString(w.Text)
			}
		}
	}
	if commas > points && certain && s.separator != ',' {
		return ','
	}
	return '.'
}
