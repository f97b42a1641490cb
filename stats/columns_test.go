package stats_test

import (
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

func TestSelectForwardMatchesBruteForce(t *testing.T) {
	for seed := range 10 {
		for _, d := range []table{newTable(seed, 8, 30, 20, 40).weighted(), newTable(seed, 30, 8, 9).with(0, constant)} {
			l := newLiteral(d, false)
			l.standardise()
			var chosen, want []int
			for range 5 {
				best, least := 0, math.Inf(1)
				for j := range l.columns {
					if slices.Contains(chosen, j) {
						continue
					}
					trial := append(slices.Clone(chosen), j)
					logDet := func(s *matrix.Dense) float64 { return statstest.Must(matrix.Factor(s.Select(trial, trial))).LogDet() }
					if logLambda := logDet(l.within()) - logDet(l.total()); logLambda < least {
						best, least = j, logLambda
					}
				}
				chosen, want = append(chosen, best), append(want, l.columns[best])
			}
			if got := statstest.Must(stats.NewEstimator(d.moments(), stats.Options{})).SelectForward(5); !slices.Equal(got, want) {
				t.Errorf("seed %d: chose %v, want %v", seed, got, want)
			}
		}
	}
}

func TestSelectForwardOnDegenerateColumns(t *testing.T) {
	m := newTable(1, 6, 40, 40, 40).with(2, explained).with(4, separating).moments()
	got := statstest.Must(stats.NewEstimator(m, stats.Options{Columns: []int{4, 2, 1, 0, 5}})).SelectForward(9)
	if len(got) != 4 || got[0] != 4 || slices.Contains(got, 3) {
		t.Errorf("chose %v; want the separator and three more of the columns offered", got)
	}
}

func TestLoadingsAreCorrelationsWithinClasses(t *testing.T) {
	random := synthetic.Seeded(1)
	c, axes := synthetic.Classes(random, 3, 4), synthetic.Matrix(random, 2, 4)
	for j := range 4 {
		joint := matrix.Congruence(matrix.FromRows([][]float64{axes.Row(1), matrix.Identity(4).Row(j)}), c.Within())
		statstest.Near(t, "loading", c.Loadings(axes).At(1, j), joint.At(0, 1)/math.Sqrt(joint.At(0, 0)*joint.At(1, 1)), 1e-13)
	}
}
