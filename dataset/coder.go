package dataset

import (
	"math"

	"github.com/discern/discern/dataset/internal/table"
)

// Limits on labels and categories.
const (
	maxClasses    = 10000
	maxCategories = 2000 // in one column
	maxLevelBytes = 1000
)

// A coder numbers the labels or categories of one column.
type coder struct {
	column int
	matching
	limit         int                 // of levels; twice as many spellings are remembered
	byKey         map[string]int32    // the numbers of the levels that it has admitted
	seen, missing map[string]*spelled // by text; the second holds the words for a missing value
	byWord        []*spelled          // those of the block at hand that are remembered, by [table.WordIndex]
	codes         []int32             // of the rows being delivered
	overflowed    bool                // whether the column turned out to be free text

	// Under a schema, find gives a word's index among its count levels, or -1,
	// and those are numbered from first.
	find         func(table.Word) int
	first, count int
}

// spelled is one spelling of a level. That of a missing value is "".
type spelled struct {
	name, key string
	number    int32 // -1 if it has none yet
	rows      int64
}

func newCoder(column, limit int, rule matching) *coder {
	return &coder{
		column: column, limit: limit, matching: rule,
		byKey: map[string]int32{}, seen: map[string]*spelled{}, missing: map[string]*spelled{},
	}
}

// fix numbers a schema's levels from first.
func (c *coder) fix(find func(table.Word) int, first, count int) {
	c.find, c.first, c.count = find, first, count
	c.limit += count
}

// number returns the number of the admitted level with a key, or -1.
func (c *coder) number(key string) int32 {
	if number, ok := c.byKey[key]; ok {
		return number
	}
	return -1
}

// startBlock forgets the last block.
func (c *coder) startBlock() { c.codes, c.byWord = c.codes[:0], c.byWord[:0] }

// lookupRow is lookup for the word in a row of the block at hand. It looks each word up only once.
func (c *coder) lookupRow(b *table.Block, row int) (s *spelled, remembered bool) {
	cell := b.Row(row)[c.column]
	if !math.IsNaN(cell) {
		return c.lookup(b.Word(row, c.column))
	}
	i := table.WordIndex(cell)
	if i < len(c.byWord) && c.byWord[i] != nil {
		return c.byWord[i], true
	}
	s, remembered = c.lookup(*b.WordOf(cell))
	if remembered {
		c.byWord = append(c.byWord, make([]*spelled, max(0, i+1-len(c.byWord)))...)
		c.byWord[i] = s
	}
	return s, remembered
}

// lookup returns a word's spelling, and false if that is too long, or one too
// many, to be remembered.
func (c *coder) lookup(w table.Word) (s *spelled, remembered bool) {
	seen := c.seen
	if w.Kind == table.Missing {
		seen = c.missing
	}
	if s, ok := seen[w.Text]; ok {
		return s, true
	}
	s = &spelled{name: spell(w)}
	s.key = c.key(s.name)
	s.number = c.number(s.key)
	if c.find != nil {
		if k := c.find(w); k >= 0 {
			s.number = int32(c.first + k)
		}
	}
	if len(seen) >= 2*c.limit || len(w.Text) > maxLevelBytes {
		return s, false
	}
	seen[w.Text] = s
	return s, true
}

// admit gives a spelling its level's number, or next if the level is new.
// It reports false if that would be one level too many.
func (c *coder) admit(s *spelled, next *int) bool {
	s.number = c.number(s.key)
	if s.number >= 0 {
		return true
	}
	if len(c.byKey) == c.limit {
		return false
	}
	s.number = int32(*next)
	c.byKey[s.key] = s.number
	*next++
	return true
}

// counts returns the rows of each spelling, or only of those without a number.
func (c *coder) counts(unknownOnly bool) map[string]int64 {
	counts := map[string]int64{}
	for _, seen := range []map[string]*spelled{c.seen, c.missing} {
		for _, s := range seen {
			if !unknownOnly || s.number < 0 {
				counts[s.name] += s.rows
			}
		}
	}
	return counts
}
