package model_test

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
)

// line has means -1 and 1 and variance 1, so the log odds of "yes" at x are 2x.
var line = sample{rows: [][]float64{{-2}, {0}, {0}, {2}}, labels: []string{"no", "no", "yes", "yes"}}

func lineModel(t testing.TB) *model.Model { return line.fit(t, model.Spec{}) }

func TestPriors(t *testing.T) {
	m := lineModel(t)
	m = must(m.WithPriors(must(m.ParsePriors("yes=1, no=4"))))
	m = must(model.Load(bytes.NewReader(saved(m))))
	odds := math.Exp(2*0.3) / 4
	if got := must(m.Posteriors([]float64{0.3}))[1]; math.Abs(got-odds/(1+odds)) > 1e-15 {
		t.Errorf("posterior %v; want %v", got, odds/(1+odds))
	}
	for text, want := range map[string]string{
		"yes=-1,no=2":         "not negative",
		"yes=NaN,no=2":        "not negative",
		"yes=1,no=1,maybe=1":  `unknown class "maybe"`,
		"yes=1":               `none is given for class "no"`,
		"yes=0,no=0":          "all are zero",
		"yes=1,yes=2":         "twice",
		"0.2,0.8":             "by name",
		"yes=0.2,no=a little": "cannot read",
		"":                    "cannot read",
	} {
		priors, err := m.ParsePriors(text)
		if err == nil {
			_, err = m.WithPriors(priors)
		}
		wantError(t, err, want)
	}
	if got, want := must(m.ParsePriors("a, b=1,<=50K=2")), map[string]float64{"a, b": 1, "<=50K": 2}; !maps.Equal(got, want) {
		t.Errorf("priors %v; want %v", got, want)
	}
}

func TestCosts(t *testing.T) {
	for _, text := range []string{"true,no,yes\nno,0,1\nyes,10,0\n", ";yes;no\r\nyes;0;10,0\r\nno;1;0\r\n", "no,yes\nno,0,1\nyes,10,0\n"} {
		m := lineModel(t)
		m = must(m.WithCosts(must(model.ReadCosts(t.Context(), tempFile(t, text)))))
		m = must(model.Load(bytes.NewReader(saved(m))))
		edge := -math.Log(10) / 2 // where missing a "yes" costs as much as a false alarm
		if below, above := must(m.Predict([]float64{edge - 1e-9})), must(m.Predict([]float64{edge + 1e-9})); below != "no" || above != "yes" {
			t.Errorf("%q: %s below the edge and %s above it", text, below, above)
		}
	}
	m := lineModel(t)
	for text, want := range map[string]string{
		"true,no,yes\nno,0,1\n":                  `none is given for class "yes"`,
		"true,no,yes\nno,0,1\nyes,,0\n":          "missing",
		"true,no,yes\nno,0,1\nyes,ten,0\n":       `line 3, column "no": "ten" is not a finite number`,
		"true,no,no\nno,0,1\nyes,10,0\n":         "two columns",
		"true,no,yes\nno,0,1\nno,1,0\n":          "two rows",
		"true,no,yes\nno,0,1\nyes,1,0\nso,1,1\n": `unknown class "so"`,
	} {
		costs, err := model.ReadCosts(t.Context(), tempFile(t, text))
		if err == nil {
			_, err = m.WithCosts(costs)
		}
		wantError(t, err, want)
	}
}

func TestCostsNameClassesAsLabelsDo(t *testing.T) {
	for text, classes := range map[string][2]string{
		"true,0,1\n0,0,1\n1,10,0\n":               {"0", "1"},
		",2.0,1.0\n2.0,0,10\n1.0,1,0\n":           {"1", "2"},
		"-1 1\n-1 0 1\n1 10 0\n":                  {"-1", "+1"},
		"true,false,true\nFALSE,0,1\nTRUE,10,0\n": {"false", "true"},
		"label,no,yes\nno,0,1\nyes,10,0\n\n,,\n":  {"no", "yes"},
	} {
		named := sample{rows: line.rows}
		for _, label := range line.labels {
			named.labels = append(named.labels, map[string]string{"no": classes[0], "yes": classes[1]}[label])
		}
		m := named.fit(t, model.Spec{})
		m = must(m.WithCosts(must(model.ReadCosts(t.Context(), tempFile(t, text)))))
		edge := -math.Log(10) / 2
		if got := [2]string{must(m.Predict([]float64{edge - 1e-9})), must(m.Predict([]float64{edge + 1e-9}))}; got != classes {
			t.Errorf("%q: %v below and above the edge; want %v", text, got, classes)
		}
	}
}

