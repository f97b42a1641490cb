// Package model joins a table's columns, a projection and a classifier into one
// value that predicts, and that can be saved, loaded and exported.
//
// [Fit] reads a table once. [Summarize], [Summary.Add] and [Merge] do the same work
// in pieces, for rows that come later or lie on other machines. A [Fitter] fits many
// models to the same moments, and [Folds] score them on held-out rows.
//
// A Model is immutable and safe for concurrent use. Its With methods return a
// model that decides differently, without fitting again.
package model

import (
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// A Model predicts a row's class.
type Model struct {
	spec   Spec
	schema *dataset.Schema
	width  int // the number of features
	sizes  []float64
	shares []float64
	wide   bool           // fitted on fewer rows than columns
	read   []dataset.Note // notes on the table; they name files and values, so Save leaves them out
	notes  []dataset.Note // notes on the fit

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
func (m *Model) Notes() []dataset.Note { return slices.Concat(m.read, m.notes) }

// Classifier returns the classifier, which works on reduced rows.
func (m *Model) Classifier() classify.Classifier { return m.classifier }

// Dim returns the number of dimensions that the classifier works in.
func (m *Model) Dim() int {
	if m.projection == nil {
		return len(m.columns)
	}
	return m.projection.Cols()
}
