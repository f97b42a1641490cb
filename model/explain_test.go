package model_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
)

func reloaded(m *model.Model) *model.Model { return must(model.Load(bytes.NewReader(saved(m)))) }

func TestReasonsAddUpToTheLogOdds(t *testing.T) {
	s := example("wine")
	for _, spec := range []model.Spec{{}, {Reducer: "fd", Dim: 1}, {Temperature: 0.5}, {Prepare: "normal"}, {Select: 4}} {
		m, posteriors := reloaded(s.fit(t, spec)), s.posteriors(t, s.fit(t, spec))
		for i, x := range must(m.Explain(t.Context(), matrix.FromRows(s.rows))) {
			total := math.Log(m.Priors()[x.Class] / m.Priors()[x.RunnerUp])
			for _, reason := range x.Reasons {
				total += reason.Weight
			}
			want := math.Log(posteriors.At(i, x.Class) / posteriors.At(i, x.RunnerUp))
			if !(math.Abs(total-want) < 1e-8) || x.Reasons[0].Weight < x.Reasons[1].Weight {
				t.Fatalf("%+v: the reasons of row %d add up to %v; want %v", spec, i, total, want)
			}
		}
	}
}

// loans has a rate that its grade all but fixes, an income with gaps, and two columns of noise.
func loans(rows int) string {
	random, text := rand.New(rand.NewPCG(1, 1)), new(strings.Builder)
	text.WriteString("noise,grade,rate,income,colour,class\n")
	for range rows {
		grade, income := random.IntN(6), random.NormFloat64()
		class := map[bool]string{true: "bad", false: "good"}[float64(grade)-income+random.NormFloat64() > 4]
		shown := fmt.Sprint(income)
		if random.IntN(10) == 0 {
			shown = ""
		}
		fmt.Fprintf(text, "%v,%c,%v,%s,%c,%s\n", random.NormFloat64(), 'A'+grade,
			float64(grade)+0.02*random.NormFloat64(), shown, 'p'+random.IntN(3), class)
	}
	return text.String()
}

func TestColumnsThatRepeatEachOtherAreExplainedTogether(t *testing.T) {
	data := textSource(loans(600), dataset.Options{})
	for _, spec := range []model.Spec{{}, {Classifier: "quadratic"}, {Classifier: "knn:k=15"}, {Blend: "1 kernel + 1 linear"}} {
		m := reloaded(must(model.Fit(t.Context(), data, spec)))
		ranking := m.Ranking()
		if len(ranking) != 4 || ranking[0].Column != "grade + rate" || ranking[1].Column != "income" {
			t.Errorf("%+v ranks %v", spec, ranking)
		}
		row := make([]float64, len(m.Inputs()))
		must(m.Schema().Encode(row, []string{"0", "F", "5", "", "unseen"}))
		x := must(m.Explain(t.Context(), matrix.FromRows([][]float64{row})))[0]
		if m.Classes()[x.Class] != "bad" || x.Reasons[0].Column != "grade + rate" || !(x.Reasons[0].Weight > 0) {
			t.Errorf("%+v explains %+v", spec, x)
		}
	}
}

func TestFunctionsGiveThePosteriors(t *testing.T) {
	m := must(model.Fit(t.Context(), textSource(loans(300), dataset.Options{Ignore: []string{"income"}}), model.Spec{}))
	row := make([]float64, len(m.Inputs()))
	must(m.Schema().Encode(row, []string{"1", "D", "3.01", "q"}))
	coefficients, constants := m.Functions()
	values, p := coefficients.MulVec(row), must(m.Posteriors(row))
	if got, want := values[0]+constants[0]-values[1]-constants[1], math.Log(p[0]/p[1]); math.Abs(got-want) > 1e-6 {
		t.Errorf("the functions differ by %v; want %v", got, want)
	}
	if got := m.References(); len(got) != 2 || m.Features()[got[0]] != "grade=A" || m.Means().At(1, got[0]) < 0.1 {
		t.Errorf("the references are %v", got)
	}
}

func TestDistancesAreMahalanobis(t *testing.T) {
	s := sample{rows: [][]float64{{-2}, {2}, {7}, {13}}, labels: []string{"a", "a", "b", "b"}}
	got := must(s.fit(t, model.Spec{}).Distances(matrix.FromRows([][]float64{{1}})))
	wantSame(t, "pooled", got, matrix.FromRows([][]float64{{1 / 6.5, 81 / 6.5}}), 1e-12)
	_, err := s.fit(t, model.Spec{Classifier: "knn:k=1"}).Distances(matrix.New(1, 1))
	wantError(t, err, "no distances")
}

func TestAThresholdDecidesAndIsSaved(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(5, 5)), 200, 2, 2)
	base := s.fit(t, model.Spec{}).WithExpectation(model.Expectation{Loss: 0.1})
	for k, positive := range base.Classes() {
		m := reloaded(must(base.WithThreshold(positive, 0.1)))
		for _, row := range s.rows {
			if flagged := must(m.Predict(row)) == positive; flagged != (must(m.Posteriors(row))[k] > 0.1) {
				t.Fatalf("%v is flagged: %v", must(m.Posteriors(row)), flagged)
			}
		}
		if !m.Expectation().Outdated || m.Costs() != nil {
			t.Errorf("it expects %+v, with the costs %v", m.Expectation(), m.Costs())
		}
	}
	if *reloaded(base).Expectation() != (model.Expectation{Loss: 0.1}) {
		t.Errorf("it expects %+v", reloaded(base).Expectation())
	}
	_, err := example("wine").fit(t, model.Spec{}).WithThreshold("", 0.1)
	wantError(t, err, "two classes")
}

func TestADefaultFitOfNoiseGivesThePriors(t *testing.T) {
	for _, shape := range [][2]int{{60, 300}, {200, 60}} {
		all := clouds(rand.New(rand.NewPCG(6, 6)), shape[0]+100, shape[1], 1)
		s, test := sample{rows: all.rows[:shape[0]]}, sample{rows: all.rows[shape[0]:]}
		s.labels = slices.Repeat([]string{"a", "b"}, shape[0]/2)
		for spec, sure := range map[model.Spec]bool{{}: false, {Select: 8}: false, {Select: 8, Uncalibrated: true}: true} {
			p, distance := test.posteriors(t, s.fit(t, spec)), 0.0
			for i := range 100 {
				distance += math.Abs(p.At(i, 0)-0.5) / 100
			}
			if distance > 0.12 != sure {
				t.Errorf("%v, %+v: the posteriors lie %v from the priors", shape, spec, distance)
			}
		}
	}
}
