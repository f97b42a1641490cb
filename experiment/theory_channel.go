package experiment

import (
	"errors"
	"math"

	"github.com/discern/discern/internal/synthetic"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A ChannelPicture holds the numbers that draw the second paper's channel for
// two classes in the plane. Angles are in degrees, anticlockwise from the first
// coordinate; capacities are in nats.
type ChannelPicture struct {
	Own   bool          // the classes are the user's own, and not an illustration
	Means [2][2]float64 // where the labels -1 and 1 are sent
	Noise [2][2]float64 // the noise covariance V

	// The embedding line is Origin + s·Tangent. The optimal decoder reads x as
	// the label Decoder·(x - Origin), so it projects at right angles to Decoder.
	Origin, Tangent, Decoder [2]float64

	// Capacities[i] is what the decoder that points along Angles[i] leaves. The
	// angles rise, and lie within 90° of TangentAngle, past which none exists.
	Angles, Capacities []float64

	FisherAngle, FisherCapacity   float64 // of FD's axis, at the peak
	TangentAngle, TangentCapacity float64 // of the decoder that ignores the noise's shape
}

// theoryPicture draws the user's classes if they are two, apart, in the plane,
// and otherwise an illustration.
func theoryPicture(c *stats.Classes) (*ChannelPicture, error) {
	own := c != nil && c.Len() == 2 && c.Dim() == 2
	if own {
		_, err := reduce.FD(c, 1)
		own = err == nil
	}
	if !own {
		noise := matrix.FromRows([][]float64{{1.5, 1}, {1, 1.2}})
		var err error
		if c, err = stats.NewClasses([]float64{1, 1}, [][]float64{{-2.5, -0.5}, {2.5, 0.5}}, []*matrix.Dense{noise, noise}); err != nil {
			return nil, err
		}
	}
	channel := reduce.NewChannel(c)
	decoder, err := channel.OptimalDecoder()
	if err != nil {
		return nil, err
	}
	row := func(m *matrix.Dense, i int) [2]float64 { return [2]float64(m.Row(i)) }
	p := &ChannelPicture{
		Own:    own,
		Means:  [2][2]float64{row(c.Means(), 0), row(c.Means(), 1)},
		Noise:  [2][2]float64{row(channel.Noise, 0), row(channel.Noise, 1)},
		Origin: [2]float64(channel.Origin), Tangent: row(channel.Tangent.Transpose(), 0), Decoder: row(decoder, 0),
	}
	return p, p.sweep(channel, decoder)
}

// sweep fills in the angles and capacities.
func (p *ChannelPicture) sweep(channel *reduce.Channel, optimal *matrix.Dense) (err error) {
	const degree = math.Pi / 180
	p.TangentAngle = math.Atan2(p.Tangent[1], p.Tangent[0]) / degree
	turn := math.Atan2(p.Decoder[1], p.Decoder[0])/degree - p.TangentAngle
	p.FisherAngle = p.TangentAngle + math.Remainder(turn, 360)
	for offset := -89.0; offset <= 89; offset++ {
		sin, cos := math.Sincos((p.TangentAngle + offset) * degree)
		decoder := matrix.FromSlice(1, 2, []float64{cos, sin})
		decoder.Scale(1 / matrix.Dot(decoder.Row(0), p.Tangent[:]))
		capacity, err := channel.Capacity(decoder)
		if err != nil {
			return err
		}
		if offset == 0 {
			p.TangentCapacity = capacity
		}
		p.Angles, p.Capacities = append(p.Angles, p.TangentAngle+offset), append(p.Capacities, capacity)
	}
	p.FisherCapacity, err = channel.Capacity(optimal)
	return err
}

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
	distance := math.Sqrt(within.Solve(theoryBetween(t.classes)).Trace())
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
