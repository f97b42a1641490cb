package matrix

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// sample returns [1 2 3; 4 5 6] as a view.
func sample() *Dense {
	return fill(random(0, 2, 3), func(i, j int) float64 { return float64(3*i + j + 1) })
}

func TestOperations(t *testing.T) {
	changed := func(change func(m *Dense)) *Dense {
		m := sample()
		change(m)
		return m
	}
	eachForm(t, func(t *testing.T) {
		m := sample()
		for name, c := range map[string]struct {
			got  *Dense
			want [][]float64
		}{
			"Clone":       {m.Clone(), [][]float64{{1, 2, 3}, {4, 5, 6}}},
			"View":        {m.View(1, 1, 1, 2), [][]float64{{5, 6}}},
			"empty View":  {m.View(2, 3, 0, 0), [][]float64{}},
			"Transpose":   {m.Transpose(), [][]float64{{1, 4}, {2, 5}, {3, 6}}},
			"Select":      {m.Select([]int{1, 1}, []int{2, 0}), [][]float64{{6, 4}, {6, 4}}},
			"Select rows": {m.Select([]int{1}, nil), [][]float64{{4, 5, 6}}},
			"Select none": {m.Select(nil, []int{}), [][]float64{{}, {}}},
			"Diagonal":    {Diagonal(m.Diag()), [][]float64{{1, 0}, {0, 5}}},
			"MulVec":      {rowOf(m.MulVec([]float64{1, 0, -2})...), [][]float64{{-5, -8}}},
			"numbers":     {rowOf(m.Trace(), m.Norm(), Dot(m.Row(0), m.Row(1))), [][]float64{{6, math.Sqrt(91), 32}}},
			"Zero":        {changed((*Dense).Zero), [][]float64{{0, 0, 0}, {0, 0, 0}}},
			"Scale":       {changed(func(c *Dense) { c.View(0, 1, 2, 2).Scale(2) }), [][]float64{{1, 4, 6}, {4, 10, 12}}},
			"AddScaled":   {changed(func(c *Dense) { c.AddScaled(-2, m) }), [][]float64{{-1, -2, -3}, {-4, -5, -6}}},
			"AddDiagonal": {changed(func(c *Dense) { c.AddDiagonal(2) }), [][]float64{{3, 2, 3}, {4, 7, 6}}},
			"ScaleRows":   {changed(func(c *Dense) { c.ScaleRows([]float64{2, -1}) }), [][]float64{{2, 4, 6}, {-4, -5, -6}}},
			"ScaleCols":   {changed(func(c *Dense) { c.ScaleCols([]float64{2, 0, 1}) }), [][]float64{{2, 0, 3}, {8, 0, 6}}},
			"Axpy":        {changed(func(c *Dense) { Axpy(2, c.Row(0), c.Row(1)) }), [][]float64{{1, 2, 3}, {6, 9, 12}}},
			"RowSquares":  {changed(func(c *Dense) { RowSquares(c.Row(0)[:2], m) }), [][]float64{{14, 77, 3}, {4, 5, 6}}},
			"Standardize": {
				changed(func(c *Dense) { Standardize(c, m, []int32{1, 0}, []float64{1, 1, 2}, []float64{1, 2, 3}) }),
				[][]float64{{3, 8, 12}, {0, 2, 3}},
			},
		} {
			if diff := cmp.Diff(c.want, c.got.ToRows()); diff != "" {
				t.Errorf("%s (-want +got):\n%s", name, diff)
			}
		}
	})
}

func TestMirrorLower(t *testing.T) {
	for _, n := range orders {
		m, before := random(1, n, n), random(1, n, n)
		m.MirrorLower()
		near(t, "MirrorLower", m, fill(New(n, n), func(i, j int) float64 { return before.At(max(i, j), min(i, j)) }), 0)
	}
}

func TestNormAndFiniteAtAnyScale(t *testing.T) {
	for _, scale := range []float64{0, 1e-300, 1, 1e300} {
		m := fill(New(900, 9), func(_, _ int) float64 { return scale })
		near(t, "Norm", rowOf(m.Norm()), rowOf(90*scale), 1e-10*scale)
		if !m.Finite() {
			t.Errorf("%v is not finite", scale)
		}
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			if m.Set(899, 8, bad); m.Finite() || m.Norm() <= math.MaxFloat64 {
				t.Errorf("%v among %v went unnoticed", bad, scale)
			}
		}
	}
}

func TestMistakesPanicWithTheShapes(t *testing.T) {
	m := sample()
	for want, mistake := range map[string]func(){
		"5 values cannot fill a 2×3":         func() { FromSlice(2, 3, make([]float64, 5)) },
		"FromRows needs 1 values, not 2":     func() { FromRows([][]float64{{1}, {1, 2}}) },
		"no row 2 in a matrix of 2":          func() { m.At(2, 0) },
		"no row -1":                          func() { Standardize(New(1, 3), m, []int32{-1}, nil, nil) },
		"[3] with length 3":                  func() { m.At(0, 3) },
		"1×3 view at (0, 1) does not fit":    func() { m.View(0, 1, 1, 3) },
		"product of 2×3 and 2×3":             func() { Mul(m, m) },
		"2×3 and 3×2 cannot be 3×3":          func() { RankUpdate(New(3, 3), 1, m, Plain, 0) },
		"Factor needs a 2×2 matrix, not 2×3": func() { _, _ = Factor(m) },
	} {
		if got := panicOf(mistake); !strings.Contains(got, want) {
			t.Errorf("the panic is %q, want %q in it", got, want)
		}
	}
}
