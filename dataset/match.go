package dataset

import (
	"fmt"
	"slices"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
)

// match finds a schema's inputs and label among the columns, and marks the
// rest as ignored. It returns the column of each input, or -1 if it is not read.
func (f *profile) match(s *Schema, layout *table.Layout, ignore []string) (inputs []int, err error) {
	inputs, label, byName := f.matchNames(s)
	if !byName {
		inputs, label, err = f.matchPositions(s, layout.Sample, ignore)
		if err != nil {
			return nil, err
		}
	}
	var lacking []string
	for i, in := range s.Inputs {
		switch j := inputs[i]; {
		case in.Optional && !f.Shard:
			inputs[i] = -1
		case j < 0:
			lacking = append(lacking, in.Name)
		case f.Columns[j].Asked != undecided:
			return nil, f.errorf("%s is an input of the model, so it cannot serve %s",
				f.Columns[j].title(), optionFor[f.Columns[j].Asked])
		case in.Categories == nil:
			f.Columns[j].Asked, f.Columns[j].Type, f.Columns[j].Use = roleFeature, table.Numeric, roleNumber
		default:
			f.Columns[j].Asked, f.Columns[j].Type, f.Columns[j].Use = roleFeature, table.Nominal, roleCategory
		}
	}
	if lacking != nil {
		return nil, f.errorf("the model needs %s that the data lacks: %s; the data has %s",
			phrase.Count(len(lacking), "column"), phrase.List(lacking), phrase.List(f.names()[:f.Fields]))
	}
	if label >= 0 && f.asked(roleLabel) < 0 && f.Columns[label].Asked == undecided {
		f.Columns[label].Asked = roleLabel
	}
	f.askRest(roleIgnored)
	f.MatchCase = s.MatchCase
	if f.Shard {
		return inputs, f.adoptNames(s, inputs)
	}
	return inputs, nil
}

// matchNames finds the inputs and the label by name, if both tables have names. Those that
// came from a comment may be mere words, so they count only if this table has most of them.
func (f *profile) matchNames(s *Schema) (inputs []int, label int, ok bool) {
	if !f.Header || !s.Header || f.Sparse {
		return nil, -1, false
	}
	places, spare := locate(f.names()[:f.Fields], append(s.names(), s.Label))
	found := f.Fields - len(spare)
	return places[:len(s.Inputs)], places[len(s.Inputs)], !s.Commented || 2*found > len(s.Inputs)
}

// adoptNames names a shard's columns as the schema does, so that shards with
// and without a header can be merged.
func (f *profile) adoptNames(s *Schema, inputs []int) error {
	label := f.asked(roleLabel)
	if label < 0 {
		return f.errorf("there is no label column %s; name the label with Options.Label", phrase.Quote(s.Label))
	}
	names, columns := append(s.names(), s.Label), append(slices.Clip(inputs), label)
	for j := range f.Columns {
		if c := &f.Columns[j]; c.Asked != roleFeature && j != label {
			names = append(names, c.Name)
			columns = append(columns, j)
		}
	}
	for i, name := range uniqueNames(names) {
		c := &f.Columns[columns[i]]
		c.Name, c.Unnamed = name, c.Unnamed && name == c.Name
	}
	f.Header, f.Commented = s.Header, s.Commented
	return nil
}

