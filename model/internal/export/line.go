package export

import (
	"errors"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/matrix"
)

// A Line takes a row to scores, or to distances.
type Line struct {
	*Predictor
	ID string // ends the names of its tables and functions

	Columns       []int
	Knots         *matrix.Dense // as prepare.Normal.Matrix has them
	Centre, Scale []float64
	Dim           int
	Axes          *matrix.Dense // Dim×len(Columns)

	// A Gaussian classifier has these.
	Means     *matrix.Dense // K×d
	Whiteners *matrix.Dense // one packed into each row
	Diagonal  bool
	Offsets   []float64
	Weights   *matrix.Dense // K×d, if the classes share a covariance

	Voters *voters
	Kernel *classify.Kernel

	// A calibrated line has these.
	Weight, Temperature float64
	OwnLogPriors        []float64
}

// Scores reports whether the line has a classifier, and not only distances.
func (l *Line) Scores() bool { return l.Offsets != nil || l.Voters != nil || l.Kernel != nil }

// voters are the training rows of a nearest-neighbour classifier.
type voters struct {
	Neighbours      int
	Rows            *matrix.Dense
	Classes         []int
	Weights, Shares []float64
}

// SetProjection records the projection of the scaled columns, which may be nil.
func (l *Line) SetProjection(projection *matrix.Dense) {
	l.Dim = len(l.Columns)
	if projection != nil {
		l.Dim, l.Axes = projection.Cols(), projection.Transpose()
	}
}

// SetClassifier records a classifier of classes with these shares.
func (l *Line) SetClassifier(classifier classify.Classifier, shares []float64) error {
	switch classifier := classifier.(type) {
	case classify.Gaussian:
		return l.setForm(classifier.Form())
	case classify.Expansion:
		l.Kernel = classifier.Kernel()
	case classify.Voter:
		rows, neighbours := classifier.Votes()
		l.Voters = &voters{Neighbours: neighbours, Rows: rows.Values, Weights: rows.Weight, Shares: shares}
		for _, k := range rows.Class {
			l.Voters.Classes = append(l.Voters.Classes, int(k))
		}
	default:
		return errors.New("it is neither a Gaussian one, such as linear, nor knn or kernel")
	}
	return nil
}

func (l *Line) setForm(form *classify.Form) error {
	l.Means, l.Offsets = form.Means, form.Offsets
	if form.Shared() {
		l.Weights = form.Weights()
	} else {
		l.SetDistances(form)
	}
	offsets := matrix.FromSlice(1, len(l.Offsets), l.Offsets)
	for _, table := range []*matrix.Dense{form.Means, offsets, l.Weights, l.Whiteners} {
		if table != nil && !table.Finite() {
			return errors.New("it holds numbers that are not finite")
		}
	}
	return nil
}

// SetDistances packs each whitener into one row: its diagonal, or else its upper
// triangle, column by column.
func (l *Line) SetDistances(form *classify.Form) {
	var packed []float64
	for _, u := range form.Whiteners {
		for j := range u.Cols() {
			for i := range min(j+1, u.Rows()) {
				packed = append(packed, u.At(i, j))
			}
		}
	}
	l.Means, l.Diagonal = form.Means, form.Diagonal()
	l.Whiteners = matrix.FromSlice(len(form.Whiteners), len(packed)/len(form.Whiteners), packed)
}
