package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/discern/discern/internal/phrase"
)

var totals = regexp.MustCompile(`(?i)^((grand )?totals?|sum):?$`)

// checkRows refuses a whole table that nothing can be learned from, or that
// lost too much to missing values.
func (f *profile) checkRows() error {
	label := &f.Columns[f.used(roleLabel)]
	classes, lost := f.levels(label)
	const remedy = "fill the values in, or leave those columns out with Options.Ignore"
	total := slices.IndexFunc(classes, func(l level) bool {
		return label.Levels[l.name] == 1 && len(l.spellings) == 1 && totals.MatchString(l.name)
	})
	switch rows := f.delivered(); {
	case total >= 0 && !f.InMemory:
		name := phrase.Quote(classes[total].name)
		return f.errorf("the one row labelled %s seems to sum up the others; "+
			"delete it, or leave it out with Options.NA %s", name, name)
	case f.Incomplete > rows:
		return f.errorf("%d of %d rows have missing values (%s); %s",
			f.Incomplete, f.Incomplete+rows, f.losses(), remedy)
	case len(lost) > 0:
		return f.errorf("every row of class %s has missing values (%s); %s", phrase.List(lost), f.losses(), remedy)
	case f.Unlabelled == f.Read:
		return f.errorf("no row has a label in %s; name another column with Options.Label", label.title())
	case rows == 0:
		return f.errorf("every labelled row has weight 0; see Options.Weight and Options.Count")
	case len(classes) == 1:
		return f.errorf("every row has the label %s in %s, and it takes at least two classes; "+
			"is another column the Options.Label?", phrase.Quote(classes[0].name), label.title())
	default:
		return f.checkVariety(label, float64(len(classes)), rows)
	}
}

// checkVariety refuses labels that hardly ever recur.
func (f *profile) checkVariety(label *column, distinct float64, rows int64) error {
	how := "every row"
	switch {
	case f.asked(roleCount) >= 0 && rows < 2*enoughToJudge:
		return nil // A frequency table may have one row for each class.
	case rows > 1 && distinct >= float64(rows):
	case rows >= 2*enoughToJudge && distinct >= nearlyAll*float64(rows):
		how = "nearly every row"
	default:
		return nil
	}
	return f.errorf("%s has a different label on %s, as an id or a measurement would, "+
		"and a class needs several rows; name the classes' column with Options.Label", label.title(), how)
}

func (f *profile) noFeatures() error {
	notes := f.columnNotes()
	if notes == nil {
		return f.errorf("there is no column besides the label; " +
			"if the fields were not told apart, give Options.Separator")
	}
	list := strings.Trim(fmt.Sprint(notes), "[]")
	return f.errorf("no column is left to use as a feature; name some with Options.Features. %s", list)
}

// losses lists the columns that incomplete rows lack.
func (f *profile) losses() string {
	var counts []string
	for j := range f.Columns {
		if c := &f.Columns[j]; c.Lost > 0 {
			counts = append(counts, fmt.Sprintf("%d in %s", c.Lost, c.title()))
		}
	}
	return phrase.Join(counts)
}
