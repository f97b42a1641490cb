package model_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

func TestManyColumnsGiveTheSameDiagonalModel(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	plain := clouds(random, 4300, 210, 3).mapped(func(_ int, row []float64) []float64 {
		for j := range row {
			row[j] = row[j]/8 + random.NormFloat64() // The classes overlap.
		}
		row[1] = row[0] + row[1]/10
		return row
	})
	awkward := plain.mapped(func(i int, row []float64) []float64 {
		row[2], row[3] = 7, float64(min(i%50, 1)) // a constant and a flag
		row[4] *= float64(i % 3)                  // One class does not vary.
		return row
	})
	for i := range awkward.rows {
		awkward.weights = append(awkward.weights, float64(1+i%2))
	}
	lateGap := plain.mapped(func(_ int, row []float64) []float64 { return row })
	lateGap.rows[4000][5] = math.NaN()

	uneven := plain
	for i := range plain.rows {
		uneven.weights = append(uneven.weights, []float64{1000, 1}[min(i%22, 1)])
	}

	probes := plain.subset([]int{0, 1, 2, 50, 51, 52}).mapped(func(i int, row []float64) []float64 {
		row[i] = math.NaN()
		return row
	})
	for name, s := range map[string]sample{"plain": plain, "awkward": awkward, "late gap": lateGap, "uneven": uneven} {
		summary := must(model.Summarize(t.Context(), s.source()))
		for _, classifier := range []string{"diagonal-linear", "diagonal-quadratic"} {
			spec := model.Spec{Classifier: classifier}
			quick, whole := s.fit(t, spec), must(summary.Fit(t.Context(), spec))
			wantSame(t, name, probes.posteriors(t, quick), probes.posteriors(t, whole), 1e-9)
			wantSame(t, name, must(quick.Axes()).Axes, must(whole.Axes()).Axes, 1e-9)
		}
	}

	// A program may use its matrix again after the fit.
	x, spec := matrix.FromRows(awkward.rows), model.Spec{Classifier: "diagonal-quadratic"}
	m := must(model.Fit(t.Context(), must(dataset.FromMatrix(x, awkward.labels, dataset.Columns{})), spec))
	want := plain.posteriors(t, m)
	x.Zero()
	wantSame(t, "reloaded", plain.posteriors(t, must(reloaded(m).WithRejection(1e-6))), want, 0)
	if !probes.posteriors(t, m).Finite() || !must(m.Axes()).Axes.Finite() {
		t.Error("the filling or the axes are not finite")
	}
}

func TestUnshrunkNaiveBayesOnRepeatedColumns(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(6, 6)), 20, 3, 2).mapped(func(_ int, row []float64) []float64 {
		return append(row, row[0])
	})
	m := s.fit(t, model.Spec{Classifier: "diagonal-quadratic", Shrink: stats.Fixed(0)})
	wantSame(t, "reloaded", s.posteriors(t, must(reloaded(m).WithRejection(1e-9))), s.posteriors(t, m), 0)
}

func TestASparseSummaryMayBecomeWide(t *testing.T) {
	var summary model.Summary
	for _, last := range []int{3, 300} {
		var text strings.Builder
		for i := range 20 {
			fmt.Fprintf(&text, "%d 1:%d 2:%d %d:1\n", i%2, i, i*i, last)
		}
		if err := summary.Add(t.Context(), textSource(text.String(), dataset.Options{})); err != nil {
			t.Fatal(err)
		}
	}
	if !summary.Moments().Wide() {
		t.Error("40 rows of 300 columns are kept as scatter matrices")
	}
}

func TestNaiveBayesIgnoresThatColumnsRepeat(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(5, 5)), 90, 2, 2)
	twice := s.mapped(func(_ int, row []float64) []float64 { return append(row, row...) })
	spec := model.Spec{Classifier: "diagonal-quadratic"}
	want := s.posteriors(t, s.fit(t, spec))
	for i := range want.Rows() { // With equal priors, each piece of evidence counts twice.
		p, q := want.At(i, 0)*want.At(i, 0), want.At(i, 1)*want.At(i, 1)
		copy(want.Row(i), []float64{p / (p + q), q / (p + q)})
	}
	wantSame(t, "posteriors", twice.posteriors(t, twice.fit(t, spec)), want, 1e-12)
}
