package model_test

import (
	"bytes"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
)

// The files in testdata/stored were written by released versions, from the iris
// table. They must always load: add files for a new version, and change none.
func TestStoredFilesLoad(t *testing.T) {
	row := example("iris").rows[70]
	for pattern, load := range map[string]func(io.Reader) *model.Model{
		"*.model": func(r io.Reader) *model.Model { return must(model.Load(r)) },
		"*.moments": func(r io.Reader) *model.Model {
			return must(must(model.LoadSummary(r)).Fit(t.Context(), model.Spec{Classifier: "quadratic"}))
		},
	} {
		paths := must(filepath.Glob("testdata/stored/" + pattern))
		if len(paths) == 0 {
			t.Errorf("no file matches %s", pattern)
		}
		for _, path := range paths {
			m := load(bytes.NewReader(must(os.ReadFile(path))))
			if got := must(m.Posteriors(row))[1]; math.Abs(got-0.32845) > 5e-6 || m.Inputs()[0] != "sepal_length" || m.Classes()[1] != "versicolor" {
				t.Errorf("%s: posterior %v, inputs %q, classes %q", path, got, m.Inputs(), m.Classes())
			}
		}
	}
}

// In each version's folder, TABLE-NAME.want is what that version predicted for TABLE.csv,
// from TABLE-NAME.model or from an unbiased fit to TABLE-NAME.moments. The rows are synthetic.
func TestStoredFilesKeepTheirAnswers(t *testing.T) {
	paths := must(filepath.Glob("testdata/stored/*/*.want"))
	if len(paths) == 0 {
		t.Fatal("there are no files")
	}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".want")
		var models []*model.Model
		if file, err := os.ReadFile(stem + ".model"); err == nil {
			m := must(model.Load(bytes.NewReader(file)))
			models = []*model.Model{m, must(model.Load(bytes.NewReader(saved(m))))}
		} else {
			summary := must(model.LoadSummary(bytes.NewReader(must(os.ReadFile(stem + ".moments")))))
			models = []*model.Model{must(summary.Fit(t.Context(), model.Spec{Unbiased: true}))}
		}
		table, _, _ := strings.Cut(filepath.Base(stem), "-")
		data := must(dataset.Open(filepath.Join(filepath.Dir(path), table+".csv"), dataset.Options{}))
		wantLabels, want := readPredictions(string(must(os.ReadFile(path))))
		for _, m := range models {
			labels, got := predictAll(t, m, data)
			wantSame(t, path, got, want, 1e-9)
			if !slices.Equal(labels, wantLabels) {
				t.Errorf("%s: the answers are %q; want %q", path, labels, wantLabels)
			}
		}
	}
}

func TestGaussiansFilesAreReadStrictly(t *testing.T) {
	const good = `{"shares": [1, 1], "means": [[0], [1]], "covariances": [[[1]], [[2]]]}`
	if c, err := model.ReadGaussians(strings.NewReader("\uFEFF" + good)); err != nil || c.Covariance(1).At(0, 0) != 2 {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		strings.Replace(good, "[0]", "[null]", 1): "null", strings.Replace(good, "{", `{"priors": [1, 9], `, 1): "priors", good + " more": "after",
	} {
		_, err := model.ReadGaussians(strings.NewReader(text))
		wantError(t, err, want)
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	file := string(saved(example("iris").fit(t, model.Spec{Reducer: "ld", Classifier: "quadratic"})))
	edit := func(old, new string) string {
		if !strings.Contains(file, old) {
			t.Fatalf("the file lacks %q", old)
		}
		return strings.Replace(file, old, new, 1)
	}
	for text, want := range map[string]string{
		edit(`"version": 2`, `"version": 99`):                    "version 99 is newer",
		edit(`"classifier": "quadratic"`, `"classifier": "svm"`): `unknown classifier "svm"`,
		edit("discern-model", "discern-moments"):                 "not a discern-model file",
		edit(`"scale"`, `"other"`):                               `"scale" is missing`,
		edit(`"classifier/whitener 3"`, `"other"`):               `"whitener 3" is missing`,
		edit(`"columns": [`, `"columns": [9,`):                   "columns",
		edit(`"priors": [`, `"priors": [1,`):                     "a prior",
		edit(`"centre": [`, `"centre": [[1],`):                   "row 2 has 4 values",
		file[:len(file)/2]:                                       "cut short",
		edit(`"centre": [`, `"centre": [[null],`):                "null is not a number",
		edit(`"priors": [`, `"priors": [null,`):                  "null is not a number",
		file + file:                                              "follows its end",
		"a,b\n1,2\n":                                             "not a discern-model file",
		"":                                                       "not a discern-model file",
	} {
		_, err := model.Load(strings.NewReader(text))
		wantError(t, err, want)
	}
}

const tinyTable = "x,k,class\n1,p,a\n2,q,a\n4,p,a\n7,q,b\n8,p,b\n6,q,b\n"

// use takes a model through all that a user can ask of it. Errors are fine.
func use(t *testing.T, m *model.Model) {
	if _, err := m.Predict(slices.Repeat([]float64{1}, len(m.Inputs()))); err != nil && strings.Contains(err.Error(), "panic") {
		t.Fatal(err)
	}
	m.Means()
	m.Axes()
	m.Save(io.Discard)
	m.Export(io.Discard, model.ExportOptions{Language: "c"})
	if data, err := textSource(tinyTable, dataset.Options{}).Under(m.Schema()); err == nil {
		data.Scan(t.Context(), func(b *dataset.Batch) error {
			m.Transform(b.Values)
			m.Likelihoods(b.Values)
			return m.PredictRows(t.Context(), model.Results{Class: make([]int, b.Values.Rows())}, b.Values)
		})
	}
}

func compact(file []byte) []byte { return bytes.Join(bytes.Fields(file), []byte(" ")) }

func FuzzModel(f *testing.F) {
	for _, spec := range []model.Spec{{}, {Reducer: "ld", Classifier: "diagonal-quadratic"}, {Classifier: "knn"}} {
		f.Add(compact(saved(must(model.Fit(f.Context(), textSource(tinyTable, dataset.Options{}), spec)))))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if m, err := model.Load(bytes.NewReader(file)); err == nil {
			use(t, m)
		}
	})
}

func FuzzMoments(f *testing.F) {
	for _, text := range []string{tinyTable, "x,y,z,w,class\n1,2,3,4,a\n2,1,5,4,b\n2,2,0,1,b\n"} {
		var file bytes.Buffer
		if err := must(model.Summarize(f.Context(), textSource(text, dataset.Options{Shard: true, Label: "class"}))).WithRows().Save(&file); err != nil {
			f.Fatal(err)
		}
		f.Add(compact(file.Bytes()))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		summary, err := model.LoadSummary(bytes.NewReader(file))
		if err != nil {
			return
		}
		summary.Notes()
		model.Merge(summary, summary)
		if m, err := summary.Fit(t.Context(), model.Spec{Reducer: "ld", Classifier: "quadratic"}); err == nil {
			use(t, m)
		} else if strings.Contains(err.Error(), "panic") {
			t.Fatal(err)
		}
	})
}
