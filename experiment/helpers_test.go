package experiment_test

import (
	"math"
	"math/rand/v2"
	"strconv"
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

func example(name, label string) *dataset.Source {
	return must(dataset.Open("../examples/data/"+name+".csv", dataset.Options{Label: label}))
}

// A table is labelled rows in memory.
type table struct {
	rows   [][]float64
	labels []string
	dataset.Columns
}

// draw returns classes of the given sizes, one after another. Class k's mean is
// k·apart in the first column.
func draw(seed uint64, columns int, apart float64, sizes ...int) (t table) {
	random := rand.New(rand.NewPCG(seed, 1))
	for k, size := range sizes {
		for range size {
			row := make([]float64, columns)
			for j := range row {
				row[j] = random.NormFloat64()
			}
			row[0] += float64(k) * apart
			t.rows, t.labels = append(t.rows, row), append(t.labels, strconv.Itoa(k))
		}
	}
	return t
}

func (t table) source() *dataset.Source { return must(dataset.FromRows(t.rows, t.labels, t.Columns)) }

// without fits a model to the rows that held does not pick.
func (t table) without(tb testing.TB, spec model.Spec, held func(i int) bool) *model.Model {
	var rest table
	for i := range t.rows {
		if !held(i) {
			rest.rows, rest.labels = append(rest.rows, t.rows[i]), append(rest.labels, t.labels[i])
			if t.Weights != nil {
				rest.Weights = append(rest.Weights, t.Weights[i])
			}
			if t.Groups != nil {
				rest.Groups = append(rest.Groups, t.Groups[i])
			}
		}
	}
	return must(model.Fit(tb.Context(), rest.source(), spec))
}

func near[F ~float64](t *testing.T, what string, got F, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s is %v; want %v ± %v", what, got, want, tolerance)
	}
}
