package experiment

import (
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment/internal/leak"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/model"
)

// A Warning is a reason not to take a figure at its face value.
type Warning struct {
	Kind    string   `json:"kind"`
	Columns []string `json:"columns"`
	Text    string   `json:"text"`
}

// The kinds of warning.
const (
	ChanceWarning = "chance" // the model is not clearly better than an answer that ignores the row
	LeakWarning   = "leak"   // a column gives the label away
	RareWarning   = "rare"   // a class is never found
)

func newWarning(kind, format string, args ...any) Warning {
	n := note.New("", format, args...)
	return Warning{kind, append([]string{}, n.Columns...), n.Text}
}

// leakWarnings names the columns that give the label away, among the rows of a sample.
func leakWarnings(schema *dataset.Schema, folds *model.Folds) []Warning {
	rows, features := folds.Held()
	columns := note.Columns(leak.Find(rows, features, schema))
	if columns == nil {
		return []Warning{}
	}
	each := ""
	if len(columns) > 1 {
		each = "each of "
	}
	const format = "By itself, %s%s gives the label away. If it is recorded after the outcome or made from it, " +
		"new rows will not have it: leave it out with Options.Ignore. If it names a subject, give it as Options.Group."
	return []Warning{newWarning(LeakWarning, format, each, columns)}
}

// groupingNotes says which rows were kept in one fold unasked.
func groupingNotes(summary *model.Summary, folds *model.Folds) (notes []dataset.Note) {
	if subject := summary.Subject(); subject != "" {
		const format = "Kept rows with the same %s in one fold, since a model would otherwise be tested on " +
			"subjects that it knows."
		notes = append(notes, note.New(note.Grouped, format, note.Columns{subject}))
	}
	if copies := folds.Copies(); copies > 0 {
		const format = "Kept the copies of a row in one fold, since the table has %s."
		notes = append(notes, note.New(note.Grouped, format, phrase.Count(copies, "duplicate")))
	}
	return notes
}

// clearlyBelow reports whether a difference is under 0 by more than chance, and rounding, allow.
func clearlyBelow(excess crossval.Estimate) bool { return excess.Mean+z95*excess.StandardError < -1e-9 }

// warnOfChance says that the recommendation is no better than the given answer, and what to try.
// Informative says that its posteriors do tell the classes apart.
func (c *Comparison) warnOfChance(answer string, informative bool) {
	format := "The best model is no better than chance: on held-out rows it does not clearly beat always answering %s. "
	if informative {
		format = "On held-out rows, the best model is no better than always answering %s. "
	}
	switch {
	case informative && len(c.Classes) == 2:
		format += "Yet its posteriors do rank the rows, so say what a miss costs: " +
			"try Decision.Threshold, Decision.Costs, or Decision.Priors equal."
	case informative:
		format += "Yet its posteriors do rank the rows, so say what a miss costs: try Decision.Costs, or " +
			"Decision.Priors equal."
	case len(c.RareClasses()) > 0:
		format += "It needs more rows of the rare class, or more telling columns; " +
			"try Decision.Priors equal to see whether that class can be found at all."
	default:
		format += "Try more rows or more telling columns, and check that the labels belong to their rows."
	}
	c.Warnings = slices.Insert(c.Warnings, 0, newWarning(ChanceWarning, format, phrase.Quote(answer)))
}

// warnIfShufflesDoAsWell warns of chance where a permutation test, which is exact, finds nothing.
func (c *Comparison) warnIfShufflesDoAsWell() {
	const level = 0.05
	p, warned := c.Permutation, len(c.Warnings) > 0 && c.Warnings[0].Kind == ChanceWarning
	if !warned && p != nil && p.P > level && float64(p.Count+1) >= 1/level {
		const format = "The best model may be no better than chance: shuffled labels do as well too often " +
			"(p = %.2g). Try more rows, or more subjects if the rows come in groups."
		c.Warnings = slices.Insert(c.Warnings, 0, newWarning(ChanceWarning, format, p.P))
	}
}

// RareClasses returns the results of the classes that have under two fifths of an even share of the rows.
func (c *Comparison) RareClasses() []ClassResult {
	return slices.DeleteFunc(slices.Clone(c.PerClass), func(r ClassResult) bool {
		return r.Rows == 0 || r.Rows >= 0.4*float64(c.Rows)/float64(len(c.Classes))
	})
}

// warnOfUnfound names the classes that have the rows to be found, and are not.
func (c *Comparison) warnOfUnfound() {
	const fewest = 5
	var unfound note.Classes
	for _, r := range c.PerClass {
		if r.Rows >= fewest && math.Round(r.Rows*float64(r.Recall)) == 0 {
			unfound = append(unfound, r.Class)
		}
	}
	if unfound != nil {
		c.Warnings = append(c.Warnings, newWarning(RareWarning,
			"The model finds no held-out row of %s. If those matter, try Decision.Priors equal, or Decision.Costs.",
			unfound))
	}
}
