package dataset

import (
	"fmt"
	"maps"
	"slices"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
)

const (
	fewValues     = 100 // the most in a text column that is a category unasked
	fewCodes      = 30  // the most in a column of integers that looks like a label
	nearlyAll     = 0.85
	enoughToJudge = 10 // rows, before distinct integers look like ids
)

// choose gives each column its use, from the options and the tallies. If only
// part of the table was seen, a column with one value so far may be the label.
func (f *profile) choose(partial bool) error {
	if f.Read == 0 {
		return f.errorf("there are no rows of data")
	}
	label, err := f.chooseLabel(partial)
	if err != nil {
		return err
	}
	return f.chooseAround(label)
}

// chooseAround is choose for a label that is known.
func (f *profile) chooseAround(label int) error {
	labels := &f.Columns[label]
	classes := labels.distinct(f.present(labels))
	for j := range f.Columns {
		c := &f.Columns[j]
		c.Codes = c.Codes || c.Words > 0 || c.Fractional && (j == label || c.Type == table.Nominal)
		c.Use = roleLabel
		if j != label {
			c.Use = f.useOf(j, classes)
		}
	}
	if !f.hasInputs() && f.asked(roleCount) >= 0 {
		// A frequency table of one column may have a single row for each category.
		f.restore(roleText, roleCategory, func(c *column) bool {
			return len(c.Sample) > 0 && !c.Many && c.distinct(f.present(c)) <= fewCodes
		})
	}
	if !f.hasInputs() {
		// Numbers that only their values or their place made ids are all that there is.
		f.restore(roleID, roleNumber, func(c *column) bool {
			return c.Asked == undecided && f.holdsNumbers(c) && !(f.Header && (c.Unnamed || isIndexName(c.Name)))
		})
	}
	if !f.hasInputs() {
		return f.noFeatures()
	}
	if f.Shard {
		return nil
	}
	return f.checkVariety(labels, classes, f.present(labels))
}

// restore uses the columns after all that were left out for a reason, if they pass a test.
func (f *profile) restore(reason, use role, test func(*column) bool) {
	for j := range f.Columns {
		if c := &f.Columns[j]; c.Use == reason && test(c) {
			c.Use = use
		}
	}
}

func (f *profile) hasInputs() bool { return f.used(roleNumber) >= 0 || f.used(roleCategory) >= 0 }

func (f *profile) present(c *column) int64 { return f.Read - c.Missing }

// useOf returns the use of a column that is not the label, in a table of so many classes.
func (f *profile) useOf(j int, classes float64) role {
	c := &f.Columns[j]
	kind := roleCategory
	if f.holdsNumbers(c) {
		kind = roleNumber
	}
	mostlyEmpty := c.Missing > f.present(c)
	switch {
	case c.Asked == roleUnlisted:
		return roleIgnored
	case c.Asked == roleFeature && f.Shard && f.isBlank(c):
		return roleCategory
	case c.Asked == roleFeature:
		return kind
	case c.Asked != undecided:
		return c.Asked
	case f.Shard:
		return f.useInShard(c, kind)
	case mostlyEmpty && (kind == roleNumber || c.Unnamed && f.Header), f.present(c) == 0:
		return roleEmpty
	case f.InMemory || f.Sparse:
		return kind
	case f.isDate(c):
		return roleDate
	case f.isIndex(j, classes), f.namesIndividuals(c):
		return roleID
	case kind == roleCategory && c.Words > 0 && len(c.Sample) == 0: // Its shards withheld every value.
		return roleText
	case kind == roleCategory && (c.Many || mostlyEmpty && c.Prose || !f.repeats(c, fewValues)):
		return roleText
	}
	return kind
}

// useInShard leaves a column out only if the other shards' rows could not save it.
func (f *profile) useInShard(c *column, kind role) role {
	switch {
	case f.isBlank(c):
		return roleCategory // which keeps the rows, until a merge shows that it holds numbers
	case kind == roleNumber, f.InMemory:
	case f.isDate(c):
		return roleDate
	case c.Many || c.distinct(f.present(c)) > fewValues:
		return roleText
	}
	return kind
}

// isBlank reports whether nothing tells what a column holds.
func (f *profile) isBlank(c *column) bool {
	return c.Type == "" && f.present(c) == 0 && !f.InMemory && !f.Sparse
}

