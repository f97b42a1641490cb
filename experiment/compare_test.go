package experiment_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// Aeberhard, Coomans and de Vel published these counts.
func TestWineLeaveOneOut(t *testing.T) {
	specs := []model.Spec{{}, {Classifier: "quadratic"}}
	results := must(experiment.CrossValidate(t.Context(), example("wine", "cultivar"), specs, experiment.Plan{Folds: experiment.LeaveOneOut}))
	near(t, "linear errors", results[0].Error*178, 2, 1e-9)
	near(t, "quadratic errors", results[1].Error*178, 1, 1e-9)
}

func TestCrossValidationEqualsRefitting(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	data := draw(1, 4, 1.5, 12, 18, 6)
	for i := range data.rows {
		data.Weights = append(data.Weights, float64(1+i%3))
	}
	grouped := data
	for i := range data.rows {
		grouped.Groups = append(grouped.Groups, strconv.Itoa(i%5))
	}
	specs := []model.Spec{
		{}, {Classifier: "quadratic", Unbiased: true}, {Reducer: "ld", Dim: 2, Classifier: "knn"},
		{Reducer: "fd", Dim: 1, Shrink: stats.Fixed(0.3)}, {Select: 2},
	}
	thirds := slices.Concat(runs(4), runs(6), runs(2))
	for name, c := range map[string]struct {
		table
		plan experiment.Plan
		fold func(i int) int
	}{
		"rows":   {data, experiment.Plan{Folds: experiment.LeaveOneOut}, func(i int) int { return i }},
		"groups": {grouped, experiment.Plan{Folds: experiment.LeaveOneOut}, func(i int) int { return i % 5 }},
		"dealt":  {grouped, experiment.Plan{Folds: 5, Repeats: 2}, func(i int) int { return i % 5 }},
		"blocks": {data, experiment.Plan{Folds: 3, Split: experiment.Blocks}, func(i int) int { return thirds[i] }},
	} {
		for j, spec := range specs {
			var total, wrong, surprise float64
			var classWeight, classWrong [3]float64
			for i, row := range c.rows {
				m, w := c.without(t, spec, func(other int) bool { return c.fold(other) == c.fold(i) }), c.Weights[i]
				k := must(strconv.Atoi(c.labels[i]))
				total, classWeight[k], surprise = total+w, classWeight[k]+w, surprise-w*math.Log(max(1e-15, must(m.Posteriors(row))[k]))
				if must(m.Predict(row)) != c.labels[i] {
					wrong, classWrong[k] = wrong+w, classWrong[k]+w
				}
			}
			balanced := (classWrong[0]/classWeight[0] + classWrong[1]/classWeight[1] + classWrong[2]/classWeight[2]) / 3
			for metric, want := range map[experiment.Metric]float64{experiment.Balanced: balanced, experiment.LogLoss: surprise / total} {
				c.plan.Metric = metric
				result := must(experiment.CrossValidate(t.Context(), c.source(), specs, c.plan))[j]
				near(t, fmt.Sprint(name, " error of ", spec), result.Error, wrong/total, 1e-12)
				near(t, fmt.Sprint(name, " ", metric, " of ", spec), result.Loss, want, 1e-9)
			}
		}
	}
}

// runs returns 0, 1 and 2, each that many times.
func runs(length int) []int {
	return slices.Concat(slices.Repeat([]int{0}, length), slices.Repeat([]int{1}, length), slices.Repeat([]int{2}, length))
}

// More rows than one pass gathers folds for.
func TestLeaveOneOutInSeveralPasses(t *testing.T) {
	data, wrong := draw(2, 2, 1, 300, 400), 0.0
	for i, row := range data.rows {
		if must(data.without(t, model.Spec{}, func(j int) bool { return i == j }).Predict(row)) != data.labels[i] {
			wrong++
		}
	}
	result := must(experiment.CrossValidate(t.Context(), data.source(), []model.Spec{{}}, experiment.Plan{Folds: experiment.LeaveOneOut}))[0]
	rate := wrong / 700
	near(t, "error", result.Error, rate, 1e-12)
	near(t, "standard error", result.StandardError, math.Sqrt(rate*(1-rate)/699), 0.002)
}

type scoreFunc func(scores, rows *matrix.Dense)

func (f scoreFunc) Score(scores, rows *matrix.Dense) { f(scores, rows) }

