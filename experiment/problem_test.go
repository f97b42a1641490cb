package experiment

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats/statstest"
)

func TestSampledErrorsAgreeWithExactOnes(t *testing.T) {
	const samples = 40_000
	for seed := range uint64(6) {
		classes, err := drawProblem(1+2*int(seed), rand.New(rand.NewPCG(seed, 0)))
		if err != nil {
			t.Fatal(err)
		}
		o := PaperOptions{Classifiers: []string{"quadratic", "linear", "nearest-mean"}}.resolved()
		if classes.Dim() == 1 {
			o.Reducers = []string{reduce.None}
		}
		trials, err := o.trials(t.Context(), statstest.Must(model.Known(classes, nil).Fitter(t.Context())), classes.Shape())
		if err != nil {
			t.Fatal(err)
		}
		sampled := map[string]float64{}
		if err := sampleErrors(t.Context(), sampled, trials, sampler(classes, samples, seed)); err != nil {
			t.Fatal(err)
		}
		for _, trial := range trials {
			exact, ok := trial.exactError()
			if !ok || math.Abs(sampled[trial.key]-exact) > 4*math.Sqrt(exact*(1-exact)/samples) {
				t.Errorf("seed %d, %s: sampled %v, exact %v", seed, trial.key, sampled[trial.key], exact)
			}
		}
	}
}
