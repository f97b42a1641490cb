package stats_test

import (
	"math"
	"testing"

	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
)

// The wanted values are from scipy.stats.wilcoxon, by all permutations where there are ties.
// R's wilcox.test gives the same for the first and the last.
func TestWilcoxonMatchesSciPyAndR(t *testing.T) {
	var fifty, seventy []float64
	for i := range 70 {
		seventy = append(seventy, float64(i*7%11-4))
	}
	for i := range 50 {
		fifty = append(fifty, math.Copysign(float64(i+1), float64(i%3)-0.5))
	}
	for name, c := range map[string]struct {
		differences  []float64
		statistic, p float64
	}{
		"plain":                {[]float64{1.83, 0.5, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, -1.3}, 43, 0.01171875},
		"ties and zeros":       {[]float64{0, 1, -1, 2, 2, -2, 3, 0, 4, 4, -5, 6}, 40.5, 0.203125},
		"all one way":          {[]float64{-1, -2, -3, -4, -5}, 0, 0.0625},
		"only zeros":           {[]float64{0, 0}, 0, 1},
		"the most to be exact": {fifty, 850, 0.03996834652842374},
		"many, ties and zeros": {seventy, 1407, 0.013722202501732042},
	} {
		statistic, p := stats.Wilcoxon(c.differences)
		statstest.Near(t, name, []float64{statistic, p}, []float64{c.statistic, c.p}, 1e-13)
	}
	if _, p := stats.Wilcoxon([]float64{1, math.NaN()}); !math.IsNaN(p) {
		t.Errorf("a NaN gives p = %v", p)
	}
}

// The wanted values are from scipy.stats.friedmanchisquare and R's friedman.test, which agree.
func TestFriedmanMatchesSciPyAndR(t *testing.T) {
	f := stats.Friedman([][]float64{{1, 2, 3, 4}, {2, 2, 3, 1}, {1, 1, 1, 1}, {1, 3, 2, 3}, {0, 5, 5, 5}, {2, 1, 4, 3}})
	statstest.Near(t, "the test", []float64{f.Statistic, f.DF, f.P, f.F, f.FP},
		[]float64{5.659090909090916, 3, 0.129426876534219, 2.2928176795580155, 0.11968405430680366}, 1e-12)
	statstest.Near(t, "mean ranks", f.MeanRanks, []float64{10.0 / 6, 14.5 / 6, 18.5 / 6, 17.0 / 6}, 1e-14)

	if tied := stats.Friedman([][]float64{{1, 1}, {2, 2}}); tied.Statistic != 0 || tied.P != 1 || tied.FP != 1 {
		t.Errorf("all ties give %+v", tied)
	}
	if agreed := stats.Friedman([][]float64{{1, 2, 3}, {1, 2, 3}}); agreed.Statistic != 4 || agreed.FP != 0 {
		t.Errorf("full agreement gives %+v", agreed)
	}
	for _, values := range [][][]float64{nil, {{1}, {2}}, {{1, math.NaN()}}} {
		if p := stats.Friedman(values).P; !math.IsNaN(p) {
			t.Errorf("%v gives p = %v", values, p)
		}
	}
}

// The wanted values are from scipy.stats.studentized_range. Demšar's own example is 1.25.
func TestCriticalDifferenceMatchesSciPy(t *testing.T) {
	for methods, want := range map[int]float64{
		2: 0.5238224086117984, 4: 1.253559147117606, 10: 3.620343175210931, 200: 100.48439061228297,
	} {
		statstest.Near(t, "the critical difference", stats.CriticalDifference(methods, 14, 0.05), want, 1e-8)
	}
}

func TestHolmMatchesR(t *testing.T) {
	got := stats.Holm([]float64{0.01, 0.04, 0.03, 0.01, 0.6, 0.7, math.NaN()})
	statstest.Near(t, "adjusted", got[:6], []float64{0.06, 0.12, 0.12, 0.06, 1, 1}, 1e-15)
	if !math.IsNaN(got[6]) {
		t.Errorf("NaN became %v", got[6])
	}
}
