package model_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// unlike has two classes with one mean, each narrow where the other is wide.
func unlike(random *rand.Rand, rows, columns int) (s sample) {
	for i := range rows {
		row := make([]float64, columns)
		for j := range row {
			row[j] = random.NormFloat64() * []float64{1, 2}[(i+j)%2]
		}
		s.rows, s.labels = append(s.rows, row), append(s.labels, "ab"[i%2:][:1])
	}
	return s
}

func TestOneRowFewerIsNoCliff(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	all, test := unlike(random, 80, 20), unlike(random, 1000, 20)
	for _, spec := range []model.Spec{{Classifier: "quadratic"}, {Reducer: "ld", Dim: 12, Classifier: "quadratic"}} {
		unpooled := spec
		unpooled.Pool = stats.Fixed(0)
		limit := test.wrong(all.fit(t, unpooled)) + 20 // two points worse than the textbook's fit of all 80 rows
		for _, rows := range []int{80, 79, 78} {
			s := sample{rows: all.rows[:rows], labels: all.labels[:rows]}
			fromMoments := must(must(mergedShards(t, s.csv())).Fit(t.Context(), spec))
			if a, b := test.wrong(s.fit(t, spec)), test.wrong(fromMoments); max(a, b) > limit {
				t.Errorf("%d rows, %+v: %d of 1000 are wrong, and %d from moments; want %d at most", rows, spec, a, b, limit)
			}
			if notes := fmt.Sprint(fromMoments.Notes()); !strings.Contains(notes, "a formula chose Spec.Pool") {
				t.Errorf("the notes are %s", notes)
			}
		}
	}
}

func TestSmallButSoundClassesKeepTheTextbookFit(t *testing.T) {
	wine := example("wine")
	want := wine.fit(t, model.Spec{Classifier: "quadratic", Pool: stats.Fixed(0)})
	wantSame(t, "wine", wine.posteriors(t, wine.fit(t, model.Spec{Classifier: "quadratic"})), wine.posteriors(t, want), 0)
}

// spectra vary hugely in a few smooth shapes, and the class shows in a faint narrow peak.
func spectra(random *rand.Rand, rows int) (s sample) {
	for i := range rows {
		row := make([]float64, 200)
		for shape := range 12 {
			size := random.NormFloat64() / float64(1+shape*shape)
			for j := range row {
				row[j] += size * math.Cos(float64(shape*j)*math.Pi/200)
			}
		}
		for j := range row {
			row[j] += 1e-3*random.NormFloat64() + 1e-2*float64(i%2)*math.Exp(-math.Pow(float64(j-90)/3, 2))
		}
		s.rows, s.labels = append(s.rows, row), append(s.labels, "ab"[i%2:][:1])
	}
	return s
}

func TestHeldOutRowsChooseTheShrinkageOfSpectra(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	s, test := spectra(random, 80), spectra(random, 200)
	tuned, formula := test.wrong(s.fit(t, model.Spec{})), test.wrong(must(must(mergedShards(t, s.csv())).Fit(t.Context(), model.Spec{})))
	if tuned > 2 || formula < 40 {
		t.Errorf("%d of 200 are wrong, and %d by the formula", tuned, formula)
	}
}

func TestEachColumnCanBeRankedByItself(t *testing.T) {
	s := twins(rand.New(rand.NewPCG(3, 3)), 200).mapped(func(i int, row []float64) []float64 {
		row[2] += float64(i % 2)
		return row
	})
	for rank, want := range map[string]bool{model.RankF: true, model.RankWilks: false} {
		used := s.fit(t, model.Spec{Select: 2, Rank: rank}).Used()
		if bothTwins := used[1] == 1; bothTwins != want {
			t.Errorf("%s keeps the columns %v", rank, used)
		}
	}
}

func TestCalibratedNoiseGivesThePriors(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	s, test := clouds(random, 120, 40, 1), clouds(rand.New(rand.NewPCG(4, 4)), 220, 40, 1)
	test.rows = test.rows[120:]
	for i := range 30 {
		s.labels[i] = "b"
	}
	priors := matrix.New(100, 2)
	for i := range 100 {
		copy(priors.Row(i), []float64{0.75, 0.25})
	}
	for _, classifier := range []string{"linear", "quadratic", "kernel"} {
		m := s.fit(t, model.Spec{Classifier: classifier, Calibrate: true})
		wantSame(t, classifier, test.posteriors(t, m), priors, 0.25)
		wantSame(t, "refitted", test.posteriors(t, s.fit(t, m.Spec())), test.posteriors(t, m), 0)
	}
}