func TestRejectionCutoff(t *testing.T) {
	m := must(model.Load(bytes.NewReader(saved(must(lineModel(t).WithRejection(0.05))))))
	if _, err := m.Predict([]float64{1 + 1.959}); err != nil {
		t.Errorf("just inside 1.96 deviations: %v", err)
	}
	if _, err := m.Predict([]float64{1 + 1.961}); !errors.Is(err, model.ErrRejected) {
		t.Errorf("just outside 1.96 deviations: %v; want ErrRejected", err)
	}
	_, err := line.fit(t, model.Spec{Classifier: "knn"}).WithRejection(0.05)
	wantError(t, err, "no distances")
}

func TestMissingValues(t *testing.T) {
	iris := example("iris")
	m, row := iris.fit(t, model.Spec{}), []float64{6, math.NaN(), 5, 1.7}
	if _, err := m.Predict(row); !errors.Is(err, model.ErrMissing) || !strings.Contains(err.Error(), m.Inputs()[1]) {
		t.Errorf("%v; want ErrMissing, with the column", err)
	}
	filled := sample{rows: [][]float64{{6, 458.6 / 150, 5, 1.7}}}
	wantSame(t, "mean", sample{rows: [][]float64{row}}.posteriors(t, m.WithMeanFill()), filled.posteriors(t, m), 1e-12)
	_, err := m.Predict(row[:3])
	wantError(t, err, "3 values")
}

func TestLikelihoodsAreTheLabelsAtTheMeans(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(1, 2)), 61, 3, 2)
	for _, spec := range []model.Spec{{}, {Reducer: "ld", Classifier: "quadratic"}} {
		m := s.fit(t, spec)
		wantSame(t, spec, matrix.FromSlice(1, 2, must(m.Likelihoods(m.Means()))), matrix.FromRows([][]float64{{-1, 1}}), 1e-12)
	}
}

func TestCSVHasARowForEachRow(t *testing.T) {
	train := "x,kind,class\n1,p,=1+1\n2,q,=1+1\n3,p,=1+1\n7,q,-1\n8,p,-1\n9,q,-1\n"
	m := must(model.Fit(t.Context(), textSource(train, dataset.Options{}), model.Spec{}))
	write := func(o dataset.Options) string {
		var out strings.Builder
		must(m.WritePredictions(t.Context(), &out, textSource("KIND,note,x\np,@a,1\nq,+1,\nr,\x1b[2J,9\nq,\"a,b\",9\n", o), model.Extras{}))
		return out.String()
	}
	if got, want := write(dataset.Options{}), "predicted\n'=1+1\n\"\"\n-1\n-1\n"; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
	if got, want := write(dataset.Options{Keep: []string{"2"}}), "note,predicted\n'@a,'=1+1\n+1,\n\\x1b[2J,-1\n\"a,b\",-1\n"; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
	if got := must(m.PredictRecord([]string{"8", "q"})); got != "-1" {
		t.Errorf("the record is %q; want -1", got)
	}
}

func TestSelectedModelNeedsOnlyItsColumns(t *testing.T) {
	m := must(model.Fit(t.Context(), must(dataset.Open("../examples/data/iris.csv", dataset.Options{})), model.Spec{Select: 1}))
	var out strings.Builder
	must(m.WritePredictions(t.Context(), &out, textSource("petal_length\n1.4\n6\n", dataset.Options{}), model.Extras{}))
	if want := "predicted\nsetosa\nvirginica\n"; out.String() != want {
		t.Errorf("got %q; want %q", out.String(), want)
	}
}

func FuzzPriors(f *testing.F) {
	f.Add("yes=0.2,no=0.8")
	f.Add("a,b=1,,=,no=1e308")
	m := lineModel(f)
	f.Fuzz(func(t *testing.T, text string) {
		priors, err := m.ParsePriors(text)
		if err != nil {
			return
		}
		if changed, err := m.WithPriors(priors); err == nil && !line.posteriors(t, changed).Finite() {
			t.Errorf("posteriors are not finite")
		}
	})
}

func FuzzCosts(f *testing.F) {
	f.Add("true,no,yes\nno,0,1\nyes,10,0\n")
	m := lineModel(f)
	f.Fuzz(func(t *testing.T, text string) {
		costs, err := model.ReadCosts(t.Context(), tempFile(t, text))
		if err != nil {
			return
		}
		if changed, err := m.WithCosts(costs); err == nil {
			must(changed.Predict([]float64{0}))
		}
	})
}
