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
)

func TestAWildValueIsTakenAsMissingAndNamed(t *testing.T) {
	iris, long := example("iris"), clouds(rand.New(rand.NewPCG(1, 1)), 5000, 4, 3)
	for name, test := range map[string]struct {
		sample
		row, column int // -1 for all columns
		change      func(float64) float64
	}{
		"sentinel row":          {iris, 7, -1, func(float64) float64 { return 99999999 }},
		"slipped decimal point": {iris, 3, 2, func(x float64) float64 { return 10 * x }},
		"late sentinel":         {long, 4321, 1, func(float64) float64 { return -999 }},
	} {
		isWild := func(i, j int) bool { return i == test.row && (j == test.column || test.column < 0) }
		spoilt := test.mapped(func(i int, row []float64) []float64 {
			for j := range row {
				if isWild(i, j) {
					row[j] = test.change(row[j])
				}
			}
			return row
		})
		for _, spec := range bothGaussians {
			m := must(model.Fit(t.Context(), textSource(spoilt.csv(), dataset.Options{}), spec))
			wantSame(t, name, test.posteriors(t, m), test.posteriors(t, test.withGaps(isWild).fit(t, spec)), 1e-9)
			if notes := fmt.Sprint(m.Notes()); !strings.Contains(notes, fmt.Sprintf("on line %d of", test.row+2)) {
				t.Errorf("%s: the notes are %s", name, notes)
			}
		}
	}
}

func TestTailsAndRareClassesAreNotWild(t *testing.T) {
	random, alarms := rand.New(rand.NewPCG(2, 2)), 0
	for range 100 {
		s := clouds(random, 300, 4, 2).mapped(func(i int, row []float64) []float64 {
			row[0] = math.Exp(row[0] / 1.5)
			row[1] = max(0, row[1]-2) * 100 // mostly 0
			if i < 3 {
				row[2] = 1e6 * (1 + random.Float64())
			}
			return row
		})
		s.labels[0], s.labels[1], s.labels[2] = "rare", "rare", "rare"
		if strings.Contains(fmt.Sprint(must(model.Summarize(t.Context(), s.source())).Notes()), "wild") {
			alarms++
		}
	}
	if alarms > 2 {
		t.Errorf("%d of 100 honest tables had wild values", alarms)
	}
}

// The posteriors of versicolor are those of MASS 7.3's lda and qda with method = "t".
func TestRobustFitsEqualMASS(t *testing.T) {
	iris := example("iris")
	for classifier, want := range map[string][]float64{
		"linear":    {0.296451715844, 0.190052292987, 0.720833523632},
		"quadratic": {0.2331204995151, 0.0388375496278, 0.4118773934220},
	} {
		got := iris.posteriors(t, iris.fit(t, model.Spec{Classifier: classifier, Robust: true}))
		wantSame(t, classifier, got.Select([]int{70, 83, 133}, []int{1}), matrix.FromSlice(3, 1, want), 1e-10)
	}
}

func TestARobustFitOutlastsManyOutliers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	test := twins(random, 1000)
	spoilt := twins(random, 400).mapped(func(i int, row []float64) []float64 {
		if i%20 == 0 {
			row[0], row[1] = row[0]+200*random.Float64(), row[1]+200*random.Float64()
		}
		return row
	})
	plain, robust := test.wrong(spoilt.fit(t, model.Spec{})), test.wrong(spoilt.fit(t, model.Spec{Robust: true}))
	if robust > 35 || plain < 200 {
		t.Errorf("a plain fit gets %d of 1000 wrong, and a robust one %d", plain, robust)
	}
}