func init() {
	register := func(name string, train func(*classify.Training) (scoreFunc, error)) {
		classify.Register(classify.Method{Name: name, Train: func(_ context.Context, t *classify.Training) (classify.Classifier, error) { return train(t) }})
	}
	register("refuses", func(*classify.Training) (scoreFunc, error) { return nil, errors.New("no") })
	register("panics-early", func(*classify.Training) (scoreFunc, error) { panic("early") })
	register("panics-late", func(*classify.Training) (scoreFunc, error) { return func(_, _ *matrix.Dense) { panic("late") }, nil })
	register("gives-nan", func(*classify.Training) (scoreFunc, error) {
		return func(scores, _ *matrix.Dense) { scores.Scale(math.NaN()) }, nil
	})
	register("rules-out-the-first", func(*classify.Training) (scoreFunc, error) {
		return func(scores, _ *matrix.Dense) {
			scores.Zero()
			scores.Set(0, 0, math.Inf(-1))
		}, nil
	})
	register("panics-far-out", func(*classify.Training) (scoreFunc, error) {
		return func(scores, rows *matrix.Dense) {
			if scores.Zero(); rows.Norm() > 200 {
				panic("far out")
			}
		}, nil
	})
	register("wants-a-fifth", func(t *classify.Training) (scoreFunc, error) {
		if share := t.Classes.Shares()[0]; math.Abs(share-0.2) > 1e-12 {
			return nil, fmt.Errorf("the first class has the share %v", share)
		}
		return func(scores, _ *matrix.Dense) { scores.Zero() }, nil
	})
}

func TestRulingOutEveryPossibleClassIsAnError(t *testing.T) {
	m := must(model.Fit(t.Context(), draw(3, 2, 1, 20, 20).source(), model.Spec{Classifier: "rules-out-the-first"}))
	if posteriors := must(m.Posteriors([]float64{0, 0})); posteriors[1] != 1 {
		t.Errorf("the posteriors are %v; want 0 and 1", posteriors)
	}
	posteriors, err := must(m.WithPriors(map[string]float64{"0": 1, "1": 0})).Posteriors([]float64{0, 0})
	if err == nil || !strings.Contains(err.Error(), "-Inf") {
		t.Errorf("got %v, %v; want an error", posteriors, err)
	}
}

func TestFoldsAreStratified(t *testing.T) {
	result := must(experiment.CrossValidate(t.Context(), draw(3, 2, 1, 20, 80).source(), []model.Spec{{Classifier: "wants-a-fifth"}}, experiment.Plan{Repeats: 3}))[0]
	if result.Err != nil || math.Abs(result.Error-0.2) > 1e-12 || result.StandardError > 1e-12 {
		t.Errorf("%+v; want the error 0.2 in every fold", result)
	}
}

func TestBrokenClassifiersFailAlone(t *testing.T) {
	c := must(experiment.Compare(t.Context(), example("iris", ""), experiment.CompareOptions{
		Reducers: []string{"none"}, Classifiers: []string{"refuses", "panics-early", "linear", "panics-late", "gives-nan"},
	}))
	if len(c.Results) != 1 || c.Best.Classifier != "linear" || len(c.Failures) != 4 {
		t.Fatalf("results %+v, failures %+v", c.Results, c.Failures)
	}
	for i, want := range []string{"no", "early", "late", "NaN"} {
		if !strings.HasSuffix(c.Failures[i].Reason, want) {
			t.Errorf("failure %q; want it to end with %q", c.Failures[i].Reason, want)
		}
	}
}

// One classifier is refused by the second fold alone, and one by the last rows alone.
// With the rest they make more verdicts than are kept at a time.
func TestLateFailuresLeaveOtherCandidatesAlone(t *testing.T) {
	data, plan := draw(5, 2, 1, 8000, 31_999), experiment.Plan{Folds: 2, Split: experiment.Blocks}
	for i := range 40 { // Fewer would be taken as wild.
		data.rows[len(data.rows)-1-i][1] = 1000
	}
	for i := range 4000 { // The folds then differ in error.
		data.rows[i][0] += 0.5
	}
	specs := []model.Spec{{Classifier: "wants-a-fifth"}, {Classifier: "panics-far-out"}}
	for i := range 8 {
		specs = append(specs, model.Spec{Classifier: "quadratic", Pool: stats.Fixed(float64(i) / 8)})
	}
	results := must(experiment.CrossValidate(t.Context(), data.source(), specs, plan))
	for i, want := range []string{"the share", "far out"} {
		if err := results[i].Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v; want %q", specs[i].Classifier, err, want)
		}
	}
	for i := 2; i < len(specs); i++ {
		alone := must(experiment.CrossValidate(t.Context(), data.source(), specs[i:i+1], plan))[0]
		near(t, fmt.Sprint("the error of ", specs[i]), results[i].Error, float64(alone.Error), 0)
	}
}

