package kernel

import "math"

// Exps replaces each x, which must be at most 700, by eˣ, to within two units in the
// last place. It is several times as fast as math.Exp, since the processor works on
// several at once. The method is Tang's (1989): eˣ = 2^(n/64)·eʳ, for a small r.
func Exps(values []float64) {
	const (
		whole = 0x1.8p52        // adding it rounds to an integer, in the low bits
		high  = 0x1.62e42feep-1 // the leading bits of ln 2, so that n times it is exact
		low   = math.Ln2 - high
	)
	for i, x := range values {
		if !(x > -700) { // The result may be subnormal.
			values[i] = math.Exp(x)
			continue
		}
		shifted := x*(steps/math.Ln2) + whole
		n, bits := shifted-whole, math.Float64bits(shifted)
		r := x - n*(high/steps) - n*(low/steps)
		power := math.Float64frombits(math.Float64bits(rootsOfTwo[bits%steps]) + bits/steps<<52)
		square := r * r
		values[i] = power + power*(r+square*(1./2+r*(1./6)+square*(1./24+r*(1./120))))
	}
}

const steps = 64

// rootsOfTwo holds 2^(i/64).
var rootsOfTwo = func() (roots [steps]float64) {
	for i := range roots {
		roots[i] = math.Exp2(float64(i) / steps)
	}
	return roots
}()
