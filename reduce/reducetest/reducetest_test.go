package reducetest_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/discern/discern/reduce"
	"github.com/discern/discern/reduce/reducetest"
)

func TestBuiltInReducersPass(t *testing.T) {
	for _, method := range reduce.Methods() {
		if err := reducetest.TestMethod(t.Context(), method); err != nil {
			t.Errorf("%s: %v", method.Name, err)
		}
	}
}

func TestEachCheckCanFail(t *testing.T) {
	var calls atomic.Int64
	for check, damage := range map[string]func(*reduce.Problem, *reduce.Projection){
		"reducing":         func(_ *reduce.Problem, p *reduce.Projection) { p.Values = nil },
		"dimensions":       func(_ *reduce.Problem, p *reduce.Projection) { copy(p.Axes.Row(len(p.Values)-1), p.Axes.Row(0)) },
		"scale":            func(_ *reduce.Problem, p *reduce.Projection) { p.Axes.Scale(2) },
		"inputs unchanged": func(p *reduce.Problem, _ *reduce.Projection) { widen(p) },
		"concurrent use":   func(_ *reduce.Problem, p *reduce.Projection) { p.Axes.Scale(1 + 1e-12*float64(calls.Add(1))) },
	} {
		err := reducetest.TestMethod(t.Context(), reduce.Method{
			Reduce: func(ctx context.Context, problem *reduce.Problem, dim int) (*reduce.Projection, error) {
				p, err := columns(ctx, problem, dim)
				if err == nil {
					damage(problem, p)
				}
				return p, err
			},
		})
		if failure, ok := errors.AsType[*reducetest.Failure](err); !ok || failure.Check != check {
			t.Errorf("want %s to fail first; got %v", check, err)
		}
	}
}

var covariances sync.Mutex

// widen changes a class's covariance, which columns does not read.
func widen(p *reduce.Problem) {
	covariances.Lock()
	defer covariances.Unlock()
	p.Classes().Covariance(0).AddDiagonal(1)
}
