package reduce

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// ErrNoDecoder reports a channel whose tangent matrix has dependent columns:
// class means that fill fewer than K-1 dimensions. It has no capacity.
var ErrNoDecoder = errors.New("no decoder exists, since the signal fills too few dimensions")

// A Channel sends a signal s of q dimensions as x = Origin + Tangent·s + noise,
// in n dimensions. A decoder is a q×n matrix R with R·Tangent = I. Signals lie
// in the regular simplex whose corners Labels gives.
type Channel struct {
	Origin  []float64
	Tangent *matrix.Dense // n×q
	Noise   *matrix.Dense // the covariance V, n×n
}

// NewChannel returns the channel that sends each class's label, a row of
// Labels(K), to the class's mean, with noise covariance S_W.
func NewChannel(c *stats.Classes) *Channel {
	count := float64(c.Len())
	equal := slices.Repeat([]float64{1 / count}, c.Len())
	origin := matrix.Mul(matrix.FromSlice(1, c.Len(), equal), c.Means()).Row(0)
	offsets := matrix.New(c.Len(), c.Dim())
	matrix.Standardize(offsets, c.Means(), nil, origin, nil)
	tangent := matrix.TMul(offsets, Labels(c.Len()))
	tangent.Scale((count - 1) / count)
	return &Channel{origin, tangent, c.Within()}
}

// Labels returns the signals that stand for that many classes, one to a row:
// the corners of a regular simplex on the unit sphere. For two they are -1 and 1.
func Labels(classes int) *matrix.Dense {
	labels := matrix.New(classes, classes-1)
	for j := 1; j < classes; j++ { // Helmert's contrasts
		unit := math.Sqrt(float64(classes) / float64(classes-1) / float64(j) / float64(j+1))
		for k := range j {
			labels.Set(k, j-1, -unit)
		}
		labels.Set(j, j-1, float64(j)*unit)
	}
	return labels
}

// Embed returns where the channel sends a signal, before the noise.
func (ch *Channel) Embed(signal []float64) []float64 {
	x := ch.Tangent.MulVec(signal)
	matrix.Axpy(1, ch.Origin, x)
	return x
}

// Decode returns decoder·(x - Origin): the signal that x most likely was. For
// two classes and the optimal decoder, that is x's label likelihood.
func (ch *Channel) Decode(decoder *matrix.Dense, x []float64) []float64 {
	offset := slices.Clone(x)
	matrix.Axpy(-1, ch.Origin, offset)
	return decoder.MulVec(offset)
}

// DecodeRadially is the decoder h of the channel paper, for two classes:
//
//	h(x) = ⟨2x - μ₁ - μ₂, x⟩ / ⟨μ₂ - μ₁, x⟩
//
// It undoes Embed, but depends on where the origin lies and is not optimal.
func (ch *Channel) DecodeRadially(x []float64) float64 {
	if ch.Tangent.Cols() != 1 {
		panic(fmt.Sprintf("reduce: radial decoding of a signal of %d dimensions; want 1", ch.Tangent.Cols()))
	}
	along := ch.Tangent.Transpose()
	return ch.Decode(matrix.FromSlice(1, len(x), x), x)[0] / along.MulVec(x)[0]
}

// OptimalDecoder returns R* = (TᵀV⁻¹T)⁻¹·TᵀV⁻¹, the decoder that leaves the
// greatest capacity. Its rows span the same space as FD's axes.
func (ch *Channel) OptimalDecoder() (*matrix.Dense, error) {
	noise, err := matrix.Factor(ch.Noise)
	if err != nil {
		return nil, fmt.Errorf("the noise covariance is %w", stats.ErrSingular)
	}
	// With L⁻¹T = QU, R* is U⁻¹·Qᵀ·L⁻¹.
	whitened := ch.Tangent.Clone()
	matrix.SolveLower(noise.L(), whitened, matrix.Plain)
	q, upper := matrix.QR(whitened)
	negligible := func(pivot float64) bool { return math.Abs(pivot) <= 1e-12*whitened.Norm() }
	if whitened.Cols() > whitened.Rows() || slices.ContainsFunc(upper.Diag(), negligible) {
		return nil, ErrNoDecoder
	}
	matrix.SolveLower(noise.L(), q, matrix.Transposed)
	decoder := q.Transpose()
	matrix.SolveLower(upper.Transpose(), decoder, matrix.Transposed)
	return decoder, nil
}

// Metric returns G(R) = (R·V·Rᵀ)⁻¹/q, the metric that a decoder leaves on the
// signal space: noise has mean square length 1 under it.
func (ch *Channel) Metric(decoder *matrix.Dense) (*matrix.Dense, error) {
	noise, err := ch.decodedNoise(decoder)
	if err != nil {
		return nil, err
	}
	metric := noise.Inverse()
	metric.Scale(1 / float64(decoder.Rows()))
	return metric, nil
}

// Capacity returns, in nats, log((q/2πe)^(q/2)·U), where U is the volume of the
// signal space under the decoder's Metric. It is a small-noise approximation,
// and negative for close classes; see Bits for the true information.
func (ch *Channel) Capacity(decoder *matrix.Dense) (float64, error) {
	noise, err := ch.decodedNoise(decoder)
	if err != nil {
		return 0, err
	}
	q := float64(decoder.Rows())
	logFactorial, _ := math.Lgamma(q + 1)
	logSimplex := ((q+1)*math.Log(q+1)-q*math.Log(q))/2 - logFactorial
	return logSimplex - (noise.LogDet()+q*math.Log(2*math.Pi*math.E))/2, nil
}

// decodedNoise checks a decoder and returns the factor of R·V·Rᵀ.
func (ch *Channel) decodedNoise(decoder *matrix.Dense) (*matrix.Cholesky, error) {
	residual := matrix.Mul(decoder, ch.Tangent)
	residual.AddDiagonal(-1)
	if !(residual.Norm() <= 1e-6) {
		return nil, errors.New("the matrix is no decoder: its product with the tangent is not the identity")
	}
	noise, err := matrix.Factor(matrix.Congruence(decoder, ch.Noise))
	if err != nil {
		return nil, fmt.Errorf("the decoded noise is %w", stats.ErrSingular)
	}
	return noise, nil
}
