package experiment_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/synthetic"
)

func benchmarkTable(name string, c *stats.Classes, rows int) experiment.BenchmarkTable {
	return experiment.BenchmarkTable{Name: name, Open: func() (dataset.Rows, error) {
		return synthetic.Stratified(c, rows, 1), nil
	}}
}

func TestBenchmarkScoresEachTableAsCompareDoes(t *testing.T) {
	tables := []experiment.BenchmarkTable{
		benchmarkTable("two", synthetic.Classes(synthetic.Seeded(1), 2, 4), 120),
		{Name: "broken", Open: func() (dataset.Rows, error) { return nil, errors.New("no luck") }},
		benchmarkTable("three", synthetic.Classes(synthetic.Seeded(2), 3, 5), 150),
		benchmarkTable("narrow", synthetic.Classes(synthetic.Seeded(3), 3, 1), 90),
	}
	for _, uncalibrated := range []bool{true, false} {
		o := experiment.CompareOptions{Dims: []int{2}, Classifiers: []string{"quadratic"}, Uncalibrated: uncalibrated}
		o.Folds, o.Seed, o.Metric = 4, 5, experiment.Brier
		r := must(experiment.Benchmark(t.Context(), tables, o))
		got := fmt.Sprint(r.Methods, r.Tables, r.Failures, r.Axes)
		if want := "[fd 2 quadratic ld 2 quadratic] [two three narrow] [{broken no luck}] [[1 2] [2 2] [1 1]]"; got != want {
			t.Fatalf("got %s\nwant %s", got, want)
		}
		for i, table := range slices.Delete(slices.Clone(tables), 1, 2) {
			for m, spec := range r.Specs {
				o.Reducers, o.Dims = []string{spec.Reducer}, []int{r.Axes[i][m]}
				want := must(experiment.Compare(t.Context(), must(table.Open()), o)).Best
				near(t, table.Name+"'s error", r.Errors[i][m], want.Error, 1e-12)
				near(t, table.Name+"'s loss", r.Losses[i][m], want.Loss, 1e-6)
			}
		}
		described := must(experiment.Describe(t.Context(), must(model.Summarize(t.Context(), must(tables[0].Open()))), model.Spec{}))
		near(t, "δ", r.Details[0].Delta, described.Pairs[0].Delta, 1e-9)
		if !math.IsNaN(float64(r.Details[1].HMax)) || r.Gaps != nil {
			t.Errorf("three classes have h_max = %v, or one table has the gaps %v", r.Details[1].HMax, r.Gaps)
		}
	}
	if _, err := experiment.Benchmark(t.Context(), tables[1:2], experiment.CompareOptions{}); err == nil ||
		!strings.Contains(err.Error(), "broken: no luck") {
		t.Errorf("with no good table, the error is %v", err)
	}
}

// The classes differ in spread alone, and more on each table, so LD wins every one by more.
func TestBenchmarkFindsAPlantedWinner(t *testing.T) {
	var tables []experiment.BenchmarkTable
	for i := range 7 {
		spreads := []*matrix.Dense{matrix.Identity(6), matrix.Diagonal([]float64{1, 1, 1, 1, 1, math.Pow(3, float64(i+2))})}
		classes := must(stats.NewClasses([]float64{1, 1}, [][]float64{make([]float64, 6), {0.5, 0, 0, 0, 0, 0}}, spreads))
		tables = append(tables, benchmarkTable(fmt.Sprint(i), classes, 2000))
	}
	r := must(experiment.Benchmark(t.Context(), tables, experiment.CompareOptions{Uncalibrated: true}))
	fd, ld := slices.Index(r.Methods, "fd 1 quadratic"), slices.Index(r.Methods, "ld 1 quadratic")
	pair := r.Pairs[slices.IndexFunc(r.Pairs, func(p experiment.MethodPair) bool { return p.A == fd && p.B == ld })]
	if want := (experiment.MethodPair{A: fd, B: ld, Losses: 7, P: 2.0 / 128, AdjustedP: 6 * 2.0 / 128}); pair != want {
		t.Errorf("got %+v, want %+v", pair, want)
	}
	if r.MeanRanks[ld] != 1 || r.Friedman.P > 0.01 {
		t.Errorf("mean ranks %v, test %+v", r.MeanRanks, r.Friedman)
	}
	if g := r.Gaps[0]; len(r.Gaps) != 2 || g.FD != fd || g.LD != ld || g.Tables != 7 || !(g.SignedHMax.Rho > 0.9) {
		t.Errorf("gaps %+v", r.Gaps)
	}
}
