package experiment_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
)

func only(classifiers ...string) experiment.CompareOptions {
	return experiment.CompareOptions{Reducers: []string{"none"}, Classifiers: classifiers}
}

func TestCopiesAndSubjectsDoNotFlatter(t *testing.T) {
	for want, k := range map[string]kindOfTable{
		"copies of a row": {units: 150, columns: 6, share: 0.5, rows: 2},
		`"patient_id"`:    {units: 150, columns: 6, share: 0.5, rows: 3, spread: 0.05},
	} {
		for _, uncalibrated := range []bool{false, true} {
			o := only("knn:k=1")
			o.Uncalibrated = uncalibrated
			c := must(experiment.Compare(t.Context(), recordsOf(k.draw(rand.New(rand.NewPCG(1, 1)), k.units, k.rows)), o))
			near(t, want, c.Honest.Mean, 0.5, 0.1)
			if c.Groups != k.units || !strings.Contains(fmt.Sprint(c.Notes), want) || !warns(c.Warnings, experiment.ChanceWarning) {
				t.Errorf("%d groups, with the notes %v and the warnings %v", c.Groups, c.Notes, c.Warnings)
			}
		}
	}
}

func TestASearchOfALongTableWithSomeCopiesStaysHonest(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	data := draw(11, 3, 0, 600, 600)
	data.rows, data.labels = append(data.rows, data.rows[450:750]...), append(data.labels, data.labels[450:750]...)
	c := must(experiment.Compare(t.Context(), data.source(), experiment.CompareOptions{}))
	near(t, "the honest estimate", c.Honest.Mean, 0.5, 0.04)
	isOther := func(r experiment.Result) bool { return !strings.HasPrefix(r.Classifier, "kernel") }
	if kernels := slices.DeleteFunc(c.Results, isOther); len(kernels) != 6 || kernels[0].Error < 0.45 {
		t.Errorf("the kernels are %+v", kernels)
	}
}

// The class is the parity of three dice, so only a row's equals can tell it.
func TestRowsThatRepeatByNatureKeepTheirError(t *testing.T) {
	var data table
	random := rand.New(rand.NewPCG(2, 2))
	for range 600 {
		a, b, c := random.IntN(3), random.IntN(3), random.IntN(3)
		data.rows = append(data.rows, []float64{float64(a), float64(b), float64(c)})
		data.labels = append(data.labels, strconv.Itoa((a+b+c)%2))
	}
	c := must(experiment.Compare(t.Context(), data.source(), only("knn:k=1")))
	if c.Best.Error > 0 || c.Groups > 0 || len(c.Warnings) > 0 {
		t.Errorf("the error is %v, with %d groups and the warnings %v", c.Best.Error, c.Groups, c.Warnings)
	}
}

func TestALeakIsNamed(t *testing.T) {
	var random *rand.Rand
	for name, leak := range map[string]func(class int) any{
		"code":    func(class int) any { return []int{1, 3, 2, 2}[2*class+random.IntN(2)] },
		"text":    func(class int) any { return []string{"paid", "current", "default", "late"}[2*class+random.IntN(2)] },
		"amount":  func(class int) any { return float64(class) * (1 + random.ExpFloat64()) },
		"missing": func(class int) any { return []any{random.NormFloat64(), nil}[class] },
	} {
		random = rand.New(rand.NewPCG(3, 3))
		header, records := kindOfTable{columns: 4, share: 0.3, gap: 0.5}.draw(random, 200, 1)
		for i, record := range records {
			records[i] = append(record, leak(strings.Index("ab", record[0].(string))))
		}
		c := must(experiment.Compare(t.Context(), recordsOf(append(header, name), records), only("linear")))
		named := func(w experiment.Warning) bool { return w.Kind == "leak" && slices.Equal(w.Columns, []string{name}) }
		if !slices.ContainsFunc(c.Warnings, named) {
			t.Errorf("%s: the warnings are %v", name, c.Warnings)
		}
	}
	for _, easy := range []*dataset.Source{example("iris", ""), example("wine", "cultivar"), example("breast-cancer", "diagnosis")} {
		if c := must(experiment.Compare(t.Context(), easy, only("linear"))); len(c.Warnings) > 0 {
			t.Errorf("an easy table gets %v", c.Warnings)
		}
	}
}

