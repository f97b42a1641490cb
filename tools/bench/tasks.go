package main

import (
	"cmp"
	"context"
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/eigen"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
)

// tasks holds the Go side of each task, and how near the answers must be.
var tasks = map[string]struct {
	prepare   func(order) trial
	tolerance float64
}{
	"fit":            {fit, 1e-8},
	"fit-rows":       {fitRows, 1e-8},
	"fit-missing":    {fitMissing, 0.02}, // The sides fill in other values.
	"fit-kernel":     {fitKernel, 1e-6},
	"predict-kernel": {predictKernel, 1e-6},
	"fit-wide":       {fitWide, 0},
	"fit-weighted":   {fitWeighted, 1e-8},
	"predict":        {predict, 0},
	"predict-one":    {predictOne, 0},
	"posteriors":     {posteriors, 1e-8},
	"transform":      {transform, 1e-8},
	"describe":       {describe, 1e-8},
	"pca":            {pca, 1e-8},
	"select":         {selectColumns, 0},
	"knn":            {knn, 0},

	// The sides draw their own folds or problems, so sampling error parts them.
	"cross-validate":  {crossValidate, 0.001},
	"search":          {search, 0.02},
	"paper":           {paper, 0.005},
	"learning-curves": {learningCurves, 0.04}, // three standard errors of the widest difference

	"ld":       {ld, 1e-8},
	"chernoff": {chernoff, 1e-3}, // Each search stops short of its minimum.

	"eigen.Sym":       {decompose(eigen.Sym), 1e-9},
	"eigen.Jacobi":    {decompose(eigen.Jacobi), 1e-9},
	"product":         {product, 1e-10},
	"gonum eigen.Sym": {prepare: gonumEigen},
	"gonum product":   {prepare: gonumProduct},

	"study-fit":     {studyFit, 1e-8},
	"study-predict": {studyPredict, 1e-8},
	"study-compare": {prepare: studyCompare},
	allTables:       {compareTables, 0.02}, // The sides choose other models.
}

var ctx = context.Background()

func (s sample) source() *dataset.Source {
	return must(dataset.FromMatrix(s.x, s.classes, dataset.Columns{}))
}

func (s sample) fit(spec model.Spec) *model.Model { return must(model.Fit(ctx, s.source(), spec)) }

func classesOf(m *model.Model, x *matrix.Dense) []int {
	out := model.Results{Class: make([]int, x.Rows())}
	check(m.PredictRows(ctx, out, x))
	return out.Class
}

func posteriorsOf(m *model.Model, x *matrix.Dense) *matrix.Dense {
	out := model.Results{Class: make([]int, x.Rows()), Posteriors: matrix.New(x.Rows(), len(m.Classes()))}
	check(m.PredictRows(ctx, out, x))
	return out.Posteriors
}

// head returns the first rows of m, end to end.
func head(m *matrix.Dense) []float64 {
	return slices.Concat(m.View(0, 0, min(probes, m.Rows()), m.Cols()).ToRows()...)
}

// first returns the first of the values, as an answer.
func first(values []int) (answer []float64) {
	for _, value := range values[:min(probes, len(values))] {
		answer = append(answer, float64(value))
	}
	return answer
}

func (s sample) probe(m *model.Model) []float64 { return head(posteriorsOf(m, s.probes)) }

func fit(o order) trial {
	s := load(o)
	return timed(func() *model.Model { return s.fit(model.Spec{Classifier: o.Method}) }, s.probe)
}

// fitRows starts from a slice for each row, as a program has them.
func fitRows(o order) trial {
	s := load(o)
	rows := s.x.ToRows()
	for i, row := range rows {
		rows[i] = slices.Clone(row)
	}
	return timed(func() *model.Model {
		data := must(dataset.FromRows(rows, s.classes, dataset.Columns{}))
		return must(model.Fit(ctx, data, model.Spec{Classifier: o.Method}))
	}, s.probe)
}

// fitMissing lacks the cells whose fourth decimal is 0, and answers with the error on whole rows.
func fitMissing(o order) trial {
	whole := load(o)
	s := sample{x: whole.x.Clone(), classes: whole.classes}
	for i := range s.x.Rows() {
		for j, x := range s.x.Row(i) {
			if math.Mod(math.Abs(x)*1e3, 1) < 0.1 {
				s.x.Set(i, j, math.NaN())
			}
		}
	}
	return timed(func() *model.Model { return s.fit(model.Spec{}) }, func(m *model.Model) []float64 {
		return []float64{must(experiment.Evaluate(ctx, m, whole.source())).Error}
	})
}

var plainKernel = model.Spec{Classifier: "kernel:metric=none"}

func fitKernel(o order) trial {
	s := load(o)
	return timed(func() *model.Model { return s.fit(plainKernel) }, s.probe)
}

func predictKernel(o order) trial {
	s := load(o)
	m := s.fit(plainKernel)
	return timed(func() *matrix.Dense { return posteriorsOf(m, s.x) }, head)
}

func fitWide(o order) trial {
	s := load(o)
	return timed(func() *model.Model { return s.fit(model.Spec{Reducer: o.Method}) },
		func(m *model.Model) []float64 { return first(classesOf(m, s.probes)) })
}

