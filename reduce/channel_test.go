package reduce

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

func TestLabelsAreARegularSimplex(t *testing.T) {
	statstest.Near(t, "two labels", Labels(2).Transpose(), statstest.Row(-1, 1), 1e-15)
	products := matrix.MulT(Labels(5), Labels(5))
	products.AddDiagonal(-1.25)
	statstest.Near(t, "products", products, matrix.FromSlice(5, 5, slices.Repeat([]float64{-0.25}, 25)), 1e-14)
}

func TestOptimalDecoderIsFD(t *testing.T) {
	eachProblem(t, func(t *testing.T, c *stats.Classes) {
		channel, q := NewChannel(c), c.Len()-1
		decoder, err := channel.OptimalDecoder()
		if q > c.Dim() {
			if !errors.Is(err, ErrNoDecoder) {
				t.Errorf("%d signals in %d dimensions gave %v", q, c.Dim(), err)
			}
			return
		}
		for k, label := range Labels(c.Len()).ToRows() {
			statstest.Near(t, "embedded label", channel.Embed(label), c.Mean(k), 1e-13)
			statstest.Near(t, "decoded mean", channel.Decode(decoder, c.Mean(k)), label, 1e-11)
		}
		fd := statstest.Must(FD(c, 0)).Axes
		statstest.Near(t, "R* within FD's span", matrix.Mul(matrix.MulT(matrix.Mul(decoder, c.Within()), fd), fd), decoder, 1e-10)
		information := matrix.TMul(channel.Tangent, statstest.Must(c.WithinFactor()).Solve(channel.Tangent))
		information.Scale(1 / float64(q))
		statstest.Near(t, "G*", statstest.Must(channel.Metric(decoder)), information, 1e-10)

		// Any noise covariance gives a decoder; only the true one gives the best.
		for seed := range 20 {
			misled := Channel{channel.Origin, channel.Tangent, synthetic.Covariance(synthetic.Seeded(seed), c.Dim())}
			if rival := statstest.Must(channel.Capacity(statstest.Must(misled.OptimalDecoder()))); rival > statstest.Must(channel.Capacity(decoder))+1e-10 {
				t.Errorf("a rival has the greater capacity %v", rival)
			}
		}
		decoder.Scale(2)
		if _, err := channel.Capacity(decoder); err == nil {
			t.Error("a matrix with RT = 2I has a capacity")
		}
	})
	if _, err := NewChannel(withMeans([]float64{0, 0}, []float64{1, 1}, []float64{3, 3})).OptimalDecoder(); !errors.Is(err, ErrNoDecoder) {
		t.Errorf("means on a line gave %v", err)
	}
}

// Under unit noise, the capacity is log(volume/(2πe)^(q/2)) for the simplex
// that the means span.
func TestCapacityMeasuresTheMeansSimplex(t *testing.T) {
	corners := [][]float64{{0, 0, 0}, {3, 0, 0}, {1, 4, 0}, {1, 1, 5}}
	for i, volume := range []float64{3, 6, 10} {
		channel := NewChannel(withMeans(corners[:i+2]...))
		statstest.Near(t, "capacity", statstest.Must(channel.Capacity(statstest.Must(channel.OptimalDecoder()))), math.Log(volume/math.Pow(2*math.Pi*math.E, float64(i+1)/2)), 1e-13)
	}
}

func TestRadialDecoder(t *testing.T) {
	channel := NewChannel(withMeans([]float64{1, 2}, []float64{3, 6}))
	statstest.Near(t, "h of an embedded signal", channel.DecodeRadially(channel.Embed([]float64{0.3})), 0.3, 1e-14)
	// ⟨(6, -6), (5, 1)⟩ / ⟨(2, 4), (5, 1)⟩
	statstest.Near(t, "h off the line", channel.DecodeRadially([]float64{5, 1}), 24.0/14, 1e-14)
}

// bitsOnAGrid is the entropy of x less that of the noise, for classes with unit
// covariance in the plane.
func bitsOnAGrid(c *stats.Classes) float64 {
	const step = 0.2
	entropy := 0.0
	for x := -14.0; x < 14; x += step {
		for y := -14.0; y < 14; y += step {
			f := 0.0
			for k, share := range c.Shares() {
				f += share * math.Exp(-math.Pow(math.Hypot(x-c.Mean(k)[0], y-c.Mean(k)[1]), 2)/2) / (2 * math.Pi)
			}
			entropy -= f * math.Log2(f) * step * step
		}
	}
	return entropy - math.Log2(2*math.Pi*math.E)
}

func TestBits(t *testing.T) {
	for count, tolerance := range map[int]float64{2: 1e-9, 3: 0.01, 5: 0.01} {
		random := synthetic.Seeded(count)
		c := withCovariances(synthetic.Classes(random, count, 2), matrix.Identity(2))
		statstest.Near(t, "bits", statstest.Must(Bits(c.Project(synthetic.Covariance(random, 2), nil))), bitsOnAGrid(c), tolerance)
	}
	statstest.Near(t, "bits of equal means", statstest.Must(Bits(withMeans([]float64{1}, []float64{1}))), 0, 0)
	statstest.Near(t, "bits of distant means", statstest.Must(Bits(withMeans([]float64{0}, []float64{1e4}))), 1, 1e-12)
}
