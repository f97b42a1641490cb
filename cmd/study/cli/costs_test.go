package cli

import (
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("error %v; want one with %q", err, part)
	}
}

// lineModel has means -1 and 1 and variance 1, so the log odds of yes at x are 2x.
func lineModel(t testing.TB, no, yes string) *model.Model {
	data := must(dataset.FromRows([][]float64{{-2}, {0}, {0}, {2}}, []string{no, no, yes, yes}, dataset.Columns{}))
	return must(model.Fit(t.Context(), data, model.Spec{}))
}

func TestPriors(t *testing.T) {
	m := lineModel(t, "no", "yes")
	m = must(m.WithPriors(must(parsePriors("yes=1, no=4"))))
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
		priors, err := parsePriors(text)
		if err == nil {
			_, err = m.WithPriors(priors)
		}
		wantError(t, err, want)
	}
	if got, want := must(parsePriors("a, b=1,<=50K=2")), map[string]float64{"a, b": 1, "<=50K": 2}; !maps.Equal(got, want) {
		t.Errorf("priors %v; want %v", got, want)
	}
}

func TestCosts(t *testing.T) {
	for _, text := range []string{"true,no,yes\nno,0,1\nyes,10,0\n", ";yes;no\r\nyes;0;10,0\r\nno;1;0\r\n", "no,yes\nno,0,1\nyes,10,0\n"} {
		m := lineModel(t, "no", "yes")
		m = must(m.WithCosts(must(readCosts(t.Context(), "-", strings.NewReader(text)))))
		edge := -math.Log(10) / 2 // where missing a "yes" costs as much as a false alarm
		if below, above := must(m.Predict([]float64{edge - 1e-9})), must(m.Predict([]float64{edge + 1e-9})); below != "no" || above != "yes" {
			t.Errorf("%q: %s below the edge and %s above it", text, below, above)
		}
	}
	m := lineModel(t, "no", "yes")
	for text, want := range map[string]string{
		"true,no,yes\nno,0,1\n":                  `none is given for class "yes"`,
		"true,no,yes\nno,0,1\nyes,,0\n":          `"" is not a finite number`,
		"true,no,yes\nno,0,1\nyes,ten,0\n":       `row "yes", column "no": "ten" is not a finite number`,
		"true,no,no\nno,0,1\nyes,10,0\n":         "two columns",
		"true,no,yes\nno,0,1\nno,1,0\n":          "two rows",
		"true,no,yes\nno,0,1\nyes,1,0\nso,1,1\n": `unknown class "so"`,
	} {
		costs, err := readCosts(t.Context(), "-", strings.NewReader(text))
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
		m := lineModel(t, classes[0], classes[1])
		m = must(m.WithCosts(must(readCosts(t.Context(), "-", strings.NewReader(text)))))
		edge := -math.Log(10) / 2
		if got := [2]string{must(m.Predict([]float64{edge - 1e-9})), must(m.Predict([]float64{edge + 1e-9}))}; got != classes {
			t.Errorf("%q: %v below and above the edge; want %v", text, got, classes)
		}
	}
}

func FuzzPriors(f *testing.F) {
	f.Add("yes=0.2,no=0.8")
	f.Add("a,b=1,,=,no=1e308")
	m := lineModel(f, "no", "yes")
	f.Fuzz(func(t *testing.T, text string) {
		priors, err := parsePriors(text)
		if err != nil {
			return
		}
		if changed, err := m.WithPriors(priors); err == nil && math.IsNaN(must(changed.Posteriors([]float64{2}))[0]) {
			t.Errorf("posteriors are not finite")
		}
	})
}

func FuzzCosts(f *testing.F) {
	f.Add("true,no,yes\nno,0,1\nyes,10,0\n")
	m := lineModel(f, "no", "yes")
	f.Fuzz(func(t *testing.T, text string) {
		costs, err := readCosts(t.Context(), "-", strings.NewReader(text))
		if err != nil {
			return
		}
		if changed, err := m.WithCosts(costs); err == nil {
			must(changed.Predict([]float64{0}))
		}
	})
}
