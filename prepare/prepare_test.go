package prepare_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/prepare"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

// The conditional mean is μₘ + SₘₒSₒₒ⁻¹(xₒ - μₒ), for the covariance S with its correlations shrunk.
func TestFillingGivesConditionalMeans(t *testing.T) {
	const n, count = 6, 150
	random := synthetic.Seeded(1)
	rows, class := synthetic.Rows(random, synthetic.Classes(random, 2, n), 100, 50)
	m := statstest.Moments(rows, class, nil)
	mean, centred := m.Centre(), rows.Clone()
	matrix.Standardize(centred, centred, nil, mean, nil)
	s := matrix.TMul(centred, centred)
	variances := matrix.Diagonal(s.Diag())
	s = statstest.Mix(1-n/(4.0*count), s, n/(4.0*count), variances)

	f := prepare.NewFilling(m, []int{0, 1, 2, 3, 4, 5})
	for pattern := 1; pattern < 1<<n-1; pattern++ {
		var missing, seen []int
		got, want := rows.Select([]int{pattern}, nil), slices.Clone(rows.Row(pattern))
		for j := range n {
			if pattern>>j&1 == 0 {
				seen = append(seen, j)
				continue
			}
			missing = append(missing, j)
			got.Set(0, j, math.NaN())
		}
		weights := statstest.Must(matrix.Factor(s.Select(seen, seen))).Solve(centred.Select([]int{pattern}, seen).Transpose())
		for i, j := range missing {
			want[j] = mean[j] + matrix.Mul(s.Select(missing, seen), weights).At(i, 0)
		}
		f.Apply(got)
		statstest.Near(t, fmt.Sprint("missing ", missing), got.Row(0), want, 1e-10)
	}
	empty := matrix.FromRows([][]float64{slices.Repeat([]float64{math.NaN()}, n)})
	f.Apply(empty)
	statstest.Near(t, "all missing", empty.Row(0), mean, 1e-12)
}

// Wide rows that vary in two shapes are mended from their other values.
func TestFillingOfWideRows(t *testing.T) {
	random, rows, columns := synthetic.Seeded(2), matrix.New(41, 300), make([]int, 300)
	for i := range rows.Rows() {
		a, b := random.NormFloat64(), random.NormFloat64()
		for j := range columns {
			columns[j] = j
			rows.Set(i, j, a*math.Sin(float64(j)/20)+b*math.Cos(float64(j)/7))
		}
	}
	f := prepare.NewFilling(statstest.Moments(rows.View(0, 0, 40, 300), slices.Repeat([]int32{0, 1}, 20), nil), columns)
	got := rows.Select([]int{40}, nil)
	for j := 0; j < 300; j += 3 {
		got.Set(0, j, math.NaN())
	}
	f.Apply(got)
	statstest.Near(t, "filled", got.Row(0), rows.Row(40), 0.05)
}

func TestNormalScoresOfASkewedColumn(t *testing.T) {
	random, rows := synthetic.Seeded(3), matrix.New(20_000, 2)
	for i := range rows.Rows() {
		copy(rows.Row(i), []float64{math.Exp(random.NormFloat64()), float64(i % 2)})
	}
	normal := statstest.Must(prepare.NormalOf(prepare.NewNormal(rows, nil, []int{0, 1}).Matrix()))
	for z := -2.0; z <= 2; z += 0.1 {
		if got := normal[0].Score(math.Exp(z)); math.Abs(got-z) > 0.07 {
			t.Errorf("exp(%.1f) has the score %v", z, got)
		}
	}
	if normal[1] != nil || normal[0].Score(1e9) != normal[0].Score(1e99) || !math.IsNaN(normal[0].Score(math.NaN())) {
		t.Errorf("a column of two values has the curve %v, or the ends are not flat", normal[1])
	}
}

func ExampleNewNormal() {
	rows := matrix.FromRows([][]float64{{1}, {10}, {10}, {1000}})
	prepare.NewNormal(rows, nil, []int{0}).Apply(rows)
	fmt.Printf("%.4f\n", rows.ToRows()) // Φ⁻¹ of 1/8, 1/2 and 7/8
	// Output: [[-1.1503] [0.0000] [0.0000] [1.1503]]
}
