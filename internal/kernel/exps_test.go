package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// exactExp sums the series for x/2²⁰ in 200 bits, and squares that 20 times.
func exactExp(x float64) float64 {
	number := func(v float64) *big.Float { return big.NewFloat(v).SetPrec(200) }
	sum, term := number(1), number(1)
	for k := 1.0; k < 14; k++ {
		term.Mul(term, number(x/(1<<20))).Quo(term, number(k))
		sum.Add(sum, term)
	}
	for range 20 {
		sum.Mul(sum, sum)
	}
	value, _ := sum.Float64()
	return value
}

func TestExps(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	x := []float64{-700, -699.999, -708.5, -740, -800, 700}
	for range 4000 {
		x = append(x, -700*r.Float64(), math.Ldexp(r.NormFloat64(), 4-r.IntN(60)))
	}
	got := slices.Clone(x)
	Exps(got)
	for i := range x {
		if want := exactExp(x[i]); !(math.Abs(got[i]-want) <= 2*(math.Nextafter(want, math.Inf(1))-want)) {
			t.Fatalf("exp(%v) = %v, want %v", x[i], got[i], want)
		}
	}
	exact := []float64{0, math.Inf(-1), math.NaN()}
	if Exps(exact); exact[0] != 1 || exact[1] != 0 || !math.IsNaN(exact[2]) {
		t.Errorf("exp of 0, -∞ and NaN gave %v", exact)
	}
}
