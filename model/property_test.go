package model_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// toleranceFor widens a tolerance for the Chernoff reducer, whose search stops
// when its bound has settled to 1e-10, and so its axes to about the root of that.
func toleranceFor(spec model.Spec, tolerance float64) float64 {
	if spec.Reducer == "chernoff" {
		return max(tolerance, 1e-3)
	}
	return tolerance
}

// mixed returns the sample under a random affine map that multiplies the
// condition number of its covariance by about the given one.
func (s sample) mixed(random *rand.Rand, condition float64) sample {
	n := len(s.rows[0])
	rotation := func() *matrix.Dense {
		q, _ := matrix.QR(matrix.FromRows(clouds(random, n, n, n).rows))
		return q
	}
	stretch := make([]float64, n)
	for j := range stretch {
		stretch[j] = math.Pow(condition, -float64(j)/float64(2*max(1, n-1)))
	}
	mix := matrix.Mul(matrix.Mul(rotation(), matrix.Diagonal(stretch)), rotation())
	return s.mapped(func(_ int, row []float64) []float64 {
		row = mix.MulVec(row)
		row[0] += 3
		return row
	})
}

// eachProblem runs f on random shapes, from wide to long, and conditioning.
func eachProblem(t *testing.T, f func(t *testing.T, random *rand.Rand, s sample, condition float64)) {
	count := 21
	if testing.Short() {
		count = 5
	}
	for seed := range count {
		random := rand.New(rand.NewPCG(uint64(seed), 6))
		classes, columns, condition := 2+random.IntN(3), 1+random.IntN(12), math.Pow(100, float64(seed%7))
		rows := classes * []int{2, 5, 40}[seed%3]
		t.Run(fmt.Sprintf("%dx%d,K=%d,condition=%g", rows, columns, classes, condition), func(t *testing.T) {
			t.Parallel()
			f(t, random, clouds(random, rows, columns, classes).mixed(random, condition), condition)
		})
	}
}

func TestPredictionsIgnoreHowTheTableIsWritten(t *testing.T) {
	eachProblem(t, func(t *testing.T, random *rand.Rand, s sample, condition float64) {
		n := len(s.rows[0])
		units, order := clouds(random, 1, n, 1).rows[0], random.Perm(n)
		rescaled := s.mapped(func(_ int, row []float64) []float64 {
			for j := range row {
				row[j] *= math.Exp(8 * units[j])
			}
			return row
		})
		reordered := s.mapped(func(_ int, row []float64) []float64 { return matrix.FromSlice(1, n, row).Select(nil, order).Row(0) })
		shuffled, renamed := s.subset(random.Perm(len(s.rows))), s
		renamed.labels = nil
		for _, label := range s.labels {
			renamed.labels = append(renamed.labels, string('z'-rune(label[0]-'a')))
		}
		for _, spec := range everySpec() {
			m := s.fit(t, spec)
			want, tolerance := s.posteriors(t, m), toleranceFor(spec, max(1e-9, 1e-12*min(condition, 1e9)))
			if !want.Finite() {
				t.Fatalf("%+v: posteriors are not finite", spec)
			}
			wantSame(t, []any{"units", spec}, rescaled.posteriors(t, rescaled.fit(t, spec)), want, tolerance)
			wantSame(t, []any{"row order", spec}, s.posteriors(t, shuffled.fit(t, spec)), want, tolerance)
			backwards := []int{3, 2, 1, 0}[4-want.Cols():]
			wantSame(t, []any{"names", spec}, s.posteriors(t, renamed.fit(t, spec)).Select(nil, backwards), want, tolerance)
			// Which of some nearly dependent columns is dropped does follow their order.
			if other := reordered.fit(t, spec); len(m.Used()) == n && len(other.Used()) == n {
				wantSame(t, []any{"column order", spec}, reordered.posteriors(t, other), want, tolerance)
			}
		}
	})
}

func TestAffineInvariance(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 7))
		classes := 2 + random.IntN(3)
		s := clouds(random, 50*classes, 2+random.IntN(8), classes)
		mapped := s.mixed(random, math.Pow(10, float64(seed%6)))
		for _, spec := range bothGaussians {
			for _, spec.Reducer = range []string{"none", "fd", "ld"} {
				wantSame(t, spec, mapped.posteriors(t, mapped.fit(t, spec)), s.posteriors(t, s.fit(t, spec)), 1e-8)
			}
		}
	}
}

func TestSaveAndLoadChangeNothing(t *testing.T) {
	eachProblem(t, func(t *testing.T, _ *rand.Rand, s sample, _ float64) {
		for _, spec := range everySpec() {
			m := s.fit(t, spec)
			file := saved(m)
			loaded := must(model.Load(bytes.NewReader(file)))
			wantSame(t, spec, s.posteriors(t, loaded), s.posteriors(t, m), 0)
			wantSame(t, spec, must(loaded.Transform(matrix.FromRows(s.rows))), must(m.Transform(matrix.FromRows(s.rows))), 0)
			if !bytes.Equal(saved(loaded), file) {
				t.Errorf("%+v: saving again gives another file", spec)
			}
		}
	})
}

func (s sample) csv() string {
	var text strings.Builder
	for j := range s.rows[0] {
		fmt.Fprintf(&text, "x%d,", j)
	}
	text.WriteString("class\n")
	for i, row := range s.rows {
		for _, x := range row {
			fmt.Fprintf(&text, "%v,", x)
		}
		text.WriteString(s.labels[i] + "\n")
	}
	return text.String()
}

