package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/matrix"
)

// A Gaussian is a multivariate normal distribution.
type Gaussian struct {
	mean       []float64
	covariance *matrix.Dense
	factor     *matrix.Cholesky
}

// NewGaussian returns the Gaussian with the given mean and covariance, which
// must be symmetric and positive definite.
func NewGaussian(mean []float64, covariance *matrix.Dense) (*Gaussian, error) {
	if err := checkClass(1, mean, covariance, len(mean)); err != nil {
		return nil, fmt.Errorf("not a Gaussian: %w", err)
	}
	factor, err := matrix.Factor(covariance)
	if err != nil {
		return nil, fmt.Errorf("not a Gaussian: its covariance is %w or indefinite", ErrSingular)
	}
	return &Gaussian{slices.Clone(mean), covariance.Clone(), factor}, nil
}

// Mean returns the mean.
func (g *Gaussian) Mean() []float64 { return g.mean }

// Covariance returns the covariance.
func (g *Gaussian) Covariance() *matrix.Dense { return g.covariance }

// LogDensity returns the logarithm of the density at x.
func (g *Gaussian) LogDensity(x []float64) float64 {
	return -(mahalanobis(g.factor, x, g.mean) + g.factor.LogDet() + float64(len(x))*math.Log(2*math.Pi)) / 2
}

// Sample returns count draws, one to a row.
func (g *Gaussian) Sample(count int, random *rand.Rand) *matrix.Dense {
	n := len(g.mean)
	noise, draws := matrix.New(count, n), matrix.New(count, n)
	for i := range count {
		row := noise.Row(i)
		for j := range row {
			row[j] = random.NormFloat64()
		}
	}
	matrix.Product(draws, 1, noise, matrix.Plain, g.factor.L(), matrix.Transposed, 0)
	for i := range count {
		matrix.Axpy(1, g.mean, draws.Row(i))
	}
	return draws
}

// Project returns the distribution of axes·x, for independent axes.
func (g *Gaussian) Project(axes *matrix.Dense) (*Gaussian, error) {
	return NewGaussian(axes.MulVec(g.mean), matrix.Congruence(axes, g.covariance))
}

// mahalanobis returns (x - y)ᵀS⁻¹(x - y), given the factor of S.
func mahalanobis(factor *matrix.Cholesky, x, y []float64) float64 {
	z := difference(x, y)
	matrix.SolveLower(factor.L(), matrix.FromSlice(len(z), 1, z), matrix.Plain)
	return matrix.Dot(z, z)
}

func difference(x, y []float64) []float64 {
	z := slices.Clone(x)
	matrix.Axpy(-1, y, z)
	return z
}
