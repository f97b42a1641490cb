// Package special computes tail areas, quantiles and Gaussian expectations.
package special

import "math"

// NormalTail returns P(Z > z) for a standard normal Z.
func NormalTail(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }

// NormalMass returns P(low < Z < high), from the nearer tail so that a small
// mass keeps its digits.
func NormalMass(low, high float64) float64 {
	if high < 0 {
		low, high = -high, -low
	}
	return NormalTail(low) - NormalTail(high)
}

// NormalMean returns the mean of a smooth f(Z), by the trapezoid rule, which
// converges geometrically under a Gaussian weight.
func NormalMean(f func(z float64) float64) float64 {
	const step, reach = 1.0 / 64, 12
	sum := 0.0
	for z := float64(-reach); z <= reach; z += step {
		sum += f(z) * math.Exp(-z*z/2)
	}
	return sum * step / math.Sqrt(2*math.Pi)
}

// ChiSquareTail returns P(X > x) for X with df degrees of freedom: the
// regularised upper incomplete gamma function at (df/2, x/2).
func ChiSquareTail(x, df float64) float64 {
	a, x := df/2, x/2
	switch {
	case x <= 0:
		return 1
	case math.IsInf(x, 1):
		return 0
	}
	front := math.Exp(a*math.Log(x) - x - logGamma(a))
	if x < a+1 {
		term, sum := 1/a, 1/a
		for i := 1.0; term > sum*1e-17; i++ {
			term *= x / (a + i)
			sum += term
		}
		return 1 - front*sum
	}
	return front / continuedFraction(x+1-a, func(i float64) (float64, float64) {
		return i * (a - i), x + 1 - a + 2*i
	})
}

// ChiSquareCutoff returns the x at which ChiSquareTail equals tail.

// FTail returns P(X > f) for X with the F distribution on df1 and df2 degrees
// of freedom: the regularised incomplete beta function Iₓ(df2/2, df1/2).
func FTail(f, df1, df2 float64) float64 {
	x, a, b := df2/(df2+df1*f), df2/2, df1/2
	switch {
	case x <= 0:
		return 0
	case x >= 1:
		return 1
	case x > (a+1)/(a+b+2):
		return 1 - betaFraction(1-x, b, a)
	}
	return betaFraction(x, a, b)
}

// betaFraction returns Iₓ(a, b) by a continued fraction, which converges fast for a small x.
func betaFraction(x, a, b float64) float64 {
	front := math.Exp(logGamma(a+b) - logGamma(a) - logGamma(b) + a*math.Log(x) + b*math.Log1p(-x))
	return front / a / continuedFraction(1, func(i float64) (float64, float64) {
		m := math.Floor(i / 2)
		if i == 2*m {
			return m * (b - m) * x / ((a + i - 1) * (a + i)), 1
		}
		return -(a + m) * (a + b + m) * x / ((a + i - 1) * (a + i)), 1
	})
}

// continuedFraction evaluates first + a₁/(b₁ + a₂/(b₂ + …)) by Lentz's method.
func continuedFraction(first float64, term func(i float64) (a, b float64)) float64 {
	nonzero := func(x float64) float64 { return math.Copysign(max(math.Abs(x), 1e-300), x) }
	value := nonzero(first)
	c, d := value, 0.0
	for i := 1.0; i < 1e6; i++ {
		a, b := term(i)
		c, d = nonzero(b+a/c), 1/nonzero(b+a*d)
		value *= c * d
		if !(math.Abs(c*d-1) > 1e-15) {
			break
		}
	}
	return value
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

// LogSumExp returns log Σ exp(xᵢ) without overflow.
func LogSumExp(x []float64) float64 {
	top := math.Inf(-1)
	for _, v := range x {
		top = max(top, v)
	}
	sum := 0.0
	for _, v := range x {
		sum += math.Exp(v - top)
	}
	return top + math.Log(sum)
}
