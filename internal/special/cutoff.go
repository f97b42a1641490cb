package special

import "math"

// ChiSquareCutoff returns the x at which ChiSquareTail equals tail.
func ChiSquareCutoff(tail, df float64) float64 {
	return cutoff(tail, df+1, func(x float64) float64 { return ChiSquareTail(x, df) })
}

// StudentCutoff returns the t at which P(|T| > t) equals tail, for Student's T with df
// degrees of freedom.
func StudentCutoff(tail, df float64) float64 {
	return cutoff(tail, 2, func(t float64) float64 { return FTail(t*t, 1, df) })
}

// RangeCutoff returns the q that the range of so many standard normal deviates exceeds with
// probability tail. It is the studentised range with infinite degrees of freedom.
func RangeCutoff(tail float64, count int) float64 {
	k := float64(count)
	return cutoff(tail, 4, func(q float64) float64 {
		// One of the k is the least, at z, and the rest lie within q of it.
		return 1 - k*NormalMean(func(z float64) float64 { return math.Pow(NormalMass(z, z+q), k-1) })
	})
}

// cutoff finds by bisection the positive x at which a falling function equals tail.
func cutoff(tail, guess float64, tailAt func(x float64) float64) float64 {
	low, high := 0.0, guess
	for tailAt(high) > tail {
		low, high = high, 2*high
	}
	for range 100 {
		if middle := (low + high) / 2; tailAt(middle) > tail {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}
