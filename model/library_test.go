package model_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
)

func TestSummaryTakesRowsInAnyBatch(t *testing.T) {
	whole := sites(4, 300).set(250, "site", "new").set(260, "site", "")
	slices.SortStableFunc(whole.rows[:40], func(a, b []string) int { return strings.Compare(a[4], b[4]) })
	for _, size := range []int{1, 7, 200} {
		var summary model.Summary
		for rows := range slices.Chunk(whole.rows, size) {
			data := must(dataset.FromRecords(whole.names, slices.Values(rows), dataset.Options{Label: whole.names[4]}))
			if err := summary.Add(t.Context(), data); err != nil {
				t.Fatalf("batches of %d: %v", size, err)
			}
		}
		for _, spec := range bothGaussians {
			wantSame(t, size, whole.posteriors(t, must(summary.Fit(t.Context(), spec))), whole.posteriors(t, whole.fit(t, spec)), 1e-9)
		}
	}
}

func TestSummaryOfATableTakesMoreRows(t *testing.T) {
	iris := example("iris")
	summary := must(model.Summarize(t.Context(), sample{rows: iris.rows[:99], labels: iris.labels[:99]}.source()))
	early := must(summary.Fit(t.Context(), model.Spec{}))
	before := iris.posteriors(t, early)
	wantError(t, summary.Add(t.Context(), sample{rows: [][]float64{{1, 2}}, labels: []string{"a"}}.source()), "")
	for i := 99; i < 150; i++ {
		must(0, summary.Add(t.Context(), iris.subset([]int{i}).source()))
	}
	wantSame(t, "all", iris.posteriors(t, must(summary.Fit(t.Context(), model.Spec{}))), iris.posteriors(t, iris.fit(t, model.Spec{})), 1e-10)
	wantSame(t, "the earlier model", iris.posteriors(t, early), before, 0)
	_, err := new(model.Summary).Fit(t.Context(), model.Spec{})
	wantError(t, err, "no rows")
}

func TestClassifyARecord(t *testing.T) {
	s := sites(4, 1000).set(5, "site", "once")
	m := s.fit(t, model.Spec{})
	for site, unknown := range map[string]bool{"north": false, "NORTH": false, "nroth": true, "once": true} {
		byPosition := must(m.Classify([]any{0.5, "-1", site, "day"}))
		byName := must(m.ClassifyNamed(map[string]any{"shift": "day", "Site": site, "y": -1, "x": 0.5, "other": 3}))
		labels, want := sheet{s.names[:4], [][]string{{"0.5", "-1", site, "day"}}}.predict(t, m)
		if !reflect.DeepEqual(byName, byPosition) || byName.Label != labels[0] || byName.Posteriors["a"] != want.At(0, 0) {
			t.Errorf("%s: by name %v, by position %v; want %v %v", site, byName, byPosition, labels, want)
		}
		if listed := slices.Equal(byName.Unknown, []dataset.Unknown{{Column: "site", Value: site}}); listed != unknown {
			t.Errorf("%s: the unknown categories are %v", site, byName.Unknown)
		}
	}
}

func TestSelectedModelNeedsOnlyItsColumns(t *testing.T) {
	m := must(model.Fit(t.Context(), must(dataset.Open("../examples/data/iris.csv", dataset.Options{})), model.Spec{Select: 1}))
	labels, _ := predictAll(t, m, textSource("petal_length\n1.4\n6\n", dataset.Options{}))
	labels = append(labels, must(m.ClassifyNamed(map[string]float64{"petal_length": 4})).Label)
	if want := []string{"setosa", "virginica", "versicolor"}; !slices.Equal(labels, want) {
		t.Errorf("got %q; want %q", labels, want)
	}
}

func TestSettingsOfAMethod(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(1, 1)), 90, 2, 3)
	nearest := must(model.Load(bytes.NewReader(saved(s.fit(t, model.Spec{Classifier: "knn:k=1"})))))
	if one, five := s.wrong(nearest), s.wrong(s.fit(t, model.Spec{Classifier: "knn"})); one != 0 || five == 0 {
		t.Errorf("%d training rows are wrong with one neighbour, and %d with five", one, five)
	}
	if (model.Spec{Classifier: "knn:k=5"}).Resolved() != (model.Spec{Classifier: "knn"}).Resolved() {
		t.Error("a default setting makes another spec")
	}
	for text, want := range map[string]string{
		"knn:n=3": `no setting "n"`, "knn:k=0": "from 1 to", "knn:k": "needs one value", "knn:k=1:k=2": "needs one value",
		"linear:k=1": "it has none",
	} {
		err := model.Spec{Classifier: text}.Check()
		wantError(t, err, want)
		if option, ok := errors.AsType[*dataset.OptionError](err); !ok || option.Option != "Spec.Classifier" {
			t.Errorf("%s: the error does not name its option", text)
		}
	}
}

func TestNotesAreTyped(t *testing.T) {
	s := sites(1, 200).with("same", func(int, []string) any { return 1 })
	notes := must(model.Load(bytes.NewReader(saved(s.fit(t, model.Spec{}))))).Notes()
	if len(notes) != 1 || notes[0].Kind != "left_out" || !slices.Equal(notes[0].Columns, []string{"same"}) {
		t.Errorf("%#v", notes)
	}
}

// Each held-out row's posteriors are those of a model fitted to the other rows.
func TestSinkGetsHeldOutScores(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(2, 1)), 30, 2, 2)
	s.labels[7] = "ab" // Its fold lacks the middle class.
	plan, seen := model.Plan{Folds: -1}, 0
	candidate := &model.Candidate{Posteriors: true, Sink: func(scores *model.Scores) {
		row := int(scores.Places[0].Unit)
		rest := sample{rows: slices.Delete(slices.Clone(s.rows), row, row+1), labels: slices.Delete(slices.Clone(s.labels), row, row+1)}
		want := must(rest.fit(t, model.Spec{}).Posteriors(s.rows[row]))
		if row == 7 {
			want = slices.Insert(want, 1, 0)
		}
		for k, got := range scores.LogPosteriors {
			if math.Abs(math.Exp(got)-want[k]) > 1e-12 {
				t.Errorf("row %d: log posteriors %v; want those of %v", row, scores.LogPosteriors, want)
			}
		}
		seen++
	}}
	must(0, must(model.NewFolds(t.Context(), s.source(), plan)).Validate(t.Context(), plan, []*model.Candidate{candidate}))
	if seen != 30 || candidate.Err != nil {
		t.Errorf("%d rows were scored; error %v", seen, candidate.Err)
	}
}
