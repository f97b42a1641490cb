package stats_test

import (
	"math"
	"strings"
	"testing"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

func pair(c *stats.Classes) (first, second *stats.Gaussian) {
	return statstest.Must(c.Gaussian(0)), statstest.Must(c.Gaussian(1))
}

func TestReferenceValues(t *testing.T) {
	statstest.EachReference(t, func(t *testing.T, c *stats.Classes, want statstest.Reference) {
		statstest.Near(t, "square root", statstest.Must(eigen.Sqrt(c.Covariance(0))), matrix.FromRows(want.Sqrt), 1e-9)
		statstest.Near(t, "logarithm", statstest.Must(eigen.Log(c.Covariance(0))), matrix.FromRows(want.Log), 1e-9)
		if c.Len() > 2 {
			return
		}
		p1 := c.Shares()[0]
		distance := func(c *stats.Classes) float64 {
			first, second := pair(c)
			return statstest.Must(stats.Chernoff(first, second, p1))
		}
		d := statstest.Must(stats.Diagonalize(pair(c)))
		statstest.Near(t, "δ", d.Delta(p1), want.Delta, 1e-9)
		statstest.Near(t, "h_max", d.HMax(p1), want.HMax, 1e-9)
		statstest.Near(t, "Chernoff distance", distance(c), want.Chernoff, 1e-9)
		for _, r := range []statstest.Reduction{want.FD, want.LD} {
			line := c.Project(statstest.Row(r.Axes[0]...), nil)
			pooled := line.WithinVariances()[0]
			statstest.Near(t, "distance on the first axis", distance(line), r.Chernoff, 1e-9)
			statstest.Near(t, "linear error", stats.ExactError(line, boundary(line, pooled, pooled)), r.Linear, 1e-9)
			statstest.Near(t, "quadratic error", stats.ExactError(line, bayes(line)), r.Quadratic, 1e-9)
		}
	})
}

// boundary returns the best boundary for classes that had these variances.
func boundary(line *stats.Classes, v1, v2 float64) stats.Boundary {
	m1, m2, p := line.Mean(0)[0], line.Mean(1)[0], line.Shares()
	return stats.Boundary{A: (1/v2 - 1/v1) / 2, B: m1/v1 - m2/v2, C: (m2*m2/v2-m1*m1/v1+math.Log(v2/v1))/2 + math.Log(p[0]/p[1])}
}

func bayes(line *stats.Classes) stats.Boundary {
	return boundary(line, line.Variances(0)[0], line.Variances(1)[0])
}

func onLine(p1, m1, v1, m2, v2 float64) *stats.Classes {
	return statstest.Must(stats.NewClasses([]float64{p1, 1 - p1}, [][]float64{{m1}, {m2}}, []*matrix.Dense{statstest.Row(v1), statstest.Row(v2)}))
}

// integral sums f over the midpoints of many steps from -20 to 20.
func integral(steps int, f func(y float64) float64) (total float64) {
	step := 40 / float64(steps)
	for i := range steps {
		total += step * f(-20+step*(float64(i)+0.5))
	}
	return total
}

func density(line *stats.Classes, k int) func(y float64) float64 {
	mean, variance := line.Mean(k)[0], line.Variances(k)[0]
	return func(y float64) float64 {
		return math.Exp(-(y-mean)*(y-mean)/variance/2) / math.Sqrt(2*math.Pi*variance)
	}
}

func TestExactErrorMatchesQuadrature(t *testing.T) {
	for name, line := range map[string]*stats.Classes{
		"first narrower": onLine(0.3, 1, 0.5, -1, 3), "second narrower": onLine(0.6, 0, 4, 1, 1),
		"one root": onLine(0.3, 1, 2, -1, 2), "one root, mirrored": onLine(0.3, -1, 2, 1, 2),
		"nearly one root": onLine(0.3, 1, 2, -1, 2+1e-15), "nearly one root, mirrored": onLine(0.3, -1, 2, 1, 2+1e-15),
		"equal means":      onLine(0.5, 0, 1, 0, 4),
		"always the first": onLine(0.9, 0, 2, 0.1, 1), "always the second": onLine(0.1, 0, 1, 0.1, 2),
		"alike, first commoner": onLine(0.7, 0, 1, 0, 1), "alike, second commoner": onLine(0.2, 0, 1, 0, 1),
	} {
		p, f1, f2 := line.Shares(), density(line, 0), density(line, 1)
		want := integral(40_000, func(y float64) float64 { return min(p[0]*f1(y), p[1]*f2(y)) })
		statstest.Near(t, name, stats.ExactError(line, bayes(line)), want, 1e-7)
	}
	// Twenty deviations from each mean, SciPy's norm.sf(20) is left.
	far := onLine(0.5, -20, 1, 20, 1)
	statstest.Near(t, "a tiny error's ratio", stats.ExactError(far, bayes(far))/2.7536241186061556e-89, 1, 1e-12)
}

func TestExactErrorMatchesSampling(t *testing.T) {
	const draws = 20_000
	random := synthetic.Seeded(1)
	for range 10 {
		line, terms := synthetic.Classes(random, 2, 1), synthetic.Matrix(random, 1, 3).Row(0)
		b, wrong := stats.Boundary{A: terms[0], B: terms[1], C: terms[2]}, 0.0
		for k, share := range line.Shares() {
			for _, y := range statstest.Must(line.Gaussian(k)).Sample(draws, random).Transpose().Row(0) {
				if (b.A*y*y+b.B*y+b.C >= 0) != (k == 0) {
					wrong += share / draws
				}
			}
		}
		statstest.Near(t, "error", stats.ExactError(line, b), wrong, 4*0.5/math.Sqrt(draws))
	}
}

func TestGaussian(t *testing.T) {
	covariance := matrix.FromRows([][]float64{{2, 1}, {1, 3}})
	g := statstest.Must(stats.NewGaussian([]float64{1, -2}, covariance))
	// The determinant is 5, and the squared distance of the offset (1, 2) is 7/5.
	statstest.Near(t, "log density", g.LogDensity([]float64{2, 0}), -0.7-math.Log(2*math.Pi*math.Sqrt(5)), 1e-14)

	line := statstest.Must(g.Project(statstest.Row(1, -1)))
	statstest.Near(t, "projected mean and variance", []float64{line.Mean()[0], line.Covariance().At(0, 0)}, []float64{3, 3}, 1e-15)

	const draws = 40_000
	s := statstest.Must(statstest.Moments(g.Sample(draws, synthetic.Seeded(1)), make([]int32, draws), nil).Store())[0]
	s.Scatter.Scale(1.0 / draws)
	statstest.Near(t, "sample mean", s.Mean.Row(0), g.Mean(), 0.02)
	statstest.Near(t, "sample covariance", s.Scatter, covariance, 0.03)
}

func TestNewClassesNamesWhatIsWrong(t *testing.T) {
	good, origin := [][]float64{{1, 0}, {0, 1}}, []float64{0, 0}
	for _, test := range []struct {
		share      float64
		mean       []float64
		covariance [][]float64
		want       string
	}{
		{0, origin, good, "share"}, {1, []float64{0}, good, "length 1"}, {1, []float64{0, math.NaN()}, good, "not finite"},
		{1, origin, [][]float64{{1, 0.5}, {0, 1}}, "not symmetric"}, {1, origin, [][]float64{{1, 2}, {2, 1}}, "indefinite"},
	} {
		_, err := stats.NewClasses([]float64{1, test.share}, [][]float64{origin, test.mean},
			[]*matrix.Dense{matrix.FromRows(good), matrix.FromRows(test.covariance)})
		if err == nil || !strings.Contains(err.Error(), "class 2") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want class 2 and %q", err, test.want)
		}
	}
}

