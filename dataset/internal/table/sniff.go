package table

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/discern/discern/internal/phrase"
)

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
	if o.Transpose || !o.rewritten && s.hasNamesDown(o.Names) {
		return openTransposed(layout, text, s, o)
	}
	if o.sheet {
		s.width = s.fields
	}
	rows, end := s.describe(layout, start, o)
	if !utf8.ValidString(strings.Join(layout.Names, " ")) {
		return nil, Errorf(layout.File, 0, notUTF8)
	}
	f := &delimited{dialect: s.dialect, text: text, width: len(layout.Names)}
	f.named = namedColumns(rows, f.width)
	f.mergeTabs = s.separator == '\t' && !s.runs
	for _, r := range rows {
		layout.Sample = append(layout.Sample, r.fields)
		f.mergeTabs = f.mergeTabs && r.filled >= f.width
	}
	f.notations, f.point = layout.Notations(o.Decimal, s.separator)
	if len(rows) > 0 {
		f.firstLine = text.line + int64(bytes.Count(start[:rows[0].start], newline))
	}
	text.skip(end)
	return f, nil
}

// describe names the layout's columns, and notes what it assumed. It returns the sample's
// rows of data, and where in its text all that stands above them ends.
func (s *sample) describe(layout *Layout, text []byte, o Options) (rows []record, end int) {
	if header, roles := s.orangeHeader(text); header >= 0 && !o.NoHeader {
		layout.Names, layout.Header = s.names(s.records[header]), true
		layout.declare(s.records[header+1], roles)
		return s.records[header+2+min(roles.filled, 1):], roles.end
	}
	header, first := s.locate(o)
	layout.MayTranspose = !o.rewritten && s.mayTranspose()
	above := first
	if header >= 0 {
		above = header
	}
	if above > 0 {
		layout.Remark("Passed over %s above the table in %s.", phrase.Count(above, "line"), layout.File)
	}
	if header >= 0 {
		r := s.records[header]
		layout.Names, layout.Header = s.names(r), true
		layout.Commented = r.comment && s.separator == ' '
		layout.LabelLast = r.comment || r.countsFromZero() // NumPy and pandas write such headers over bare arrays.
		if r.numbers > 0 && !o.Header {
			layout.Remark("Took the first row of %s as column names, though it holds numbers; "+
				"Options.Header no reads it as data.", layout.File)
		}
		layout.remarkOnSubheaders(s.records[header+1 : first])
	} else {
		layout.Names = make([]string, s.expectedWidth(o.Widths))
		if o.Headerless && !o.NoHeader && first < len(s.records) && s.namesAreNumbers(first, false) {
			layout.Remark("Took the first row of %s as data, though it could be a header; "+
				"Options.Header yes passes over it.", layout.File)
		}
	}
	if first > 0 {
		end = s.records[first-1].end
	}
	return s.records[first:], end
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
