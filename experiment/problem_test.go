package experiment

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/discern/discern/model"
)

func TestSampledErrorsAgreeWithExactOnes(t *testing.T) {
	const samples = 40_000
	for seed := range uint64(6) {
		classes, _, err := drawProblem(3+2*int(seed), rand.New(rand.NewPCG(seed, 0)))
		if err != nil {
			t.Fatal(err)
		}
		fitter, _ := model.Known(classes, nil).Fitter()
		o := PaperOptions{Classifiers: []string{"quadratic", "linear", "nearest-mean"}}.resolved()
		models, _ := fitter.FitAll(t.Context(), o.specs(2))
		sampled, err := sampledErrors(t.Context(), models, sampler(classes, samples, seed))
		if err != nil {
			t.Fatal(err)
		}
		for j, m := range models {
			reduced, _ := reducedClasses(classes, m)
			exact, ok := exactError(reduced, m)
			if !ok || math.Abs(sampled[j]-exact) > 4*math.Sqrt(exact*(1-exact)/samples) {
				t.Errorf("seed %d, %+v: sampled %v, exact %v", seed, m.Spec(), sampled[j], exact)
			}
		}
	}
}
