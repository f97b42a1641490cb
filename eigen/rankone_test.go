package eigen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/discern/discern/matrix"
)

func checkRankOne(t *testing.T, what string, d, z []float64) {
	t.Helper()
	n := len(d)
	a := matrix.TMul(row(z), row(z))
	a.AddScaled(1, matrix.Diagonal(d))
	want := must[*Decomposition](t)(Jacobi(a)).Values
	for _, count := range []int{0, min(n, 2), n / 2, n} {
		got := must[*Decomposition](t)(RankOne(d, z, count))
		checkPairs(t, what, a, got)
		near(t, what, row(got.Values), row(want[:count]), 1e-14*a.Norm())
	}
}

func TestRankOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := map[string]func(int) float64{
		"zero":      func(int) float64 { return 0 },
		"normal":    func(int) float64 { return random.NormFloat64() },
		"repeated":  func(int) float64 { return float64(random.IntN(3)) },
		"clustered": func(int) float64 { return 1 + 1e-14*random.NormFloat64() },
		"graded":    func(int) float64 { return math.Pow(1e-20, random.Float64()) },
	}
	names := []string{"zero", "normal", "repeated", "clustered", "graded"}
	eachForm(t, func(t *testing.T) {
		for _, diagonal := range names {
			for _, vector := range names {
				for _, n := range []int{0, 1, 2, 3, 10, 33} {
					for _, scale := range []float64{1, 1e-150, 1e150} {
						d, z := sequence(n, kinds[diagonal]), sequence(n, kinds[vector])
						row(d).Scale(scale * scale)
						row(z).Scale(scale)
						checkRankOne(t, fmt.Sprint(diagonal, " d, ", vector, " z, × ", scale), d, z)
					}
				}
			}
		}
	})
}

// Without its tiny last weight the problem has a root at 3, on the last pole. With
// it, two roots straddle that pole.
func TestRankOneWithRootsThatNearlyCoincide(t *testing.T) {
	for tiny := 1e-3; tiny > 1e-17; tiny /= 10 {
		checkRankOne(t, fmt.Sprint("weight ", tiny), []float64{0, 1, 2, 3}, []float64{1, math.Sqrt(2.0 / 3), math.Sqrt(1.0 / 3), tiny})
	}
}
