package crossval

import "testing"

func TestChoosesTheSimplestWithinOneStandardError(t *testing.T) {
	var candidates []Candidate
	for _, tier := range []int{0, 1, 1, 2, 3} {
		candidates = append(candidates, Candidate{Tier: tier})
	}
	candidates[4].StandardError = 0.02
	for want, losses := range [][]float64{
		{0.119, 0.11, 0.11, 0.11, 0.10},
		{0.121, 0.11, 0.11, 0.11, 0.10},
		{0.121, 0.115, 0.11, 0.11, 0.10},
		{0.121, 0.13, 0.13, 0.11, 0.10},
		{0.121, 0.13, 0.13, 0.13, 0.10},
	} {
		if got := Choose(candidates, losses); got != want {
			t.Errorf("losses %v: chose %d; want %d", losses, got, want)
		}
	}
}
