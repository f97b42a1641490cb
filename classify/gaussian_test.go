package classify

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

func train(t *testing.T, name string, c *stats.Classes) Classifier {
	return statstest.Must(statstest.Must(Lookup(name)).Train(t.Context(), &Training{Classes: c}))
}

func score(c Classifier, classes int, rows *matrix.Dense) *matrix.Dense {
	scores := matrix.New(rows.Rows(), classes)
	c.Score(scores, rows)
	return scores
}

// contrasts returns scores less the first class's.
func contrasts(scores []float64) *matrix.Dense {
	return statstest.Minus(scores, slices.Repeat(scores[:1], len(scores)))
}

// assumed gives the covariance that each Gaussian classifier takes class k to have.
var assumed = map[string]func(c *stats.Classes, k int) *matrix.Dense{
	"linear":             func(c *stats.Classes, _ int) *matrix.Dense { return c.Within() },
	"quadratic":          (*stats.Classes).Covariance,
	"diagonal-linear":    func(c *stats.Classes, _ int) *matrix.Dense { return matrix.Diagonal(c.Within().Diag()) },
	"diagonal-quadratic": func(c *stats.Classes, k int) *matrix.Dense { return matrix.Diagonal(c.Covariance(k).Diag()) },
	"nearest-mean":       func(c *stats.Classes, _ int) *matrix.Dense { return matrix.Diagonal(c.Within().Diag()) },
}

func checkGaussian(t *testing.T, name string, c *stats.Classes, rows *matrix.Dense) {
	classifier := train(t, name, c)
	scores, distances := score(classifier, c.Len(), rows), matrix.New(rows.Rows(), c.Len())
	classifier.(Distancer).Distances(distances, rows)
	want, squares := matrix.New(rows.Rows(), c.Len()), matrix.New(rows.Rows(), c.Len())
	for k := range c.Len() {
		d := statstest.Must(eigen.Sym(assumed[name](c, k)))
		inverse, logDet := d.Map(func(v float64) float64 { return 1 / v }), d.Map(math.Log).Trace()
		for i, y := range rows.ToRows() {
			squares.Set(i, k, matrix.Congruence(statstest.Minus(y, c.Mean(k)), inverse).At(0, 0))
			want.Set(i, k, -(squares.At(i, k)+logDet)/2)
		}
	}
	statstest.Near(t, "distances", distances, squares, 1e-12)
	for i := range rows.Rows() {
		statstest.Near(t, "scores", contrasts(scores.Row(i)), contrasts(want.Row(i)), 1e-10)
	}
}

func TestGaussianClassifiersMatchTheirFormulas(t *testing.T) {
	for name := range assumed {
		for seed, shape := range [][2]int{{2, 1}, {3, 2}, {5, 7}, {11, 35}} {
			random := synthetic.Seeded(seed)
			c, rows := synthetic.Classes(random, shape[0], shape[1]), synthetic.Matrix(random, 19, shape[1])
			kernel.Each(func(form string) {
				t.Run(fmt.Sprint(name, "/", form, "/", shape), func(t *testing.T) { checkGaussian(t, name, c, rows) })
			})
		}
	}
}

func TestNearClassesStayDistinctBesideADistantOne(t *testing.T) {
	c := statstest.Must(stats.NewClasses([]float64{1, 2, 1}, [][]float64{{1e8, 0}, {1e8, 1}, {-3e8, 0}}, slices.Repeat([]*matrix.Dense{matrix.Identity(2)}, 3)))
	for name, want := range map[string]float64{"linear": 0.25, "quadratic": 0.25, "nearest-mean": 0.25} {
		scores := score(train(t, name, c), 3, statstest.Row(1e8+1, 0.75)).Row(0)
		statstest.Near(t, name+"'s log odds", scores[1]-scores[0], want, 1e-12)
	}
}

func TestSingularCovarianceIsAnError(t *testing.T) {
	rows := matrix.FromRows([][]float64{{0, 1}, {0, 2}, {0, 4}, {1, 1}, {1, 3}, {1, 6}})
	moments := statstest.Moments(rows, []int32{0, 0, 0, 1, 1, 1}, nil)
	c := statstest.Estimate(moments, stats.Rule{Shrink: stats.Fixed(0), Pool: stats.Fixed(0)}).Classes
	for name := range assumed {
		if _, err := statstest.Must(Lookup(name)).Train(t.Context(), &Training{Classes: c}); !errors.Is(err, stats.ErrSingular) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestDecodeRefusesADamagedForm(t *testing.T) {
	c := synthetic.Classes(synthetic.Seeded(1), 3, 2)
	for name, damage := range map[string]func(State){
		"no offsets":        func(s State) { delete(s, "offsets") },
		"no first whitener": func(s State) { delete(s, "whitener 1") },
		"no second one":     func(s State) { delete(s, "whitener 2") },
		"no last one":       func(s State) { delete(s, "whitener 3") },
		"mixed forms":       func(s State) { s["whitener 2"] = matrix.New(1, 2) },
		"not triangular":    func(s State) { s["whitener 3"].Set(1, 0, 1) },
	} {
		state := train(t, "quadratic", c).(Encoder).Encode()
		damage(state)
		if _, err := decodeGaussian(state, 3, 2); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
