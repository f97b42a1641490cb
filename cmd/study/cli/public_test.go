package cli_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/testenv"
	"github.com/discern/discern/model"
)

// enterPublicData moves to the public tables, and returns a path for a model.
func enterPublicData(t *testing.T) string {
	t.Chdir(must(filepath.Abs(testenv.Path(t, "data"))))
	return filepath.Join(t.TempDir(), "model")
}

func decode[T any](t *testing.T, args ...string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, append(args, "--format", "json")...)), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

type evaluation struct {
	Rows, Errors int
	Confusion    [][]int
}

// The counts are from Hastie, Tibshirani and Friedman, from James and others, or
// from the literal formulas in NumPy.
func TestKnownErrorCounts(t *testing.T) {
	saved := enterPublicData(t)
	const vowel, plane = "vowel.train --label y --ignore row.names ", " --classifier quadratic --dim 2 --reducer "
	const khan, khanTest = "Khan_xtrain.csv --labels Khan_ytrain.csv ", "Khan_xtest.csv --labels Khan_ytest.csv"
	type known struct {
		fit, test   string
		least, most int
	}
	cases := []known{
		{vowel, "vowel.train", 167, 167}, {vowel, "vowel.test", 257, 257},
		{vowel + "--classifier quadratic", "vowel.train", 6, 6}, {vowel + "--classifier quadratic", "vowel.test", 244, 244},
		{vowel + plane + "ld", "vowel.test", 203, 203},
		{"sat.trn", "sat.tst", 343, 343}, {"sat.trn --classifier quadratic", "sat.tst", 304, 304},
		{"sat.trn" + plane + "fd", "sat.tst", 433, 433}, {"sat.trn" + plane + "ld", "sat.tst", 378, 378},
		{"sat.trn" + plane + "chernoff", "sat.tst", 340, 360},
		{"pendigits.tra", "pendigits.tes", 596, 596}, {"pendigits.tra" + plane + "chernoff", "pendigits.tes", 700, 800},
		{khan, khanTest, 0, 0}, {khan + "--classifier diagonal-linear", khanTest, 5, 5},
	}
	for d, count := range []int{323, 227, 229, 236, 238, 256, 256, 257, 255, 257} {
		cases = append(cases, known{vowel + fmt.Sprint("--reducer fd --dim ", d+1), "vowel.test", count, count})
	}
	if !testing.Short() {
		const zip = "zip.train.gz --label 1"
		cases = append(cases, known{zip, "zip.test.gz", 230, 230}, known{zip + plane + "chernoff", "zip.test.gz", 480, 580})
	}
	for _, c := range cases {
		succeed(t, append(words("fit "+c.fit), "-o", saved)...)
		if got := decode[evaluation](t, append([]string{"evaluate", saved}, words(c.test)...)...).Errors; got < c.least || got > c.most {
			t.Errorf("%s on %s: %d errors; want %d to %d", c.fit, c.test, got, c.least, c.most)
		}
	}
}

