//go:build !race

package model_test

import (
	"testing"

	"github.com/discern/discern/model"
)

// The race detector empties pools at random, so this test cannot run under it.
func TestPredictDoesNotAllocate(t *testing.T) {
	wine := example("wine")
	for _, spec := range []model.Spec{{}, {Reducer: "ld", Classifier: "quadratic"}, {Classifier: "diagonal-quadratic", Select: 3},
		{Blend: "2 kernel:metric=full prepare=normal + 1 kernel:distance=manhattan + 1 linear"}} {
		m, gappy := wine.fit(t, spec), wine.withGaps(func(_, j int) bool { return j%2 == 0 }).rows[0]
		if count := testing.AllocsPerRun(100, func() { must(m.Predict(wine.rows[0])); must(m.Predict(gappy)) }); count != 0 {
			t.Errorf("%+v: %v allocations; want none", spec, count)
		}
	}
}
