package dataset

import (
	"github.com/discern/discern/internal/table"
)

// Limits on labels and categories.
const (
	maxClasses    = 10000
	maxCategories = 2000 // in one column
	maxLevelBytes = 1000
)

// A coder numbers the labels or categories of one column.
type coder struct {
	column    int
	matchCase bool
	limit     int              // of levels; twice as many spellings are remembered
	numbers   map[string]int32 // by key
	seen      map[string]*spelled
	missing   spelled
	codes     []int32 // of the rows being delivered
	abandoned bool    // whether the column turned out to be free text

	first, count int // the numbers that a schema gave it
}

// spelled is one spelling of a level.
type spelled struct {
	name, key string
	number    int32 // -1 if it has none yet
	rows      int64
}

func newCoder(column, limit int, matchCase bool) *coder {
	return &coder{
		column: column, limit: limit, matchCase: matchCase,
		numbers: map[string]int32{}, seen: map[string]*spelled{}, missing: spelled{number: -1},
	}
}

// fix numbers the given levels from first.
func (c *coder) fix(names []string, first int) {
	c.first, c.count, c.limit = first, len(names), c.limit+len(names)
	for i, name := range names {
		c.numbers[levelKey(name, c.matchCase)] = int32(first + i)
	}
	c.missing.number = c.number("")
}

// number returns the number of the level with a key, or -1.
func (c *coder) number(key string) int32 {
	if number, ok := c.numbers[key]; ok {
		return number
	}
	return -1
}

// lookup returns a word's spelling, and false if that is too long, or one too
// many, to be remembered.
func (c *coder) lookup(w table.Word) (s *spelled, remembered bool) {
	if w.Kind == table.Missing {
		return &c.missing, true
	}
	if s, ok := c.seen[w.Text]; ok {
		return s, true
	}
	s = &spelled{name: spell(w)}
	s.key = levelKey(s.name, c.matchCase)
	s.number = c.number(s.key)
	if len(c.seen) >= 2*c.limit || len(w.Text) > maxLevelBytes {
		return s, false
	}
	c.seen[w.Text] = s
	return s, true
}

// admit gives a spelling its level's number, or next if the level is new.
// It reports false if that would be one level too many.
func (c *coder) admit(s *spelled, next *int) bool {
	if s.number = c.number(s.key); s.number >= 0 {
		return true
	}
	if len(c.numbers) == c.limit {
		return false
	}
	s.number = int32(*next)
	c.numbers[s.key] = s.number
	*next++
	return true
}

// counts returns the rows of each spelling, or only of those without a number.
func (c *coder) counts(unknownOnly bool) map[string]int64 {
	counts := map[string]int64{}
	for _, s := range c.seen {
		if !unknownOnly || s.number < 0 {
			counts[s.name] += s.rows
		}
	}
	if c.missing.rows > 0 && !unknownOnly {
		counts[""] = c.missing.rows
	}
	return counts
}
