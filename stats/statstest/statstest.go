// Package statstest holds what the tests of the numerical packages share.
package statstest

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/testenv"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// Must returns value, and panics if there is an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Numbers are what Near can compare.
type Numbers interface {
	float64 | []float64 | *matrix.Dense
}

// Near stops the test unless got has want's shape and is within the tolerance
// of it, relative to want's norm where that is over 1.
func Near[T Numbers](t testing.TB, what string, got, want T, tolerance float64) {
	t.Helper()
	g, w := asMatrix(got).Clone(), asMatrix(want)
	if g.Rows() != w.Rows() || g.Cols() != w.Cols() {
		t.Fatalf("%s is %d×%d, want %d×%d", what, g.Rows(), g.Cols(), w.Rows(), w.Cols())
	}
	g.AddScaled(-1, w)
	if off := g.Norm() / math.Max(1, w.Norm()); !(off <= tolerance) {
		t.Fatalf("%s is off by %.2g:\n%.600s\nwant\n%.600s", what, off, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func asMatrix(numbers any) *matrix.Dense {
	switch v := numbers.(type) {
	case float64:
		return Row(v)
	case []float64:
		return Row(v...)
	}
	return numbers.(*matrix.Dense)
}

// Row returns a matrix of one row.
func Row(values ...float64) *matrix.Dense { return matrix.FromSlice(1, len(values), values) }

// Minus returns x - y as a row.
func Minus(x, y []float64) *matrix.Dense { return Mix(1, Row(x...), -1, Row(y...)) }

// Mix returns a·x + b·y.
func Mix(a float64, x *matrix.Dense, b float64, y *matrix.Dense) *matrix.Dense {
	sum := x.Clone()
	sum.Scale(a)
	sum.AddScaled(b, y)
	return sum
}

// Moments returns the moments of the rows.
func Moments(rows *matrix.Dense, class []int32, weight []float64) *stats.Moments {
	m := new(stats.Moments)
	return Must(m, m.Add(rows, class, weight))
}

// Estimate applies a rule to the moments.
func Estimate(m *stats.Moments, rule stats.Rule) *stats.Estimate {
	return Must(Must(stats.NewEstimator(m, stats.Options{})).Estimate(rule))
}

// Scatters returns the same moments in a form that has forgotten its rows, and
// so cannot take the path for wide data.
func Scatters(m *stats.Moments) *stats.Moments {
	var stored []stats.Stored
	for _, s := range Must(m.Store()) {
		if s.Factor != nil {
			s.Scatter = matrix.TMul(s.Factor, s.Factor)
		} else if s.Count == 1 {
			s.Scatter = matrix.New(m.Columns(), m.Columns())
		}
		stored = append(stored, s)
	}
	return Must(stats.FromStored(m.Columns(), stored))
}

// MeanAndScatter returns the weighted mean and Σ w(x - mean)(x - mean)ᵀ, by
// their definitions.
func MeanAndScatter(rows *matrix.Dense, weights []float64) (mean, scatter *matrix.Dense) {
	mean, scatter = matrix.Mul(Row(weights...), rows), matrix.New(rows.Cols(), rows.Cols())
	mean.Scale(1 / matrix.Diagonal(weights).Trace())
	for i, w := range weights {
		offset := Minus(rows.Row(i), mean.Row(0))
		scatter.AddScaled(w, matrix.TMul(offset, offset))
	}
	return mean, scatter
}

// A Reference is classes, with values that NumPy and SciPy computed from them.
// Those from Delta on are for two classes only.
type Reference struct {
	Shares      []float64
	Means       [][]float64
	Covariances [][][]float64
	Sqrt        [][]float64 `json:"sqrt_of_first"`
	Log         [][]float64 `json:"log_of_first"`
	FD, LD      Reduction
	Delta       float64
	HMax        float64 `json:"h_max"`
	Chernoff    float64
	Capacity    float64 `json:"capacity_nats"`
	Bits        float64 `json:"label_bits"`
}

// A Reduction is a reducer's part of a Reference. The values after Axes are for
// the first axis alone.
type Reduction struct {
	Values    []float64
	Axes      [][]float64
	LogBound  float64 `json:"log_bound_on_first_axis"`
	Chernoff  float64 `json:"chernoff_on_first_axis"`
	Linear    float64 `json:"linear_error"`
	Quadratic float64 `json:"quadratic_error"`
}

// EachReference runs test on every reference case, under each form of the
// kernels.
func EachReference(t *testing.T, test func(t *testing.T, c *stats.Classes, want Reference)) {
	file := Must(os.Open(testenv.Path(t, "reference/gaussians.json")))
	defer file.Close()
	var all struct {
		About string
		Cases []Reference
	}
	decoder := json.NewDecoder(file)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&all); err != nil || len(all.Cases) == 0 {
		t.Fatalf("read %d cases: %v", len(all.Cases), err)
	}
	kernel.Each(func(form string) {
		for i, r := range all.Cases {
			var covariances []*matrix.Dense
			for _, rows := range r.Covariances {
				covariances = append(covariances, matrix.FromRows(rows))
			}
			t.Run(fmt.Sprint(form, "/", i), func(t *testing.T) {
				test(t, Must(stats.NewClasses(r.Shares, r.Means, covariances)), r)
			})
		}
	})
}
