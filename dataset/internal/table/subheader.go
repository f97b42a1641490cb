package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/discern/discern/internal/phrase"
)

var (
	unitWord = regexp.MustCompile(`(?i)^([(\[].*[)\]]|(wt\.? ?|vol\.? ?)?[%‰]|\S{0,5}[°/²³]\S{0,5}|-+|` +
		`[kcdmnµμu]?(m|g|l|s|mol|pa|hz|v|w|j)(\^?-?[123])?|` +
		`pp[mbt]|min|h|hours?|days?|y(ea)?rs?|deg\w*|in|ft|lbs?|mmhg|bpm|a\.?u\.?|counts?|units?|none|usd|eur|\p{Sc})$`)
	typeWord = regexp.MustCompile(`(?i)^(continuous|discrete|string|time|date|numeric|number|nominal|categorical|` +
		`text|factor|character|real|double|integer|bool(ean)?|(int|float)\d*|object)$`)

	// Orange gives a type by its name or initial, or lists the values; and then any roles and key=value pairs.
	orangeType  = regexp.MustCompile(`^(c|d|s|t|continuous|discrete|string|text|time|)$`)
	orangeRoles = regexp.MustCompile(`^((class|meta|ignore|weight|c|m|i|w|\S+=(\\ |\S)*)( +|$))*$`)
)

// describesColumns reports whether at least half of a record's words are units or types.
func (r record) describesColumns() bool {
	known := 0
	for _, w := range r.fields {
		if unitWord.MatchString(w.Text) || typeWord.MatchString(w.Text) {
			known++
		}
	}
	return 2*known >= r.filled && !slices.ContainsFunc(r.fields, func(w Word) bool { return isLongLabelName(w.Text) })
}

// isSubheader reports whether a record under the header is no row of data, but holds units or the like:
// it has words where the rows have numbers, and nothing that the rows have.
func (s *sample) isSubheader(i int, numeric []bool) bool {
	r := s.records[i]
	numbers, words := s.count(r, numeric)
	if numbers > 0 || words == 0 || r.used > s.fields {
		return false
	}
	return (words > 1 || r.describesColumns()) && s.recurring(i) == 0
}

// afterSubheaders returns the index of the first row, given the header's.
func (s *sample) afterSubheaders(header int, numeric []bool) int {
	const most = 4
	first := header + 1
	for first <= header+most && first+1 < len(s.records) && s.isSubheader(first, numeric) {
		first++
	}
	return first
}

// orangeHeader returns the index of the header in Orange's form, which has a line of types
// and one of roles under the names, or -1. It also returns the roles, and where they end in the text.
func (s *sample) orangeHeader(text []byte) (header int, roles record) {
	header = slices.IndexFunc(s.records, func(r record) bool { return !r.comment })
	if header < 0 || header+1 >= len(s.records) || s.records[header+1].end == len(text) || s.runs {
		return -1, roles
	}
	types, named := s.records[header+1], 0
	for _, w := range types.fields {
		switch {
		case orangeType.MatchString(w.Text):
			named += min(len(w.Text), 1)
		case !strings.Contains(w.Text, " "):
			return -1, roles
		}
	}
	roles, _ = s.splitRecord(text, types.end, Markers{})
	if slices.ContainsFunc(roles.fields, func(w Word) bool { return !orangeRoles.MatchString(w.Text) }) {
		return -1, roles
	}
	// Rows of data may be initials too, but those recur.
	spelledOut := slices.ContainsFunc(roles.fields, func(w Word) bool { return len(w.Text) > 1 })
	if !spelledOut && (named == 0 || s.recurring(header+1) > 0) || max(types.used, roles.used) > s.fields {
		return -1, roles
	}
	return header, roles
}

// declare takes in the types and roles of Orange's header.
func (l *Layout) declare(types, roles record) {
	l.Types = make([]Type, len(l.Names))
	var labels []int
	for j := range l.Names {
		switch kind := types.text(j); {
		case kind == "d" || kind == "discrete" || strings.Contains(kind, " "):
			l.Types[j] = Nominal
		case kind == "t" || kind == "time":
			l.Types[j] = Date
		}
		for role := range strings.FieldsSeq(roles.text(j)) {
			switch role {
			case "class", "c":
				labels = append(labels, j+1)
			case "weight", "w":
				l.Weight = j + 1
			case "meta", "m", "ignore", "i":
				l.Unused = append(l.Unused, j)
			}
		}
	}
	if len(labels) == 1 {
		l.Label = labels[0]
	}
}

// text returns the text of a field, which the record may lack.
func (r record) text(j int) string {
	if j < len(r.fields) {
		return r.fields[j].Text
	}
	return ""
}

// remarkOnSubheaders notes the lines that were passed over under the header.
func (l *Layout) remarkOnSubheaders(lines []record) {
	if len(lines) == 0 {
		return
	}
	hint := ""
	if l.MayTranspose && !lines[0].describesColumns() {
		hint = " If the samples are in columns, use Options.Transpose."
	}
	l.Remark("Passed over %s under the header of %s, as units or the like.%s",
		phrase.Count(len(lines), "line"), l.File, hint)
}
