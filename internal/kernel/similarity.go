package kernel

import (
	"math"
)

// MaxDecay is the largest exponent that Decay takes as it is. Past it, results would
// soon be subnormal.
const MaxDecay = 700

// Decay replaces each x by exp(−x), or with root by exp(−√x). A negative x counts as 0,
// and NaN or an exponent past MaxDecay as that.
func Decay(x []float64, root bool) { active.decay(x, root) }

func (portable) decay(x []float64, root bool) {
	for i, value := range x {
		if value < 0 {
			value = 0
		}
		if root {
			value = math.Sqrt(value)
		}
		if !(value < MaxDecay) {
			value = MaxDecay
		}
		x[i] = -value
	}
	Exps(x)
}

// Panel is how many points Manhattan measures to at once.
const Panel = 32

// Manhattan sets the first Panel values in each row of dst to the sums of absolute
// differences between that row of x and some points. The panel holds the first coordinate
// of every point, then the second, and so on.
func Manhattan(dst, x Grid, rows int, panel []float64) {
	dim := len(panel) / Panel
	dst.needRows(rows, Panel)
	x.needRows(rows, dim)
	for i := range rows {
		active.manhattan((*[Panel]float64)(dst.row(i, Panel)), x.row(i, dim), panel)
	}
}

func (portable) manhattan(sums *[Panel]float64, x, panel []float64) {
	for first := 0; first < Panel; first += 4 {
		var a, b, c, d float64
		for j, value := range x {
			points := panel[j*Panel+first:][:4]
			a += math.Abs(points[0] - value)
			b += math.Abs(points[1] - value)
			c += math.Abs(points[2] - value)
			d += math.Abs(points[3] - value)
		}
		sums[first], sums[first+1], sums[first+2], sums[first+3] = a, b, c, d
	}
}
