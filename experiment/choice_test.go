package experiment

import (
	"slices"
	"testing"

	"github.com/discern/discern/stats"
)

func TestChoosesTheSimplestWithinOneStandardError(t *testing.T) {
	of := func(parameters, shrink float64) *candidate {
		return &candidate{parameters: parameters, Shrink: stats.Fixed(shrink), LossStandardError: parameters / 1000}
	}
	candidates := []*candidate{of(1, 0), of(2, 0), of(2, 0), of(20, 0.5), of(20, 0)}
	if !slices.IsSortedFunc(candidates, simpler) {
		t.Fatal("the candidates are not simplest first")
	}
	for want, losses := range [][]float64{
		{0.119, 0.11, 0.11, 0.11, 0.10},
		{0.121, 0.11, 0.11, 0.11, 0.10},
		{0.121, 0.115, 0.11, 0.11, 0.10},
		{0.121, 0.13, 0.13, 0.11, 0.10},
		{0.121, 0.13, 0.13, 0.13, 0.10},
	} {
		if got := choose(candidates, losses); got != want {
			t.Errorf("losses %v: chose %d; want %d", losses, got, want)
		}
	}
}
