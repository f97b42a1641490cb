// Package classifytest checks that a classifier keeps the promises of package
// classify. Call it from a test, best with the race detector on:
//
//	func TestMine(t *testing.T) {
//		if err := classifytest.TestMethod(t.Context(), mine); err != nil {
//			t.Fatal(err)
//		}
//	}
package classifytest

import (
	"context"
	"errors"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/conformance"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/synthetic"
)

// A Failure is one check that a method did not pass: its name in Check, and the cause in Err.
type Failure = conformance.Failure

// TestMethod trains the method, which need not be registered, on a few small
// problems. It returns nil, or one *Failure for each of these checks that
// failed, joined by errors.Join. A panic fails the check that met it.
//
//   - training: Train gives a classifier. If not, nothing else is checked.
//   - shapes: Score takes any number of rows, and sets every score whatever was
//     there before.
//   - finite scores: also for rows far from every class.
//   - accuracy: the highest score names the class, where classes are far apart.
//   - batch equals single row: a row's scores do not depend on its company.
//   - inputs unchanged: by Train and by Score.
//   - concurrent use: goroutines that score at once get what one alone gets.
//   - save and load: if the method has Decode, it rebuilds the same scores from
//     Encode's state, and refuses an empty state or one of other dimensions.
func TestMethod(ctx context.Context, m classify.Method) error {
	return conformance.Run(checks, [][2]int{{2, 1}, {3, 2}, {4, 9}}, func(classes, dim int) (*trial, error) {
		t := &trial{method: m, classes: classes, dim: dim}
		return t, t.train(ctx)
	})
}

var checks = []conformance.Check[*trial]{
	{Name: "training", Test: func(*trial) error { return nil }},
	{Name: "shapes", Test: (*trial).shapes},
	{Name: "finite scores", Test: (*trial).finite},
	{Name: "accuracy", Test: (*trial).accuracy},
	{Name: "batch equals single row", Test: (*trial).singleRows},
	{Name: "inputs unchanged", Test: (*trial).inputsUnchanged},
	{Name: "concurrent use", Test: (*trial).concurrent},
	{Name: "save and load", Test: (*trial).saveAndLoad},
}

// A trial is a method trained on one problem.
type trial struct {
	method       classify.Method
	classes, dim int

	training   *classify.Training
	before     []float64 // the training data before Train saw it
	classifier classify.Classifier

	rows  *matrix.Dense // new rows to score
	class []int32
}

// train draws classes of unequal sizes and spreads, far apart, and trains on
// them in the centred and scaled form that a model would.
func (t *trial) train(ctx context.Context) error {
	random := synthetic.Seeded(t.dim)
	truth := synthetic.Classes(random, t.classes, t.dim)
	sizes := []int{40, 70, 50, 60}[:t.classes]
	draw := func() (*matrix.Dense, []int32) {
		rows, class := synthetic.Rows(random, truth, sizes...)
		for i, k := range class {
			rows.Row(i)[int(k)%t.dim] += float64(20 * (1 - 2*(int(k)/t.dim)))
		}
		return rows, class
	}
	rows := new(classify.Rows)
	rows.Values, rows.Class = draw()
	rows.Weight = synthetic.Weights(random, len(rows.Class))
	t.rows, t.class = draw()
	e, err := estimate(rows, t.method.Traits)
	if err != nil {
		return err
	}
	matrix.Standardize(rows.Values, rows.Values, nil, e.Centre, e.Scale)
	matrix.Standardize(t.rows, t.rows, nil, e.Centre, e.Scale)
	t.training = &classify.Training{
		Classes: e.Classes, Settings: t.method.Settings(),
		Rows: func() (*classify.Rows, error) { return rows, nil },
	}
	t.before = t.trainingData()
	t.classifier, err = t.method.Train(ctx, t.training)
	if err == nil && t.classifier == nil {
		err = errors.New("got neither a classifier nor an error")
	}
	return err
}

func estimate(rows *classify.Rows, traits stats.Traits) (*stats.Estimate, error) {
	var moments stats.Moments
	if err := moments.Add(rows.Values, rows.Class, rows.Weight); err != nil {
		return nil, err
	}
	estimator, err := stats.NewEstimator(&moments, stats.Options{})
	if err != nil {
		return nil, err
	}
	return estimator.Estimate(stats.Rule{Traits: traits})
}

// trainingData returns a copy of every number that Train can reach.
func (t *trial) trainingData() []float64 {
	c := t.training.Classes
	rows, _ := t.training.Rows()
	all := slices.Concat(c.Shares(), rows.Weight, flatten(c.Means()), flatten(c.Within()), flatten(rows.Values))
	for k := range c.Len() {
		all = append(all, flatten(c.Covariance(k))...)
	}
	for _, k := range rows.Class {
		all = append(all, float64(k))
	}
	return all
}

func flatten(m *matrix.Dense) []float64 { return slices.Concat(m.ToRows()...) }