func TestAFailureAmongManyRowsIsNotLost(t *testing.T) {
	data := draw(6, 2, 1, 100, 100)
	m, rows := must(model.Fit(t.Context(), data.source(), model.Spec{Classifier: "panics-far-out"})), matrix.New(1_000_000, 2)
	rows.Set(0, 0, 1000)
	if err := m.PredictRows(t.Context(), model.Results{Class: make([]int, rows.Rows())}, rows); err == nil {
		t.Error("the first row's failure was not reported")
	}
}

func TestSmallClasses(t *testing.T) {
	for _, sizes := range [][]int{{20, 3, 1}, {20, 1}, {2, 2}} {
		c := must(experiment.Compare(t.Context(), draw(4, 3, 50, sizes...).source(), experiment.CompareOptions{}))
		rows, single := float64(c.Rows), 0.0
		if slices.Contains(sizes, 1) {
			single = 1 // No fold that holds it out can know its class.
		}
		near(t, fmt.Sprint("errors for ", sizes), c.Best.Error*rows, single, 1e-9)
		if len(c.Failures) > 0 {
			t.Errorf("%v: failures %+v", sizes, c.Failures)
		}
	}
}

func TestHonestEstimateIsChanceOnNoise(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	const trials = 40
	var best, honest float64
	for seed := range uint64(trials) {
		c := must(experiment.Compare(t.Context(), draw(seed, 5, 0, 30, 30).source(), experiment.CompareOptions{}))
		best, honest = best+c.Results[0].Error/trials, honest+float64(c.Honest.Mean)/trials
	}
	near(t, "the mean honest estimate", honest, 0.5, 0.03) // three standard errors
	if best > 0.44 {
		t.Errorf("the best error averages %v; it should look better than chance", best)
	}
}

func TestNeighbouringRowsAreNoticed(t *testing.T) {
	independent := draw(5, 12, 0.5, 100, 100)
	alike := draw(5, 12, 0.5, 100, 100)
	for i, row := range alike.rows { // Each subject gives ten near copies.
		for j := range row {
			row[j] = independent.rows[i/10*10][j] + row[j]/10
		}
	}
	o := experiment.CompareOptions{Reducers: []string{"none"}}
	if c := must(experiment.Compare(t.Context(), alike.source(), o)); !c.Dependent {
		t.Errorf("shuffled %v, blocks %v; want a warning", c.Best.Error, c.Blocks.Error)
	}
	if c := must(experiment.Compare(t.Context(), independent.source(), o)); c.Dependent {
		t.Errorf("shuffled %v, blocks %v; want no warning", c.Best.Error, c.Blocks.Error)
	}
}

