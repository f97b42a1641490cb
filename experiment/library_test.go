package experiment_test

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
)

// A stranger's reducer keeps FD's axis only at one value of its setting.
func init() {
	reduce.Register(reduce.Method{
		Name: "tunable", Params: []reduce.Param{{Name: "use", Default: "noise", Grid: []string{"noise", "fd"}}},
		Dims: func(stats.Shape) []int { return []int{1} },
		Reduce: func(_ context.Context, p *reduce.Problem, dim int) (*reduce.Projection, error) {
			if p.Settings.Text("use") == "fd" {
				return p.FD(dim)
			}
			return p.Projection(matrix.FromRows([][]float64{{0, 1, 0, 0}}), []float64{0}), nil
		},
	})
}

func TestCompareTunesAStrangersSettings(t *testing.T) {
	data := statstest.Must(dataset.Open("../examples/data/iris.csv", dataset.Options{}))
	for given, want := range map[string][]string{"tunable": {"tunable:use=fd", "tunable"}, "tunable:use=noise": {"tunable"}} {
		o := experiment.CompareOptions{Reducers: []string{given}, Classifiers: []string{"linear"}}
		var got []string
		for _, result := range statstest.Must(experiment.Compare(t.Context(), data, o)).Results {
			got = append(got, result.Reducer)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: the results are of %q; want %q", given, got, want)
		}
	}
}

func TestResultsSurviveJSON(t *testing.T) {
	data := statstest.Must(dataset.Open("../examples/data/iris.csv", dataset.Options{}))
	o := experiment.CompareOptions{Classifiers: []string{"quadratic", "knn:k=3"}, Shrinks: []stats.Amount{{}, stats.Fixed(0.1)}}
	c := statstest.Must(experiment.Compare(t.Context(), data, o))
	text := statstest.Must(json.Marshal(c))
	var back experiment.Comparison
	var specs struct{ Results []model.Spec }
	statstest.Must(0, errors.Join(json.Unmarshal(text, &back), json.Unmarshal(text, &specs)))
	if !reflect.DeepEqual(back.Results, c.Results) || !reflect.DeepEqual(back.Notes, c.Notes) {
		t.Errorf("read back %+v; want %+v", back, c)
	}
	for i, spec := range specs.Results {
		if got := statstest.Must(model.Fit(t.Context(), data, spec)).Spec(); got != c.Results[i].Spec {
			t.Errorf("refitted %+v; want %+v", got, c.Results[i].Spec)
		}
	}
}
