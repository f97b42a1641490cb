package reduce

import (
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

func TestLogBoundSumsThePairsBounds(t *testing.T) {
	eachProblem(t, func(t *testing.T, c *stats.Classes) {
		axes := synthetic.Matrix(synthetic.Seeded(1), min(3, c.Dim()), c.Dim())
		reduced, p, sum := c.Project(axes, nil), c.Shares(), 0.0
		for j := range p {
			for i := range j {
				a := p[i] / (p[i] + p[j])
				k := statstest.Must(stats.Chernoff(statstest.Must(reduced.Gaussian(i)), statstest.Must(reduced.Gaussian(j)), a))
				sum += math.Pow(p[i], 1-a) * math.Pow(p[j], a) * math.Exp(-k)
			}
		}
		statstest.Near(t, "bound", statstest.Must(LogBound(c, axes)), math.Log(sum), 1e-11)
		axes.Scale(1e60) // The determinants overflow.
		statstest.Near(t, "bound on long axes", statstest.Must(LogBound(c, axes)), math.Log(sum), 1e-11)
		if _, err := LogBound(c, matrix.New(1, c.Dim())); err == nil {
			t.Error("an axis of zeros has a bound")
		}
	})
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	eachProblem(t, func(t *testing.T, c *stats.Classes) {
		const step = 1e-5
		dim := min(3, (c.Dim()+1)/2)
		x := synthetic.Matrix(synthetic.Seeded(1), 1, dim*c.Dim()).Row(0)
		got, want := make([]float64, len(x)), make([]float64, len(x))
		f := newBound(c, stackCovariances(c), dim).evaluate
		for i, at := range x {
			x[i] = at + step
			above := f(x, got)
			x[i] = at - step
			want[i], x[i] = (above-f(x, got))/(2*step), at
		}
		f(x, got)
		statstest.Near(t, "gradient", got, want, 1e-8)
	})
}

// seeds returns the rare seeds, then the first count ordinary ones.
func seeds(count int, rare ...int) []int {
	for seed := range count {
		rare = append(rare, seed)
	}
	return rare
}

func TestChernoffEndsAtAMinimumBelowFDAndLD(t *testing.T) {
	// In the rare problems, descent from LD alone ends above FD.
	for _, seed := range seeds(60, 1413, 1981) {
		count, n := 2+seed%4, 4+seed%7
		c := synthetic.Classes(synthetic.Seeded(seed), count, n)
		dim := 1 + seed%3
		axes := statstest.Must(Chernoff(c, dim)).Axes
		gradient := make([]float64, dim*n)
		got := newBound(c, stackCovariances(c), dim).evaluate(slices.Concat(axes.ToRows()...), gradient)
		statstest.Near(t, "gradient", gradient, make([]float64, dim*n), 1e-3)
		statstest.Near(t, "A·S_W·Aᵀ", matrix.Congruence(axes, c.Within()), matrix.Identity(dim), 1e-10)
		for _, rival := range []*Projection{statstest.Must(FD(c, min(dim, count-1))), statstest.Must(LD(c, dim))} {
			if want := statstest.Must(LogBound(c, rival.Axes)); got > want+1e-12 {
				t.Errorf("seed %d: the bound is %v, above %v", seed, got, want)
			}
		}
	}
}

func TestChernoffMatchesASearchOverAllAngles(t *testing.T) {
	// In the two rare problems, the deepest dip falls between the angles tried.
	for _, seed := range seeds(300, 2207, 3649) {
		random := synthetic.Seeded(seed)
		c := synthetic.Classes(random, 2+seed%5, 2)
		f, gradient := newBound(c, stackCovariances(c), 1).evaluate, make([]float64, 2)
		least := math.Inf(1)
		for angle := 0.0; angle < math.Pi; angle += math.Pi / 720 {
			least = min(least, f([]float64{math.Cos(angle), math.Sin(angle)}, gradient))
		}
		if got := f(statstest.Must(Chernoff(c, 1)).Axes.Row(0), gradient); got > least+1e-9 {
			t.Errorf("seed %d: the bound is %v, but some angle gives %v", seed, got, least)
		}
	}
}

func TestMinimiseCrossesRosenbrocksValley(t *testing.T) {
	x, calls := []float64{-1.2, 1}, 0
	statstest.Must(minimise(t.Context(), func(x, gradient []float64) float64 {
		calls++
		a, b := 1-x[0], x[1]-x[0]*x[0]
		gradient[0], gradient[1] = -2*a-400*x[0]*b, 200*b
		return a*a + 100*b*b
	}, x))
	statstest.Near(t, "minimum", x, []float64{1, 1}, 1e-4)
	if calls > 80 {
		t.Errorf("took %d evaluations", calls)
	}
}

// H must undo the last step's turn, and have its curvature in directions that no
// step has tried.
func TestDescendFollowsTheHistory(t *testing.T) {
	history := []step{{moved: []float64{1, 2, 0}, turned: []float64{3, 1, 0}, curvature: 5}}
	direction := make([]float64, 3)
	descend(direction, []float64{3, 1, 8}, history)
	statstest.Near(t, "direction", direction, []float64{-1, -2, -4}, 1e-15)
}
