package dataset

import (
	"cmp"
	"errors"
	"slices"

	"github.com/discern/discern/dataset/internal/spelling"
	"github.com/discern/discern/internal/phrase"
)

// Merge returns the report of several shards together, which may be merged
// again, and for each shard the [Order] of the merged schema in that shard's.
// It refuses shards whose columns differ. See also [Report.Settle].
func Merge(reports ...*Report) (merged *Report, orders []Order, err error) {
	var parts []*profile
	for _, r := range reports {
		if err := r.check(); err != nil {
			return nil, nil, err
		}
		parts = append(parts, r.found)
	}
	parts = settleBlanks(parts)
	if len(parts) == 0 {
		return nil, nil, errors.New("there is nothing to merge")
	}
	// The columns are those of the first shard with rows, and for LIBSVM files of one that has index 0.
	suitability := func(f *profile) int { return count(f.Columns != nil, f.Read > 0, f.Read > 0 && f.ZeroBased) }
	sum := slices.MaxFunc(parts, func(a, b *profile) int { return suitability(a) - suitability(b) }).fresh()
	sum.Shard, sum.Files, sum.file, sum.remarks = true, 0, "", nil
	for _, f := range parts {
		if err := sum.merge(f); err != nil {
			return nil, nil, err
		}
	}
	for j := range sum.Columns {
		if c := &sum.Columns[j]; c.Use == roleCategory && c.Asked == undecided {
			c.Use = sum.useInShard(c, roleCategory)
		}
	}
	merged = sum.report()
	if err := merged.check(); err != nil {
		return nil, nil, err
	}
	for _, f := range parts {
		order, err := sum.orderIn(f)
		if err != nil {
			return nil, nil, err
		}
		orders = append(orders, order)
	}
	return merged, orders, nil
}

// settleBlanks makes a shard's blank column numeric, if it holds numbers in another.
func settleBlanks(parts []*profile) []*profile {
	numeric := map[string]bool{}
	for _, f := range parts {
		for _, name := range f.namesUsed(roleNumber) {
			numeric[spelling.Name(name)] = true
		}
	}
	for i, f := range parts {
		for j := range f.Columns {
			if c := &f.Columns[j]; c.Use == roleCategory && f.isBlank(c) && numeric[spelling.Name(c.Name)] {
				parts[i] = parts[i].lacking(j)
			}
		}
	}
	return parts
}

// lacking returns the profile with a numeric column that is missing in every row. Unless
// gaps are kept, that leaves every row out.
func (f *profile) lacking(column int) *profile {
	g := f.clone()
	g.Columns[column].Use = roleNumber
	if f.KeepsGaps {
		g.Columns[column].Levels, g.Columns[column].blank = nil, true
		return g
	}
	g.Incomplete += f.delivered()
	for j := range g.Columns {
		c := &g.Columns[j]
		if c.Use != roleLabel {
			c.Levels = nil
		}
		for spelled := range c.Levels {
			c.Levels[spelled] = 0 // The name stays, so that a class that is lost can be named.
		}
	}
	g.Columns[column].Lost = g.Incomplete
	return g
}

// matters reports whether shards must agree on a column.
func (c *column) matters() bool {
	open := c.Use == undecided && (c.Asked == undecided || c.Asked == roleFeature || c.Asked == roleLabel)
	return open || c.Use.isInput() || c.Use == roleLabel
}

// merge adds a shard's profile to the sum.
func (f *profile) merge(part *profile) error {
	if part.Columns == nil {
		return nil
	}
	if part.Read > 0 {
		if err := f.agree(part); err != nil {
			return err
		}
	}
	if f.Sparse && part.Sparse {
		if f.asked(roleUnlisted) >= 0 || f.asked(roleFeature) >= 0 {
			f.later = roleUnlisted
		}
		f.widen(len(part.Columns) + count(f.ZeroBased != part.ZeroBased))
	}
	places, spare := locate(f.names(), part.names())
	for j, place := range places {
		if place < 0 && part.Columns[j].matters() {
			return f.differ("only some have %s", &part.Columns[j])
		}
	}
	x := newIndex("", f.names())
	for _, name := range spare {
		if c := &f.Columns[x.find(name)]; c.matters() && (!f.Sparse || c.Use != roleNumber) {
			return f.differ("only some have %s", c)
		}
	}
	if part.Read == 0 {
		return nil
	}
	for j := range f.Columns {
		// Where a shard lacks a column that is left out, or passes it over, its values count as missing.
		if reasons[f.Columns[j].Use] == "" {
			continue
		}
		if from := slices.Index(places, j); from < 0 || part.Columns[from].Use == roleIgnored {
			f.Columns[j].Missing += part.Read
		}
	}
	for j, place := range places {
		if place >= 0 {
			if err := f.mergeColumn(&f.Columns[place], &part.Columns[j]); err != nil {
				return err
			}
		}
	}
	f.Files += part.Files
	f.Read += part.Read
	f.Unlabelled += part.Unlabelled
	f.Weightless += part.Weightless
	f.Incomplete += part.Incomplete
	f.LabelRuns += part.LabelRuns
	return nil
}

