package experiment

import (
	"errors"
	"math"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats/synthetic"
)

// radialDecoder embeds a label by the second paper's equation 4.
func (t *claimTrial) radialDecoder() error {
	channel := t.channel(t.classes)
	if _, err := channel.OptimalDecoder(); err != nil {
		return err
	}
	for range 3 {
		s := 2*t.random.Float64() - 1 // At a round one, h's divisor might be 0.
		x := matrix.Mul(matrix.FromSlice(1, 2, []float64{(1 - s) / 2, (1 + s) / 2}), t.classes.Means())
		t.equal(channel.DecodeRadially(x.Row(0)), s)
	}
	return nil
}

// fisherDecoder returns the channel, and (AT)⁻¹A for FD's axes A.
func (t *claimTrial) fisherDecoder() (*reduce.Channel, *matrix.Dense, error) {
	fd, err := t.fd(t.classes, t.classes.Len()-1)
	if err != nil {
		return nil, nil, err
	}
	channel := t.channel(t.classes)
	q, r := matrix.QR(matrix.Mul(fd.Axes, channel.Tangent))
	decoder := matrix.TMul(q, fd.Axes)
	matrix.SolveLower(r.Transpose(), decoder, matrix.Transposed)
	return channel, decoder, nil
}

func (t *claimTrial) optimalDecoder() error {
	channel, fisher, err := t.fisherDecoder()
	if err != nil {
		return err
	}
	optimal, err := channel.OptimalDecoder()
	if err != nil {
		return err
	}
	fisher.AddScaled(-1, optimal)
	t.atMost(fisher.Norm()/optimal.Norm(), 0)
	return nil
}

func (t *claimTrial) capacity() error {
	channel, fisher, err := t.fisherDecoder()
	if err != nil {
		return err
	}
	capacity, err1 := channel.Capacity(fisher)
	within, err2 := t.classes.WithinFactor()
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	distance := math.Sqrt(within.Solve(meanScatter(t.classes)).Trace())
	t.equal(capacity, math.Log(distance/math.Sqrt(2*math.Pi*math.E)))
	return nil
}

// greatestCapacity tries rivals near FD and far from it. Every decoder is
// R + N(I - TR) for some N.
func (t *claimTrial) greatestCapacity() error {
	channel, fisher, err := t.fisherDecoder()
	if err != nil {
		return err
	}
	greatest, err := channel.Capacity(fisher)
	if err != nil {
		return err
	}
	for _, distance := range []float64{1e-3, 1e-2, 0.1, 1} {
		turn := synthetic.Matrix(t.random, fisher.Rows(), fisher.Cols())
		turn.AddScaled(-1, matrix.Mul(matrix.Mul(turn, channel.Tangent), fisher))
		for _, sign := range []float64{-1, 1} {
			rival := fisher.Clone()
			rival.AddScaled(sign*distance, turn)
			capacity, err := channel.Capacity(rival)
			if err != nil {
				return err
			}
			t.atMost(capacity, greatest)
		}
	}
	return nil
}
