package dataset

import (
	"math"
	"slices"
	"strings"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
)

// chooseLabel returns the column of labels; partial is as for choose.
func (f *profile) chooseLabel(partial bool) (int, error) {
	if j := f.asked(roleLabel); j >= 0 {
		return j, nil
	}
	if f.InMemory {
		return 0, f.errorf("no labels were given")
	}
	var named, likely, constant, ids []int
	y, last := -1, f.Fields-1
	for j := range f.Columns {
		c := &f.Columns[j]
		if c.Asked == roleID && f.namesClasses(j) {
			ids = append(ids, j)
		}
		if c.Asked != undecided && c.Asked != roleUnlisted {
			continue
		}
		if c.Name == "y" || c.Name == "Y" {
			y = j // a coordinate, as often as not
		} else if table.IsLabelName(c.Name) {
			named = append(named, j)
		}
		if !f.looksLikeLabel(j) {
			continue
		}
		if c.distinct(f.present(c)) >= 2 {
			likely = append(likely, j)
		} else {
			constant = append(constant, j)
		}
	}
	could := func(j int) bool { return slices.Contains(likely, j) || partial && slices.Contains(constant, j) }
	if len(named) > 1 {
		named = unlessAll(named, func(j int) bool { return !could(j) })
	}
	likely = unlessAll(likely, func(j int) bool { return f.namesIndividuals(&f.Columns[j]) })
	if len(likely) > fewValues && int64(len(likely)) > f.Read { // So many small integers are counts, as of genes.
		likely = unlessAll(likely, func(j int) bool { return f.holdsNumbers(&f.Columns[j]) })
	}
	if likely == nil {
		likely = ids
	}
	text := slices.DeleteFunc(slices.Clone(constant), func(j int) bool { return f.Columns[j].Words == 0 })
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return 0, f.noLabel(named)
	case y >= 0 && (could(y) || likely == nil):
		return y, nil
	case f.LabelLast && could(last):
		return last, nil
	case len(likely) == 1:
		return likely[0], nil
	case likely == nil && len(text) == 1:
		return text[0], nil // to be refused as one class, if no other turns up
	case likely == nil && len(constant) == 1 && (partial || f.LabelLast && constant[0] == last):
		return constant[0], nil
	}
	c := &f.Columns[last]
	if likely == nil && f.LabelLast && c.Asked == undecided && !f.holdsNumbers(c) && !f.isDate(c) {
		return last, nil // to be refused, if its values do not recur
	}
	return 0, f.noLabel(likely)
}

// unlessAll returns the columns without those that pass a test, unless all do.
func unlessAll(columns []int, test func(j int) bool) []int {
	if rest := slices.DeleteFunc(slices.Clone(columns), test); len(rest) > 0 {
		return rest
	}
	return columns
}

// namesClasses reports whether a column that is named like an id has the few values of a label.
func (f *profile) namesClasses(j int) bool {
	c := &f.Columns[j]
	distinct := c.distinct(f.present(c))
	individuals := isSubjectName(c.Name) && distinct >= fewestSubjects
	return 2 <= distinct && distinct <= fewCodes && !individuals && f.looksLikeLabel(j)
}

func (f *profile) looksLikeLabel(j int) bool {
	c := &f.Columns[j]
	present := f.present(c)
	switch {
	case c.Missing > present, f.isDate(c), f.isIndex(j, 1), !c.Unnamed && isYearName(c.Name):
		return false
	case !f.holdsNumbers(c):
		return f.repeats(c, sampleSize-1) || present == 1
	case c.Censored > 0, c.Dressed > 0, c.Fractional, !c.NonYear:
		return false
	}
	return c.distinct(present) <= min(fewCodes, 2*math.Sqrt(float64(present)), float64(present+1)/2)
}

func (f *profile) noLabel(candidates []int) error {
	if len(candidates) == 0 {
		if j := f.indexFunc(func(c *column) bool { return c.firstWord != nil && f.holdsNumbers(c) }); j >= 0 {
			stray := *f.Columns[j].firstWord // which may be what hides the label
			stray.Column = f.Columns[j].title()
			stray.Problem += "; no column looks like a label either, so mend that or name one with Options.Label"
			return &stray
		}
		return f.errorf("no column looks like a label; name one with Options.Label, "+
			"or give a file of labels with Options.Labels (the columns are %s)", phrase.List(f.names()))
	}
	var titles []string
	for _, j := range candidates {
		titles = append(titles, strings.Replace(f.Columns[j].title(), `column "`, `"`, 1))
	}
	return f.errorf("%s could each be the label; choose one with Options.Label", phrase.Join(titles))
}