func TestARareClassThatIsNeverFoundIsSaidToBe(t *testing.T) {
	data := draw(4, 2, 0.9, 1940, 60).source()
	c := must(experiment.Compare(t.Context(), data, only("linear")))
	near(t, "the baseline", c.BaselineError, 0.03, 1e-12)
	if len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0].Text, `always answering "0"`) ||
		!strings.Contains(c.Warnings[0].Text, "Decision.Threshold") {
		t.Errorf("the warnings are %v", c.Warnings)
	}
	near(t, "its area", c.RareClasses()[0].AUC, 0.7377, 0.08) // Φ(0.9/√2)
	for seed := range uint64(10) {                            // Their errors equal the baseline's, but for rounding.
		if c := must(experiment.Compare(t.Context(), draw(seed, 2, 0, 285, 15).source(), only("linear", "quadratic"))); !warns(c.Warnings, "chance") {
			t.Errorf("noise gets the warnings %v", c.Warnings)
		}
	}
	o := only("linear")
	o.Decision.EqualPriors = true
	if c = must(experiment.Compare(t.Context(), data, o)); len(c.Warnings) > 0 || c.PerClass[1].Recall < 0.5 {
		t.Errorf("with equal priors, it finds %v, with the warnings %v", c.PerClass[1].Recall, c.Warnings)
	}
}

// heldOut returns a copy of each held-out row.
func heldOut(t *testing.T, c *experiment.Comparison) (rows []experiment.HeldOutRow) {
	must(0, c.HeldOutRows(t.Context(), func(row *experiment.HeldOutRow) error {
		rows = append(rows, *row)
		return nil
	}))
	return rows
}

func TestWhatIsCrossValidatedIsWhatIsSaved(t *testing.T) {
	data := draw(5, 3, 1.2, 45, 15)
	costs := map[string]map[string]float64{"0": {"0": 0, "1": 1}, "1": {"0": 7, "1": 0}}
	for name, d := range map[string]model.Decision{
		"priors": {Priors: map[string]float64{"0": 1, "1": 3}}, "costs": {Costs: costs},
		"threshold": {Threshold: 0.2}, "both": {Positive: "0", Threshold: 0.7, Costs: costs},
	} {
		for _, uncalibrated := range []bool{true, false} {
			o := only("linear")
			o.Decision, o.Uncalibrated, o.Folds = d, uncalibrated, experiment.LeaveOneOut
			c := must(experiment.Compare(t.Context(), data.source(), o))
			var wrong [2]float64
			for i, row := range heldOut(t, c) {
				m := must(data.without(t, c.Best.Spec, func(j int) bool { return j == i }).WithDecision(d))
				// Calibration takes the whole table's shares, where a fold lacks one row of sixty.
				near(t, name, row.Posteriors[1], must(m.Posteriors(data.rows[i]))[1], map[bool]float64{true: 1e-9, false: 0.03}[uncalibrated])
				if uncalibrated && row.Predicted != must(m.Predict(data.rows[i])) || row.Number != int64(i+1) {
					t.Errorf("%s: row %d is %+v", name, i, row)
				}
				if row.Predicted != row.Actual {
					wrong[i/45]++
				}
			}
			want := map[string]float64{
				"priors": wrong[0]/45/4 + wrong[1]/15*3/4, "threshold": (wrong[0] + 4*wrong[1]) / 60,
				"costs": (wrong[0] + 7*wrong[1]) / 60, "both": (wrong[0] + 7*wrong[1]) / 60,
			}[name]
			near(t, fmt.Sprint("the cost with ", name, " ", uncalibrated), c.Best.Loss, want, 1e-9)
			plain := must(must(model.Fit(t.Context(), data.source(), c.Best.Spec)).WithDecision(d))
			for _, row := range data.rows {
				if must(c.Model.Predict(row)) != must(plain.Predict(row)) {
					t.Fatalf("%s: the saved model decides otherwise", name)
				}
			}
		}
	}
}

func TestTheAreaAndThresholdsFollowFromTheHeldOutRows(t *testing.T) {
	o := only("linear")
	o.Metric, o.Uncalibrated = experiment.AUC, true
	c := must(experiment.Compare(t.Context(), draw(6, 2, 1, 140, 60).source(), o))
	rows, misranked := heldOut(t, c), 0.0
	for _, negative := range rows[:140] {
		for _, positive := range rows[140:] {
			if positive.Posteriors[1] < negative.Posteriors[1] {
				misranked++
			}
		}
	}
	near(t, "1 less the area", c.Best.Loss, misranked/140/60, 1e-9)
	for _, at := range c.Thresholds {
		var flagged [2]float64
		for i, row := range rows {
			if row.Posteriors[1] > at.Threshold {
				flagged[i/140]++
			}
		}
		near(t, "sensitivity", at.Sensitivity, flagged[1]/60, 1e-9)
		near(t, "specificity", at.Specificity, 1-flagged[0]/140, 1e-9)
		near(t, "the share flagged", at.Flagged, (flagged[0]+flagged[1])/200, 1e-9)
		near(t, "the error", at.Cost, (flagged[0]+60-flagged[1])/200, 1e-9)
	}
	observed := 0.0
	for _, bin := range c.Reliability {
		observed += bin.Share * bin.Observed
	}
	near(t, "the positive share, over the bins", observed, 0.3, 1e-9)
}

