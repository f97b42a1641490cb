package experiment_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
)

func sepalModel(t *testing.T) *model.Model {
	return must(model.Fit(t.Context(), must(dataset.Open("../examples/data/iris.csv", dataset.Options{Features: []string{"1-2"}})), model.Spec{}))
}

// The wanted values are scikit-learn's and SciPy's.
func TestEvaluateAgreesWithScikitLearn(t *testing.T) {
	e := must(experiment.Evaluate(t.Context(), sepalModel(t), example("iris", "")))
	if diff := cmp.Diff([][]float64{{49, 1, 0}, {0, 36, 14}, {0, 15, 35}}, e.Confusion); diff != "" || e.Rows != 150 || e.Errors != 30 {
		t.Errorf("%d of %d wrong; confusion (-want +got)\n%s", e.Errors, e.Rows, diff)
	}
	near(t, "log loss", e.LogLoss, 0.3997137116821549, 1e-12)
	near(t, "the interval's start", e.ErrorLow, 0.14384081582284963, 1e-12)
	near(t, "the interval's end", e.ErrorHigh, 0.27114133079799635, 1e-12)
	near(t, "precision", e.PerClass[1].Precision, 0.69230769, 1e-8)
	near(t, "recall", e.PerClass[1].Recall, 0.72, 1e-12)
	near(t, "F1", e.PerClass[1].F1, 0.70588235, 1e-8)
	for k, want := range []float64{0.9996, 0.8809, 0.8933} {
		near(t, "AUC", e.PerClass[k].AUC, want, 5e-4) // Bins tie a few close scores.
	}
}

// A model of wide data is sure of itself even when wrong, as this one is.
func TestAUCRanksPosteriorsThatRoundToOne(t *testing.T) {
	m := must(model.Fit(t.Context(), draw(1, 1, 30, 50, 50).source(), model.Spec{}))
	test := table{rows: [][]float64{{0}, {20}, {24}, {22}, {26}, {28}}, labels: []string{"0", "0", "0", "1", "1", "1"}}
	for _, class := range must(experiment.Evaluate(t.Context(), m, test.source())).PerClass {
		near(t, "the AUC of class "+class.Class, class.AUC, 8.0/9, 1e-12)
	}
}

func TestEvaluateAccountsForEveryRow(t *testing.T) {
	m := must(sepalModel(t).WithoutFill().WithRejection(1e-6))
	evaluate := func(text string) (*experiment.Evaluation, error) {
		return experiment.Evaluate(t.Context(), m, must(dataset.Open("-", dataset.Options{Stdin: strings.NewReader(text)})))
	}
	e := must(evaluate("sepal_length,sepal_width,species\n5,3.5,setosa\n5,3.5,rose\n5,3.5,\n5,,setosa\n50,3,virginica\n"))
	if got, want := [...]int64{e.Rows, e.Errors, e.Unknown, e.Unlabelled, e.Missing, e.Rejected}, [...]int64{2, 1, 1, 1, 1, 1}; got != want {
		t.Errorf("rows, errors, unknown, unlabelled, missing and rejected are %v; want %v", got, want)
	}
	if _, err := evaluate("sepal_length,sepal_width\n5,3.5\n"); err == nil || !strings.Contains(err.Error(), "Options.Label") {
		t.Errorf("with no labels: %v", err)
	}
}
