package claims

import (
	"math"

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

	// Capacities[i] is the capacity with the decoder that points along Angles[i]. The
	// angles rise, and lie within 90° of TangentAngle, past which none exists.
	Angles, Capacities []float64

	FisherAngle, FisherCapacity   float64 // of FD's axis, at the peak
	TangentAngle, TangentCapacity float64 // of the decoder that ignores the noise's shape
}

// newChannelPicture draws the user's classes if they are two, in the plane, with
// distinct means, and otherwise an illustration.
func newChannelPicture(c *stats.Classes) (_ *ChannelPicture, err error) {
	defer catch(&err)
	own := c != nil && c.Len() == 2 && c.Dim() == 2
	if own {
		_, err := reduce.FD(c, 1)
		own = err == nil
	}
	if !own {
		noise := matrix.FromRows([][]float64{{1.5, 1}, {1, 1.2}})
		means := [][]float64{{-2.5, -0.5}, {2.5, 0.5}}
		c = must(stats.NewClasses([]float64{1, 1}, means, []*matrix.Dense{noise, noise}))
	}
	channel := reduce.NewChannel(c)
	decoder := must(channel.OptimalDecoder())
	row := func(m *matrix.Dense, i int) [2]float64 { return [2]float64(m.Row(i)) }
	p := &ChannelPicture{
		Own:     own,
		Means:   [2][2]float64{row(c.Means(), 0), row(c.Means(), 1)},
		Noise:   [2][2]float64{row(channel.Noise, 0), row(channel.Noise, 1)},
		Origin:  [2]float64(channel.Origin),
		Tangent: row(channel.Tangent.Transpose(), 0),
		Decoder: row(decoder, 0),
	}
	p.FisherCapacity = must(channel.Capacity(decoder))
	p.sweep(channel)
	return p, nil
}

// sweep fills in the angles, and the capacity at each.
func (p *ChannelPicture) sweep(channel *reduce.Channel) {
	const degree = math.Pi / 180
	p.TangentAngle = math.Atan2(p.Tangent[1], p.Tangent[0]) / degree
	turn := math.Atan2(p.Decoder[1], p.Decoder[0])/degree - p.TangentAngle
	p.FisherAngle = p.TangentAngle + math.Remainder(turn, 360)
	for offset := -89.0; offset <= 89; offset++ {
		sin, cos := math.Sincos((p.TangentAngle + offset) * degree)
		decoder := matrix.FromSlice(1, 2, []float64{cos, sin})
		decoder.Scale(1 / matrix.Dot(decoder.Row(0), p.Tangent[:]))
		capacity := must(channel.Capacity(decoder))
		if offset == 0 {
			p.TangentCapacity = capacity
		}
		p.Angles = append(p.Angles, p.TangentAngle+offset)
		p.Capacities = append(p.Capacities, capacity)
	}
}
