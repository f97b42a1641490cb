package claims

import (
	"math"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats/synthetic"
)

// radialDecoder embeds a label by the second paper's equation 4.
func (t *trial) radialDecoder() {
	channel := t.channel(t.classes)
	must(channel.OptimalDecoder()) // The claim applies only if there is a decoder.
	for range 3 {
		s := 2*t.random.Float64() - 1 // It is random because a round label might make h divide by 0.
		x := matrix.Mul(matrix.FromSlice(1, 2, []float64{(1 - s) / 2, (1 + s) / 2}), t.classes.Means())
		t.equal(channel.DecodeRadially(x.Row(0)), s)
	}
}

// fisherDecoder returns the channel, and (AT)⁻¹A for FD's axes A.
func (t *trial) fisherDecoder() (*reduce.Channel, *matrix.Dense) {
	fd := must(t.fd(t.classes, t.classes.Len()-1))
	channel := t.channel(t.classes)
	q, r := matrix.QR(matrix.Mul(fd.Axes, channel.Tangent))
	decoder := matrix.TMul(q, fd.Axes)
	matrix.SolveLower(r.Transpose(), decoder, matrix.Transposed)
	return channel, decoder
}

func (t *trial) optimalDecoder() {
	channel, fisher := t.fisherDecoder()
	optimal := must(channel.OptimalDecoder())
	fisher.AddScaled(-1, optimal)
	t.atMost(fisher.Norm()/optimal.Norm(), 0)
}

func (t *trial) capacity() {
	channel, fisher := t.fisherDecoder()
	capacity := must(channel.Capacity(fisher))
	distance := math.Sqrt(must(t.classes.WithinFactor()).Solve(meanScatter(t.classes)).Trace())
	t.equal(capacity, math.Log(distance/math.Sqrt(2*math.Pi*math.E)))
}

// greatestCapacity compares FD's decoder R with others, near it and far from it.
// Every decoder with RT = I is R + N(I - TR) for some N.
func (t *trial) greatestCapacity() {
	channel, fisher := t.fisherDecoder()
	greatest := must(channel.Capacity(fisher))
	for _, distance := range []float64{1e-3, 1e-2, 0.1, 1} {
		direction := synthetic.Matrix(t.random, fisher.Rows(), fisher.Cols())
		direction.AddScaled(-1, matrix.Mul(matrix.Mul(direction, channel.Tangent), fisher))
		for _, sign := range []float64{-1, 1} {
			other := fisher.Clone()
			other.AddScaled(sign*distance, direction)
			t.atMost(must(channel.Capacity(other)), greatest)
		}
	}
}
