package dataset

import (
	"errors"
	"fmt"
	"slices"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
)

// A Schema says how a table's columns become features and classes, and how to
// find those columns in another table.
type Schema struct {
	Inputs  []Input  `json:"inputs"`
	Label   string   `json:"label"`   // the name of the label's column
	Classes []string `json:"classes"` // numbers in numeric order, then the rest by name

	Header        bool     `json:"header"`               // whether the table named its columns
	Commented     bool     `json:"commented,omitempty"`  // whether it did so in a comment, which may be mere prose
	Fields        int      `json:"fields"`               // how many columns it had
	LabelPosition int      `json:"label_position"`       // from 1; 0 if the labels were apart
	Sparse        bool     `json:"sparse,omitempty"`     // whether it was a LIBSVM file
	ZeroBased     bool     `json:"zero_based,omitempty"` // whether that file's indices started at 0
	NA            []string `json:"na,omitempty"`         // as in Options
	MatchCase     bool     `json:"match_case,omitempty"` // as in Options

	// UnknownIsMissing reads a category that the schema lacks as a missing value, as
	// the models of format 1 do. Otherwise all of its input's indicators are 0.
	UnknownIsMissing bool `json:"unknown_is_missing,omitempty"`
}

// An Input is a column that is used.
type Input struct {
	Name     string `json:"name"`     // "column 3" and so on, if it had none
	Position int    `json:"position"` // in the table, from 1
	// Categories is nil for a numeric input. It is ordered as classes are, and
	// starts with "" if a missing value is a category.
	Categories []string `json:"categories,omitempty"`
	// Optional marks an input that a model does not use. It may be absent or
	// hold anything, and reads as NaN.
	Optional bool `json:"optional,omitempty"`
	// Percent is "of 100" if the column had texts such as "20%", which are read as 20, and "of 1" if
	// it had a workbook's percentages, read as 0.2. Another table's percentages are put on this scale.
	Percent table.Percent `json:"percent,omitempty"`
}

// A Feature is a column of a batch: a numeric input, or the indicator of a category.
type Feature struct {
	Name  string // such as "balance", "student=Yes" or "sex=(missing)"
	Input int    // its index in [Schema.Inputs]
}

func (in Input) width() int { return max(1, len(in.Categories)) }

func (s *Schema) width() (n int) {
	for _, in := range s.Inputs {
		n += in.width()
	}
	return n
}

func (s *Schema) names() []string {
	names := make([]string, len(s.Inputs), len(s.Inputs)+1)
	for i, in := range s.Inputs {
		names[i] = in.Name
	}
	return names
}

func (s *Schema) unlabelledFields() int { return s.Fields - min(s.LabelPosition, 1) }

// Features returns the columns of a batch: in the inputs' order, one for each
// numeric input and one for each category.
func (s *Schema) Features() []Feature {
	features := make([]Feature, 0, s.width())
	for i, in := range s.Inputs {
		if in.Categories == nil {
			features = append(features, Feature{Name: in.Name, Input: i})
		}
		for _, name := range in.Categories {
			if name == "" {
				name = "(missing)"
			}
			features = append(features, Feature{Name: in.Name + "=" + name, Input: i})
		}
	}
	return features
}

// Class returns the index of the class that label is a spelling of.
func (s *Schema) Class(label string) (int, bool) {
	k := slices.Index(s.Classes, label)
	if k < 0 {
		k = s.index(s.Classes).find(spell(table.NewMarkers(s.NA).ReadName(label)))
	}
	return k, k >= 0
}

// Check reports what is wrong with a schema that came from outside, such as a
// model file. If nothing is, no method panics for the schema's sake.
func (s *Schema) Check() error {
	if err := s.check(); err != nil {
		return fmt.Errorf("the schema is invalid: %w", err)
	}
	return nil
}

func (s *Schema) check() error {
	switch {
	case s == nil || len(s.Inputs) == 0:
		return errors.New("it has no inputs")
	case s.Fields < len(s.Inputs) || s.Fields > max(table.MaxColumns, len(s.Inputs)):
		return fmt.Errorf("it has %d fields for %d inputs", s.Fields, len(s.Inputs))
	case s.LabelPosition < 0 || s.LabelPosition > s.Fields || s.Sparse && s.Fields < 2:
		return fmt.Errorf("the label's position %d does not suit %d fields", s.LabelPosition, s.Fields)
	case slices.Contains(s.Classes, ""):
		return errors.New("a class has no name")
	}
	if err := checkLevels(s.Classes, maxClasses, s.MatchCase); err != nil {
		return fmt.Errorf("its classes: %w", err)
	}
	taken, names := make([]bool, s.Fields+1), map[string]bool{}
	taken[0], taken[s.LabelPosition] = true, true
	for _, in := range s.Inputs {
		err := checkLevels(in.Categories, maxCategories, s.MatchCase)
		switch {
		case err != nil:
		case in.Position < 0 || in.Position > s.Fields || taken[in.Position]:
			err = fmt.Errorf("its position %d is taken or out of range", in.Position)
		case in.Name == "" || names[in.Name]:
			err = errors.New("its name is empty or taken")
		case in.Percent.Differs(table.OfHundred) && in.Percent.Differs(table.OfOne):
			err = fmt.Errorf("its percentages are on the unknown scale %s", phrase.Quote(string(in.Percent)))
		case in.Categories != nil && len(in.Categories) == 0:
			err = errors.New("its list of categories is empty")
		}
		if err != nil {
			return fmt.Errorf("input %s: %w", phrase.Quote(in.Name), err)
		}
		taken[in.Position], names[in.Name] = true, true
	}
	return nil
}

func checkLevels(names []string, limit int, matchCase bool) error {
	if len(names) > limit {
		return fmt.Errorf("%d values are more than the limit of %d", len(names), limit)
	}
	keys := map[string]bool{}
	for _, name := range names {
		key := matching{matchCase, asWritten}.key(name)
		if keys[key] {
			return fmt.Errorf("%s is there twice", phrase.Quote(name))
		}
		keys[key] = true
	}
	return nil
}

// schema returns the schema that the profile implies.
func (f *profile) schema() *Schema {
	s := &Schema{
		Inputs: make([]Input, 0, len(f.Columns)), Classes: []string{},
		Header: f.Header, Commented: f.Commented, Fields: f.Fields,
		Sparse: f.Sparse, ZeroBased: f.ZeroBased, NA: slices.Clone(f.NA), MatchCase: f.MatchCase,
	}
	for j := range f.Columns {
		switch c := &f.Columns[j]; c.Use {
		case roleNumber:
			s.Inputs = append(s.Inputs, Input{Name: c.Name, Position: j + 1, Percent: c.Percent})
		case roleCategory:
			names := f.levelNames(c)
			if len(names) == 0 {
				names = []string{""} // in a shard with no usable row
			}
			s.Inputs = append(s.Inputs, Input{Name: c.Name, Position: j + 1, Categories: names})
		case roleLabel:
			s.Label, s.Classes = c.Name, f.levelNames(c)
			if j < f.Fields {
				s.LabelPosition = j + 1
			}
		}
	}
	return s
}
