package dataset

import (
	"math"
	"strconv"
)

const (
	fewestSubjects = 5  // in a column that is to decide the folds
	manySubjects   = 10 // before a column named "subject" or the like is taken to name individuals
)

// GroupedByID returns the same data, grouped by a column that was left out as an id but has
// several rows for one subject, and that column's name. Of several such columns it takes the
// one with the fewest groups. A row with a blank id is a group of its own.
//
// It returns nil and "" if there is no such column, if the source has groups already, or
// if no training scan has been completed. Past some 30,000 ids it looks at a fair sample
// of them, and so may overlook a few that recur.
func (s *Source) GroupedByID() (grouped *Source, column string) {
	p := s.plan.Load()
	if p == nil || !p.verified || p.Shard || s.Grouped() {
		return nil, ""
	}
	best, fewest := -1, math.Inf(1)
	for j := range p.Columns {
		if groups, ok := p.subjects(&p.Columns[j]); ok && groups < fewest {
			best, fewest = j, groups
		}
	}
	if best < 0 {
		return nil, ""
	}
	f := p.clone()
	c := &f.Columns[best]
	c.Asked, c.Use, f.blankGroupsApart = roleGroup, roleGroup, true
	grouped = &Source{options: s.options, origin: s.origin}
	grouped.options.Group = c.Name
	grouped.plan.Store(&plan{profile: f, verified: true})
	return grouped, c.Name
}

// subjects returns about how many groups a column would make, and whether it is an id
// with several rows for some subjects.
func (f *profile) subjects(c *column) (groups float64, ok bool) {
	if c.Use != roleID {
		return 0, false
	}
	r := c.recurrence
	if r == nil { // Only its values, once all were seen, showed it to be an id.
		s := &c.Sequence
		distinct := s.changes() + 1
		return float64(distinct + c.Missing), 5*s.Ties >= s.Count && distinct >= fewestSubjects
	}
	classes := float64(len(f.levelNames(&f.Columns[f.used(roleLabel)])))
	keepsClass := !r.acrossClasses
	switch {
	case r.distinct < fewestSubjects, !r.recurs:
	case keepsClass && r.distinct < 2*classes: // It is the label again: a fold would hold out a whole class.
	case r.consecutive && c.mayRestart(r) && (!keepsClass || f.sortedByClass(classes)):
	default:
		ok = true
	}
	return r.distinct + float64(r.blank), ok
}

// mayRestart reports whether consecutive ids recur only as a row counter's do: in other
// classes or files, or in the index of tables that were joined end to end.
func (c *column) mayRestart(r *recurrence) bool {
	return !r.withinPart || (c.Unnamed || isRowName(c.Name)) && !r.inRuns
}

// namesIndividuals reports whether a column's name and values say that it tells subjects apart.
func (f *profile) namesIndividuals(c *column) bool {
	return c.Sampled && (!c.Fractional || c.Words > 0) && isSubjectName(c.Name) &&
		c.distinct(f.present(c)) >= manySubjects
}

// separateBlankGroups gives each row of a batch that has no id a group of its own.
func separateBlankGroups(b *Batch) {
	blank := groupHashes{}.of(missingWord)
	for i, group := range b.Group {
		if group == blank {
			b.Group[i] = hashText("\x00" + strconv.FormatInt(b.Number(i), 10))
		}
	}
}
