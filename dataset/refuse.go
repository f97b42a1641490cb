package dataset

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/discern/discern/internal/phrase"
)

var totals = regexp.MustCompile(`(?i)^((grand )?totals?|sum):?$`)

// checkRows refuses a whole table that nothing can be learned from, or that
// lost too much to missing values.
func (f *findings) checkRows() error {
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
func (f *findings) checkVariety(label *column, distinct float64, rows int64) error {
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

func (f *findings) noFeatures() error {
	notes := f.columnNotes()
	if notes == nil {
		return f.errorf("there is no column besides the label; " +
			"if the fields were not told apart, give Options.Separator")
	}
	list := strings.Trim(fmt.Sprint(notes), "[]")
	return f.errorf("no column is left to use as a feature; name some with Options.Features. %s", list)
}

// losses lists the columns that incomplete rows lack.
func (f *findings) losses() string {
	var counts []string
	for j := range f.Columns {
		if c := &f.Columns[j]; c.Lost > 0 {
			counts = append(counts, fmt.Sprintf("%d in %s", c.Lost, c.title()))
		}
	}
	return phrase.Join(counts)
}

// reconsider chooses again from all the rows, as for a shard or for a whole table.
// It returns the findings with the new choices, and if those would have delivered
// other rows or values, says what differs and which option settles it.
func (f *findings) reconsider(shard bool) (revised *findings, difference string, err error) {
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
