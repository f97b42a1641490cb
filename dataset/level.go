package dataset

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/internal/decimal"
	"github.com/discern/discern/internal/spelling"
	"github.com/discern/discern/internal/table"
)

// spell returns the name that a word gives a class or category: its text, but
// "" for a missing one, and "6" for "6.0000".
func spell(w table.Word) string {
	switch {
	case w.Kind == table.Missing:
		return ""
	case w.Kind != table.Number || !strings.ContainsAny(w.Text, ".,"):
		return w.Text
	case w.Value == math.Trunc(w.Value) && math.Abs(w.Value) < 1<<53:
		return strconv.FormatInt(int64(w.Value), 10)
	}
	return strings.Replace(w.Text, ",", ".", 1)
}

// levelKey returns what the spellings of one class or category share.
func levelKey(name string, matchCase bool) string {
	if value, ok := decimal.Parse(name, '.'); ok && !math.IsInf(value, 0) {
		switch digits := strings.TrimLeft(name, "+-0"); {
		case value == 0:
			return "0"
		case math.Abs(value) >= 1<<53 && !strings.ContainsAny(name, ".eE"):
			return name[:strings.LastIndexByte(name, '-')+1] + digits // too long for a float64 to tell apart
		}
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	if matchCase {
		return spelling.Normal(name)
	}
	key := spelling.Fold(name)
	if stem, ok := strings.CutSuffix(key, "."); ok && stem != "" && !strings.HasSuffix(stem, ".") {
		return stem
	}
	return key
}

// needsCase reports whether only letter case or a final period tells some of
// the texts apart.
func needsCase(texts []string) bool {
	exact := make(map[string]string, len(texts))
	for _, text := range texts {
		loose, strict := levelKey(text, false), levelKey(text, true)
		if other, seen := exact[loose]; seen && other != strict {
			return true
		}
		exact[loose] = strict
	}
	return false
}

// groupHashes remembers the hash of each group's text. Spellings that would be
// one class are one group, so that no group is split between folds.
type groupHashes map[string]uint64

func (g groupHashes) of(w table.Word) uint64 {
	hash, ok := g[w.Text]
	if !ok {
		hash = hashText(levelKey(spell(w), false))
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
	name   string   // its most common spelling
	others []string // its other spellings
}

// levels returns the column's levels that have rows, in order, and the names of those that have none.
func (c *column) levels(matchCase bool) (levels []level, lost []string) {
	names := slices.SortedFunc(maps.Keys(c.Levels), func(a, b string) int {
		return cmp.Or(cmp.Compare(c.Levels[b], c.Levels[a]), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	places := make(map[string]int, len(names))
	for _, name := range names {
		key := levelKey(name, matchCase)
		switch i, seen := places[key]; {
		case !seen && c.Levels[name] > 0:
			places[key], levels = len(levels), append(levels, level{name: name})
		case !seen:
			places[key], lost = -1, append(lost, name)
		case i >= 0:
			levels[i].others = append(levels[i].others, name)
		}
	}
	slices.SortFunc(levels, func(a, b level) int { return compareLevels(a.name, b.name) })
	return levels, lost
}

func (c *column) levelNames(matchCase bool) []string {
	levels, _ := c.levels(matchCase)
	names := make([]string, len(levels))
	for i, l := range levels {
		names[i] = l.name
	}
	return names
}

// findLevel returns the index of the name that text is a spelling of, or -1.
func findLevel(names []string, text string, markers []string, matchCase bool) int {
	if i := slices.Index(names, text); i >= 0 {
		return i
	}
	key := levelKey(spell(table.NewMarkers(markers).Read(text, '.')), matchCase)
	return slices.IndexFunc(names, func(name string) bool { return levelKey(name, matchCase) == key })
}
