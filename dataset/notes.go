package dataset

import (
	"fmt"
	"maps"
	"slices"

	"github.com/discern/discern/internal/phrase"
)

// Notes says in sentences what was read, and then what was left out, merged or assumed.
func (r *Report) Notes() []string {
	f := r.found
	switch {
	case f == nil:
		return nil
	case f.Read == 0:
		return []string{"Read no rows" + f.from() + "."}
	case r.applied:
		read := fmt.Sprintf("Read %s%s.", phrase.Count(f.Read, "row"), f.from())
		return slices.Concat([]string{read}, f.appliedNotes(r.Schema), f.censoredNotes(), f.remarks)
	}
	return slices.Concat([]string{r.summary()}, f.columnNotes(), f.rowNotes(), f.levelNotes(), f.censoredNotes(), f.remarks)
}

func (f *findings) from() string {
	switch {
	case f.file != "":
		return " from " + f.file
	case f.Files > 1:
		return fmt.Sprintf(" from %d files", f.Files)
	}
	return ""
}

func (r *Report) summary() string {
	f, s := r.found, r.Schema
	features := phrase.Count(len(s.Inputs), "feature")
	if text := f.namesOf(func(c *column) bool { return c.Use == roleCategory }); text != nil {
		features += " (" + phrase.List(text) + " as categories)"
	}
	label := "the label is " + f.Columns[f.used(roleLabel)].title()
	if s.LabelPosition == 0 {
		label = "the labels came separately"
	}
	classes := phrase.Count(len(s.Classes), "class")
	if len(s.Classes) > 0 {
		classes += ": " + phrase.List(s.Classes)
	}
	return fmt.Sprintf("Read %s%s with %s; %s, with %s.", phrase.Count(f.Read, "row"), f.from(), features, label, classes)
}

// reasons says why a column with each use is left out.
var reasons = map[role]string{
	roleID: "an id or a row counter", roleDate: "a date", roleText: "free text, or too many different values", roleEmpty: "mostly empty",
}

func (f *findings) columnNotes() (notes []string) {
	for _, use := range []role{roleID, roleDate, roleText, roleEmpty} {
		switch names := f.namesOf(func(c *column) bool { return c.Use == use }); {
		case names == nil:
		case f.InMemory:
			notes = append(notes, fmt.Sprintf("Left out %s: %s.", phrase.List(names), reasons[use]))
		default:
			notes = append(notes, fmt.Sprintf("Left out %s: %s (--features keeps a column).", phrase.List(names), reasons[use]))
		}
	}
	return notes
}

func (f *findings) rowNotes() (notes []string) {
	if f.Unlabelled > 0 {
		notes = append(notes, fmt.Sprintf("Left out %s with no label.", phrase.Count(f.Unlabelled, "row")))
	}
	if f.Weightless > 0 {
		notes = append(notes, fmt.Sprintf("Left out %s of weight 0.", phrase.Count(f.Weightless, "row")))
	}
	if f.Incomplete > 0 {
		notes = append(notes, fmt.Sprintf("Left out %s with missing values (%s), which leaves %d.",
			phrase.Count(f.Incomplete, "row"), f.losses(), f.delivered()))
	}
	return notes
}

// censoredNotes says what stood for values past a limit of detection.
func (f *findings) censoredNotes() []string {
	names := f.namesOf(func(c *column) bool { return c.Use == roleNumber && c.Censored > 0 })
	if names == nil {
		return nil
	}
	return []string{fmt.Sprintf(`In %s, read values past a limit as numbers: "<x" as half of x, "<LOD" as 0, and ">x" as x.`, phrase.List(names))}
}

// levelNotes lists the spellings that were merged.
func (f *findings) levelNotes() (notes []string) {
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
		remedy := " (--match-case keeps letter case and final periods apart)"
		if f.InMemory || f.MatchCase || !c.Codes {
			remedy = ""
		}
		notes = append(notes, fmt.Sprintf("In %s, read %s%s.", c.title(), phrase.Join(merged), remedy))
	}
	return notes
}

func (f *findings) appliedNotes(s *Schema) (notes []string) {
	if f.empty > 0 {
		notes = append(notes, fmt.Sprintf("Nothing is in %s.", phrase.Count(f.empty, "row")))
	}
	if f.Incomplete > 0 {
		notes = append(notes, fmt.Sprintf("Values are missing in %s (%s).", phrase.Count(f.Incomplete, "row"), f.losses()))
	}
	for j := range f.Columns {
		c := &f.Columns[j]
		unknown := slices.SortedFunc(maps.Keys(c.Levels), compareLevels)
		if c.Asked == roleLabel || s.UnknownIsMissing {
			unknown = slices.DeleteFunc(unknown, func(name string) bool { return name == "" })
		}
		switch names := phrase.List(unknown); {
		case len(unknown) == 0:
		case c.Asked == roleLabel:
			notes = append(notes, fmt.Sprintf("In %s, the model has no class %s.", c.title(), names))
		case s.UnknownIsMissing:
			notes = append(notes, fmt.Sprintf("In %s, took %s as missing: the model has no such category.", c.title(), names))
		default:
			notes = append(notes, fmt.Sprintf("In %s, the model has no category %s; an unknown one favours no class.", c.title(), names))
		}
	}
	return notes
}