func TestEstimateOfKnownClasses(t *testing.T) {
	c := synthetic.Classes(synthetic.Seeded(1), 3, 4)
	e := statstest.Must(statstest.Must(stats.KnownEstimator(c, stats.Options{})).Estimate(stats.Rule{}))
	sameEstimate(t, e, &stats.Estimate{Classes: c.Project(matrix.Diagonal(e.Scale), c.Centre())}, 1e-13)
}

func TestChernoffIsTheIntegral(t *testing.T) {
	line := onLine(0.3, 1, 0.5, -1, 3)
	first, second := pair(line)
	f1, f2 := density(line, 0), density(line, 1)
	for _, beta := range []float64{0, 0.2, 0.5, 0.9, 1} {
		k := statstest.Must(stats.Chernoff(first, second, beta))
		want := integral(400, func(y float64) float64 { return math.Pow(0.3*f1(y), 1-beta) * math.Pow(0.7*f2(y), beta) })
		statstest.Near(t, "bound", stats.ErrorBound(0.3, 0.7, beta, k), want, 1e-12)
	}
}

func TestBestBetaGivesTheTightestBound(t *testing.T) {
	for seed := range 20 {
		c := synthetic.Classes(synthetic.Seeded(seed), 2, 1+seed%4)
		first, second := pair(c)
		p1, p2 := c.Shares()[0], c.Shares()[1]
		best, k := statstest.Must(stats.Diagonalize(first, second)).BestBeta(p1, p2)
		statstest.Near(t, "distance", k, statstest.Must(stats.Chernoff(first, second, best)), 1e-12)
		for _, beta := range []float64{0, 0.5, 1, max(0, best-1e-4), min(1, best+1e-4)} {
			if stats.ErrorBound(p1, p2, beta, statstest.Must(stats.Chernoff(first, second, beta))) < stats.ErrorBound(p1, p2, best, k)-1e-14 {
				t.Errorf("seed %d: β = %v beats %v", seed, beta, best)
			}
		}
	}
}

