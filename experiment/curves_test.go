package experiment_test

import (
	"testing"

	"github.com/discern/discern/experiment"
)

func BenchmarkLearningCurves(b *testing.B) {
	for b.Loop() {
		must(experiment.Paper(b.Context(), experiment.PaperOptions{TrainSizes: []int{50, 100, 200, 500, 1000, 2000}}))
	}
}
