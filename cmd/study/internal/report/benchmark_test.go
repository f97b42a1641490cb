package report

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/stats/synthetic"
)

func addBenchmarks(all map[string]sample) {
	var tables []experiment.BenchmarkTable
	for i, name := range awkward {
		tables = append(tables, experiment.BenchmarkTable{Name: name, Open: func() (dataset.Rows, error) {
			if i == 1 {
				return nil, errors.New("it is <b>broken")
			}
			return synthetic.Sample(synthetic.Classes(synthetic.Seeded(i), 2, 3), 100, 1), nil
		}})
	}
	add := func(name, figures string, o experiment.CompareOptions) {
		o.Folds = 2
		r := must(experiment.Benchmark(context.Background(), tables, o))
		all["benchmark-"+name] = sample{r, Benchmark(r), figures}
	}
	add("awkward", "critical-difference gaps", experiment.CompareOptions{Dims: []int{2}})
	add("one", "", experiment.CompareOptions{Reducers: []string{"none"}, Classifiers: []string{"linear"}})
	add("many", "critical-difference gaps", experiment.CompareOptions{Shrinks: experiment.ShrinkGrid()})
}

// benchmarkRows returns what a benchmark's CSV must hold.
func benchmarkRows(r *experiment.BenchmarkResult) (rows []map[string]any) {
	for i, details := range r.Details {
		for m := range r.Methods {
			row := map[string]any{
				"table": r.Tables[i], "method": r.Methods[m],
				"axes": float64(r.Axes[i][m]), "error": r.Errors[i][m], "loss": r.Losses[i][m],
			}
			must(0, json.Unmarshal(must(json.Marshal(details)), &row))
			rows = append(rows, row)
		}
	}
	return rows
}

func TestBenchmarkSaysWhatFellShort(t *testing.T) {
	mentions(t, written(t, samples()["benchmark-awkward"].doc.WriteText),
		"Left out 1 table that failed", "fd 2 quadratic on 5 tables", "cannot reach the 5% level with fewer than 6 tables")
	mentions(t, written(t, samples()["benchmark-many"].doc.WriteText), "12 of 20 methods", "28 of 190 pairs")
	mentions(t, written(t, samples()["paper-curves"].doc.WriteText), "FD got only 2 axes, fewer than the 3 asked for")
}

func TestShortNamesStayApart(t *testing.T) {
	for _, c := range [][2][]string{
		{{"/data/uci/iris.csv.gz", "/data/uci/ink.csv.gz"}, {"iris", "ink"}},
		{{"all/a/x.csv", "all/b/x.csv"}, {"a/x", "b/x"}},
		{{"x.csv", "x.arff"}, {"x.csv", "x.arff"}},
		{{".csv", "b.csv"}, {".csv", "b.csv"}},
	} {
		if got := shortNames(c[0]); !slices.Equal(got, c[1]) {
			t.Errorf("%q became %q, want %q", c[0], got, c[1])
		}
	}
}