// mergedShards summarises each text, through a moments file, and merges them.
func mergedShards(t *testing.T, texts ...string) (*model.Summary, error) {
	var parts []*model.Summary
	for _, text := range texts {
		var file bytes.Buffer
		if err := must(model.Summarize(t.Context(), textSource(text, dataset.Options{Shard: true}))).WithRows().Save(&file); err != nil {
			t.Fatal(err)
		}
		parts = append(parts, must(model.LoadSummary(&file)))
	}
	return model.Merge(parts...)
}

func TestMergedShardsEqualOnePass(t *testing.T) {
	eachProblem(t, func(t *testing.T, random *rand.Rand, s sample, condition float64) {
		order := random.Perm(len(s.rows))
		cut := 2 + random.IntN(len(order)-2)
		merged := must(mergedShards(t, s.subset(order[:1]).csv(), "", s.subset(order[1:cut]).csv(), s.subset(order[cut:]).csv()))
		for _, spec := range everySpec() {
			spec.Shrink, spec.Pool = stats.Fixed(0.1), stats.Fixed(0.2) // Held-out rows would choose for one pass.
			m, err := merged.Fit(t.Context(), spec)
			if must(classify.Lookup(spec.Classifier)).HoldsRows {
				wantError(t, err, "needs the training rows")
				continue
			}
			wantSame(t, spec, s.posteriors(t, must(m, err)), s.posteriors(t, s.fit(t, spec)), toleranceFor(spec, max(1e-9, 1e-12*min(condition, 1e9))))
			spec.Shrink, spec.Pool = stats.Amount{}, stats.Amount{}
			got, want := must(merged.Fit(t.Context(), spec)), must(must(mergedShards(t, s.csv())).Fit(t.Context(), spec))
			wantSame(t, spec, s.posteriors(t, got), s.posteriors(t, want), toleranceFor(spec, max(1e-9, 1e-12*min(condition, 1e9))))
		}
	})
}

func TestShardsWithOtherCategories(t *testing.T) {
	const header, first, second = "x,colour,class\n", "1,red,a\n2,red,a\n4,tan,a\n3,tan,b\n5,red,b\n", "7,blue,c\n6,tan,c\n8,blue,b\n9,tan,c\n2,blue,a\n"
	m := must(must(mergedShards(t, header+first, header, header+second)).Fit(t.Context(), model.Spec{}))
	whole := must(model.Fit(t.Context(), textSource(header+first+second, dataset.Options{}), model.Spec{}))
	if !slices.Equal(m.Inputs(), whole.Inputs()) {
		t.Fatalf("inputs %q; want %q", m.Inputs(), whole.Inputs())
	}
	probe := sample{rows: [][]float64{{4, 1, 0, 0}, {5, 0, 1, 0}, {6, 0, 0, 1}}}
	wantSame(t, "shards", probe.posteriors(t, m), probe.posteriors(t, whole), 1e-12)

	_, err := mergedShards(t, header+first, "z,colour,class\n"+second)
	wantError(t, err, `"z"`)
}

func TestSameBitsOnAnyNumberOfCores(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(8, 8)), 4000, 40, 3)
	spec := model.Spec{Reducer: "chernoff", Dim: 2, Classifier: "quadratic"}
	want := saved(s.fit(t, spec))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		if !bytes.Equal(saved(s.fit(t, spec)), want) {
			t.Errorf("the model differs on %d cores", cores)
		}
	}
}

// So many rows go to a core in runs of several blocks.
func TestManyRowsGetTheAnswersOfSingleOnes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const count = 20_001
	s := clouds(rand.New(rand.NewPCG(1, 2)), count, 6, 3)
	m := s.mapped(func(_ int, row []float64) []float64 { return row[1:5] }).fit(t, model.Spec{Reducer: "ld", Classifier: "quadratic"})
	rows := matrix.FromRows(s.rows).View(0, 1, count, 4)
	for i := 0; i < count; i += 997 {
		rows.Set(i, 1, math.Inf(1))
	}
	answers := func(rows *matrix.Dense) (classes []int, posteriors, axes *matrix.Dense) {
		out := model.Results{Class: make([]int, rows.Rows()), Posteriors: matrix.New(rows.Rows(), 3)}
		must(0, m.PredictRows(t.Context(), out, rows))
		return out.Class, out.Posteriors, must(m.Transform(rows))
	}
	same := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
	classes, posteriors, axes := answers(rows)
	for i := range count {
		class, p, y := answers(rows.View(i, 0, 1, 4))
		if class[0] != classes[i] || !slices.EqualFunc(p.Row(0), posteriors.Row(i), same) || !slices.EqualFunc(y.Row(0), axes.Row(i), same) {
			t.Fatalf("row %d alone gives %d, %v and %v; among many, %d, %v and %v", i, class[0], p, y, classes[i], posteriors.Row(i), axes.Row(i))
		}
	}
}

func TestWideLinearModelKeepsNoBasis(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(9, 9)), 30, 2000, 3)
	m := s.fit(t, model.Spec{})
	if size := len(saved(m)); m.Dim() != 2 || size > 20*(11+10)*2000 { // The filling takes ten.
		t.Errorf("the model works in %d dimensions and takes %d bytes; want 2, and about 20 rows of 2000 numbers", m.Dim(), size)
	}
	_, err := m.WithRejection(0.01)
	wantError(t, err, "more columns")
}