func TestDiagonalize(t *testing.T) {
	c := synthetic.Classes(synthetic.Seeded(1), 2, 6)
	first, second := pair(c)
	d := statstest.Must(stats.Diagonalize(first, second))
	moved := c.Project(d.Transform, c.Mean(1))
	statstest.Near(t, "first covariance", moved.Covariance(0), matrix.Identity(6), 1e-12)
	statstest.Near(t, "second covariance", moved.Covariance(1), matrix.Diagonal(d.Variances), 1e-12)
	statstest.Near(t, "difference", d.Difference, moved.Mean(0), 1e-12)
	statstest.Near(t, "h_max after a swap", statstest.Must(stats.Diagonalize(second, first)).HMax(0.7), d.HMax(0.3), 1e-12)

	// At p₁ = ¼ and λ = 16, λ^p₂ is 8 and p₁ + p₂λ is 12¼.
	known := stats.Diagonal{Variances: []float64{16, 1}}
	statstest.Near(t, "δ", known.Delta(0.25), 4.25/2, 1e-14)
	statstest.Near(t, "gains", known.Gains(0.25), []float64{math.Log(12.25/8) * 16 / 3, 0}, 1e-14)
}

func TestDiagonalizeKeepsATinyVariance(t *testing.T) {
	random := synthetic.Seeded(1)
	first := statstest.Must(stats.NewGaussian(make([]float64, 3), synthetic.Covariance(random, 3)))
	second := statstest.Must(stats.NewGaussian(make([]float64, 3), matrix.Diagonal([]float64{1, 1e-18, 2})))
	got := statstest.Must(stats.Diagonalize(first, second)).Variances
	statstest.Near(t, "ratio of determinants", got[0]*got[1]*got[2]*math.Exp(statstest.Must(matrix.Factor(first.Covariance())).LogDet())/2e-18, 1, 1e-9)
}
