package model_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// The posteriors of versicolor are scikit-learn's and, unbiased, MASS's.
func TestIrisPosteriors(t *testing.T) {
	iris := example("iris")
	for spec, want := range map[model.Spec]float64{
		{}: 0.24908, {Unbiased: true}: 0.25323,
		{Classifier: "quadratic"}: 0.32845, {Classifier: "quadratic", Unbiased: true}: 0.33594,
	} {
		if got := must(iris.fit(t, spec).Posteriors(iris.rows[70]))[1]; math.Abs(got-want) > 5e-6 {
			t.Errorf("%+v: %v; want %v", spec, got, want)
		}
	}
}

func TestIrisInDisguise(t *testing.T) {
	iris := example("iris")
	each := func(f func(j int, x float64) float64) sample {
		return iris.mapped(func(_ int, row []float64) []float64 {
			for j, x := range row {
				row[j] = f(j, x)
			}
			return row
		})
	}
	for name, c := range map[string]struct {
		sample
		note      string
		tolerance float64
	}{
		"constant": {iris.mapped(func(_ int, row []float64) []float64 { return append(row, 0.1) }), "constant", 1e-12},
		"copy":     {iris.mapped(func(_ int, row []float64) []float64 { return append(row, row[1]) }), "explain", 1e-12},
		"tiny":     {each(func(_ int, x float64) float64 { return x * 1e-6 }), "", 1e-12},
		"units":    {each(func(j int, x float64) float64 { return x * math.Pow(1e9, float64(j-2)) }), "", 1e-12},
		"offset":   {each(func(_ int, x float64) float64 { return x + 1e8 }), "", 1e-6},
	} {
		for _, spec := range bothGaussians {
			m := c.fit(t, spec)
			wantSame(t, name, c.posteriors(t, m), iris.posteriors(t, iris.fit(t, spec)), c.tolerance)
			if c.note != "" {
				wantNote(t, m, c.note, m.Inputs()[4])
			}
		}
	}
}

func TestPerfectSeparation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var column, combination sample
	for i := range 200 {
		label, noise := float64(i%2), random.NormFloat64()
		column.rows = append(column.rows, []float64{noise, label})
		combination.rows = append(combination.rows, []float64{100 * noise, 100*noise + label})
		column.labels = append(column.labels, strconv.Itoa(i%2))
	}
	combination.labels = column.labels
	for _, s := range []sample{column, combination} {
		for _, spec := range append([]model.Spec{{Reducer: "fd"}, {Reducer: "ld"}, {Reducer: "chernoff", Classifier: "quadratic"}}, bothGaussians...) {
			m := s.fit(t, spec)
			if wrong := s.wrong(m); wrong != 0 {
				t.Errorf("%+v: %d wrong; want none", spec, wrong)
			}
			wantNote(t, m, "separate perfectly")
		}
	}
}

// A column that marks setosa must not blur the odds between the other two.
func TestSeparatorLeavesOtherClassesAlone(t *testing.T) {
	iris := example("iris")
	marked := iris.mapped(func(i int, row []float64) []float64 { return append(row, float64(min(i/50, 1))) })
	want := iris.posteriors(t, iris.fit(t, model.Spec{})).View(50, 0, 100, 3)
	for _, spec := range []model.Spec{{}, {Reducer: "fd"}} {
		wantSame(t, spec, marked.posteriors(t, marked.fit(t, spec)).View(50, 0, 100, 3), want, 1e-6)
	}
}

func TestJustPastSingularity(t *testing.T) {
	wine, random := example("wine"), rand.New(rand.NewPCG(2, 2))
	var pooled, textbook float64
	const trials = 20
	for range trials {
		var train, test []int
		taken := map[string]int{}
		for _, i := range random.Perm(len(wine.rows)) {
			if taken[wine.labels[i]]++; taken[wine.labels[i]] <= 14 {
				train = append(train, i)
			} else {
				test = append(test, i)
			}
		}
		rate := func(spec model.Spec) float64 {
			return float64(wine.subset(test).wrong(wine.subset(train).fit(t, spec))) / float64(len(test)*trials)
		}
		pooled += rate(model.Spec{Classifier: "quadratic"})
		textbook += rate(model.Spec{Classifier: "quadratic", Pool: stats.Fixed(1e-9)})
	}
	if pooled > 0.07 || textbook < 0.3 {
		t.Errorf("errors are %.3f by default and %.3f unpooled; want about 0.05 and 0.37", pooled, textbook)
	}
}

func TestEveryMethodFitsDegenerateClasses(t *testing.T) {
	three := sample{rows: [][]float64{{0}, {1}, {1}}, labels: []string{"a", "b", "b"}}
	for _, spec := range bothGaussians {
		if wrong := three.wrong(three.fit(t, spec)); wrong != 0 {
			t.Errorf("%+v: %d of 3 wrong", spec, wrong)
		}
	}
	for name, odd := range map[string][][]float64{
		"line":      {{5, 5}, {6, 6}, {7, 7}, {8, 8}, {9, 9}, {10, 10}},
		"one row":   {{9, 9}},
		"identical": {{9, 9}, {9, 9}, {9, 9}},
	} {
		s := clouds(rand.New(rand.NewPCG(3, 3)), 60, 2, 2)
		s.rows, s.labels = append(s.rows, odd...), append(s.labels, slices.Repeat([]string{"odd"}, len(odd))...)
		for _, spec := range everySpec() {
			three.fit(t, spec)
			if !s.posteriors(t, s.fit(t, spec)).Finite() {
				t.Errorf("%s, %+v: posteriors are not finite", name, spec)
			}
		}
		wantNote(t, s.fit(t, model.Spec{Classifier: "quadratic"}), "Pooled", `"odd"`)
		_, err := model.Fit(t.Context(), s.source(), model.Spec{Classifier: "quadratic", Pool: stats.Fixed(0)})
		if wantError(t, err, `"odd"`); !errors.Is(err, stats.ErrSingular) {
			t.Errorf("%s with no pooling: %v; want ErrSingular", name, err)
		}
	}
}