func TestComparisonHoldsTogether(t *testing.T) {
	test := draw(7, 4, 2, 50, 50, 50)
	run := func() *experiment.Comparison {
		return must(experiment.Compare(t.Context(), draw(6, 4, 2, 40, 40, 40).source(), experiment.CompareOptions{Test: test.source()}))
	}
	c := run()
	near(t, "the best's test error", *c.Best.TestError, must(experiment.Evaluate(t.Context(), c.Model, test.source())).Error, 1e-12)
	near(t, "its confusion", matrix.FromRows(c.Confusion).Trace(), 120*(1-c.Best.Error), 1e-9)
	if s, lowest := c.Best, c.Results[0]; s.Dim != 1 || s.Classifier != "linear" || s.Error > lowest.Error+lowest.StandardError {
		t.Errorf("the best is %+v; the classes differ along one line, by their means", s)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	again := run()
	if diff := cmp.Diff(c.Results, again.Results, cmp.AllowUnexported(stats.Amount{})); diff != "" || c.Honest != again.Honest {
		t.Errorf("on five cores: %s", diff)
	}
}

func TestCompareRefusals(t *testing.T) {
	oneGroup := draw(8, 2, 1, 3, 3)
	oneGroup.Columns = dataset.Columns{Groups: slices.Repeat([]string{"g"}, 6)}
	for want, o := range map[string]experiment.CompareOptions{
		"one group":          {},
		"only one":           {Plan: experiment.Plan{Split: experiment.Blocks}},
		"Plan.Folds is 1":    {Plan: experiment.Plan{Folds: 1}},
		"Plan.Repeats needs": {Plan: experiment.Plan{Folds: experiment.LeaveOneOut, Repeats: 2}},
		`mean "linear"`:      {Classifiers: []string{"linaer"}},
	} {
		if _, err := experiment.Compare(t.Context(), oneGroup.source(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v; want one with %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	o := experiment.CompareOptions{Progress: func(_, _ int64) { cancel() }}
	if _, err := experiment.Compare(ctx, example("iris", ""), o); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestFoldWithNothingToLearnGuessesItsLargestClass(t *testing.T) {
	data := table{rows: [][]float64{{0}, {0}, {0}, {0}, {0}, {0}, {0}, {1}}, labels: []string{"a", "a", "a", "a", "b", "b", "b", "b"}}
	plan := experiment.Plan{Folds: experiment.LeaveOneOut, Metric: experiment.LogLoss}
	got := must(experiment.CrossValidate(t.Context(), data.source(), []model.Spec{{}}, plan))[0]
	want := -math.Log(3.0 / 7) // Without the last row, only the shares are left.
	for i, label := range data.labels[:7] {
		m := data.without(t, model.Spec{}, func(j int) bool { return j == i })
		want -= math.Log(must(m.Posteriors(data.rows[i]))[slices.Index(m.Classes(), label)])
	}
	near(t, "the log loss", got.Loss, want/8, 1e-12)
}

func TestComparisonSaysWhatItHeldOut(t *testing.T) {
	data, o := draw(3, 2, 30, 30, 30), experiment.CompareOptions{Reducers: []string{"none"}}
	for i := range data.rows {
		data.Groups, data.Weights = append(data.Groups, strconv.Itoa(i%3)), append(data.Weights, 5)
	}
	c := must(experiment.Compare(t.Context(), data.source(), o))
	if c.Groups != 3 || c.Plan.Folds != 3 {
		t.Errorf("%d groups in %d folds; want 3 in 3", c.Groups, c.Plan.Folds)
	}
	near(t, "the confusion matrix's rows, whatever the weights' scale", c.Confusion[0][0], 30, 1e-12)
	near(t, "the upper end for no errors in 3 groups", c.Honest.High, 0.5615, 1e-4) // R's prop.test(0, 3, correct = FALSE)
}

// An ending tells whether a stream was read so far. One read may outlast a scan that fails.
type ending struct{ reached atomic.Bool }

func (e *ending) Read([]byte) (int, error) {
	e.reached.Store(true)
	return 0, io.EOF
}

func TestLongStreamIsRefusedBeforeItsEnd(t *testing.T) {
	var end ending
	rows := strings.NewReader("x,class\n" + strings.Repeat("0.50000000000000000000,a\n1.50000000000000000000,b\n", 1_200_000))
	_, err := experiment.Compare(t.Context(), must(dataset.Open("-", dataset.Options{Stdin: io.MultiReader(rows, &end)})), experiment.CompareOptions{})
	if err == nil || !strings.Contains(err.Error(), "save it as a file") || end.reached.Load() {
		t.Errorf("error %v; the end was reached: %v", err, end.reached.Load())
	}
}

func TestLongRowsAreScoredAsRefittingWould(t *testing.T) {
	data := draw(9, 1100, 0, 7, 6)
	for i := range data.rows {
		data.Weights = append(data.Weights, float64(1+i%3))
	}
	spec := model.Spec{Classifier: "diagonal-linear", Shrink: stats.Fixed(0.5)}
	var want, total float64
	for i, label := range data.labels {
		m := data.without(t, spec, func(j int) bool { return j == i })
		want -= data.Weights[i] * math.Log(max(1e-15, must(m.Posteriors(data.rows[i]))[slices.Index(m.Classes(), label)]))
		total += data.Weights[i]
	}
	plan := experiment.Plan{Folds: experiment.LeaveOneOut, Metric: experiment.LogLoss}
	near(t, "the log loss", must(experiment.CrossValidate(t.Context(), data.source(), []model.Spec{spec}, plan))[0].Loss, want/total, 1e-9)
}
