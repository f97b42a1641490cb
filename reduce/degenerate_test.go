package reduce

import (
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

// awkward returns the moments of a small table whose columns may be constant,
// copied, coarse, flat in one class, or the label itself.
func awkward(seed int) *stats.Moments {
	random := synthetic.Seeded(seed)
	n, sizes := 2+random.IntN(9), make([]int, 2+random.IntN(3))
	for k := range sizes {
		sizes[k] = 1 + random.IntN(1<<(1+seed%7))
	}
	rows, class := synthetic.Rows(random, synthetic.Classes(random, len(sizes), n), sizes...)
	for j := 1; j < n; j++ {
		kind, unit := random.IntN(10), math.Pow(10, 20*random.Float64()-10)
		for i, label := range class {
			x, k := rows.Row(i), float64(label)
			x[j] = unit * []float64{3, x[j-1], x[0] + k, k, k * x[j], math.Round(x[j] / 4), x[0] + 1e-4*x[j], x[j]}[min(kind, 7)]
		}
	}
	return statstest.Moments(rows, class, nil)
}

// The tolerances allow for covariances with condition numbers of 1e8 and more.
func TestEveryReducerCopesWithDegenerateData(t *testing.T) {
	eachReducer(t, func(t *testing.T, m Method) {
		for seed := range 200 {
			c := statstest.Estimate(awkward(seed), stats.Rule{Traits: m.Traits}).Classes
			got, err := m.Reduce(t.Context(), NewProblem(c), 0)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			statstest.Near(t, "variances", c.Project(got.Axes, nil).WithinVariances(), slices.Repeat([]float64{1}, len(got.Values)), 1e-5)
			if m.Name == "chernoff" {
				bound := func(p *Projection, err error) float64 {
					return statstest.Must(LogBound(c, statstest.Must(p, err).Axes))
				}
				statstest.Near(t, "the least of three bounds", min(bound(got, nil), bound(FD(c, 0)), bound(LD(c, 0))), bound(got, nil), 1e-6)
			}
		}
	})
}