func fitWeighted(o order) trial {
	s, weights := load(o), make([]float64, o.Table.Rows)
	for i := range weights {
		weights[i] = 1 + float64(i%7)/4
	}
	return timed(func() *model.Model {
		data := must(dataset.FromMatrix(s.x, s.classes, dataset.Columns{Weights: weights}))
		return must(model.Fit(ctx, data, model.Spec{Classifier: o.Method}))
	}, s.probe)
}

func predict(o order) trial {
	s := load(o)
	m := s.fit(model.Spec{Classifier: o.Method})
	return timed(func() []int { return classesOf(m, s.x) }, first)
}

func posteriors(o order) trial {
	s := load(o)
	m := s.fit(model.Spec{Classifier: o.Method})
	return timed(func() *matrix.Dense { return posteriorsOf(m, s.x) }, head)
}

func predictOne(o order) trial {
	s := load(o)
	m, row := s.fit(model.Spec{Classifier: o.Method}), s.probes.Row(0)
	t := timed(func() string { return must(m.Predict(row)) },
		func(label string) []float64 { return first([]int{slices.Index(m.Classes(), label)}) })
	if testing.AllocsPerRun(100, t.run) > 0 {
		panic("Predict allocates")
	}
	return t
}

// transform answers with distances from the first row along each axis, which
// depend on neither the centre nor the axes' signs.
func transform(o order) trial {
	s := load(o)
	m := s.fit(model.Spec{Reducer: o.Method})
	return timed(func() *matrix.Dense { return must(m.Transform(s.x)) }, func(y *matrix.Dense) []float64 {
		answer := head(y)
		for i, value := range answer {
			answer[i] = math.Abs(value - y.At(0, i%y.Cols()))
		}
		return answer
	})
}

func describe(o order) trial {
	s := load(o)
	return timed(func() *experiment.Description {
		return must(experiment.Describe(ctx, must(model.Summarize(ctx, s.source())), model.Spec{}))
	}, func(d *experiment.Description) (answer []float64) {
		for _, axis := range d.Axes {
			answer = append(answer, axis.Eigenvalue)
		}
		return append(answer, slices.MinFunc(d.Pairs,
			func(a, b experiment.Pair) int { return cmp.Compare(a.Chernoff, b.Chernoff) }).Chernoff)
	})
}

func pca(o order) trial {
	s := load(o)
	return timed(func() *model.Model { return s.fit(model.Spec{Reducer: "pca", Dim: 5}) },
		func(m *model.Model) []float64 { return must(m.Axes()).Values })
}

func selectColumns(o order) trial {
	s := load(o)
	return timed(func() []int { return s.fit(model.Spec{Select: 10}).Used() }, first)
}

// knn fits to nine tenths of the rows, and predicts the rest.
func knn(o order) trial {
	s, split, n := load(o), o.Table.Rows/10*9, o.Table.Columns
	training := sample{x: s.x.View(0, 0, split, n), classes: s.classes[:split]}
	rest := s.x.View(split, 0, o.Table.Rows-split, n)
	return timed(func() []int { return classesOf(training.fit(model.Spec{Classifier: "knn"}), rest) }, first)
}

// validated times ten folds, and answers with the first spec's error.
func validated(o order, specs []model.Spec) trial {
	s := load(o)
	return timed(func() []experiment.Result {
		return must(experiment.CrossValidate(ctx, s.source(), specs, experiment.Plan{}))
	}, func(results []experiment.Result) []float64 {
		for _, result := range results {
			check(result.Err)
		}
		return []float64{results[0].Error}
	})
}

func crossValidate(o order) trial { return validated(o, []model.Spec{{Classifier: o.Method}}) }

func search(o order) trial {
	var specs []model.Spec
	for _, shrink := range experiment.ShrinkGrid() {
		for _, pool := range experiment.PoolGrid() {
			specs = append(specs, model.Spec{Classifier: "quadratic", Shrink: shrink, Pool: pool})
		}
	}
	if len(specs) != 30 {
		panic("the grids have changed, and peer.py must search as many candidates")
	}
	return validated(o, specs)
}

func paper(order) trial {
	return timed(func() *experiment.PaperResult {
		return must(experiment.Paper(ctx, experiment.PaperOptions{Replicates: 1000}))
	}, func(r *experiment.PaperResult) []float64 {
		mean := r.Replicates.Mean
		return []float64{mean["fd_quadratic"], mean["fd_linear"], mean["ld_quadratic"], mean["ld_linear"]}
	})
}

// learningCurves answers with the errors at each training size in turn, ordered as paper's are.
func learningCurves(order) trial {
	o := experiment.PaperOptions{TrainSizes: []int{50, 100, 200, 500, 1000, 2000}}
	return timed(func() *experiment.PaperResult { return must(experiment.Paper(ctx, o)) },
		func(r *experiment.PaperResult) (answer []float64) {
			slices.SortStableFunc(r.Curves, func(a, b experiment.CurvePoint) int {
				return cmp.Or(cmp.Compare(a.TrainSize, b.TrainSize), cmp.Compare(a.Reducer, b.Reducer))
			})
			for _, point := range r.Curves {
				answer = append(answer, float64(point.Error))
			}
			return answer
		})
}
