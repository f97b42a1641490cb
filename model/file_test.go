package model_test

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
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

func TestLoadNamesWhatIsWrong(t *testing.T) {
	file := string(saved(example("iris").fit(t, model.Spec{Reducer: "ld", Classifier: "quadratic"})))
	edit := func(old, new string) string {
		if !strings.Contains(file, old) {
			t.Fatalf("the file lacks %q", old)
		}
		return strings.Replace(file, old, new, 1)
	}
	for text, want := range map[string]string{
		edit(`"version": 1`, `"version": 99`):                    "version 99 is newer",
		edit(`"classifier": "quadratic"`, `"classifier": "svm"`): `unknown classifier "svm"`,
		edit("discern-model", "discern-moments"):                 "not a discern-model file",
		edit(`"scale"`, `"other"`):                               `"scale" is missing`,
		edit(`"classifier/whitener 3"`, `"other"`):               `"whitener 3" is missing`,
		edit(`"columns": [`, `"columns": [9,`):                   "columns",
		edit(`"priors": [`, `"priors": [1,`):                     "a prior",
		edit(`"centre": [`, `"centre": [[1],`):                   "row 2 has 4 values",
		file[:len(file)/2]:                                       "cut short",
		file + file:                                              "follows its end",
		"a,b\n1,2\n":                                             "not a discern-model file",
		"":                                                       "not a discern-model file",
	} {
		_, err := model.Load(strings.NewReader(text))
		wantError(t, err, want)
	}
}

func TestMomentsHoldRowsOnlyWhenWide(t *testing.T) {
	for columns, want := range map[int]bool{5: false, 50: true} {
		summary := must(model.Summarize(t.Context(), clouds(rand.New(rand.NewPCG(1, 1)), 9, columns, 3).source()))
		var file strings.Builder
		if err := summary.Save(&file); err != nil {
			t.Fatal(err)
		}
		if holds := strings.Contains(file.String(), `/rows"`); holds != want || summary.HoldsRows() != want {
			t.Errorf("%d columns: the file holds rows: %v, and says so: %v; want %v", columns, holds, summary.HoldsRows(), want)
		}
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
	m.WriteAxes(t.Context(), io.Discard, textSource(tinyTable, dataset.Options{}))
	m.WritePredictions(t.Context(), io.Discard, textSource(tinyTable, dataset.Options{}), model.Extras{Posteriors: true, Likelihood: true})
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
		if err := must(model.Summarize(f.Context(), textSource(text, dataset.Options{Shard: true, Label: "class"}))).Save(&file); err != nil {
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
