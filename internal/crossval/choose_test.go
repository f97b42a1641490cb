package crossval

import (
	"math"
	"math/rand/v2"
	"testing"
)

// A rater gives a row's log odds of the second class, from the row's two signals.
type rater func(a, b float64) float64

// rate returns a calibrated candidate for each rater, in tiers of their own. The true log odds are a + b.
func rate(rows int, seed uint64, raters ...rater) (candidates []Candidate) {
	random := rand.New(rand.NewPCG(seed, 0))
	table := NewTable(rows, 1, &Objective{Shares: []float64{0.5, 0.5}}, Floor(float64(rows)))
	for tier := range raters {
		candidates = append(candidates, Candidate{Tier: tier, Allowance: 1, Column: table.NewColumn([]float64{0.5, 0.5})})
	}
	for row := range int32(rows) {
		a, b, class := 2*random.NormFloat64(), 2*random.NormFloat64(), int32(0)
		if random.Float64() < 1/(1+math.Exp(-a-b)) {
			class = 1
		}
		for i, rater := range raters {
			s := &Scores{Places: []Place{{row % 5, row, row}}, Class: []int32{class}, Weight: []float64{1}}
			s.LogPosteriors = []float64{0, rater(a, b)}
			candidates[i].Column.Add(s)
		}
	}
	for i, c := range candidates {
		c.Column.Calibrate()
		alone := []Member{{c.Column, 1}}
		candidates[i].Losses, candidates[i].Criterion = table.Losses(alone, ErrorRate), table.Losses(alone, Brier)
	}
	return candidates
}

func TestTheTemperatureUndoesOverconfidence(t *testing.T) {
	for _, factor := range []float64{0.2, 1, 30, 1e6} {
		c := rate(5000, 1, func(a, b float64) float64 { return factor * (a + b) })[0]
		if got := c.Column.Temperature * factor; math.Abs(got-1) > 0.08 {
			t.Errorf("scores that are %v times too large get the temperature %v", factor, c.Column.Temperature)
		}
	}
	if got := rate(500, 1, func(a, b float64) float64 { return -a })[0].Column.Temperature; got > 1e-6 {
		t.Errorf("scores that mislead get the temperature %v", got)
	}
}

func TestChoosesTheSimplestThatIsAsGood(t *testing.T) {
	first := func(a, _ float64) float64 { return a }
	second := func(_, b float64) float64 { return b }
	both := func(a, b float64) float64 { return a + b }
	nearly := func(a, b float64) float64 { return a + 0.97*b }
	for _, test := range []struct {
		raters []rater
		blend  bool
		want   int // -1 for a blend
	}{
		{[]rater{first, both}, true, 1},
		{[]rater{first, nearly, both}, true, 1},
		{[]rater{first, second}, true, -1},
		{[]rater{first, both, second}, false, 1},
	} {
		got, alone := NewChooser(rate(2000, 2, test.raters...), test.blend, 0).Choose().Lead()
		if !alone {
			got = -1
		}
		if got != test.want {
			t.Errorf("of %d raters, chose %d; want %d", len(test.raters), got, test.want)
		}
	}
}

func TestTheHonestEstimateTakesOutTheLuckOfChoosing(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	noise := rand.New(rand.NewPCG(3, 3))
	raters := make([]rater, 40)
	for i := range raters {
		raters[i] = func(_, _ float64) float64 { return noise.NormFloat64() }
	}
	var chosen, honest Mean
	for seed := range uint64(40) {
		chooser := NewChooser(rate(100, seed, raters...), true, seed)
		errorRate, _ := chooser.Losses(chooser.Choose(), ErrorRate).Result()
		chosen.Add(errorRate.Mean, 1)
		estimate, _ := chooser.Honest(ErrorRate)
		honest.Add(estimate.Mean, 1)
	}
	if chosen.Value() > 0.45 || math.Abs(honest.Value()-0.5) > 0.015 { // Its standard error is 0.007.
		t.Errorf("on noise the choice's error averages %v, and the honest estimate %v", chosen.Value(), honest.Value())
	}
}
