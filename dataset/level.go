package dataset

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/dataset/internal/spelling"
	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/decimal"
	"github.com/discern/discern/internal/safetext"
)

// spell returns a word as a spelling of a class or category: its text, but ""
// for a missing one, and with a point as a number's decimal mark.
func spell(w table.Word) string {
	switch {
	case w.Kind == table.Missing:
		return ""
	case w.DecimalComma:
		return strings.Replace(w.Text, ",", ".", 1)
	}
	return w.Text
}

// A numberRule says when two spellings of one number are one class or category.
type numberRule int

const (
	asWritten numberRule = iota // never: 250, 250.0 and 250.00 are three codes
	asWhole                     // 6 is 6.0, but not 06
	byValue                     // always
)

// A matching says which spellings are one class or category.
type matching struct {
	matchCase bool
	numbers   numberRule
}

// key returns what those spellings share.
func (m matching) key(spelled string) string {
	if value, ok := decimal.Parse(spelled, '.'); ok && !math.IsInf(value, 0) {
		integer := !strings.ContainsAny(spelled, ".eE")
		switch {
		case m.numbers == asWritten, integer && m.numbers == asWhole:
			return strings.TrimPrefix(spelled, "+")
		case value == 0:
			return "0"
		case integer: // It may be too long for a float64 to tell from the next.
			return spelled[:strings.LastIndexByte(spelled, '-')+1] + strings.TrimLeft(spelled, "+-0")
		}
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	if m.matchCase {
		return spelling.Normal(spelled)
	}
	key := spelling.Fold(spelled)
	if stem, ok := strings.CutSuffix(key, "."); ok && stem != "" && !strings.HasSuffix(stem, ".") {
		return stem
	}
	return key
}

// name returns the name that a spelling gives its class or category. Among whole
// numbers, "6.0000" gives "6".
func (m matching) name(spelled string) string {
	value, ok := decimal.Parse(spelled, '.')
	if ok && m.numbers == asWhole && strings.Contains(spelled, ".") && isWhole(value) {
		return strconv.FormatInt(int64(value), 10)
	}
	return spelled
}

// isWhole reports whether a number is an integer that a float64 holds exactly.
func isWhole(value float64) bool { return value == math.Trunc(value) && math.Abs(value) < 1<<53 }

// confuses reports whether m takes for one some texts that the other rule keeps apart.
func (m matching) confuses(texts []string, other matching) bool {
	seen := make(map[string]string, len(texts))
	for _, text := range texts {
		ours, theirs := m.key(text), other.key(text)
		if earlier, ok := seen[ours]; ok && earlier != theirs {
			return true
		}
		seen[ours] = theirs
	}
	return false
}

// needsCase reports whether only letter case or a final period tells some of
// the texts apart.
func needsCase(texts []string) bool { return matching{}.confuses(texts, matching{matchCase: true}) }

// needsDecimals reports whether only their decimals tell some of the texts apart.
func needsDecimals(texts []string) bool {
	return matching{true, asWhole}.confuses(texts, matching{true, asWritten})
}

// matching returns the rule for a column's spellings.
func (f *profile) matching(c *column) matching {
	if c.Codes {
		return matching{f.MatchCase, asWritten}
	}
	return matching{f.MatchCase, asWhole}
}

// groupHashes remembers the hash of each group's text. Spellings that could be
// one class are one group, so that no group is split between folds.
type groupHashes map[string]uint64

func (g groupHashes) of(w table.Word) uint64 {
	hash, ok := g[w.Text]
	if !ok {
		hash = hashText(matching{numbers: byValue}.key(spell(w)))
		g[w.Text] = hash
	}
	return hash
}

// compareLevels puts the missing category first, then numbers in numeric
// order, then the rest by name.
func compareLevels(a, b string) int {
	rank := func(name string) (int, float64) {
		if value, ok := decimal.Parse(name, '.'); ok {
			return 1, value
		}
		return 2 * min(len(name), 1), 0
	}
	kindA, valueA := rank(a)
	kindB, valueB := rank(b)
	return cmp.Or(cmp.Compare(kindA, kindB), cmp.Compare(valueA, valueB), cmp.Compare(a, b))
}

// A level is a class or a category.
type level struct {
	name      string
	spellings []string // the most common first
}

// levels returns a column's levels that have rows, in order, and the names of those that have none.
func (f *profile) levels(c *column) (levels []level, lost []string) {
	spellings := slices.SortedFunc(maps.Keys(c.Levels), func(a, b string) int {
		return cmp.Or(cmp.Compare(c.Levels[b], c.Levels[a]), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	rule := f.matching(c)
	places := make(map[string]int, len(spellings))
	for _, spelled := range spellings {
		key := rule.key(spelled)
		switch i, seen := places[key]; {
		case !seen && c.Levels[spelled] > 0:
			places[key] = len(levels)
			levels = append(levels, level{rule.name(spelled), []string{spelled}})
		case !seen:
			places[key] = -1
			lost = append(lost, rule.name(spelled))
		case i >= 0:
			levels[i].spellings = append(levels[i].spellings, spelled)
		}
	}
	slices.SortFunc(levels, func(a, b level) int { return compareLevels(a.name, b.name) })
	return levels, lost
}

func (f *profile) levelNames(c *column) []string {
	levels, _ := f.levels(c)
	names := make([]string, len(levels))
	for i, l := range levels {
		names[i] = l.name
	}
	return names
}

// A levelIndex finds a schema's classes, or one input's categories, by any spelling.
type levelIndex struct {
	names     []string
	matchCase bool
	keys      [byValue + 1]map[string]int // under each rule, made when first needed; -1 if several share the key
}

func (s *Schema) index(levels []string) *levelIndex {
	return &levelIndex{names: levels, matchCase: s.MatchCase}
}

// find returns the index of the level that is spelled so, or -1. It tries the
// strictest rule first, so "01" is "1" only where there is no "01".
func (x *levelIndex) find(spelled string) int {
	for rule := range x.keys {
		key := func(text string) string {
			return matching{x.matchCase, numberRule(rule)}.key(safetext.Unguard(text))
		}
		if x.keys[rule] == nil {
			x.keys[rule] = make(map[string]int, len(x.names))
			for i, name := range x.names {
				if _, taken := x.keys[rule][key(name)]; taken {
					i = -1
				}
				x.keys[rule][key(name)] = i
			}
		}
		switch i, ok := x.keys[rule][key(spelled)]; {
		case ok && i >= 0:
			return i
		case ok:
			return slices.Index(x.names, spelled)
		}
	}
	return -1
}

// category is find for a word in a column of categories. A word such as NA is the
// category of that name, unless a missing value is a category beside it.
func (x *levelIndex) category(w table.Word, unknownIsMissing bool) int {
	if w.Kind == table.Missing && (unknownIsMissing || x.names[0] != "") {
		if i := x.find(w.Text); i >= 0 {
			return i
		}
	}
	i := x.find(spell(w))
	if i < 0 && unknownIsMissing {
		return x.find("")
	}
	return i
}
