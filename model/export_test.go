package model_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"go/format"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
)

// An exportCase is a model, and the rows to try its export on.
type exportCase struct {
	name  string
	model *model.Model
	rows  *matrix.Dense
}

// exported returns the value of a call that must succeed.
func exported[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// exportTable draws three overlapping classes of unequal size and spread.
func exportTable(count, n int) (rows [][]float64, classes []int) {
	random := rand.New(rand.NewPCG(uint64(count), uint64(n)))
	for i := range count {
		k, row := i%4%3, make([]float64, n)
		for j := range row {
			row[j] = (random.NormFloat64()*(1+0.3*float64(k)) + float64((j+k)%3)/2 + 5) * math.Pow(10, float64(j%3-1))
		}
		row[1] += 3 * row[0]
		rows, classes = append(rows, row), append(classes, k)
	}
	return rows, classes
}

// exportProbes returns some of the rows, and then awkward variants of the first.
func exportProbes(rows [][]float64) *matrix.Dense {
	probes := slices.Clone(rows[:12])
	for _, value := range []float64{math.NaN(), math.Inf(-1), 40, -1e200, math.MaxFloat64} {
		probes = append(probes, append([]float64{value}, rows[0][1:]...))
	}
	return matrix.FromRows(probes)
}

func exportCases(t *testing.T) (cases []exportCase) {
	fit := func(data *dataset.Source, spec model.Spec) *model.Model {
		return exported(model.Fit(t.Context(), data, spec))
	}
	add := func(name string, m *model.Model, rows [][]float64) {
		cases = append(cases, exportCase{fmt.Sprint(name, " ", m.Spec().Reducer, " ", m.Spec().Classifier), m, exportProbes(rows)})
	}
	long, longClasses := exportTable(120, 5)
	wide, wideClasses := exportTable(28, 30)
	apart, _ := exportTable(120, 5)
	for i, k := range longClasses {
		apart[i][4] = float64(min(k, 1))
	}
	longData := exported(dataset.FromRows(long, longClasses, dataset.Columns{}))
	wideData := exported(dataset.FromRows(wide[12:], wideClasses[12:], dataset.Columns{}))
	apartData := exported(dataset.FromRows(apart, longClasses, dataset.Columns{}))
	for _, classifier := range classify.Names() {
		for _, reducer := range []string{"none", "fd", "ld", "chernoff", "pca"} {
			add("long", fit(longData, model.Spec{Reducer: reducer, Classifier: classifier}), long)
		}
		spec := model.Spec{Classifier: classifier}
		add("wide", fit(wideData, spec), wide)
		add("one class apart", fit(apartData, spec), apart)

		m := exported(fit(longData, spec).WithPriors(map[string]float64{"0": 0, "1": 1, "2": 3}))
		m = exported(m.WithCosts(map[string]map[string]float64{
			"0": {"0": 0, "1": 1, "2": 1}, "1": {"0": 1.5, "1": 0, "2": 9}, "2": {"0": 1, "1": 2, "2": 0},
		}))
		if classifier != "knn" {
			m = exported(m.WithRejection(0.2))
		}
		add("priors, costs, rejection and filling", m.WithMeanFill(), long)
	}
	add("wide", fit(wideData, model.Spec{Reducer: "ld", Dim: 3, Classifier: "quadratic"}), wide)
	add("one class apart", fit(apartData, model.Spec{Reducer: "fd"}), apart)
	add("one axis", fit(longData, model.Spec{Reducer: "ld", Dim: 1, Classifier: "quadratic"}), long)
	add("selected", fit(longData, model.Spec{Select: 2}), long)
	add("no filling", fit(longData, model.Spec{}).WithoutFill(), long)
	add("calibrated", fit(longData, model.Spec{Classifier: "nearest-mean", Calibrate: true}), long)

	gappy, _ := exportTable(120, 5)
	for i, k := range longClasses {
		for j := range gappy[i] {
			if (i*7+j*3)%11 == 0 || j == 2 && k == 1 && i%3 > 0 {
				gappy[i][j] = math.NaN()
			}
		}
	}
	gappy[5] = slices.Repeat([]float64{math.NaN()}, 5)
	gappyData := exported(dataset.FromRows(gappy, longClasses, dataset.Columns{}))
	for _, spec := range []model.Spec{
		{Classifier: "quadratic"}, {Prepare: "normal", Reducer: "fd"}, {Classifier: "kernel:metric=full:rounds=2"},
		{Blend: "3 kernel:distance=manhattan prepare=normal + 2 quadratic reducer=ld + 1 knn + 1 linear select=2"},
	} {
		m := exported(fit(gappyData, spec).WithPriors(map[string]float64{"0": 2, "1": 1, "2": 3}))
		add("gaps", exported(m.WithRejection(0.2)), gappy)
	}

	text, labels := "x,y,colour,class\n", []string{}
	var indicators [][]float64
	for i, k := range longClasses {
		colour := (i/7 + k*i) % 3
		if i == 2 {
			colour = 3
		}
		text += fmt.Sprintf("%v,%v,%s,c%d\n", long[i][0], long[i][2], []string{"blue", "green", "red", "wihte"}[colour], k)
		indicators = append(indicators, []float64{long[i][0], long[i][2], 0, 0, 0, 0})
		indicators[i][2+colour] = 1
		labels = append(labels, []string{"a\"b\\", "*/ x\ny /* ??/", "é\x00" + "7\u202e`{{.}}%s"}[k])
	}
	clear(indicators[3][2:]) // Both are categories that the model does not list.
	copy(indicators[4][2:], slices.Repeat([]float64{math.NaN()}, 4))
	mixed := exported(dataset.Open("-", dataset.Options{Label: "class", Stdin: strings.NewReader(text)}))
	for _, spec := range []model.Spec{
		{}, {Classifier: "quadratic"}, {Classifier: "diagonal-quadratic"}, {Reducer: "ld", Dim: 3, Classifier: "quadratic"}, {Select: 3},
	} {
		add("indicators and rejection", exported(fit(mixed, spec).WithRejection(0.3)), indicators)
	}
	add("indicators", fit(mixed, model.Spec{Classifier: "knn"}).WithMeanFill(), indicators)
	names := []string{"\"); panic(\"", "a\\\nb", "??= // \r\x1b", "*/\x00", strings.Repeat("long'é", 700)}
	add("awkward text", fit(exported(dataset.FromRows(long, labels, dataset.Columns{Names: names})), model.Spec{}), long)
	return cases
}

// Each driver reads rows as bits, and prints a model's names in hexadecimal and
// then each row's class and posteriors.
const (
	goDriver = `
func try[P ~[3]float64](count int, inputs, classes []string, predict func([]float64) (int, P)) {
	for _, name := range append(inputs, classes...) {
		fmt.Printf("%x\n", name)
	}
	for range count {
		row := make([]float64, len(inputs))
		for j := range row {
			var bits uint64
			fmt.Fscanf(in, "%x\n", &bits)
			row[j] = math.Float64frombits(bits)
		}
		if testing.AllocsPerRun(3, func() { predict(row) }) > 0 {
			panic("Predict allocates")
		}
		class, p := predict(row)
		fmt.Println(class, p[0], p[1], p[2])
	}
}

var in = bufio.NewReader(os.Stdin)
`
	cDriver = `
#include <assert.h>
#include <stdio.h>
#include <string.h>

static void try(int count, int n, const char *const *inputs, const char *const *classes, int (*predict)(const double *, double *))
{
    for (int j = 0; j < n + 3; j++, puts(""))
        for (const char *c = j < n ? inputs[j] : classes[j - n]; *c; c++)
            printf("%02x", (unsigned char)*c);
    while (count--) {
        double row[64], p[3];
        unsigned long long bits;
        for (int j = 0; j < n && scanf("%llx", &bits) == 1; j++)
            memcpy(&row[j], &bits, sizeof bits);
        int class = predict(row, p);
        assert(class == predict(row, NULL));
        printf("%d", class);
        for (int k = 0; k < 3; k++)
            printf(" %.17g", p[k]);
        puts("");
    }
}
`
)

func TestExportedSourcePredictsAsTheModel(t *testing.T) {
	if testing.Short() {
		t.Skip("runs compilers")
	}
	t.Parallel()
	cases := exportCases(t)
	t.Run("go", func(t *testing.T) {
		t.Parallel()
		files, imports, calls := map[string]string{"go.mod": "module exported\ngo 1.27\n"}, "", ""
		for i, c := range cases {
			name := fmt.Sprint("m", i)
			source := exportSource(t, c, "go", name)
			if string(exported(format.Source([]byte(source)))) != source {
				t.Errorf("%s: gofmt would change the file", c.name)
			}
			files[name+"/predictor.go"] = source
			imports += fmt.Sprintf("%q\n", "exported/"+name)
			calls += fmt.Sprintf("try(%d, %[2]s.Inputs[:], %[2]s.Classes[:], %[2]s.Predict)\n", c.rows.Rows(), name)
		}
		files["main.go"] = `package main; import ("bufio"; "fmt"; "math"; "os"; "testing";` + imports + ")\nfunc main() {\n" + calls + "}" + goDriver
		checkExports(t, cases, "\x00", files, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "driver.exe")
	})
	t.Run("c", func(t *testing.T) {
		t.Parallel()
		sources, calls := "", ""
		for i, c := range cases {
			name := fmt.Sprint("m", i)
			sources += exportSource(t, c, "c", name)
			calls += fmt.Sprintf("try(%d, M%d_INPUTS, %[3]s_inputs, %[3]s_classes, %[3]s_predict);\n", c.rows.Rows(), i, name)
		}
		files := map[string]string{"main.c": sources + cDriver + "int main(void) {\n" + calls + "}\n"}
		checkExports(t, cases, `\x00`, files, "cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "main.c", "-o", "driver.exe", "-lm")
	})
}

func exportSource(t *testing.T, c exportCase, language, name string) string {
	var source strings.Builder
	if err := c.model.Export(&source, model.ExportOptions{Language: language, Name: name, WithRows: true}); err != nil {
		t.Fatalf("%s: %v", c.name, err)
	}
	return source.String()
}

// checkExports builds the files into a driver, and compares what it prints with
// the models. nul is how the language spells that byte in a name.
func checkExports(t *testing.T, cases []exportCase, nul string, files map[string]string, compiler string, arguments ...string) {
	if _, err := exec.LookPath(compiler); err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var input bytes.Buffer
	for _, c := range cases {
		for _, value := range slices.Concat(c.rows.ToRows()...) {
			fmt.Fprintf(&input, "%x\n", math.Float64bits(value))
		}
	}
	build, driver := exec.Command(compiler, arguments...), exec.Command(filepath.Join(dir, "driver.exe"))
	build.Dir, driver.Stdin = dir, &input
	var output []byte
	for _, command := range []*exec.Cmd{build, driver} {
		var err error
		if output, err = command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", command, err, output)
		}
	}
	printed, seen := bytes.NewReader(output), map[int]bool{}
	for _, c := range cases {
		for _, name := range append(c.model.Inputs(), c.model.Classes()...) {
			var got string
			if _, err := fmt.Fscan(printed, &got); err != nil || got != hex.EncodeToString([]byte(strings.ReplaceAll(name, "\x00", nul))) {
				t.Errorf("%s: the name %q came back as %s (%v)", c.name, name, got, err)
			}
		}
		for _, class := range checkExportedRows(t, c, printed) {
			seen[class] = true
		}
	}
	if len(seen) != 5 {
		t.Errorf("the rows gave only %v; want every class, Missing and Rejected", seen)
	}
}

func checkExportedRows(t *testing.T, c exportCase, printed io.Reader) []int {
	want := model.Results{Class: make([]int, c.rows.Rows()), Posteriors: matrix.New(c.rows.Rows(), 3)}
	if err := c.model.PredictRows(t.Context(), want, c.rows); err != nil {
		t.Fatalf("%s: %v", c.name, err)
	}
	for i, wantClass := range want.Class {
		var class int
		var p [3]float64
		if _, err := fmt.Fscan(printed, &class, &p[0], &p[1], &p[2]); err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-12 || math.IsNaN(a) && math.IsNaN(b) }
		if class != wantClass || !slices.EqualFunc(p[:], want.Posteriors.Row(i), near) {
			t.Errorf("%s, row %d: got %d %v, want %d %v", c.name, i, class, p, wantClass, want.Posteriors.Row(i))
		}
	}
	return want.Class
}

func TestExportRefusals(t *testing.T) {
	rows, classes := exportTable(40, 2)
	data := exported(dataset.FromRows(rows, classes, dataset.Columns{}))
	for _, c := range []struct{ classifier, language, name, want string }{
		{"knn", "go", "", "ExportOptions.WithRows"},
		{"linear", "rust", "", "go and c"},
		{"linear", "c", "a */ b", "must start with a letter"},
		{"linear", "c", "a\n", "must start with a letter"},
		{"linear", "go", "func", "keyword"},
	} {
		var out bytes.Buffer
		err := exported(model.Fit(t.Context(), data, model.Spec{Classifier: c.classifier})).Export(&out, model.ExportOptions{Language: c.language, Name: c.name})
		if err == nil || !strings.Contains(err.Error(), c.want) || out.Len() > 0 {
			t.Errorf("%+v: got %v, after writing %d bytes", c, err, out.Len())
		}
	}
}
