package experiment_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
)

// These benchmarks are for profiling. The comparison with peers is in tools.

type shape struct{ rows, columns, classes int }

// run benchmarks the job that prepare returns, on random data of the shape.
func (s shape) run(b *testing.B, name string, prepare func(x *matrix.Dense, source func() *dataset.Source) func()) {
	b.Run(fmt.Sprintf("%s,%dx%d,K=%d", name, s.rows, s.columns, s.classes), func(b *testing.B) {
		random := rand.New(rand.NewPCG(1, 1))
		x, labels := matrix.New(s.rows, s.columns), make([]int, s.rows)
		for i := range labels {
			labels[i] = random.IntN(s.classes)
			for j := range s.columns {
				x.Set(i, j, random.NormFloat64()*(1+float64((j*7+labels[i])%5)/8)+float64((j+1)*labels[i]%7)/10)
			}
		}
		job := prepare(x, func() *dataset.Source { return must(dataset.FromMatrix(x, labels, dataset.Columns{})) })
		b.ReportAllocs()
		for b.Loop() {
			job()
		}
	})
}

func BenchmarkFit(b *testing.B) {
	for _, s := range []shape{{1e6, 100, 10}, {1e6, 10, 2}, {50_000, 784, 10}, {1000, 20, 3}, {200, 20_000, 3}} {
		for _, classifier := range []string{"linear", "quadratic"} {
			s.run(b, classifier, func(_ *matrix.Dense, source func() *dataset.Source) func() {
				return func() { must(model.Fit(b.Context(), source(), model.Spec{Classifier: classifier})) }
			})
		}
	}
}

func BenchmarkPredict(b *testing.B) {
	for _, classifier := range []string{"linear", "quadratic"} {
		shape{1e6, 100, 10}.run(b, classifier, func(x *matrix.Dense, source func() *dataset.Source) func() {
			m, out := must(model.Fit(b.Context(), source(), model.Spec{Classifier: classifier})), model.Results{Class: make([]int, x.Rows())}
			return func() { m.PredictRows(b.Context(), out, x) }
		})
	}
	shape{1e4, 100, 10}.run(b, "one row", func(x *matrix.Dense, source func() *dataset.Source) func() {
		m := must(model.Fit(b.Context(), source(), model.Spec{}))
		return func() { must(m.Predict(x.Row(0))) }
	})
}

func BenchmarkNeighbours(b *testing.B) {
	for _, s := range []shape{{200_000, 3, 2}, {40_000, 100, 2}} {
		s.run(b, "knn", func(x *matrix.Dense, source func() *dataset.Source) func() {
			out := model.Results{Class: make([]int, s.rows/10)}
			return func() {
				must(model.Fit(b.Context(), source(), model.Spec{Classifier: "knn"})).PredictRows(b.Context(), out, x.View(0, 0, s.rows/10, s.columns))
			}
		})
	}
}

func BenchmarkCompare(b *testing.B) {
	shape{1e6, 100, 10}.run(b, "linear", func(_ *matrix.Dense, source func() *dataset.Source) func() {
		return func() { must(experiment.CrossValidate(b.Context(), source(), []model.Spec{{}}, experiment.Plan{})) }
	})
	for _, s := range []shape{{20_000, 16, 26}, {3000, 180, 3}, {7000, 256, 10}} {
		s.run(b, "grid", func(_ *matrix.Dense, source func() *dataset.Source) func() {
			o := experiment.CompareOptions{Reducers: []string{"none"}, Shrinks: experiment.ShrinkGrid(), Pools: experiment.PoolGrid()}
			return func() { must(experiment.Compare(b.Context(), source(), o)) }
		})
		s.run(b, "search", func(_ *matrix.Dense, source func() *dataset.Source) func() {
			return func() { must(experiment.Compare(b.Context(), source(), experiment.CompareOptions{})) }
		})
	}
}

func BenchmarkPaper(b *testing.B) {
	for b.Loop() {
		must(experiment.Paper(b.Context(), experiment.PaperOptions{}))
	}
}

func BenchmarkChernoff(b *testing.B) {
	shape{10_000, 64, 10}.run(b, "d=3", func(_ *matrix.Dense, source func() *dataset.Source) func() {
		fitter := must(must(model.Summarize(b.Context(), source())).Fitter(b.Context()))
		return func() { must(fitter.Fit(b.Context(), model.Spec{Reducer: "chernoff", Dim: 3})) }
	})
}
