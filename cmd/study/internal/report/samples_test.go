package report

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats/synthetic"
)

// A sample is a result, its document, and the figures that it must have.
type sample struct {
	result  any
	doc     *Document
	figures string
}

// awkward are names that must stay text, and stay in their columns.
var awkward = []string{
	`<script>alert(1)</script>`,
	`"><img src=x.png>`,
	"=1+1",
	"e\u0301te\u0301 \x1b[31m\x00\u202e\uffff",
	"東京都の非常に長い名前のクラスラベルその一",
	"Очень длинное название класса, которое никуда не помещается",
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func numbered(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

// clouds returns a table of classes that overlap a little.
func clouds(classes, columns []string, rows int) *dataset.Source {
	random := rand.New(rand.NewPCG(1, 2))
	means := synthetic.Matrix(random, len(classes), len(columns))
	x, labels := synthetic.Matrix(random, rows, len(columns)), make([]string, rows)
	for i := range labels {
		labels[i] = classes[i%len(classes)]
		for j, mean := range means.Row(i % len(classes)) {
			x.Row(i)[j] += 2 * mean
		}
	}
	return must(dataset.FromMatrix(x, labels, dataset.Columns{Names: columns}))
}

// samples holds results of every kind and of awkward shapes, by name.
var samples = sync.OnceValue(func() map[string]sample {
	ctx, all := context.Background(), map[string]sample{}
	paper := func(name, figures string, o experiment.PaperOptions) {
		o.Samples = 200
		r := must(experiment.Paper(ctx, o))
		all["paper-"+name] = sample{r, Paper(r), figures}
	}
	const gaps = " gap-quadratic gap-linear gap-chernoff"
	paper("own", "error-by-size spearman"+gaps, experiment.PaperOptions{Replicates: 2})
	paper("once", "error-by-size"+gaps, experiment.PaperOptions{Replicates: experiment.NoReplicates, Sizes: []int{5, 3}, Reducers: []string{"fd", "ld", "pca", "none"}})
	paper("single", "error-by-size", experiment.PaperOptions{Replicates: 2, Sizes: []int{3, 4}, Reducers: []string{"ld"}, Classifiers: []string{"linear"}})
	paper("gaussians", "errors projections", experiment.PaperOptions{Gaussians: synthetic.Classes(rand.New(rand.NewPCG(1, 1)), 3, 4)})
	paper("curves", "error-by-dimension error-by-size learning-curves-1 learning-curves-3", experiment.PaperOptions{
		Classes: 3, Sizes: []int{3, 5}, Dims: []int{1, 3}, TrainSizes: []int{6, 100}, Replicates: 2})
	paper("one-curve", "errors projections learning-curves", experiment.PaperOptions{
		Gaussians: synthetic.Classes(synthetic.Seeded(1), 12, 2), TrainSizes: []int{99}, Replicates: experiment.NoReplicates})
	addBenchmarks(all)

	theory := must(experiment.Theory(ctx, experiment.TheoryOptions{Problems: 1}))
	all["theory"] = sample{theory, Theory(theory), "channel capacity"}

	table := func(name string, data *dataset.Source, o experiment.CompareOptions, compare, evaluate, describe string) {
		o.Folds = 2
		c := must(experiment.Compare(ctx, data, o))
		var pictures []experiment.Picture
		if compare != "" {
			pictures = must(c.Pictures(ctx))
		}
		all["compare-"+name] = sample{c, Compare(Comparison{Comparison: c, FitCommand: "study fit 'a <b>.csv'", Pictures: pictures}), compare}
		e := must(experiment.Evaluate(ctx, c.Model, data))
		all["evaluate-"+name] = sample{e, Evaluate(e, true), evaluate}
		d := must(experiment.Describe(ctx, must(model.Summarize(ctx, data)), model.Spec{}))
		all["describe-"+name] = sample{d, Describe(d), describe}
	}
	const evaluate, describe = "confusion roc reliability", "ranking shares loadings distances"
	const compare = "error-by-dimension projections ranking " + evaluate
	fd := experiment.CompareOptions{Reducers: []string{"fd"}, Dims: []int{1, 2}}
	table("awkward", clouds(awkward, awkward, 50), experiment.CompareOptions{}, compare, evaluate, describe)
	table("two", clouds([]string{"no", "yes"}, numbered("x", 3), 5000), fd, compare, evaluate, "ranking loadings")
	table("26", clouds(numbered("letter ", 26), numbered("x", 3), 2600), fd, compare, evaluate, describe)
	table("wide", clouds(numbered("", 3), numbered("gene ", 2308), 18), fd, compare, evaluate, "ranking shares loadings")
	table("200", clouds(numbered("species ", 200), numbered("x", 2), 1200), experiment.CompareOptions{Reducers: []string{"none"}}, "projections ranking", "reliability", "ranking shares loadings")

	described := must(experiment.DescribeModel(all["compare-two"].result.(*experiment.Comparison).Model))
	all["describe-model"] = sample{described, Describe(described), "ranking loadings"}
	return all
})

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
