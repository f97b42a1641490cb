package model_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
)

// A sample is a labelled table in memory.
type sample struct {
	rows    [][]float64
	labels  []string
	weights []float64
	counts  []float64
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// example reads one of the example tables, whose label is last.
func example(name string) (s sample) {
	text := string(must(os.ReadFile("../examples/data/" + name + ".csv")))
	for _, line := range strings.Fields(text)[1:] {
		fields := strings.Split(line, ",")
		var row []float64
		for _, field := range fields[:len(fields)-1] {
			row = append(row, must(strconv.ParseFloat(field, 64)))
		}
		s.rows, s.labels = append(s.rows, row), append(s.labels, fields[len(fields)-1])
	}
	return s
}

// clouds draws Gaussian classes that differ in mean and spread.
func clouds(random *rand.Rand, rows, columns, classes int) (s sample) {
	normal := func(r, c int) *matrix.Dense {
		m := matrix.New(r, c)
		for i := range r * c {
			m.Set(i/c, i%c, random.NormFloat64())
		}
		return m
	}
	means, spreads := normal(classes, columns), normal(classes, columns)
	for i, row := range normal(rows, columns).ToRows() {
		k := i % classes
		for j := range row {
			row[j] = means.At(k, j) + row[j]*math.Exp(spreads.At(k, j)/3)
		}
		s.rows, s.labels = append(s.rows, row), append(s.labels, string(rune('a'+k)))
	}
	return s
}

// mapped returns the sample with f applied to a copy of each row.
func (s sample) mapped(f func(i int, row []float64) []float64) sample {
	s.rows = slices.Clone(s.rows)
	for i, row := range s.rows {
		s.rows[i] = f(i, slices.Clone(row))
	}
	return s
}

func (s sample) subset(index []int) (out sample) {
	for _, i := range index {
		out.rows, out.labels = append(out.rows, s.rows[i]), append(out.labels, s.labels[i])
	}
	return out
}

func (s sample) source() *dataset.Source {
	return must(dataset.FromRows(s.rows, s.labels, dataset.Columns{Weights: s.weights, Counts: s.counts}))
}

func (s sample) fit(t testing.TB, spec model.Spec) *model.Model {
	t.Helper()
	m, err := model.Fit(t.Context(), s.source(), spec)
	if err != nil {
		t.Fatalf("fitting %+v: %v", spec, err)
	}
	return m
}

func (s sample) posteriors(t testing.TB, m *model.Model) *matrix.Dense {
	t.Helper()
	out := model.Results{Class: make([]int, len(s.rows)), Posteriors: matrix.New(len(s.rows), len(m.Classes()))}
	if err := m.PredictRows(t.Context(), out, matrix.FromRows(s.rows)); err != nil {
		t.Fatal(err)
	}
	return out.Posteriors
}

func (s sample) wrong(m *model.Model) (count int) {
	for i, row := range s.rows {
		if must(m.Predict(row)) != s.labels[i] {
			count++
		}
	}
	return count
}

// everySpec returns every built-in reducer with every built-in classifier.
func everySpec() (specs []model.Spec) {
	for _, reducer := range append(reduce.Names(), reduce.None) {
		for _, classifier := range classify.Names() {
			specs = append(specs, model.Spec{Reducer: reducer, Classifier: classifier})
		}
	}
	return specs
}

var bothGaussians = []model.Spec{{Classifier: "linear"}, {Classifier: "quadratic"}}

func wantSame(t testing.TB, what any, got, want *matrix.Dense, tolerance float64) {
	t.Helper()
	for i := range want.Rows() {
		for j, w := range want.Row(i) {
			if g := got.At(i, j); !(math.Abs(g-w) <= tolerance) {
				t.Errorf("%+v: row %d, column %d is %v; want %v", what, i, j, g, w)
				return
			}
		}
	}
}

func wantNote(t testing.TB, m *model.Model, parts ...string) {
	t.Helper()
	for _, note := range m.Notes() {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(note.Text, part) }) {
			return
		}
	}
	t.Errorf("no note has %q: %q", parts, m.Notes())
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("error %v; want one with %q", err, part)
	}
}

func saved(m *model.Model) []byte {
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func textSource(text string, o dataset.Options) *dataset.Source {
	o.Stdin = strings.NewReader(text)
	return must(dataset.Open("-", o))
}

// predictAll returns each row's answer and posteriors; they are "" and -1 where it has none.
func predictAll(t testing.TB, m *model.Model, data *dataset.Source) (labels []string, posteriors *matrix.Dense) {
	var rows [][]float64
	classes := m.Classes()
	must(0, must(data.Under(m.Schema())).Scan(t.Context(), func(b *dataset.Batch) error {
		count := b.Values.Rows()
		out := model.Results{Class: make([]int, count), Posteriors: matrix.New(count, len(classes))}
		err := m.PredictRows(t.Context(), out, b.Values)
		for i, k := range out.Class {
			label, row := "", out.Posteriors.Row(i)
			if k == model.Missing || b.Empty != nil && b.Empty[i] {
				row = slices.Repeat([]float64{-1}, len(classes))
			} else if k >= 0 {
				label = classes[k]
			}
			labels, rows = append(labels, label), append(rows, row)
		}
		return err
	}))
	return labels, matrix.FromRows(rows)
}
