//go:build !purego

package kernel

import "math"

func (f *form) decay(x []float64, root bool) {
	switch f {
	case avx512:
		decayAVX512(x, root)
	case avx2:
		decayAVX2(x, root)
	default:
		f.portable.decay(x, root)
	}
}

func (f *form) manhattan(sums *[Panel]float64, x, panel []float64) {
	switch f {
	case avx512:
		manhattanAVX512(sums, x, panel)
	case avx2:
		manhattanAVX2(sums, x, panel)
	default:
		f.portable.manhattan(sums, x, panel)
	}
}

//lint:ignore U1000 CONSTANT, in similarity_amd64.h, reads these by their places.
var decayConstants = [...]float64{
	MaxDecay,
	0x1.8p52, // adding it rounds to a whole number, in the low bits
	1 / math.Ln2,
	0x1.62e42feep-1, math.Ln2 - 0x1.62e42feep-1, // ln 2 in two parts, so that n times the first is exact
	1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, // Taylor's series of exp
	1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1,
	math.Float64frombits(math.MaxInt64), // all bits but the sign
}

//go:noescape
func decayAVX2(x []float64, root bool)

//go:noescape
func decayAVX512(x []float64, root bool)

//go:noescape
func manhattanAVX2(sums *[Panel]float64, x, panel []float64)

//go:noescape
func manhattanAVX512(sums *[Panel]float64, x, panel []float64)
