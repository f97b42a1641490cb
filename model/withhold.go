package model

import (
	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/stats"
)

// fewestRows is the size of the smallest class whose moments do not give its rows away.
const fewestRows = 3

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
	if s.holdsNoRows {
		return &out, nil
	}
	var small []string
	for k := range s.moments.Len() {
		if rows := s.moments.Count(k); rows > 0 && rows < fewestRows {
			small = append(small, s.schema.Classes[k])
		}
	}
	if small != nil {
		return nil, note.Errorf("class %s has only one or two rows, which its moments would give away; "+
			"summarize it with more rows, or give Summary.WithRows if the file stays where the data is",
			phrase.List(small))
	}
	moments, w := s.moments.Withhold(indicators(s.schema))
	report, order, err := s.report.Withhold(w.Gone, stats.FewCases)
	if err != nil {
		return nil, err
	}
	out.report, out.schema, out.moments = report, report.Schema, gapped{moments, s.moments.gaps}.inOrder(order)
	out.rows, out.holdsNoRows = nil, true
	features := layout{schema: s.schema, gaps: s.moments.gaps}.allFeatures()
	var changed []string
	for _, j := range w.Changed {
		changed = append(changed, s.schema.Inputs[features[j].Input].Name)
	}
	out.withheld = union(s.withheld, changed)
	return &out, nil
}

// withheldNotes names columns, and never a value.
func (s *Summary) withheldNotes() []dataset.Note {
	if len(s.withheld) == 0 {
		return nil
	}
	return []dataset.Note{note.New(note.Withheld, "In %s, the moments withhold what under five rows of a class have, "+
		"so that no row can be read back; such a category counts as unknown there. "+
		"Summary.WithRows keeps everything, for a file that stays where the data is.", note.Columns(s.withheld))}
}

// HoldsRows reports whether training rows can be read from the model, as they can
// from knn's, or from the mean of a class of one row. Guard it as you would the data.
func (m *Model) HoldsRows() bool { return m.holdsRows }

func (t *training) hasClassOfOneRow() bool {
	for k := range t.classes {
		if t.known == nil && t.moments.Count(k) == 1 {
			return true
		}
	}
	return false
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
