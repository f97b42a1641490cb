package model

import (
	"fmt"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/stats"
)

// fewestCases is the size of the smallest class whose moments do not give its rows away.
const fewestCases = 3

// WithRows returns a summary that Save writes whole, though training rows can then be
// read from the file. It is for shards that stay where the data is.
func (s *Summary) WithRows() *Summary {
	out := *s
	out.withRows = true
	return &out
}

// WithoutRows returns the summary that Save writes: one from which no row can be
// read back. Its Notes say what it lacks; see [stats.Moments.Withhold]. It fails for
// a class of one or two rows.
func (s *Summary) WithoutRows() (*Summary, error) {
	if s.report == nil {
		return nil, errNoTable
	}
	out := *s
	out.withRows = false
	if s.withheld {
		return &out, nil
	}
	var small []string
	for k := range s.moments.Len() {
		if cases := s.moments.Cases(k); cases > 0 && cases < fewestCases {
			small = append(small, s.schema.Classes[k])
		}
	}
	if small != nil {
		return nil, fmt.Errorf("class %s has only one or two rows, which its moments would give away; "+
			"summarize it with more rows, or give --with-rows if the file stays where the data is", phrase.List(small))
	}
	moments, w := s.moments.Withhold(indicators(s.schema))
	report, order, err := s.report.Withhold(w.Gone, stats.FewCases)
	if err != nil {
		return nil, err
	}
	out.report, out.schema, out.moments = report, report.Schema, inOrder(moments, order)
	out.rows, out.withheld, out.notes = nil, true, withheldNotes(s.schema, w)
	return &out, nil
}

// withheldNotes names columns, and never a value.
func withheldNotes(schema *dataset.Schema, w stats.Withheld) (notes []string) {
	features := schema.Features()
	note := func(columns []int, format string) {
		var names []string
		for _, j := range columns {
			names = append(names, schema.Inputs[features[j].Input].Name)
		}
		if names != nil {
			notes = append(notes, fmt.Sprintf(format, phrase.List(slices.Compact(names))))
		}
	}
	note(w.Categories, "In %s, counted a category as unknown in each class where it has under five rows.")
	note(w.Values, "In %s, hid the few rows of a class that differ from its usual value.")
	note(w.Combinations, "In %s, hid a row that a combination of values singles out.")
	if notes != nil {
		notes = append(notes, "That keeps rows from being read back; --with-rows keeps everything, for a file that stays where the data is.")
	}
	return notes
}

// HoldsRows reports whether training rows can be read from the model, as they can
// from knn's, or from the mean of a class of one row. Guard it as you would the data.
func (m *Model) HoldsRows() bool {
	return m.holdsRows || len(m.sizes) > 0 && slices.Min(m.sizes) == 1
}

// keepsRows reports whether a classifier's state has a row or a column for each of
// so many training rows. It catches a method that does not declare as much.
func keepsRows(classifier classify.Classifier, rows int) bool {
	if encoder, ok := classifier.(classify.Encoder); ok {
		for _, m := range encoder.Encode() {
			if m != nil && max(m.Rows(), m.Cols()) == rows {
				return true
			}
		}
	}
	return false
}
