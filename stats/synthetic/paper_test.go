package synthetic_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

func ExamplePaperProblem() {
	classes, err := synthetic.PaperProblem(synthetic.Seeded(1), 3, 10, []float64{2, 1, 1})
	if err != nil {
		panic(err)
	}
	m, err := model.Fit(context.Background(), synthetic.Stratified(classes, 400, 1), model.Spec{Reducer: "ld"})
	if err != nil {
		panic(err)
	}
	fmt.Println(m.Classes(), m.Sizes(), m.Dim())
	// Output: [1 2 3] [200 100 100] 2
}

// The classes are drawn here as the paper words it, from the same random numbers. The generator's
// change of coordinates must leave every pair as far apart as that.
func TestPaperProblemIsTheRecipeInOtherCoordinates(t *testing.T) {
	const count, n, step = 4, 5, 10.0 / 5
	random := synthetic.Seeded(3)
	uniform := func(values []float64, low, high float64) []float64 {
		for i := range values {
			values[i] = high - (high-low)*random.Float64()
		}
		return values
	}
	var literal []*stats.Gaussian
	for k := range count {
		mean := uniform(make([]float64, n), float64(k)*step, float64(k+1)*step)
		variances := uniform(make([]float64, n), 0, 10)
		axes := matrix.FromSlice(n, n, uniform(make([]float64, n*n), 0, step))
		matrix.Orthonormalize(axes)
		covariance := matrix.Congruence(axes.Transpose(), matrix.Diagonal(variances))
		literal = append(literal, statstest.Must(stats.NewGaussian(mean, covariance)))
	}
	c := statstest.Must(synthetic.PaperProblem(synthetic.Seeded(3), count, n, nil))
	statstest.Near(t, "the first covariance", c.Covariance(0), matrix.Identity(n), 0)
	for i := range count {
		for j := range i {
			got := statstest.Must(stats.Chernoff(statstest.Must(c.Gaussian(i)), statstest.Must(c.Gaussian(j)), 0.3))
			statstest.Near(t, fmt.Sprint("pair ", i, j), got, statstest.Must(stats.Chernoff(literal[i], literal[j], 0.3)), 1e-9)
		}
	}
	if _, err := synthetic.PaperProblem(random, 3, n, []float64{1, 1}); err == nil {
		t.Error("two shares served three classes")
	}
}

func TestSampleHasTheClassesMoments(t *testing.T) {
	const rows = 60_000
	c := synthetic.Classes(synthetic.Seeded(1), 3, 2)
	moments := statstest.Must(model.Summarize(t.Context(), synthetic.Sample(c, rows, 7))).Moments()
	for k, share := range c.Shares() {
		statstest.Near(t, "share", float64(moments.Count(k))/rows, share, 4*0.5/math.Sqrt(rows))
	}
	m := statstest.Must(model.Fit(t.Context(), synthetic.Sample(c, rows, 7), model.Spec{}))
	statstest.Near(t, "means", m.Means(), c.Means(), 4*math.Sqrt(10/(rows*slices.Min(c.Shares()))))
}

func TestStratifiedGivesEachClassItsShare(t *testing.T) {
	for _, c := range []struct {
		shares []float64
		want   []int
	}{
		{[]float64{0.5, 0.26, 0.24}, []int{5, 3, 2}},
		{[]float64{0.98, 0.01, 0.01}, []int{6, 2, 2}},
		{[]float64{0.98, 0.01, 0.01}, []int{2, 2, 2}},
		{[]float64{0.7, 0.2, 0.1}, []int{7000, 2000, 1000}},
	} {
		classes, got := statstest.Must(synthetic.PaperProblem(synthetic.Seeded(1), 3, 1, c.shares)), make([]int, 3)
		err := synthetic.Stratified(classes, c.want[0]+c.want[1]+c.want[2], 0).Scan(t.Context(), func(b *dataset.Batch) error {
			for _, k := range b.Class {
				got[k]++
			}
			return nil
		})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("shares %v: got %v, %v; want %v", c.shares, got, err, c.want)
		}
	}
}
