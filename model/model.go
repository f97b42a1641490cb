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
	"github.com/discern/discern/prepare"
	"github.com/discern/discern/stats"
)

// A Model predicts a row's class.
type Model struct {
	spec   Spec
	schema *dataset.Schema
	width  int // the number of features
	sizes  []float64
	shares []float64
	read   []dataset.Note // notes on the table; they name files and values, so Save leaves them out
	notes  []dataset.Note // notes on the fit

	holdsRows bool // whether a classifier does
	sampled   int  // how many rows the classifier had, if that was not all

	// A row first has its unknown categories and its missing numbers filled in, and gains an
	// indicator for each of the gaps.
	categories []stats.Category
	gaps       []int
	filling    func() *prepare.Filling // nil to give such a row no answer
	learned    func() *prepare.Filling // from the training rows; nil in a model of format 1

	*line            // the only one, or the lead of a blend
	members []member // nil unless the posteriors are calibrated
	floor   float64  // the weight of the uniform distribution in those
	// calibratedFor holds the logarithms of the priors under which those hold.
	calibratedFor []float64

	decision
	expected *Expectation

	view     func() *view
	together func() [][]int        // the sets of inputs that nearly repeat each other
	effects  func() []float64      // of shuffling each term; nil if they are not known
	far      func() (*line, error) // measures distances for rejection; it is nil if no row is far
}

// A line takes a filled row to scores. Its classifier sees
// ((normal(row[columns]) - centre)∘scale)·projection.
type line struct {
	spec          Spec
	wide          bool // fitted on fewer rows than columns
	columns       []int
	normal        prepare.Normal // for each of those; may be nil
	centre, scale []float64
	projection    *matrix.Dense // len(columns)×d, or nil
	classifier    classify.Classifier
}

func (l *line) dim() int {
	if l.projection == nil {
		return len(l.columns)
	}
	return l.projection.Cols()
}

// A member is a calibrated line, with its weight in the model's posteriors.
type member struct {
	*line
	weight, temperature float64
	logPriors           []float64 // that it was calibrated with
}

// lines returns all those that the posteriors come from.
func (m *Model) lines() []*line {
	lines := []*line{m.line}
	for i := 1; i < len(m.members); i++ {
		lines = append(lines, m.members[i].line)
	}
	return lines
}

// Spec returns what was fitted, with its defaults filled in.
func (m *Model) Spec() Spec { return m.spec }

// Lead returns the spec of a blend's first member, and of any other model its own.
func (m *Model) Lead() Spec { return m.line.spec }

// Schema returns the columns and classes that the model knows. Pass it in
// [dataset.Options] to read a table for this model. Do not change it.
func (m *Model) Schema() *dataset.Schema { return m.schema }

// Inputs returns the names of the values that make a row, in order. A text
// column is one indicator for each category, named like "sex=female". For a
// category that is not listed, give 0 or NaN in all.
func (m *Model) Inputs() []string { return featureNames(m.schema.Features()) }

// Features returns the Inputs and then, if being missing tells the classes apart, an indicator
// for each input that had gaps in training. The model sets those by itself.
func (m *Model) Features() []string {
	return featureNames(layout{schema: m.schema, gaps: m.gaps}.allFeatures())
}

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

// Classifier returns the classifier, which works on reduced rows. A blend's is its lead's.
func (m *Model) Classifier() classify.Classifier { return m.classifier }

// Dim returns the number of dimensions that the classifier works in.
func (m *Model) Dim() int { return m.dim() }
