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
	"github.com/discern/discern/model"
)

// withGaps returns the sample without the cells that lacks picks.
func (s sample) withGaps(lacks func(row, column int) bool) sample {
	return s.mapped(func(i int, row []float64) []float64 {
		for j := range row {
			if lacks(i, j) {
				row[j] = math.NaN()
			}
		}
		return row
	})
}

// twins has two classes, told apart by two columns that are nearly the same.
func twins(random *rand.Rand, rows int) (s sample) {
	for i := range rows {
		signal := random.NormFloat64() + 4*float64(i%2)
		s.rows = append(s.rows, []float64{signal, 1e9 + signal + random.NormFloat64()/10, random.NormFloat64()})
		s.labels = append(s.labels, "ab"[i%2:][:1])
	}
	return s
}

func TestAMissingNumberIsFilledFromTheOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	gaps := func(i, j int) bool { return j < 2 && i%5 == j }
	test := twins(random, 1000).withGaps(func(_, j int) bool { return j == 0 })
	for _, training := range []sample{twins(random, 400), twins(random, 400).withGaps(gaps)} {
		m := training.fit(t, model.Spec{})
		if !slices.Equal(m.Sizes(), []float64{200, 200}) || !slices.Equal(m.Features(), m.Inputs()) {
			t.Errorf("the sizes are %v and the features %q; want every row, and no indicator", m.Sizes(), m.Features())
		}
		loaded := must(model.Load(bytes.NewReader(saved(m))))
		wantSame(t, "loaded", test.posteriors(t, loaded), test.posteriors(t, m), 0)
		if wrong := test.wrong(m); wrong > 35 { // With nothing missing, 2.3% are.
			t.Errorf("%d of 1000 rows are wrong", wrong)
		}
	}
}

func TestBeingMissingCanTellTheClass(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(2, 2)), 600, 2, 1)
	for i := range s.labels {
		s.labels[i] = "ab"[i%2:][:1]
	}
	s = s.withGaps(func(i, j int) bool { return j == 1 && (i%2 == 1 && i%20 > 2 || i%40 == 0) })
	for _, spec := range []model.Spec{{}, {Classifier: "quadratic"}, {Classifier: "kernel"}, {Prepare: "normal"}, {Select: 1}} {
		m := must(model.Load(bytes.NewReader(saved(s.fit(t, spec)))))
		if wrong := s.wrong(m); wrong > 60 || m.Priors()[1] != 0.5 || !slices.Contains(m.Features(), "column 2=(missing)") {
			t.Errorf("%+v: %d wrong, with the priors %v and the features %q", spec, wrong, m.Priors(), m.Features())
		}
	}
}

// Shards cannot revisit their rows, so they fill in means: those of all the shards together.
func TestShardsFillInTheMeansOfAll(t *testing.T) {
	s := twins(rand.New(rand.NewPCG(3, 3)), 90).withGaps(func(i, j int) bool { return j == 1 && i < 20 || (i+j)%7 == 0 })
	means := make([]float64, 3)
	for j := range means {
		seen := 0.0
		for _, row := range s.rows {
			if !math.IsNaN(row[j]) {
				seen++
				means[j] += (row[j] - means[j]) / seen
			}
		}
	}
	filled := s.mapped(func(_ int, row []float64) []float64 {
		for j, x := range row {
			if math.IsNaN(x) {
				row[j] = means[j]
			}
		}
		return row
	})
	text := func(lo, hi int) string {
		var index []int
		for i := lo; i < hi; i++ {
			index = append(index, i)
		}
		return strings.ReplaceAll(s.subset(index).csv(), "NaN", "")
	}
	summary := must(mergedShards(t, text(0, 15), text(15, 17), text(17, 50), text(50, 90))) // The first two are blank.
	for _, spec := range bothGaussians {
		m := must(summary.Fit(t.Context(), spec))
		wantSame(t, spec, s.posteriors(t, m), filled.posteriors(t, filled.fit(t, spec)), 1e-6)
		if notes := fmt.Sprint(m.Notes()); !strings.Contains(notes, "with the columns' means") {
			t.Errorf("the notes are %s", notes)
		}
	}
}

func TestGapsBesideCategoriesThatAppearLate(t *testing.T) {
	var text strings.Builder
	text.WriteString("x,kind,z,class\n")
	random := rand.New(rand.NewPCG(4, 4))
	for i := range 60_000 {
		x, z := fmt.Sprint(1e9+random.NormFloat64()+float64(i%2)), fmt.Sprint(random.NormFloat64())
		if i < 20_000 || i%9 == 0 {
			x = ""
		}
		if i > 50_000 && i%2 == 0 {
			z = "NA"
		}
		fmt.Fprintf(&text, "%s,k%d,%s,c%d\n", x, random.IntN(2+i/10_000), z, i%2)
	}
	m := must(model.Summarize(t.Context(), textSource(text.String(), dataset.Options{Features: []string{"1-3"}}))).Moments()
	centre, squares := m.Centre(), m.WithinSquares()
	last := len(centre) - 1
	got := []float64{centre[0] - 1e9, squares[0] / 60_000, centre[last-1], centre[last]}
	for i, want := range []float64{0.5, 0.593 + 0.25*0.593*0.407, 0.407, 1. / 12} {
		if math.Abs(got[i]-want) > 0.02 || len(centre) != 11 {
			t.Fatalf("x's mean and variance, and the missing shares, are %v in %d columns", got, len(centre))
		}
	}
}
