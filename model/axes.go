package model

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/seq"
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
		Loadings: m.loadings(),
	}, nil
}

// loadings returns the view's on all the features. A reference category's follow from the others'.
func (m *Model) loadings() *matrix.Dense {
	v := m.view()
	loadings, means := m.onInputs(v.loadings), m.Means()
	deviations := m.onInputs(v.deviations).Row(0)
	for place, j := range m.columns {
		deviations[j] /= m.scale[place]
	}
	m.eachReference(func(reference int, others []int) {
		variance := 0.0
		for k, share := range m.shares {
			variance += share * means.At(k, reference) * (1 - means.At(k, reference))
		}
		for i := 0; i < loadings.Rows() && variance > 0; i++ {
			covariance := -matrix.Dot(seq.Pick(loadings.Row(i), others), seq.Pick(deviations, others))
			loadings.Set(i, reference, min(max(covariance/math.Sqrt(variance), -1), 1))
		}
	})
	return loadings
}

// eachReference visits each category that the model leaves out because the others imply it.
func (m *Model) eachReference(visit func(reference int, others []int)) {
	unused := func(j int) bool {
		_, used := slices.BinarySearch(m.columns, j)
		return !used
	}
	for _, c := range m.categories {
		others := slices.DeleteFunc(slices.Clone(c.Indicators), unused)
		if len(others) == len(c.Indicators)-1 && len(others) > 0 && m.line.spec.Select == 0 {
			visit(c.Indicators[slices.IndexFunc(c.Indicators, unused)], others)
		}
	}
}

// References returns the positions in Features of the categories against which the others'
// coefficients are measured. Their own are 0.
func (m *Model) References() (features []int) {
	m.eachReference(func(reference int, _ []int) { features = append(features, reference) })
	return features
}

// Functions returns the classification functions of a linear model: a row of coefficients for each
// class, with a column for each of the Features, and a constant that includes the prior. A row's
// most probable class is the one with the highest value. They are nil for any other model.
func (m *Model) Functions() (coefficients *matrix.Dense, constants []float64) {
	gaussian, ok := m.classifier.(classify.Gaussian)
	if !ok || !gaussian.Form().Shared() || len(m.members) > 1 {
		return nil, nil
	}
	form, origin := *gaussian.Form(), rowMatrix(slices.Clone(m.centre))
	origin.ScaleCols(m.scale)
	if m.projection != nil {
		origin = matrix.Mul(origin, m.projection)
	}
	form.Means = form.Means.Clone() // They become the means of rows that are not centred.
	for k := range m.shares {
		matrix.Axpy(1, origin.Row(0), form.Means.Row(k))
	}
	weights, temperature := form.Weights(), cmp.Or(m.spec.Temperature, 1)
	for k, offset := range form.Offsets {
		constants = append(constants,
			temperature*(offset-matrix.Dot(weights.Row(k), form.Means.Row(k))/2)+m.logPriors[k])
	}
	if m.projection != nil {
		weights = matrix.MulT(weights, m.projection)
	}
	weights.ScaleCols(m.scale)
	weights.Scale(temperature)
	return m.onInputs(weights), constants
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

// Means returns each class's mean, one to a row; it is zero for a feature that
// is neither Used nor one of the References.
func (m *Model) Means() *matrix.Dense {
	means := m.view().means.Clone()
	for k := range means.Rows() {
		for j, scaled := range means.Row(k) {
			means.Set(k, j, m.centre[j]+scaled/m.scale[j])
		}
	}
	means = m.onInputs(means)
	m.eachReference(func(reference int, others []int) {
		for k := range means.Rows() {
			means.Set(k, reference, max(0, 1-kernel.Sum(seq.Pick(means.Row(k), others))))
		}
	})
	return means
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
