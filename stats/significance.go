package stats

import (
	"math"

	"github.com/discern/discern/internal/special"
	"github.com/discern/discern/matrix"
)

// A Test is a statistic with its χ² approximation.
type Test struct {
	Statistic float64 `json:"statistic"`
	ChiSquare float64 `json:"chi_square"`
	DF        float64 `json:"df"`
	P         float64 `json:"p"`
}

func newTest(statistic, chiSquare, df float64) Test {
	return Test{statistic, chiSquare, df, special.ChiSquareTail(chiSquare, df)}
}

// Association returns the likelihood-ratio test of whether classes of these sizes have
// the same share of some trait.
func Association(sizes, shares []float64) Test {
	total := 0.0
	for _, size := range sizes {
		total += size
	}
	overall := matrix.Dot(sizes, shares) / total
	divergence := func(p, q float64) float64 {
		if p <= 0 || q <= 0 {
			return 0
		}
		return p * math.Log(p/q)
	}
	g := 0.0
	for k, share := range shares {
		g += 2 * sizes[k] * (divergence(share, overall) + divergence(1-share, 1-overall))
	}
	return newTest(g, max(g, 0), float64(len(sizes)-1))
}

// Wilks tests whether the class means differ along FD's axes from the i-th on,
// for each i, by Wilks' lambda with Bartlett's approximation. It takes FD's
// eigenvalues for the plain (not unbiased) estimate from that many rows.
func Wilks(eigenvalues []float64, rows float64, columns, classes int) []Test {
	tests := make([]Test, len(eigenvalues))
	logLambda := 0.0
	for i := len(tests) - 1; i >= 0; i-- {
		logLambda -= math.Log1p(eigenvalues[i])
		chiSquare := -(rows - 1 - float64(columns+classes)/2) * logLambda
		tests[i] = newTest(math.Exp(logLambda), chiSquare, float64(columns-i)*float64(classes-1-i))
	}
	return tests
}

// BoxM tests whether the classes have one covariance. It takes the plain (not
// unbiased) estimate and each class's size, which must be more than 1.
func BoxM(c *Classes, sizes []float64) (Test, error) {
	n, classes := float64(c.Dim()), float64(c.Len())
	// term is df·log|S| for the unbiased form of a covariance.
	term := func(logDet, size, df float64) float64 { return df * (logDet + n*math.Log(size/df)) }
	var m, total, reciprocals float64
	for k, size := range sizes {
		factor, err := c.Factor(k)
		if err != nil {
			return Test{}, err
		}
		m -= term(factor.LogDet(), size, size-1)
		total += size
		reciprocals += 1 / (size - 1)
	}
	within, err := c.WithinFactor()
	if err != nil {
		return Test{}, err
	}
	m += term(within.LogDet(), total, total-classes)
	correction := (reciprocals - 1/(total-classes)) * (2*n*n + 3*n - 1) / (6 * (n + 1) * (classes - 1))
	return newTest(m, m*(1-correction), n*(n+1)*(classes-1)/2), nil
}