func TestHopelessLabels(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(4, 4)), 20, 2, 20)
	_, err := model.Fit(t.Context(), s.source(), model.Spec{})
	wantError(t, err, "every row")
	s.labels = slices.Repeat([]string{"a"}, 20)
	_, err = model.Fit(t.Context(), s.source(), model.Spec{})
	wantError(t, err, "at least two classes")
}

func TestEqualMeans(t *testing.T) {
	s := sample{
		rows:   [][]float64{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {3, 0}, {-3, 0}, {0, 1}, {0, -1}},
		labels: []string{"A", "A", "A", "A", "B", "B", "B", "B"},
	}
	_, err := model.Fit(t.Context(), s.source(), model.Spec{Reducer: "fd"})
	wantError(t, err, "no axis")
	axes := must(s.fit(t, model.Spec{Reducer: "ld"}).Axes())
	if math.Abs(axes.Values[0]-math.Log(5.0/3)) > 1e-12 || math.Abs(axes.Axes.At(0, 1)) > 1e-12 {
		t.Errorf("LD has the value %v on the axis %v; want ln(5/3) on x", axes.Values, axes.Axes)
	}
	if _, err := s.fit(t, model.Spec{}).Axes(); !errors.Is(err, model.ErrNoAxes) {
		t.Errorf("axes of a model with no reducer: %v; want ErrNoAxes", err)
	}
}

func TestMeansOnALine(t *testing.T) {
	var s sample
	for k, label := range []string{"a", "b", "c"} {
		for _, offset := range [][2]float64{{1, 0}, {-1, 0}, {0, 2}, {0, -2}} {
			s.rows, s.labels = append(s.rows, []float64{1.1*float64(k) + offset[0], 0.7*float64(k) + offset[1]}), append(s.labels, label)
		}
	}
	_, err := model.Fit(t.Context(), s.source(), model.Spec{Reducer: "fd", Dim: 2})
	if wantError(t, err, "only 1 axis"); !errors.Is(err, reduce.ErrDimension) {
		t.Errorf("%v; want ErrDimension", err)
	}
	wantNote(t, s.fit(t, model.Spec{Reducer: "fd"}), "only 1 axis")
}

func TestClassifiesInTheReducedSpace(t *testing.T) {
	wine := example("wine")
	if wrong := wine.wrong(wine.fit(t, model.Spec{Reducer: "fd", Dim: 1})); wrong != 9 {
		t.Errorf("%d wrong; want 9", wrong)
	}
}

func TestFarOutlier(t *testing.T) {
	iris := example("iris")
	for _, spec := range bothGaussians {
		m := iris.fit(t, spec)
		for _, x := range []float64{100, 1e200, math.MaxFloat64} {
			row := []float64{x, x, x, x}
			out := model.Results{Class: []int{0}, Posteriors: matrix.New(1, 3), LogPosteriors: matrix.New(1, 3)}
			if err := m.PredictRows(t.Context(), out, matrix.FromSlice(1, 4, row)); err != nil {
				t.Fatal(err)
			}
			if !out.LogPosteriors.Finite() || slices.Min(out.LogPosteriors.Row(0)) > -1000 || !slices.Equal(out.Posteriors.Row(0), []float64{0, 0, 1}) {
				t.Errorf("%+v at %v: posteriors %v, logarithms %v", spec, x, out.Posteriors, out.LogPosteriors)
			}
			if _, err := must(m.WithRejection(0.001)).Predict(row); !errors.Is(err, model.ErrRejected) {
				t.Errorf("%+v at %v: %v; want ErrRejected", spec, x, err)
			}
		}
	}
}

func TestCountsAreRowsAndWeightsAreRelative(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(5, 5)), 21, 4, 3) // Few rows, so the rule's sizes matter.
	s.weights = slices.Repeat([]float64{1, 0.5, 2, 1, 3, 1, 1}, 3)
	doubled, repeated := s, s
	doubled.counts = slices.Repeat([]float64{2, 1, 1, 1, 1, 1, 1}, 3)
	repeated.rows, repeated.labels = append(slices.Clone(s.rows), s.rows[0], s.rows[7], s.rows[14]), append(slices.Clone(s.labels), "a", "b", "c")
	repeated.weights = append(slices.Clone(s.weights), 1, 1, 1)
	for _, spec := range everySpec() {
		for _, spec.Unbiased = range []bool{false, true} {
			tolerance := toleranceFor(spec, 1e-9)
			wantSame(t, spec, s.posteriors(t, doubled.fit(t, spec)), s.posteriors(t, repeated.fit(t, spec)), tolerance)
			for _, factor := range []float64{1e-180, 1.0 / 21, 100, 1e180} {
				scaled := s
				scaled.weights = slices.Clone(s.weights)
				matrix.FromSlice(1, 21, scaled.weights).Scale(factor)
				wantSame(t, spec, s.posteriors(t, scaled.fit(t, spec)), s.posteriors(t, s.fit(t, spec)), tolerance)
			}
		}
	}
}

func TestNumericLabelsKeepTheirOrder(t *testing.T) {
	data := textSource("x,y\n1,10\n2,10\n5,2\n6,2\n9,1\n10,1\n", dataset.Options{})
	if got := must(model.Fit(t.Context(), data, model.Spec{})).Classes(); !slices.Equal(got, []string{"1", "2", "10"}) {
		t.Errorf("classes %q; want 1, 2, 10", got)
	}
}
