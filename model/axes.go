package model

import (
	"errors"
	"math"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
)

// ErrNoAxes reports a model with no reducer whose classes have no FD axis either.
var ErrNoAxes = note.Errorf("the model has no axes: it has no reducer, and FD finds none; fit it with Spec.Reducer ld")

// A view is what a model knows beyond what prediction needs, in its centred and
// scaled columns. It is computed when first used.
type view struct {
	means      *matrix.Dense // K×n
	deviations *matrix.Dense // 1×n, within classes
	axes       *matrix.Dense // d×n; nil if there are none
	values     *matrix.Dense // 1×d
	loadings   *matrix.Dense // d×n
	decoder    *matrix.Dense // 1×n; nil unless there are two distinct means
	importance *matrix.Dense // 1×n; nil unless the classifier has learned a metric on the columns
	ofMetric   bool          // whether the axes are that metric's
}

// newView describes the reducer's axes or, if found is nil, those of the line's metric, or else FD's.
func newView(p *reduce.Problem, found *reduce.Projection, l *line) *view {
	c := p.Classes()
	v := &view{means: c.Means(), deviations: matrix.New(1, c.Dim())}
	for j, variance := range c.WithinVariances() {
		v.deviations.Set(0, j, math.Sqrt(variance))
	}
	if learner, ok := l.classifier.(classify.MetricLearner); ok && l.projection == nil {
		importance, axes, shares := learner.Metric()
		if importance != nil {
			v.importance = rowMatrix(importance)
		}
		if count := min(len(shares), max(2, c.Len()-1)); count > 0 {
			found, v.ofMetric = p.Projection(axes.View(0, 0, count, c.Dim()), shares[:count]), true
		}
	}
	if found == nil {
		found, _ = p.FD(0) // A model need not have axes to predict.
	}
	if found != nil {
		v.axes, v.values, v.loadings = found.Axes, rowMatrix(found.Values), c.Loadings(found.Axes)
	}
	if c.Len() != 2 {
		return v
	}
	if fd, err := p.FD(1); err == nil {
		if decoder, err := reduce.NewChannel(c.Project(fd.Axes, nil)).OptimalDecoder(); err == nil {
			v.decoder = matrix.Mul(decoder, fd.Axes)
		}
	}
	return v
}

func rowMatrix(v []float64) *matrix.Dense { return matrix.FromSlice(1, len(v), v) }

// Axes are a model's axes, in the units of its inputs or, if it takes them, of their normal
// scores. Each matrix has a column for each of the Features, which is zero if it is not used.
type Axes struct {
	reduce.Projection
	OfMetric     bool          // whether they come from the classifier's metric; the Values are then their shares of it
	Standardized *matrix.Dense // the coefficients times the deviations within classes
	Loadings     *matrix.Dense // the correlations of axes and inputs within classes
}

// Axes returns the reducer's axes. With no reducer they are those of the classifier's metric,
// if it learns one, and otherwise FD's. A blend's are its lead's.
func (m *Model) Axes() (*Axes, error) {
	v := m.view()
	if v.axes == nil {
		return nil, ErrNoAxes
	}
	raw, standardized := v.axes.Clone(), v.axes.Clone()
	raw.ScaleCols(m.scale)
	standardized.ScaleCols(v.deviations.Row(0))
	return &Axes{
		Axes: m.onInputs(raw), Centre: m.onInputs(rowMatrix(m.centre)).Row(0), Values: v.values.Clone().Row(0),
		OfMetric: v.ofMetric, Standardized: m.onInputs(standardized),
		Loadings: m.onInputs(v.loadings),
	}, nil
}

// Importance returns each of the Features' share of the classifier's learned metric, or nil
// if it has learned none on the columns. A blend's is its lead's.
func (m *Model) Importance() []float64 {
	if importance := m.view().importance; importance != nil {
		return m.onInputs(importance).Row(0)
	}
	return nil
}

// Used returns the positions in Features of the values that the model uses, or a blend's lead.
func (m *Model) Used() []int { return append([]int(nil), m.columns...) }

// Means returns each class's mean, one to a row; it is zero for an input that
// the model does not use.
func (m *Model) Means() *matrix.Dense {
	means := m.view().means.Clone()
	for k := range means.Rows() {
		for j, scaled := range means.Row(k) {
			means.Set(k, j, m.centre[j]+scaled/m.scale[j])
		}
	}
	return m.onInputs(means)
}

// onInputs spreads a matrix on the used columns over all inputs.
func (m *Model) onInputs(used *matrix.Dense) *matrix.Dense {
	all := matrix.New(used.Rows(), m.width+len(m.gaps))
	for i := range used.Rows() {
		for j, column := range m.columns {
			all.Set(i, column, used.At(i, j))
		}
	}
	return all
}

// Transform returns each row's coordinates on the model's Axes. A row with no
// answer gives NaN.
func (m *Model) Transform(rows *matrix.Dense) (*matrix.Dense, error) {
	if err := m.checkWidth(rows.Cols()); err != nil {
		return nil, err
	}
	axes := m.view().axes
	if axes == nil {
		return nil, ErrNoAxes
	}
	return m.project(rows, m.line, axes.Transpose()), nil
}

// Likelihoods returns each row's label likelihood under a two-class model: its
// optimal decoding, which is -1 at the first class's mean and 1 at the second's.
// A row with no answer gives NaN.
func (m *Model) Likelihoods(rows *matrix.Dense) ([]float64, error) {
	if err := m.checkWidth(rows.Cols()); err != nil {
		return nil, err
	}
	v := m.view()
	if v.decoder == nil {
		return nil, errors.New("label likelihoods need a model of two classes with different means")
	}
	ends := v.means.MulVec(v.decoder.Row(0))
	likelihoods := m.project(rows, m.line, v.decoder.Transpose()).Transpose().Row(0)
	for i := range likelihoods {
		likelihoods[i] -= (ends[0] + ends[1]) / 2
	}
	return likelihoods, nil
}
