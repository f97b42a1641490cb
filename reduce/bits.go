package reduce

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/special"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// bitsSamples is how many draws Bits takes, over all classes.
const bitsSamples = 1 << 16

// Bits returns the mutual information between the label and the optimally
// decoded signal, when every class has the noise covariance S_W. For another
// decoder, pass the classes projected on it. The value comes from quadrature
// when the means lie on a line, as two always do, and otherwise from seeded
// sampling, good to about 0.01 bits.
func Bits(c *stats.Classes) (float64, error) {
	fd, err := FD(c, 0)
	if errors.Is(err, ErrDimension) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	means, shares := fd.Apply(c.Means()), c.Shares()
	gains := make([]float64, len(shares))
	parallel.For(len(shares), func(k int) { gains[k] = meanGain(means, shares, k) })
	return max(0, matrix.Dot(shares, gains)/math.Ln2), nil
}

// meanGain returns the mean over class k of log(fₖ(y)/f(y)), for classes with
// unit covariance.
func meanGain(means *matrix.Dense, shares []float64, k int) float64 {
	offsets := matrix.New(means.Rows(), means.Cols())
	matrix.Standardize(offsets, means, nil, means.Row(k), nil)
	constants := make([]float64, len(shares))
	for j, share := range shares {
		constants[j] = math.Log(share) - matrix.Dot(offsets.Row(j), offsets.Row(j))/2
	}
	gain := func(noise []float64) float64 {
		terms := offsets.MulVec(noise)
		matrix.Axpy(1, constants, terms)
		return -special.LogSumExp(terms)
	}
	if means.Cols() == 1 {
		return special.NormalMean(func(z float64) float64 { return gain([]float64{z}) })
	}
	random := rand.New(rand.NewPCG(1, uint64(k)))
	noise, sum := make([]float64, means.Cols()), 0.0
	draws := 64 + int(shares[k]*bitsSamples)
	for range draws {
		for j := range noise {
			noise[j] = random.NormFloat64()
		}
		sum += gain(noise)
	}
	return sum / float64(draws)
}
