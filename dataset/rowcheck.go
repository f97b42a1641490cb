package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/phrase"
)

// A status says whether a row can be trained on, or why not. A later one overrides an earlier.
type status uint8

const (
	usable status = iota
	incomplete
	weightless
	unlabelled
	empty
)

// checkBlock checks a block's rows, picks those to deliver, and numbers their
// classes and categories.
func (a *assembler) checkBlock(b *table.Block) error {
	a.Read += int64(b.Rows)
	a.whole.Incomplete = false
	a.statuses = append(a.statuses[:0], make([]status, b.Rows)...)
	if a.label != nil && a.purpose != applying {
		for i := range a.statuses {
			if b.Word(i, a.label.column).Kind == table.Missing {
				a.statuses[i] = unlabelled
			}
		}
	}
	for _, i := range b.Empty {
		a.statuses[i] = empty
	}
	if err := cmp.Or(a.checkWeights(b, a.weight, "weight"), a.checkWeights(b, a.count, "count")); err != nil {
		return err
	}
	if err := a.checkNumbers(b); err != nil {
		return err
	}
	a.rows = a.rows[:0]
	for i, status := range a.statuses {
		if status == usable || a.purpose == applying {
			a.rows = append(a.rows, int32(i))
		}
	}
	for _, c := range a.categories {
		if err := a.codeCategories(b, c); err != nil {
			return err
		}
	}
	var rows [empty + 1]int64 // of each status
	for _, status := range a.statuses {
		rows[status]++
	}
	a.Incomplete += rows[incomplete]
	a.Weightless += rows[weightless]
	a.Unlabelled += rows[unlabelled]
	a.empty += rows[empty]
	if a.label == nil {
		return nil
	}
	return a.codeLabels(b)
}

// lose notes that a row lacks a value that it needs.
func (a *assembler) lose(row, column int) {
	if a.statuses[row] <= incomplete {
		a.statuses[row] = incomplete
		a.Columns[column].Lost++
	}
}

// maxCount keeps the sum of a table's counts exact enough, and within an int64.
const maxCount = 1e12

// checkWeights checks the column of weights or of counts, if there is one.
func (a *assembler) checkWeights(b *table.Block, column int, what string) error {
	if column < 0 {
		return nil
	}
	title := a.Columns[column].title()
	for i, status := range a.statuses {
		switch w := b.Word(i, column); {
		case status == empty:
		case w.Kind == table.Missing && a.purpose != applying:
			a.lose(i, column)
		case w.Kind != table.Number:
			return b.Errorf(i, title, "the %s %s is not a finite number", what, phrase.Quote(w.Text))
		case w.Value < 0:
			return b.Errorf(i, title, "the %s %v is negative", what, w.Value)
		case column == a.count && (!isWhole(w.Value) || w.Value > maxCount):
			return b.Errorf(i, title, "the count %v is not a whole number up to %g; "+
				"for relative weights, use Options.Weight", w.Value, maxCount)
		case w.Value == 0 && a.purpose != applying:
			a.statuses[i] = max(status, weightless)
		}
	}
	return nil
}

// checkNumbers checks the words in the numeric columns, and lists them.
func (a *assembler) checkNumbers(b *table.Block) error {
	a.findWords(b)
	for _, at := range a.words {
		i, column := int(at.row), int(at.column)
		w := b.WordOf(b.Row(i)[column])
		switch value, ok := w.Measurement(); {
		case !ok:
			return b.Errorf(i, a.Columns[column].title(), "%s", a.notNumber(*w))
		case math.IsNaN(value) && a.KeepsGaps && a.purpose != applying:
			a.whole.Incomplete = true
		case math.IsNaN(value):
			a.lose(i, column)
		case w.Kind == table.Censored && a.purpose == applying: // In training the tally counts these.
			a.Columns[column].Censored++
		case w.Dressed:
			a.Columns[column].undressed = true
		}
	}
	return nil
}

// A place is that of a numeric cell, in a block and among the features.
type place struct{ row, column, feature int32 }

// findWords lists the places of the words in the numeric columns, row by row.
func (a *assembler) findWords(b *table.Block) {
	var worded []place // the columns that may have any
	for _, r := range a.runs {
		for k := range min(r.length, b.Width-r.column) {
			if b.Worded[r.column+k] {
				worded = append(worded, place{column: int32(r.column + k), feature: int32(r.feature + k)})
			}
		}
	}
	a.words = a.words[:0]
	for i := 0; i < b.Rows && worded != nil; i++ {
		count, row := len(a.words), b.Row(i)
		room := slices.Grow(a.words, len(worded))[:count+len(worded)]
		for _, at := range worded {
			room[count] = place{int32(i), at.column, at.feature}
			count += kernel.OneIf(math.IsNaN(row[at.column]))
		}
		a.words = room[:count]
	}
}

