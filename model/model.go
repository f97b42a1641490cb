// Package model joins a table's columns, a projection and a classifier into one
// value that predicts, and that can be saved, loaded and exported.
//
// [Fit] reads a [dataset.Source] once. [Summarize] and [Merge] do the same work
// in pieces, for tables that are spread over machines. A [Fitter] fits many
// models to the same moments.
//
// A Model is immutable and safe for concurrent use. Its With methods return a
// model that decides differently, without fitting again.
package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A Spec says what to fit. The zero value is linear discriminant analysis.
type Spec struct {
	Reducer    string       `json:"reducer"`    // a name in package reduce; "" means "none"
	Dim        int          `json:"dim"`        // how many axes; 0 means K-1, or all there are
	Classifier string       `json:"classifier"` // a name in package classify; "" means "linear"
	Shrink     stats.Amount `json:"shrink"`     // see stats.Rule
	Pool       stats.Amount `json:"pool"`
	Unbiased   bool         `json:"unbiased,omitempty"` // divide by n-1, as R's MASS does
	Select     int          `json:"select,omitempty"`   // keep this many columns; 0 means all
}

// Resolved returns the spec with the default names filled in.
func (s Spec) Resolved() Spec {
	s.Reducer, s.Classifier = cmp.Or(s.Reducer, reduce.None), cmp.Or(s.Classifier, "linear")
	return s
}

// Check reports what is wrong with the spec, whatever the data.
func (s Spec) Check() error {
	_, _, err := s.Resolved().methods()
	return err
}

// methods looks up the spec's names. The reducer is nil for none.
func (s Spec) methods() (*reduce.Method, classify.Method, error) {
	classifier, err := classify.Lookup(s.Classifier)
	ruleErr := stats.Rule{Shrink: s.Shrink, Pool: s.Pool}.Check()
	switch {
	case err != nil:
		return nil, classifier, err
	case ruleErr != nil:
		return nil, classifier, ruleErr
	case s.Dim < 0 || s.Select < 0:
		return nil, classifier, fmt.Errorf("dim is %d and select is %d; neither can be negative", s.Dim, s.Select)
	case s.Reducer == reduce.None && s.Dim > 0:
		return nil, classifier, fmt.Errorf("a dimension of %d needs a reducer, such as --reducer fd", s.Dim)
	case s.Reducer == reduce.None:
		return nil, classifier, nil
	}
	reducer, err := reduce.Lookup(s.Reducer)
	return &reducer, classifier, err
}

// A Model predicts a row's class.
type Model struct {
	spec   Spec
	schema *dataset.Schema
	width  int // the number of features
	sizes  []float64
	shares []float64
	wide   bool     // fitted on fewer rows than columns
	read   []string // notes on the table; they name files and values, so Save leaves them out
	notes  []string // notes on the fit

	holdsRows bool // whether the classifier does

	// The classifier sees ((row[columns] - centre)∘scale)·projection, once the row's
	// unknown categories are filled in.
	categories    []stats.Category
	columns       []int
	centre, scale []float64
	projection    *matrix.Dense // len(columns)×d, or nil
	classifier    classify.Classifier

	decision
	view        func() *view
	conditional func() (*conditional, error)
}

// Spec returns what was fitted, with its defaults filled in.
func (m *Model) Spec() Spec { return m.spec }

// Schema returns the columns and classes that the model knows. Pass it in
// [dataset.Options] to read a table for this model. Do not change it.
func (m *Model) Schema() *dataset.Schema { return m.schema }

// Inputs returns the names of the values that make a row, in order. A text
// column is one indicator for each category, named like "sex=female". For a
// category that is not listed, give 0 or NaN in all.
func (m *Model) Inputs() []string { return featureNames(m.schema.Features()) }

func featureNames(features []dataset.Feature) []string {
	names := make([]string, len(features))
	for j, feature := range features {
		names[j] = feature.Name
	}
	return names
}

// Classes returns the labels, in the order of every per-class result.
func (m *Model) Classes() []string { return slices.Clone(m.schema.Classes) }

// Sizes returns the number of training rows in each class; with weights, see
// [stats.Estimator.Sizes]. It is nil for a model of Known Gaussians.
func (m *Model) Sizes() []float64 { return slices.Clone(m.sizes) }

// Shares returns each class's share of the training rows' weight.
func (m *Model) Shares() []float64 { return slices.Clone(m.shares) }

// Notes returns what was read, and what fitting did on the user's behalf. A
// loaded model has only the latter.
func (m *Model) Notes() []string { return slices.Concat(m.read, m.notes) }

// Classifier returns the classifier, which works on reduced rows.
func (m *Model) Classifier() classify.Classifier { return m.classifier }

// Dim returns the number of dimensions that the classifier works in.
func (m *Model) Dim() int {
	if m.projection == nil {
		return len(m.columns)
	}
	return m.projection.Cols()
}
