package kernel

import "math"

// The functions here compile to no branch. They suit loops over gaps and indicators,
// whose places no processor can foresee.

// OneIf returns 1 or 0.
func OneIf(condition bool) (n int) {
	if condition {
		n = 1
	}
	return n
}

// IfNaN returns x, or the substitute if x is NaN.
func IfNaN(x, substitute float64) float64 {
	bits, mask := math.Float64bits(x), nanMask(x)
	return math.Float64frombits(bits&^mask | math.Float64bits(substitute)&mask)
}

// OneIfNaN returns 1 or 0.
func OneIfNaN(x float64) float64 { return math.Float64frombits(math.Float64bits(1) & nanMask(x)) }

// nanMask has every bit set if x is NaN, and otherwise none. Without its sign, a NaN's bits exceed infinity's.
func nanMask(x float64) uint64 {
	const infinity = 0x7ff << 52
	return uint64((infinity - int64(math.Float64bits(x)&math.MaxInt64)) >> 63)
}
