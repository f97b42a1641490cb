package dataset

import (
	"fmt"
	"slices"

	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/table"
)

// match finds a schema's inputs and label among the columns, and marks the
// rest as ignored. It returns the column of each input, or -1 if it is not read.
func (f *findings) match(s *Schema) (inputs []int, err error) {
	label := -1
	if f.Header && s.Header && !f.Sparse {
		places, _ := locate(f.names()[:f.Fields], append(s.names(), s.Label))
		inputs, label = places[:len(s.Inputs)], places[len(s.Inputs)]
	} else if inputs, label, err = f.matchPositions(s); err != nil {
		return nil, err
	}
	var lacking []string
	for i, in := range s.Inputs {
		switch j := inputs[i]; {
		case in.Optional && !f.Shard:
			inputs[i] = -1
		case j < 0:
			lacking = append(lacking, in.Name)
		case f.Columns[j].Asked != undecided:
			return nil, f.errorf("%s is an input of the model, so it cannot serve %s", f.Columns[j].title(), flags[f.Columns[j].Asked])
		default:
			c := &f.Columns[j]
			if c.Asked, c.Type, c.Use = roleFeature, table.Numeric, roleNumber; in.Categories != nil {
				c.Type, c.Use = table.Nominal, roleCategory
			}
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
	if f.MatchCase = s.MatchCase; f.Shard {
		return inputs, f.adoptNames(s, inputs)
	}
	return inputs, nil
}

// adoptNames names a shard's columns as the schema does, so that shards with
// and without a header can be merged.
func (f *findings) adoptNames(s *Schema, inputs []int) error {
	label := f.asked(roleLabel)
	if label < 0 {
		return f.errorf("there is no label column %s; name the label with --label", phrase.Quote(s.Label))
	}
	names, columns := append(s.names(), s.Label), append(slices.Clip(inputs), label)
	for j := range f.Columns {
		if c := &f.Columns[j]; c.Asked != roleFeature && j != label {
			names, columns = append(names, c.Name), append(columns, j)
		}
	}
	for i, name := range uniqueNames(names) {
		c := &f.Columns[columns[i]]
		c.Name, c.Unnamed = name, c.Unnamed && name == c.Name
	}
	f.Header = s.Header
	return nil
}

// matchPositions takes the columns to be those of the training table, with or
// without its label, or else the inputs alone.
func (f *findings) matchPositions(s *Schema) (inputs []int, label int, err error) {
	label = f.asked(roleLabel)
	var others []int // the columns besides a label that is known
	for j := range f.Fields {
		if j != label {
			others = append(others, j)
		}
	}
	inputs = make([]int, len(s.Inputs))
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
	case f.Fields == s.Fields:
		for i, in := range s.Inputs {
			inputs[i] = in.Position - 1
		}
		label, how = s.LabelPosition-1, ""
	default:
		return nil, 0, f.errorf("without names on both sides, columns are matched by position; there are %d, and the model takes %s, besides any that --label names",
			f.Fields, s.acceptedWidths())
	}
	switch {
	case f.InMemory || f.Sparse:
	case f.Header:
		f.remarks = append(f.remarks, "Took the columns by position, since the training table had no names.")
	case how != "" && len(s.Inputs) < s.unlabelledFields():
		f.remarks = append(f.remarks, fmt.Sprintf("Took the %d columns by position, %s.", len(others), how))
	}
	return inputs, label, nil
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