// holdsNumbers reports whether a column is numeric, so that a word in it is an error.
func (f *profile) holdsNumbers(c *column) bool {
	switch {
	case c.Type == table.Nominal:
		return false
	case c.Type == table.Numeric, c.strayWords() == 0, f.Sparse:
		return true
	}
	present := float64(f.present(c))
	words := float64(c.strayWords()) * float64(c.Examined-c.Dressed) / float64(max(1, c.Examined))
	distinct := len(c.Sample)
	varied := distinct > fewValues/2 || distinct >= enoughToJudge && 2*int64(distinct) > c.Words
	if 5*words >= present && varied && !c.Sampled {
		return false // codes such as ticket numbers, of which many are digits alone
	}
	return 2*words <= present
}

// repeats reports whether a column has at most so many values, and they recur. In a frequency
// table a value need only recur through its count, unless nearly every row has its own.
func (f *profile) repeats(c *column, most float64) bool {
	const handful = 8
	distinct, rows := c.distinct(f.present(c)), float64(f.present(c))
	switch {
	case distinct > most:
		return false
	case f.asked(roleCount) >= 0:
		return distinct <= handful || distinct < nearlyAll*rows
	}
	return 2*distinct <= rows+1 || distinct < rows && distinct <= handful
}

func (f *profile) isDate(c *column) bool {
	return c.Type == table.Date || 2*c.Dates > c.Examined && 2*c.Words > f.present(c) ||
		c.Sampled && c.Words == 0 && !c.Fractional && isDateName(c.Name)
}

// isIndex reports whether a column's values, with its name or place, show that it numbers the rows.
func (f *profile) isIndex(j int, classes float64) bool {
	c := &f.Columns[j]
	present := f.present(c)
	// Each file may number its rows from 1.
	repeats := c.Sample.mostRepeats()
	allDistinct := present > 1 && repeats <= int64(f.Files) && c.distinct(present) > float64(repeats)
	switch {
	case f.countsRows(c, classes):
		return true
	case !c.Sampled:
		return false
	case j == 0 && c.Unnamed && f.Header:
		return allDistinct || c.Sequence.rises(0.5)
	case c.Fractional || c.Words > 0:
		return false
	case j == 0 && c.Unnamed:
		return present >= enoughToJudge && c.distinct(present) >= nearlyAll*float64(present)
	}
	return allDistinct && isIndexName(c.Name)
}

// reconsider chooses again from all the rows, as for a shard or for a whole table.
// It returns the profile with the new choices, and if those would have delivered
// other rows or values, says what differs and which option settles it.
func (f *profile) reconsider(shard bool) (revised *profile, difference string, err error) {
	g := f.clone()
	g.Shard = shard
	if shard {
		err = g.chooseAround(f.used(roleLabel))
	} else {
		err = g.choose(false)
	}
	if err != nil {
		return nil, "", err
	}
	if was, now := f.used(roleLabel), g.used(roleLabel); was != now {
		return g, fmt.Sprintf("the label is %s, not %s; name it with Options.Label",
			g.Columns[now].title(), f.Columns[was].title()), nil
	}
	var drop, add, retype, codes []string
	for j := range f.Columns {
		switch was, now := &f.Columns[j], &g.Columns[j]; {
		case was.Use == now.Use && was.Codes != now.Codes && needsDecimals(slices.Collect(maps.Keys(was.Levels))):
			codes = append(codes, was.Name)
		case was.Use == now.Use:
		case was.Use.isInput() && now.Use.isInput():
			retype = append(retype, was.Name)
		case now.Use.isInput():
			add = append(add, was.Name)
		case was.Use.isInput() && was.Lost > 0:
			drop = append(drop, phrase.Quote(was.Name)+" ("+reasons[now.Use]+")")
		}
	}
	switch {
	case drop != nil:
		difference = phrase.Join(drop) + " would be left out; settle that with Options.Ignore or Options.Features"
	case add != nil:
		difference = phrase.List(add) + " would be used after all; " +
			"settle that with Options.Features, Options.Categorical or Options.Ignore"
	case retype != nil:
		difference = phrase.List(retype) + " would hold another kind of value; " +
			"settle that with Options.Categorical, Options.NA or Options.Ignore"
	case codes != nil:
		difference = phrase.List(codes) + " would hold codes, in which 1 and 1.0 differ; write each value one way"
	}
	return g, difference, nil
}
