package model_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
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

	probes := plain.subset([]int{0, 1, 2, 50, 51, 52})
	for name, s := range map[string]sample{"plain": plain, "awkward": awkward, "late gap": lateGap} {
		summary := must(model.Summarize(t.Context(), s.source()))
		for _, classifier := range []string{"diagonal-linear", "diagonal-quadratic"} {
			spec := model.Spec{Classifier: classifier}
			quick, whole := s.fit(t, spec), must(summary.Fit(t.Context(), spec))
			wantSame(t, name, probes.posteriors(t, quick), probes.posteriors(t, whole), 1e-9)
			if name != "awkward" || classifier == "diagonal-linear" {
				continue
			}
			// What needs the correlations has them from a sample.
			quick = must(reloaded(quick).WithRejection(1e-6))
			a, b := must(quick.Axes()).Loadings.Row(0), must(whole.Axes()).Loadings.Row(0)
			if cosine := matrix.Dot(a, b) / math.Sqrt(matrix.Dot(a, a)*matrix.Dot(b, b)); math.Abs(cosine) < 0.8 {
				t.Errorf("the first axes' loadings have the cosine %v", cosine)
			}
			if got, want := len(quick.Ranking()), len(whole.Ranking()); got != want || got >= len(quick.Used()) {
				t.Errorf("%d terms are ranked, want %d, with the twins as one", got, want)
			}
		}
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