// matchPositions takes the columns to be those of the training table, with or
// without its label, or else the inputs alone. It returns the inputs' columns, and the label's or -1.
func (f *profile) matchPositions(s *Schema, sample [][]table.Word, ignore []string) ([]int, int, error) {
	label := f.asked(roleLabel)
	var others []int // the columns besides a label that is known
	for j := range f.Fields {
		if j != label {
			others = append(others, j)
		}
	}
	// Ignore can single out the inputs. It often repeats the training options, so it need not.
	ignored, _ := newIndex("", f.names()).columns("Options.Ignore", ignore)
	wanted := slices.DeleteFunc(slices.Clone(others), func(j int) bool { return slices.Contains(ignored, j) })
	if len(wanted) == len(s.Inputs) && !s.Sparse && (label >= 0 || f.Fields != s.Fields) {
		others = wanted
	}
	inputs := make([]int, len(s.Inputs))
	how := "in the training table's order, without its label"
	switch {
	case f.Sparse && !s.Sparse, len(others) == len(s.Inputs) && !s.Sparse:
		copy(inputs, others)
		how = "as the model's inputs, in order"
	case len(others) == s.unlabelledFields():
		for i, in := range s.Inputs {
			if s.LabelPosition > 0 && in.Position > s.LabelPosition {
				in.Position--
			}
			inputs[i] = others[in.Position-1]
		}
		if label < 0 {
			if err := f.checkUnlabelled(s, sample, inputs); err != nil {
				return nil, 0, err
			}
		}
	case f.Fields == s.Fields:
		for i, in := range s.Inputs {
			inputs[i] = in.Position - 1
		}
		label, how = s.LabelPosition-1, ""
	default:
		return nil, 0, f.errorf("without names on both sides, columns are matched by position; there are %d, "+
			"and the model takes %s, besides any that Options.Label names", f.Fields, s.acceptedWidths())
	}
	switch {
	case f.InMemory || f.Sparse:
	case f.Header:
		f.assume("Took the columns by position, since the training table had no header line.")
	case how != "" && len(s.Inputs) < s.unlabelledFields():
		f.assume("Took the %d columns by position, %s.", len(others), how)
	}
	return inputs, label, nil
}

// checkUnlabelled refuses a table that is one column short of the training table,
// if the column that it lacks may be an unused one, such as an id, and not the label.
func (f *profile) checkUnlabelled(s *Schema, sample [][]table.Word, inputs []int) error {
	if s.LabelPosition == 0 || f.Sparse || len(sample) == 0 {
		return nil
	}
	for unused := range f.Fields {
		if slices.Contains(inputs, unused) {
			continue
		}
		// Without that column, the label would stand here.
		label := s.LabelPosition - 1
		if unused < label {
			label--
		}
		if slices.Contains(inputs, label) && holdsClasses(s, sample, label) && !holdsIDs(sample, unused) {
			return f.errorf("its %d columns may be the training table's without the label, or without the unused "+
				"column %d and with the label in column %d; say which with Options.Label %d, or with Options.Ignore "+
				"and the unused columns", f.Fields, unused+1, label+1, label+1)
		}
	}
	return nil
}

// holdsClasses reports whether a column of the sample has only the schema's classes.
func holdsClasses(s *Schema, sample [][]table.Word, column int) bool {
	classes, found := s.index(s.Classes), false
	for _, row := range sample {
		if column < len(row) && row[column].Kind != table.Missing {
			if classes.find(spell(row[column])) < 0 {
				return false
			}
			found = true
		}
	}
	return found
}

// holdsIDs reports whether a column of the sample is surely no measurement: it has
// text, or many integers that all differ.
func holdsIDs(sample [][]table.Word, column int) bool {
	integers := map[float64]bool{}
	for _, row := range sample {
		switch {
		case column >= len(row):
		case row[column].Kind == table.Other:
			return true
		case isWhole(row[column].Value):
			integers[row[column].Value] = true
		}
	}
	return len(integers) == len(sample) && len(sample) >= enoughToJudge
}

func (s *Schema) acceptedWidths() string {
	widths := []string{fmt.Sprintf("%d as in training", s.Fields)}
	if s.LabelPosition > 0 {
		widths = append(widths, fmt.Sprintf("%d without the label", s.Fields-1))
	}
	if len(s.Inputs) < s.unlabelledFields() {
		widths = append(widths, fmt.Sprintf("%d with its inputs alone", len(s.Inputs)))
	}
	return phrase.Join(widths)
}