// agree checks that a shard was read with the same options.
func (f *profile) agree(part *profile) error {
	ours, theirs := &f.Columns[f.used(roleLabel)], &part.Columns[part.used(roleLabel)]
	option := ""
	switch {
	case spelling.Name(ours.Name) != spelling.Name(theirs.Name):
		return f.errorf("the shards have different labels, %s and %s; "+
			"give each the same Options.Label, or Options.Schema", ours.title(), theirs.title())
	case f.Sparse != part.Sparse:
		return f.errorf("only some of the shards are LIBSVM files")
	case (f.asked(roleWeight) < 0) != (part.asked(roleWeight) < 0):
		option = "Options.Weight"
	case (f.asked(roleCount) < 0) != (part.asked(roleCount) < 0):
		option = "Options.Count"
	case !slices.Equal(union(f.NA, nil), union(part.NA, nil)):
		option = "Options.NA"
	case f.MatchCase != part.MatchCase:
		option = "Options.MatchCase"
	default:
		return nil
	}
	return f.errorf("the shards were read with different %s", option)
}

func (f *profile) differ(format string, c *column) error {
	return f.errorf("the shards' columns differ: "+format+
		"; summarize each with the same Options.Features, or with Options.Schema", c.title())
}

func (f *profile) mergeColumn(sum, c *column) error {
	switch {
	case sum.Use == c.Use:
	case sum.Use == roleCategory && (c.Use == roleText || c.Use == roleDate):
		sum.Use = c.Use
	case c.Use == roleCategory && (sum.Use == roleText || sum.Use == roleDate):
	case sum.Use.isInput() && c.Use.isInput():
		return f.errorf("the shards' columns differ: %s holds numbers in some and categories in others; "+
			"summarize each with Options.Categorical, Options.Ignore or Options.Schema", c.title())
	case sum.Use.isInput() || c.Use.isInput() || sum.Use == roleLabel || c.Use == roleLabel:
		return f.differ("only some use %s", c)
	}
	if sum.Use == roleNumber && sum.Percent.Differs(c.Percent) {
		return f.errorf("the shards' columns differ: %s %s", c.title(), mixedPercentages)
	}
	sum.Percent = cmp.Or(sum.Percent, c.Percent)
	if sum.Asked == undecided && c.Asked != undecided && c.Asked != roleIgnored {
		sum.Asked, sum.Type = c.Asked, c.Type
	}
	sum.tally.merge(&c.tally)
	sum.Lost += c.Lost
	sum.Codes = sum.Codes || c.Codes
	if sum.Levels == nil && c.Levels != nil {
		sum.Levels = map[string]int64{}
	}
	for name, rows := range c.Levels {
		sum.Levels[name] += rows
	}
	return nil
}

// orderIn returns the place in part's schema of each feature and class of f's.
func (f *profile) orderIn(part *profile) (o Order, err error) {
	firsts := make([]int, len(part.Columns)+1) // each column's first feature
	for j := range part.Columns {
		firsts[j+1] = firsts[j]
		if c := &part.Columns[j]; c.Use.isInput() {
			levels, _ := part.levels(c)
			firsts[j+1] += max(1, len(levels))
		}
	}
	places, _ := locate(part.names(), f.names())
	for j, place := range places {
		ours, theirs := &f.Columns[j], &column{}
		if place >= 0 {
			theirs = &part.Columns[place]
		}
		var found []int
		switch {
		case ours.Use == roleNumber && theirs.Use == roleNumber:
			if theirs.blank {
				o.Blank = append(o.Blank, len(o.Features))
			}
			o.Features = append(o.Features, firsts[place])
		case ours.Use == roleNumber:
			o.Features = append(o.Features, -1)
		case ours.Use == roleLabel:
			o.Classes, err = f.levelsIn(ours, part, theirs, 0)
		case ours.Use == roleCategory:
			found, err = f.levelsIn(ours, part, theirs, firsts[max(0, place)])
			if len(found) == 0 {
				found = []int{-1}
			}
			o.Features = append(o.Features, found...)
		}
		if err != nil {
			return Order{}, err
		}
	}
	return o, nil
}

// levelsIn returns the number, from first, that each level of a column has in
// part's column, or -1.
func (f *profile) levelsIn(ours *column, part *profile, theirs *column, first int) (places []int, err error) {
	rule, numbers := f.matching(ours), map[string]int{}
	levels, _ := part.levels(theirs)
	for k, l := range levels {
		key := rule.key(l.spellings[0])
		differs := func(spelled string) bool { return theirs.Levels[spelled] > 0 && rule.key(spelled) != key }
		if slices.ContainsFunc(l.spellings, differs) {
			return nil, f.errorf("in %s, one shard took %s for one number, but the others show them to be codes; "+
				"write each value one way", ours.title(), phrase.List(l.spellings))
		}
		numbers[key] = first + k + 1 // so that a level that is absent gives -1
	}
	levels, _ = f.levels(ours)
	for _, l := range levels {
		places = append(places, numbers[rule.key(l.spellings[0])]-1)
	}
	return places, nil
}
