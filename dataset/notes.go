package dataset

import (
	"fmt"
	"maps"
	"slices"

	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
)

// Notes says what was read, and then what was left out, merged or assumed.
func (r *Report) Notes() []Note {
	f := r.found
	switch {
	case f == nil:
		return nil
	case f.Read == 0:
		return []Note{note.New(note.Read, "Read no rows%s.", f.from())}
	case r.applied:
		read := note.New(note.Read, "Read %s%s.", phrase.Count(f.Read, "row"), f.from())
		return slices.Concat([]Note{read}, f.appliedNotes(r.Schema), f.numberNotes(), f.remarks)
	}
	return slices.Concat(r.summary(), f.columnNotes(), f.rowNotes(), f.levelNotes(), f.numberNotes(), f.remarks)
}

// assume notes something that was assumed.
func (f *profile) assume(format string, args ...any) {
	f.remarks = append(f.remarks, note.New(note.Assumed, format, args...))
}

func (f *profile) from() string {
	switch {
	case f.file != "":
		return " from " + f.file
	case f.Files > 1:
		return fmt.Sprintf(" from %d files", f.Files)
	}
	return ""
}

func (r *Report) summary() []Note {
	f, s := r.found, r.Schema
	features := phrase.Count(len(s.Inputs), "feature")
	if text := f.namesUsed(roleCategory); text != nil {
		features += " (" + phrase.List(text) + " as categories)"
	}
	label := "the label is " + f.Columns[f.used(roleLabel)].title()
	if s.LabelPosition == 0 {
		label = "the labels came separately"
	}
	classes := phrase.Count(len(s.Classes), "class")
	if len(s.Classes) > 0 {
		classes += ": "
	}
	return []Note{note.New(note.Read, "Read %s%s with %s; %s, with %s%s.",
		phrase.Count(f.Read, "row"), f.from(), features, label, classes, note.Classes(s.Classes))}
}

// reasons says why a column with each use is left out.
var reasons = map[role]string{
	roleID:    "an id or a row counter",
	roleDate:  "a date",
	roleText:  "free text, or too many different values",
	roleEmpty: "mostly empty",
}

func (f *profile) columnNotes() (notes []Note) {
	remedy := " (Options.Features keeps a column)"
	if f.InMemory {
		remedy = ""
	}
	for _, use := range []role{roleID, roleDate, roleText, roleEmpty} {
		if names := note.Columns(f.namesUsed(use)); names != nil {
			notes = append(notes, note.New(note.LeftOut, "Left out %s: %s%s.", names, reasons[use], remedy))
		}
	}
	return notes
}

func (f *profile) rowNotes() (notes []Note) {
	if f.Unlabelled > 0 {
		notes = append(notes, note.New(note.LeftOut, "Left out %s with no label.", phrase.Count(f.Unlabelled, "row")))
	}
	if f.Weightless > 0 {
		notes = append(notes, note.New(note.LeftOut, "Left out %s of weight 0.", phrase.Count(f.Weightless, "row")))
	}
	if f.Incomplete > 0 {
		format := "Left out %s with missing values (%s), which leaves " + fmt.Sprint(f.delivered()) + "."
		notes = append(notes, f.missingNote(format))
	}
	return notes
}

// missingNote formats the number of incomplete rows, and what they lack.
func (f *profile) missingNote(format string) Note {
	lacking := f.namesOf(func(c *column) bool { return c.Lost > 0 })
	return note.New(note.Missing, format, phrase.Count(f.Incomplete, "row"), f.losses()).About(lacking...)
}

// numberNotes says which words were read as numbers.
func (f *profile) numberNotes() (notes []Note) {
	add := func(format string, test func(*column) bool) {
		if names := f.namesOf(func(c *column) bool { return c.Use == roleNumber && test(c) }); names != nil {
			notes = append(notes, note.New(note.Assumed, format, note.Columns(names)))
		}
	}
	add(`In %s, read values past a limit as numbers: "<x" as half of x, "<LOD" as 0, and ">x" as x.`,
		func(c *column) bool { return c.Censored > 0 })
	add(`In %s, read numbers without their thousands separators or signs of currency or per cent ("20%%" is 20).`,
		func(c *column) bool { return c.undressed })
	return notes
}

// levelNotes lists the spellings that were merged.
func (f *profile) levelNotes() (notes []Note) {
	for j := range f.Columns {
		c := &f.Columns[j]
		if c.Use != roleLabel && c.Use != roleCategory {
			continue
		}
		levels, _ := f.levels(c)
		var merged []string
		for _, l := range levels {
			if len(l.spellings) > 1 {
				others := slices.DeleteFunc(l.spellings, func(spelled string) bool { return spelled == l.name })
				merged = append(merged, phrase.List(others)+" as "+phrase.Quote(l.name))
			}
		}
		if merged == nil {
			continue
		}
		remedy := " (Options.MatchCase keeps letter case and final periods apart)"
		if f.InMemory || f.MatchCase || !c.Codes {
			remedy = ""
		}
		n := note.New(note.Assumed, "In %s, read %s%s.", c.title(), phrase.Join(merged), remedy)
		notes = append(notes, n.About(c.Name))
	}
	return notes
}

func (f *profile) appliedNotes(s *Schema) (notes []Note) {
	if f.empty > 0 {
		notes = append(notes, note.New(note.Missing, "Nothing is in %s.", phrase.Count(f.empty, "row")))
	}
	if f.Incomplete > 0 {
		notes = append(notes, f.missingNote("Values are missing in %s (%s)."))
	}
	for j := range f.Columns {
		c := &f.Columns[j]
		unknown := slices.SortedFunc(maps.Keys(c.Levels), compareLevels)
		if c.Asked == roleLabel || s.UnknownIsMissing {
			unknown = slices.DeleteFunc(unknown, func(name string) bool { return name == "" })
		}
		var names any = phrase.List(unknown)
		format := "In %s, the model has no category %s; an unknown one favours no class."
		switch {
		case len(unknown) == 0:
			continue
		case c.Asked == roleLabel:
			format, names = "In %s, the model has no class %s.", note.Classes(unknown)
		case s.UnknownIsMissing:
			format = "In %s, took %s as missing: the model has no such category."
		}
		notes = append(notes, note.New(note.Unknown, format, c.title(), names).About(c.Name))
	}
	return notes
}
