package experiment

import (
	"math"
	"testing"

	"github.com/discern/discern/model"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

// Sampling goes through the model's own predictions, so it checks both the closed forms and
// the way from a fitted model to the true classes in its space.
func TestExactErrorsAgreeWithSampledOnes(t *testing.T) {
	const samples = 40_000
	for seed, c := range []struct{ classes, n, dim, rows int }{
		{2, 1, 1, 0}, {2, 7, 1, 0}, {2, 7, 3, 0}, {5, 4, 1, 0},
		{2, 5, 1, 10}, {2, 5, 2, 300}, {2, 30, 2, 10}, {4, 3, 1, 40},
	} {
		truth := statstest.Must(synthetic.PaperProblem(synthetic.Seeded(seed), c.classes, c.n, nil))
		summary := model.Known(truth, nil)
		if c.rows > 0 {
			summary = statstest.Must(model.Summarize(t.Context(), synthetic.Stratified(truth, c.rows, 1)))
		}
		fitter := statstest.Must(summary.Fitter(t.Context()))
		exact, sampled := map[string]float64{}, map[string]float64{}
		var trials []trial
		for _, reducer := range []string{"fd", "ld", "none"} {
			for _, classifier := range []string{"quadratic", "linear", "nearest-mean", "diagonal-linear"} {
				one := trial{key: errorKey(reducer, classifier), figures: exact}
				spec := model.Spec{Reducer: reducer, Dim: c.dim, Classifier: classifier}
				if err := one.fit(t.Context(), fitter, spec, truth, c.rows == 0); err != nil {
					t.Fatal(c, spec, err)
				}
				if one.storeExactError() {
					one.figures = sampled
					trials = append(trials, one)
				} else if one.axes == 1 || c.classes == 2 && classifier != "quadratic" {
					t.Errorf("%v: %s has no exact error", c, one.key)
				}
			}
		}
		if err := sampleErrors(t.Context(), trials, synthetic.Sample(truth, samples, 2)); err != nil {
			t.Fatal(err)
		}
		for key, want := range exact {
			if !(math.Abs(sampled[key]-want) <= 4*math.Sqrt(want*(1-want)/samples)) {
				t.Errorf("%v, %s: sampled %v, exact %v", c, key, sampled[key], want)
			}
		}
	}
}
