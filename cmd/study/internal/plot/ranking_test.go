package plot

import (
	"slices"
	"testing"
)

func TestBarsJoinTheLongestRuns(t *testing.T) {
	r := Ranking{Ranks: []float64{1, 1.5, 2, 2.8, 5, 7, 7}, Critical: 1}
	if got, want := r.runs(), [][2]int{{0, 2}, {2, 3}, {5, 6}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
