package model_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
)

// line has means -1 and 1 and variance 1, so the log odds of "yes" at x are 2x.
var line = sample{rows: [][]float64{{-2}, {0}, {0}, {2}}, labels: []string{"no", "no", "yes", "yes"}}

func lineModel(t testing.TB) *model.Model { return line.fit(t, model.Spec{}) }

func TestRejectionCutoff(t *testing.T) {
	m := must(model.Load(bytes.NewReader(saved(must(lineModel(t).WithRejection(0.05))))))
	if _, err := m.Predict([]float64{1 + 1.959}); err != nil {
		t.Errorf("just inside 1.96 deviations: %v", err)
	}
	if _, err := m.Predict([]float64{1 + 1.961}); !errors.Is(err, model.ErrRejected) {
		t.Errorf("just outside 1.96 deviations: %v; want ErrRejected", err)
	}
	_, err := line.fit(t, model.Spec{Classifier: "knn"}).WithRejection(0.05)
	wantError(t, err, "no distances")
}

func TestMissingValues(t *testing.T) {
	iris := example("iris")
	m, row := iris.fit(t, model.Spec{}), []float64{6, math.NaN(), 5, 1.7}
	if _, err := m.WithoutFill().Predict(row); !errors.Is(err, model.ErrMissing) || !strings.Contains(err.Error(), m.Inputs()[1]) {
		t.Errorf("%v; want ErrMissing, with the column", err)
	}
	filled := sample{rows: [][]float64{{6, 458.6 / 150, 5, 1.7}}}
	wantSame(t, "mean", sample{rows: [][]float64{row}}.posteriors(t, m.WithMeanFill()), filled.posteriors(t, m), 1e-12)
	_, err := m.Predict(row[:3])
	wantError(t, err, "3 values")
}

func TestLikelihoodsAreTheLabelsAtTheMeans(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(1, 2)), 61, 3, 2)
	for _, spec := range []model.Spec{{}, {Reducer: "ld", Classifier: "quadratic"}} {
		m := s.fit(t, spec)
		wantSame(t, spec, matrix.FromSlice(1, 2, must(m.Likelihoods(m.Means()))), matrix.FromRows([][]float64{{-1, 1}}), 1e-12)
	}
}

func TestModelTellsHowItDecides(t *testing.T) {
	m := lineModel(t)
	if m.Costs() != nil || m.Rejection() != 0 {
		t.Errorf("a plain model has the costs %v and rejects %v", m.Costs(), m.Rejection())
	}
	costs := map[string]map[string]float64{"no": {"no": 0, "yes": 1}, "yes": {"no": 10, "yes": 0}}
	m = must(must(must(m.WithCosts(costs)).WithPriors(map[string]float64{"no": 3, "yes": 1})).WithRejection(0.01))
	m = must(model.Load(bytes.NewReader(saved(m))))
	if !reflect.DeepEqual(m.Costs(), costs) || m.Rejection() != 0.01 || !slices.Equal(m.Priors(), []float64{0.75, 0.25}) {
		t.Errorf("costs %v, rejection %v, priors %v", m.Costs(), m.Rejection(), m.Priors())
	}
}
