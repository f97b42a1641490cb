//go:build !race

package model_test

import (
	"testing"

	"github.com/discern/discern/model"
)

// The race detector empties pools at random, so this test cannot run under it.
func TestPredictDoesNotAllocate(t *testing.T) {
	wine := example("wine")
	for _, spec := range []model.Spec{{}, {Reducer: "ld", Classifier: "quadratic"}, {Classifier: "diagonal-quadratic", Select: 3}} {
		m := wine.fit(t, spec)
		if count := testing.AllocsPerRun(100, func() { must(m.Predict(wine.rows[0])) }); count != 0 {
			t.Errorf("%+v: %v allocations; want none", spec, count)
		}
	}
}