func TestKnownConfusionMatrices(t *testing.T) {
	saved := enterPublicData(t)
	check := func(fit []string, test string, want string) {
		succeed(t, append(fit, "-o", saved)...)
		if got := fmt.Sprint(decode[evaluation](t, "evaluate", saved, test).Confusion); got != want {
			t.Errorf("%s: confusion %s; want %s", fit, got, want)
		}
	}
	check(words("fit Default.csv --label default --features balance,student"), "Default.csv", "[[9644 23] [252 81]]")

	lines := slices.Collect(strings.Lines(string(must(os.ReadFile("Smarket.csv")))))
	cut := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "2005") })
	for name, part := range map[string][]string{".train": lines[1:cut], ".test": lines[cut:]} {
		if err := os.WriteFile(saved+name, []byte(lines[0]+strings.Join(part, "")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	fit := append(words("fit --label Direction --features Lag1,Lag2"), saved+".train")
	check(fit, saved+".test", "[[35 76] [35 106]]")
	check(append(fit, "--classifier", "quadratic"), saved+".test", "[[30 81] [20 121]]")
}

type comparison struct {
	Results []struct {
		Reducer, Classifier string
		Dim                 int
		Error               float64
		TestError           float64 `json:"test_error"`
	}
	Dependent bool
}

func TestComparisonsOfPublicTables(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	enterPublicData(t)
	vowel := decode[comparison](t, words("compare vowel.train --label y --ignore row.names --test vowel.test")...)
	found := false
	for _, r := range vowel.Results {
		found = found || r.Reducer == "fd" && r.Dim == 2 && r.Classifier == "linear" && math.Round(r.TestError*462) == 227
	}
	if !found || !vowel.Dependent {
		t.Errorf("vowel: FD's 227 test errors found: %v; its speakers noticed: %v", found, vowel.Dependent)
	}
	if got := decode[comparison](t, words("compare glass.data --reducers none --classifiers linear --folds loo --calibrate=false")...).Results[0].Error; math.Abs(got-0.35) > 0.02 {
		t.Errorf("glass: error %v; want about 0.35, without the id that gives the label away", got)
	}
}

func TestEveryMethodFitsEveryPublicTable(t *testing.T) {
	enterPublicData(t)
	tables := map[string]dataset.Options{"penguins_raw.csv": {Label: "species"}, "glass.data": {}, "ionosphere.data": {}, "segmentation.data": {Label: "1"}}
	if !testing.Short() {
		for name, label := range map[string]string{
			"vowel.train": "y", "zip.test.gz": "1", "Default.csv": "default", "Smarket.csv": "Direction", "wine.data": "1", "wdbc.data": "2",
			"winequality-red.csv": "quality", "penguins.csv": "species", "colonTumor.data": "", "bezdekIris.data": "", "sat.trn": "",
			"pendigits.tra": "", "breast-cancer-wisconsin.data": "", "seeds_dataset.txt": "", "data_banknote_authentication.txt": "",
			"glass.arff": "", "breast.w.arff": "", "heart_scale": "", "segment.scale": "",
		} {
			tables[name] = dataset.Options{Label: label}
		}
		tables["Khan_xtrain.csv"] = dataset.Options{Labels: "Khan_ytrain.csv"}
	}
	var specs []model.Spec
	methods := decode[map[string][]struct{ Name string }](t, "list")
	for _, reducer := range methods["reducers"] {
		for _, classifier := range methods["classifiers"] {
			specs = append(specs, model.Spec{Reducer: reducer.Name, Classifier: classifier.Name})
		}
	}
	for name, options := range tables {
		fitter := must(must(model.Summarize(t.Context(), must(dataset.Open(name, options)))).Fitter(t.Context()))
		for i, spec := range specs {
			if _, err := fitter.Fit(t.Context(), spec); err != nil {
				t.Errorf("%s, %+v: %v", name, specs[i], err)
			}
		}
	}
}

// The wrong rows and the centroids are those of MASS.
func TestHeldOutRowsAndCentroidsAgreeWithMASS(t *testing.T) {
	answers, base := enterPublicData(t), "../cases/base.csv"
	succeed(t, append(words("compare --reducers none --classifiers linear --folds loo --calibrate=false --predictions"), answers, base)...)
	var wrong []string
	for line := range strings.Lines(string(must(os.ReadFile(answers)))) {
		if fields := strings.Split(line, ","); fields[1] != fields[2] {
			wrong = append(wrong, fields[0])
		}
	}
	if got := strings.Join(wrong, " "); got != "row 2 8 9 18 27 28 34 38 40 41 42 48 51 53" {
		t.Errorf("the wrong rows are %s", got)
	}
	d := decode[struct {
		Classes []struct{ Centroid []float64 }
	}](t, "describe", base, "--unbiased")
	for k, want := range [][]float64{{0.8072, 1.0184}, {1.5559, 0.0258}, {0.7487, 1.0443}} {
		if got := d.Classes[k].Centroid; math.Abs(math.Abs(got[0])-want[0])+math.Abs(math.Abs(got[1])-want[1]) > 1e-4 {
			t.Errorf("class %d has the centroid %v; want %v, up to sign", k, got, want)
		}
	}
}
