package reducetest_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/reduce/reducetest"
	"github.com/discern/discern/stats"
)

// columns keeps the columns in which the class means lie furthest apart.
func columns(_ context.Context, p *reduce.Problem, dim int) (*reduce.Projection, error) {
	c := p.Classes()
	if dim > c.Dim() {
		return nil, fmt.Errorf("%w: there are only %d columns", reduce.ErrDimension, c.Dim())
	}
	centre, within := c.Centre(), c.WithinVariances()
	ratios, order := make([]float64, c.Dim()), make([]int, c.Dim())
	for j := range order {
		order[j] = j
		for k, share := range c.Shares() {
			ratios[j] += share * math.Pow(c.Mean(k)[j]-centre[j], 2) / within[j]
		}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(ratios[j], ratios[i]) })
	axes, values := matrix.New(max(dim, 1), c.Dim()), make([]float64, max(dim, 1))
	for i := range values {
		axes.Set(i, order[i], 1)
		values[i] = ratios[order[i]]
	}
	return p.Projection(axes, values), nil
}

func ExampleTestMethod() {
	method := reduce.Method{Name: "columns", Traits: stats.Traits{Pooled: true, Columnwise: true}, Reduce: columns}
	fmt.Println(reducetest.TestMethod(context.Background(), method))
	// Output: <nil>
}
