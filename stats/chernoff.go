package stats

import (
	"math"

	"github.com/discern/discern/matrix"
)

// Chernoff returns the Chernoff distance -log ∫ f₁^(1-β)·f₂^β, for β from 0 to
// 1. With S = βS₁ + (1-β)S₂ and Δ = m₁ - m₂ it is
//
//	k(β) = β(1-β)/2·ΔᵀS⁻¹Δ + ½·log(|S| / (|S₁|^β·|S₂|^(1-β)))
//
// β = ½ gives the Bhattacharyya distance.
func Chernoff(first, second *Gaussian, beta float64) (float64, error) {
	mixed, err := matrix.Factor(blend(second.covariance, first.covariance, beta))
	if err != nil {
		return 0, err
	}
	spreads := mixed.LogDet() - beta*first.factor.LogDet() - (1-beta)*second.factor.LogDet()
	return (beta*(1-beta)*mahalanobis(mixed, first.mean, second.mean) + spreads) / 2, nil
}

// ErrorBound returns p₁^(1-β)·p₂^β·exp(-k), which bounds the least possible
// error between two classes with those shares and Chernoff distance k = k(β).
func ErrorBound(p1, p2, beta, k float64) float64 {
	return math.Pow(p1, 1-beta) * math.Pow(p2, beta) * math.Exp(-k)
}

// BestBeta returns the β at which ErrorBound is tightest for the given shares,
// and the Chernoff distance there. With equal shares it maximises the distance.
func (d *Diagonal) BestBeta(p1, p2 float64) (beta, k float64) {
	// The bound's logarithm is convex in β: bisect on the sign of its slope.
	low, high := 0.0, 1.0
	for range 52 {
		beta = (low + high) / 2
		slope := 2 * math.Log(p2/p1)
		for i, lambda := range d.Variances {
			s := beta + (1-beta)*lambda
			ofMeans := square(d.Difference[i]) * (square(1-beta)*lambda - square(beta)) / (s * s)
			slope -= ofMeans + (1-lambda)/s + math.Log(lambda)
		}
		if slope < 0 {
			low = beta
		} else {
			high = beta
		}
	}
	for i, lambda := range d.Variances {
		s := beta + (1-beta)*lambda
		k += (beta*(1-beta)*square(d.Difference[i])/s + math.Log(s) - (1-beta)*math.Log(lambda)) / 2
	}
	return beta, k
}