// notNumber says what is wrong with a word in a numeric column, and what to do.
func (a *assembler) notNumber(w table.Word) string {
	problem := notNumber(w)
	switch {
	case a.InMemory:
		return problem
	case isDressed(w.Text) && table.IsAmbiguous(w.Text):
		return phrase.Quote(w.Text) + " could have decimals or a thousands separator, and its column does not " +
			"settle which; give the decimal mark with Options.Decimal point or comma"
	case a.purpose == applying || w.Kind == table.Infinite:
		return problem + "; if it stands for a missing value, use Options.NA"
	case isDressed(w.Text):
		return problem + "; write a column's numbers with one decimal mark, and any thousands in groups of three, " +
			"or use Options.Categorical or Options.Ignore"
	}
	return problem + "; use Options.NA if it stands for a missing value, " +
		"Options.Categorical if the column holds categories, or Options.Ignore"
}

func notNumber(w table.Word) string {
	if w.Kind == table.Infinite {
		return phrase.Quote(w.Text) + " is infinite"
	}
	return phrase.Quote(w.Text) + " is not a number"
}

func (a *assembler) codeCategories(b *table.Block, c *coder) error {
	c.startBlock()
	for _, row := range a.rows {
		i, number := int(row), int32(-1)
		if !c.overflowed && a.statuses[i] != empty {
			s, remembered := c.lookupRow(b, i)
			s.rows++
			switch {
			case s.number >= 0 && (remembered || a.purpose != learning):
			case a.purpose == replaying:
				return table.Changed(a.file)
			case a.purpose == applying && a.unknownIsMissing:
				a.lose(i, c.column)
			case a.purpose == applying:
			case remembered && c.admit(s, &a.width):
			case c.limit < maxCategories:
				c.overflowed, a.Columns[c.column].Many = true, true
			default:
				return a.pastLimit(b, i, c, "categories", "leave the column out with Options.Ignore")
			}
			number = s.number
		}
		c.codes = append(c.codes, number)
	}
	return nil
}

func (a *assembler) codeLabels(b *table.Block) error {
	c := a.label
	c.startBlock()
	for i, status := range a.statuses {
		if status > incomplete && a.purpose != applying {
			continue
		}
		s, remembered := c.lookupRow(b, i)
		deliver := status == usable || a.purpose == applying
		if a.purpose == learning && (!remembered || deliver && s.number < 0 && !c.admit(s, &a.classes)) {
			return a.pastLimit(b, i, c, "classes", "name the classes' column with Options.Label")
		}
		if !deliver {
			continue
		}
		if s.number < 0 && a.purpose == replaying {
			return table.Changed(a.file)
		}
		if a.LabelRuns == 0 || s.number != a.lastClass {
			a.LabelRuns++
			a.lastClass = s.number
		}
		s.rows++
		c.codes = append(c.codes, a.classOf(s))
	}
	if b.Unended && a.purpose == learning && c.column == a.Fields-1 {
		return a.checkLastLabel(b)
	}
	return nil
}

func (a *assembler) classOf(s *spelled) int32 {
	if s.number < 0 && s.name != "" {
		return int32(a.classes)
	}
	return s.number
}

// checkLastLabel notices a file that stops in the middle of a label.
func (a *assembler) checkLastLabel(b *table.Block) error {
	w := b.Word(b.Rows-1, a.label.column)
	last := a.label.seen[w.Text]
	if w.Kind != table.Other || last == nil || last.rows > 1 {
		return nil
	}
	longer := false
	for _, s := range a.label.seen {
		if s != last && s.key == last.key {
			return nil
		}
		longer = longer || s.key != last.key && strings.HasPrefix(s.name, last.name)
	}
	if longer {
		return b.Errorf(b.Rows-1, a.Columns[a.label.column].title(),
			"the file seems to be cut short in the label %s; if that is a class, end the line", phrase.Quote(w.Text))
	}
	return nil
}

// pastLimit returns the error for a row whose label or category is too long, or one too many.
func (a *assembler) pastLimit(b *table.Block, row int, c *coder, what, remedy string) error {
	problem := fmt.Sprintf("there are more %s than the limit of %d", what, c.limit)
	if text := b.Word(row, c.column).Text; len(text) > maxLevelBytes {
		problem = fmt.Sprintf("%s is longer than the limit of %d bytes", phrase.Quote(text), maxLevelBytes)
	}
	return b.Errorf(row, a.Columns[c.column].title(), "%s; %s", problem, remedy)
}
