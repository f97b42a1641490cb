// Package reducetest checks that a reducer keeps the promises of package reduce. Call
// it from a test, best with the race detector on:
//
//	func TestMine(t *testing.T) {
//		if err := reducetest.TestMethod(t.Context(), mine); err != nil {
//			t.Fatal(err)
//		}
//	}
package reducetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/discern/discern/internal/conformance"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/synthetic"
)

// A Failure is one check that a method did not pass: its name in Check, and the cause in Err.
type Failure = conformance.Failure

// TestMethod runs the method, which need not be registered, on a few small problems. It
// returns nil, or one *Failure for each of these checks that failed, joined by
// errors.Join. A panic fails the check that met it.
//
//   - reducing: a dim of 0 gives finite axes, each with a value. If not, nothing else is checked.
//   - dimensions: each dim gives that many independent axes, up to MaxDim. Past that it
//     gives an error that wraps reduce.ErrDimension.
//   - scale: each axis has unit variance within classes, and the centre is that of the classes.
//   - inputs unchanged: the problem's classes stay as they were.
//   - concurrent use: goroutines that share a problem get what one alone gets.
func TestMethod(ctx context.Context, m reduce.Method) error {
	return conformance.Run(checks, [][2]int{{2, 1}, {2, 4}, {4, 6}}, func(classes, dim int) (*trial, error) {
		return newTrial(ctx, m, classes, dim), nil
	})
}

var checks = []conformance.Check[*trial]{
	{Name: "reducing", Test: func(t *trial) error { _, err := t.reduce(0); return err }},
	{Name: "dimensions", Test: (*trial).dimensions},
	{Name: "scale", Test: (*trial).scale},
	{Name: "inputs unchanged", Test: (*trial).inputsUnchanged},
	{Name: "concurrent use", Test: (*trial).concurrent},
}

// A trial is a method with one problem.
type trial struct {
	ctx     context.Context
	method  reduce.Method
	classes *stats.Classes
	problem *reduce.Problem
}

func newTrial(ctx context.Context, m reduce.Method, classes, dim int) *trial {
	c := synthetic.Classes(synthetic.Seeded(dim), classes, dim)
	t := &trial{ctx, m, c, reduce.NewProblem(c)}
	t.problem.Settings = m.Settings()
	return t
}

func (t *trial) reduce(dim int) (p *reduce.Projection, err error) {
	err = conformance.Guarded(func() error {
		p, err = t.method.Reduce(t.ctx, t.problem, dim)
		if err != nil {
			return err
		}
		return p.Check(t.classes.Dim(), dim)
	})
	return p, err
}

func (t *trial) dimensions() error {
	most := t.classes.Dim()
	if t.method.MaxDim != nil {
		most = t.method.MaxDim(t.classes.Shape())
	}
	for dim := 1; dim <= most; dim++ {
		p, err := t.reduce(dim)
		if err != nil {
			return fmt.Errorf("asked for %d of %d axes: %w", dim, most, err)
		}
		if _, pivots := matrix.FactorPivoted(t.classes.Project(p.Axes, nil).Within(), 1e-9); len(pivots) < dim {
			return fmt.Errorf("its %d axes are not independent", dim)
		}
	}
	if _, err := t.reduce(most + 1); !errors.Is(err, reduce.ErrDimension) {
		return fmt.Errorf("asked for %d of %d axes, the error is %v; want reduce.ErrDimension", most+1, most, err)
	}
	return nil
}

func (t *trial) scale() error {
	p, err := t.reduce(0)
	if err != nil {
		return err
	}
	reduced := t.classes.Project(p.Axes, p.Centre)
	for i, variance := range reduced.WithinVariances() {
		if centre := reduced.Centre()[i]; !(math.Abs(variance-1)+math.Abs(centre) < 1e-6) {
			return fmt.Errorf("axis %d has the variance %.6g and the centre %.6g; "+
				"Problem.Projection makes them 1 and 0",
				i+1, variance, centre)
		}
	}
	return nil
}

func (t *trial) inputsUnchanged() error {
	numbers := func() []float64 {
		rows := append(t.classes.Means().ToRows(), t.classes.Shares())
		for k := range t.classes.Len() {
			rows = append(rows, t.classes.Covariance(k).ToRows()...)
		}
		return slices.Concat(append(rows, t.classes.Within().ToRows()...)...)
	}
	before := numbers()
	_, err := t.reduce(0)
	if err == nil && !slices.Equal(numbers(), before) {
		return errors.New("the classes were changed")
	}
	return err
}

func (t *trial) concurrent() error {
	want, err := newTrial(t.ctx, t.method, t.classes.Len(), t.classes.Dim()).reduce(0)
	if err != nil {
		return err
	}
	errs := make([]error, 4)
	var group sync.WaitGroup
	for i := range errs {
		group.Go(func() {
			var got *reduce.Projection
			got, errs[i] = t.reduce(0)
			if errs[i] == nil && !slices.EqualFunc(got.Axes.ToRows(), want.Axes.ToRows(), slices.Equal) {
				errs[i] = errors.New("the same problem gave other axes; draw random numbers from Problem.Seed")
			}
		})
	}
	group.Wait()
	return cmp.Or(errs...)
}
