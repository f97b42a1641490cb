package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/discern/discern/dataset/internal/spelling"
	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/suggest"
)

// uniqueNames names each nameless column by its number, and numbers repeats.
func uniqueNames(names []string) []string {
	unique := make([]string, len(names))
	repeats := make(map[string]int, len(names))
	for j, name := range names {
		if name == "" {
			name = numberedName(j)
		}
		for unique[j] = name; repeats[unique[j]] > 0; {
			repeats[name]++
			unique[j] = fmt.Sprintf("%s (%d)", name, repeats[name])
		}
		repeats[unique[j]] = 1
	}
	return unique
}

func numberedName(column int) string { return "column " + strconv.Itoa(column+1) }

// title returns a column as messages name it. The name of an unnamed one is its numberedName.
func title(name string, unnamed bool) string {
	if unnamed {
		return name
	}
	return "column " + phrase.Quote(name)
}

// An index finds columns by name: exactly, or else loosely if just one matches.
type index struct {
	file         string
	names        []string
	exact, loose map[string]int // made when first needed
}

func newIndex(file string, names []string) *index { return &index{file: file, names: names} }

// find returns the column with the name, or -1.
func (x *index) find(name string) int {
	if x.exact == nil {
		x.exact = make(map[string]int, len(x.names))
		for j, name := range x.names {
			x.exact[name] = j
		}
	}
	if j, ok := x.exact[name]; ok {
		return j
	}
	if x.loose == nil {
		x.loose = make(map[string]int, len(x.names))
		for j, name := range x.names {
			key := spelling.Name(name)
			if _, taken := x.loose[key]; taken {
				j = -1
			}
			x.loose[key] = j
		}
	}
	if j, ok := x.loose[spelling.Name(name)]; ok {
		return j
	}
	return -1
}

// column returns the column that an option gives by name or number.
func (x *index) column(option, given string) (int, error) {
	if j := x.find(given); j >= 0 {
		return j, nil
	}
	if n, err := strconv.Atoi(strings.TrimSpace(given)); err == nil && 1 <= n && n <= len(x.names) {
		return n - 1, nil
	}
	if hint := suggest.Hint(given, x.names); hint != "" {
		return 0, table.Errorf(x.file, 0, "%s %s is not a column%s", option, phrase.Quote(given), hint)
	}
	return 0, table.Errorf(x.file, 0, "%s %s is not a column; give a number from 1 to %d or one of the names %s",
		option, phrase.Quote(given), len(x.names), phrase.List(x.names))
}

// columns returns the columns that an option lists.
func (x *index) columns(option string, list []string) (columns []int, err error) {
	for _, given := range list {
		j, err := x.column(option, given)
		if err == nil {
			columns = append(columns, j)
			continue
		}
		from, to, _ := strings.Cut(given, "-")
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(to)
		if first < 1 || last < first || last > len(x.names) {
			return nil, err
		}
		for n := first; n <= last; n++ {
			columns = append(columns, n-1)
		}
	}
	return columns, nil
}

// locate returns the place of each wanted name among names, or -1, and the
// names that are left. Exact matches go first, and no place is given twice.
func locate(names, wanted []string) (places []int, spare []string) {
	x, taken := newIndex("", names), make([]bool, len(names))
	places = slices.Repeat([]int{-1}, len(wanted))
	for _, exact := range []bool{true, false} {
		for i, name := range wanted {
			if places[i] >= 0 {
				continue
			}
			if j := x.find(name); j >= 0 && !taken[j] && (!exact || names[j] == name) {
				places[i], taken[j] = j, true
			}
		}
	}
	for j, name := range names {
		if !taken[j] {
			spare = append(spare, name)
		}
	}
	return places, spare
}

// words returns the lower-case words of a name such as "PassengerId" or "row.names".
func words(name string) string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(r) || unicode.IsDigit(previous) != unicode.IsDigit(r) {
			spaced.WriteByte(' ')
		}
		previous = r
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '#' {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Join(strings.Fields(spaced.String()), " ")
}

// namePattern returns a test of whether a name's words match a pattern. Since a table may
// have very many names, it tries only those that contain one of the space-separated parts.
func namePattern(parts, pattern string) func(name string) bool {
	list, compiled := strings.Fields(parts), regexp.MustCompile(pattern)
	return func(name string) bool {
		lower := strings.ToLower(name)
		has := func(part string) bool { return strings.Contains(lower, part) }
		return slices.ContainsFunc(list, has) && compiled.MatchString(words(name))
	}
}

var (
	// isIDName reports whether a name says that its column identifies rows.
	isIDName = namePattern("id name num no nr", `^(id|uuid|guid)( \pL|$)| (id|uuid|guid)$|^row ?names?$|^unnamed 0$|`+
		`^(row|sample|serial|case|record|patient|subject|customer|user|account|passenger|employee|participant|`+
		`specimen|observation) ?(id|(code )?(number|num|no|nr))$`)
	// isIndexName reports whether a name says so if the values are all distinct.
	isIndexName = namePattern("idx index row no nr num obs # sample case record patient subject",
		`^(index|idx|row|(s|sl|sr)? ?no|nr|num|number|obs|#|sample|case|record|patient|subject)$`)
	// isSubjectName reports whether a name says that its values, if they are many, are individuals.
	isSubjectName = namePattern("subj patient participant speaker customer user person individual respondent donor",
		`^(subj|subject|patient|participant|speaker|customer|user|person|individual|respondent|donor)`+
			` ?(#|id|name|code|number|num|no|nr)?$`)
	// isRowName reports whether the name of an id says that it is the row's own.
	isRowName = namePattern("row unnamed", `^row|^unnamed 0$`)
	// isGroupName reports whether a name is one that a row of labels has above samples in columns.
	isGroupName = namePattern("group type condition diagnosis", `^(groups?|type|phenotype|condition|diagnosis)$`)
	isDateName  = namePattern("date stamp", `^date( |$)|(^| )(date|datetime|time ?stamp)$`)
	isAgeName   = namePattern("age", `(^| )age( |$)`)
	isYearName  = namePattern("year yr", `(^| )(year|yr)( |$)`)
)

// union returns the sorted texts that are in either list.
func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