func TestABlendAveragesItsMembers(t *testing.T) {
	s := example("wine")
	members := []model.Member{
		{Weight: 1, Reducer: "fd", Dim: 1, Temperature: 0.5},
		{Weight: 3, Classifier: "kernel:metric=full", Prepare: "normal", Temperature: 2},
	}
	want := matrix.New(len(s.rows), 3)
	for _, member := range members {
		raw := member.Spec
		raw.Temperature = 0
		m := s.fit(t, raw)
		for i, row := range s.posteriors(t, m).ToRows() {
			total := 0.0
			for k, prior := range m.Priors() {
				row[k] = prior * math.Pow(row[k]/prior, member.Temperature)
				total += row[k]
			}
			for k := range row {
				want.Row(i)[k] += float64(member.Weight) / 4 * (row[k]/total*179/180 + 1./180/3)
			}
		}
	}
	m := must(model.Load(bytes.NewReader(saved(s.fit(t, model.NewBlend(members...))))))
	wantSame(t, "blend", s.posteriors(t, m), want, 1e-12)
	if m.Spec() != model.NewBlend(members...) || m.Lead().Prepare != "normal" || !m.HoldsRows() || !must(m.Axes()).OfMetric {
		t.Errorf("the spec is %+v, and the lead's %+v", m.Spec(), m.Lead())
	}
	far := append([]float64{1e4}, s.rows[0][1:]...)
	if _, err := must(m.WithRejection(0.001)).Predict(far); err != model.ErrRejected {
		t.Errorf("a row that is far out gives %v", err)
	}
}

func TestBadBlendsAreRefused(t *testing.T) {
	for spec, want := range map[model.Spec]string{
		{Blend: "linear"}:                     "whole weight",
		{Blend: "1 linear + 2 svm"}:           `"svm"`,
		{Blend: "1 linear colour=red"}:        "colour=red",
		{Blend: "1 linear shrink=2"}:          "from 0 to 1",
		{Blend: "1 linear", Select: 2}:        "beside it",
		{Prepare: "log"}:                      "none or normal",
		{Temperature: math.Inf(1)}:            "Spec.Temperature",
		{Classifier: "kernel:ridge=0"}:        "ridge",
		{Classifier: "kernel:metric=learned"}: `"diagonal"`,
	} {
		wantError(t, spec.Check(), want)
	}
}

// The folds of such a table are shrunk, and so do not show that its classes are singular.
func TestClassesOfAsManyRowsAsColumnsArePooled(t *testing.T) {
	for seed := range uint64(10) {
		s := unlike(rand.New(rand.NewPCG(seed, 5)), 12, 5)
		s.labels[0] = "b"
		if _, err := model.Fit(t.Context(), s.source(), model.Spec{Classifier: "quadratic"}); err != nil {
			t.Error(err)
		}
	}
}

func TestVeryWideTablesAreTunedAsOthersAre(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	repeated := func(s sample) sample {
		return s.mapped(func(_ int, row []float64) []float64 { return slices.Repeat(row, 40) })
	}
	s, test := repeated(spectra(random, 80)), repeated(spectra(random, 100))
	if wrong := test.wrong(s.fit(t, model.Spec{})); wrong > 2 {
		t.Errorf("%d of 100 spectra are wrong", wrong)
	}
	noise := clouds(random, 120, 8000, 1)
	s = sample{rows: noise.rows[:80], labels: slices.Repeat([]string{"a", "b"}, 40)}
	p, distance := sample{rows: noise.rows[80:]}.posteriors(t, s.fit(t, model.Spec{})), 0.0
	for i := range 40 {
		distance += math.Abs(p.At(i, 0)-0.5) / 40
	}
	if distance > 0.12 {
		t.Errorf("on noise, the posteriors lie %v from the priors", distance)
	}
}