func TestEachFoldHasItsLoss(t *testing.T) {
	plan := experiment.Plan{Folds: 4, Repeats: 2}
	r := must(experiment.CrossValidate(t.Context(), draw(7, 2, 1, 40, 40).source(), []model.Spec{{}}, plan))[0]
	mean := 0.0
	for _, loss := range r.FoldLosses {
		mean += loss / 8
	}
	if near(t, "their mean", mean, r.Loss, 1e-12); len(r.FoldLosses) != 8 || slices.Min(r.FoldLosses) == slices.Max(r.FoldLosses) {
		t.Errorf("the folds' losses are %v", r.FoldLosses)
	}
}

// Shuffling single rows would find each subject's rows alike, and call that signal.
func TestPermutationsMoveLabelsBetweenSubjects(t *testing.T) {
	o := only("knn:k=1")
	o.Permutations, o.Folds = 19, 3
	small, k := 0, kindOfTable{columns: 4, share: 0.5, spread: 0.1}
	for seed := range uint64(20) {
		c := must(experiment.Compare(t.Context(), recordsOf(k.draw(rand.New(rand.NewPCG(seed, 8)), 12, 6)), o))
		if c.Permutation.P <= 0.1 {
			small++
		} else if !warns(c.Warnings, experiment.ChanceWarning) {
			t.Errorf("p is %v, and there is no warning", c.Permutation.P)
		}
	}
	k.gap = 4
	c := must(experiment.Compare(t.Context(), recordsOf(k.draw(rand.New(rand.NewPCG(0, 8)), 20, 6)), o))
	if small > 5 || *c.Permutation != (experiment.Permutation{Count: 19, P: 0.05}) {
		t.Errorf("%d of 20 tables of noise have p ≤ 0.1, and one with signal %+v", small, c.Permutation)
	}
}

func TestADescriptionClaimsNothingOfNoise(t *testing.T) {
	for name, d := range map[string]*experiment.Description{
		"wide":     describe(t, draw(9, 200, 0, 20, 20).source(), model.Spec{}),
		"selected": describe(t, draw(9, 60, 0, 100, 100).source(), model.Spec{Select: 5}),
		"copies":   describe(t, recordsOf(kindOfTable{columns: 20, share: 0.5}.draw(rand.New(rand.NewPCG(9, 9)), 100, 4)), model.Spec{}),
	} {
		if d.Axes[0].Wilks != nil || d.Pairs != nil || d.Channel.Bits > 0.05 || !warns(d.Warnings, experiment.ChanceWarning) {
			t.Errorf("%s: %+v, %+v, %v", name, d.Axes[0].Wilks, d.Channel, d.Warnings)
		}
	}
}

func TestPicturesOfWideNoiseShowNoSeparation(t *testing.T) {
	c := must(experiment.Compare(t.Context(), draw(9, 300, 0, 40, 40).source(), only("linear")))
	for _, p := range must(c.Pictures(t.Context())) {
		if gap := math.Abs(p.Classes[0].Mean[0] - p.Classes[1].Mean[0]); !p.HeldOut || gap > 1 {
			t.Errorf("%s parts the classes by %v deviations", p.Reducer, gap)
		}
	}
}

// The wanted values are R's 1/diag(solve(cov2cor(W))).
func TestToleranceAgreesWithR(t *testing.T) {
	d := describe(t, example("iris", ""), model.Spec{})
	for j, want := range []float64{0.3479930045, 0.6088593828, 0.3651261527, 0.6493138478} {
		near(t, d.Columns[j], d.Tolerance[j], want, 1e-9)
	}
}

func TestASearchBlendsOnlyWhereThatHelps(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	o := experiment.CompareOptions{Folds: 5}
	if c := must(experiment.Compare(t.Context(), draw(10, 5, 2, 300, 300).source(), o)); c.Best.Classifier != "linear" {
		t.Errorf("for Gaussians of one spread, it recommends %+v", c.Best.Spec)
	}
	data := example("breast-cancer", "diagnosis")
	c := must(experiment.Compare(t.Context(), data, o))
	var spec model.Spec
	must(0, json.Unmarshal(must(json.Marshal(c.Best)), &spec))
	row := c.Model.Means().Row(0)
	refitted := must(model.Fit(t.Context(), data, spec))
	near(t, "the refitted posterior", must(refitted.Posteriors(row))[0], must(c.Model.Posteriors(row))[0], 1e-9)
	o.Simple = true
	if simple := must(experiment.Compare(t.Context(), data, o)); c.Simple == nil || simple.Best.Spec != c.Simple.Spec {
		t.Errorf("Simple gives %+v, where the search promised %+v", simple.Best, c.Simple)
	}
}
