package experiment_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

func describe(t *testing.T, data *dataset.Source, spec model.Spec) *experiment.Description {
	return must(experiment.Describe(t.Context(), must(model.Summarize(t.Context(), data)), spec))
}

var closeEnough = cmp.Options{
	cmpopts.EquateApprox(1e-7, 0), cmpopts.IgnoreUnexported(experiment.Pair{}),
	cmp.Transformer("float", func(n experiment.Number) float64 { return float64(n) }),
}

// The wanted values are R's, from MASS::lda, cancor, manova, and the textbook
// formulas for the rest. The signs of the axes are ours.
func TestDescribeAgreesWithR(t *testing.T) {
	d := describe(t, example("iris", ""), model.Spec{Unbiased: true})
	axes := []experiment.Axis{{
		Eigenvalue: 32.1919292, Share: 0.991212604965, CanonicalCorrelation: 0.9848208944, Constant: -2.10510645,
		Wilks:        &stats.Test{Statistic: 0.02343863065, ChiSquare: 546.1152965, DF: 8, P: 8.870784816e-113},
		Coefficients: []float64{-0.8293776423, -1.5344730677, 2.2012116556, 2.8104603088},
		Standardized: []float64{-0.4269548486, -0.5212416758, 0.9472572487, 0.5751607719},
		Loadings:     []float64{0.2225959415, -0.1190115149, 0.7060653811, 0.6331779262},
	}, {
		Eigenvalue: 0.2853910426, Share: 0.008787395035, CanonicalCorrelation: 0.4711970192, Constant: -6.661472536,
		Wilks:        &stats.Test{Statistic: 0.7779733691, ChiSquare: 36.52966437, DF: 3, P: 5.786050138e-08},
		Coefficients: []float64{0.02410214888, 2.16452123466, -0.93192121003, 2.83918785298},
		Standardized: []float64{0.01240753162, 0.73526130853, -0.40103781895, 0.58103986454},
		Loadings:     []float64{0.3108117231, 0.8636809224, 0.1677013843, 0.7372420588},
	}}
	box := &stats.Test{Statistic: 146.6632492, ChiSquare: 140.9430499, DF: 20, P: 3.352034178e-20}
	pair := experiment.Pair{First: "versicolor", Second: "virginica", Mahalanobis: 4.1895236723,
		Chernoff: 2.00059520869, BestBeta: 0.53156926495, Bound: 0.06713253434, Delta: 0.2476501545, HMax: 1.3431719729}
	setosa := experiment.ClassSummary{Name: "setosa", Size: 50, Prior: 1.0 / 3, Mean: []float64{5.006, 3.428, 1.462, 0.246}}
	setosa.Centroid = []float64{-7.607599927, 0.2151330167}
	setosa.Function = &experiment.Function{Constant: -86.30846997, Coefficients: []float64{23.54416672, 23.5878705, -16.43063902, -17.39841078}}
	if diff := cmp.Diff([]any{axes, box, pair, setosa}, []any{d.Axes, d.BoxM, d.Pairs[0], d.Classes[0]}, closeEnough); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestDescribeModelAgreesWithItsData(t *testing.T) {
	data := example("breast-cancer", "diagnosis")
	want := describe(t, data, model.Spec{})
	got := must(experiment.DescribeModel(must(model.Fit(t.Context(), data, model.Spec{Classifier: "quadratic"}))))
	want.Axes[0].Wilks, want.Classes[0].Function, want.Classes[1].Function = nil, nil, nil // The model is not linear.
	if diff := cmp.Diff([]any{want.Classes, want.Axes, want.Channel}, []any{got.Classes, got.Axes, got.Channel}, closeEnough); diff != "" {
		t.Errorf("(-data +model)\n%s", diff)
	}
	near(t, "capacity", want.Channel.Capacity, math.Log(want.Pairs[0].Mahalanobis/math.Sqrt(2*math.Pi*math.E)), 1e-9)
}

func TestAdvice(t *testing.T) {
	data := draw(1, 3, 1, 200, 200)
	if advice := describe(t, data.source(), model.Spec{}).Advice; !strings.Contains(advice, "unlikely") {
		t.Errorf("with equal spreads: %s", advice)
	}
	for _, row := range data.rows[200:] {
		row[2] *= 4
	}
	if advice := describe(t, data.source(), model.Spec{}).Advice; !strings.Contains(advice, "is worth trying") {
		t.Errorf("with unequal spreads: %s", advice)
	}
}
