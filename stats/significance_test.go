package stats_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
)

func TestSpearmanMatchesSciPy(t *testing.T) {
	nan := math.NaN()
	for _, test := range []struct {
		x, y   []float64
		rho, p float64
	}{
		{[]float64{1, 2, 2, 4, 5, 5, 5, 9, 3}, []float64{2, 1, 4, 4, 7, 3, 8, 6, 0}, 0.6539417034818892, 0.05606043689006214},
		{[]float64{3, 1, 4, 1, 5, 9, 2, 6}, []float64{8, 7, 1, 8, 2, 0, 5, 3}, -0.7891566265060239, 0.0198833703195669},
		{[]float64{1, 2, 3}, []float64{9, 4, 1}, -1, 0},
		{[]float64{1, 2}, []float64{1, 2}, 1, nan},
		{[]float64{1, 1, 1}, []float64{1, 2, 3}, nan, nan},
		{[]float64{1, nan, 3}, []float64{1, 2, 3}, nan, nan},
	} {
		if rho, p := stats.Spearman(test.x, test.y); fmt.Sprintf("%.12f %.12f", rho, p) != fmt.Sprintf("%.12f %.12f", test.rho, test.p) {
			t.Errorf("%v and %v give ρ = %v and p = %v, want %v and %v", test.x, test.y, rho, p, test.rho, test.p)
		}
	}
}

// The expected values are R's: Wilks' lambda from manova and cancor, and Box's M
// from cov and det by its definition.
func TestWilksAndBoxMatchR(t *testing.T) {
	class := slices.Concat(slices.Repeat([]int32{0}, 6), slices.Repeat([]int32{1}, 8), slices.Repeat([]int32{2}, 10))
	rows := matrix.New(24, 3)
	for i, label := range class {
		k := int(label)
		copy(rows.Row(i), []float64{float64(i*i%7 + k), float64(i * 5 % 11 * (1 + k)), float64(i*i*i%13 - 2*k)})
	}
	c := statstest.Estimate(statstest.Moments(rows, class, nil), stats.Rule{Pool: stats.Fixed(0)}).Classes
	values := statstest.Must(eigen.Generalized(matrix.TMul(c.BetweenRoot(), c.BetweenRoot()), c.Within())).Values[:2]
	statstest.Near(t, "eigenvalues", values, []float64{1.07315809331244, 0.00418479516756364}, 1e-12)

	got := append(stats.Wilks(values, 24, 3, 3), statstest.Must(stats.BoxM(c, []float64{6, 8, 10})))
	for i, want := range [][]float64{
		{0.480345733195413, 14.664983137301896, 6, 0.023028710991337},
		{0.995832644362171, 0.083521265292132, 2, 0.959099330166871},
		{9.232066183248605, 7.200034684713462, 12, 0.844116146142189},
	} {
		statstest.Near(t, "test", []float64{got[i].Statistic, got[i].ChiSquare, got[i].DF, got[i].P}, want, 1e-12)
	}
}
