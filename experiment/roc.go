package experiment

import (
	"math"

	"github.com/discern/discern/internal/special"
)

// A curve bins a class's posterior p, so that the memory for a ROC curve does not
// grow with the rows. The bin follows from the leading bits of -log p or, if p is
// over ½, of -log(1-p), from ½ to 2³². So both tails are told apart equally well.
const (
	binBits   = 10
	firstBin  = (1023 - 1) << binBits
	tailBins  = 33 << binBits
	maxCurves = 40
)

// A curve holds the weight in each bin of other classes' rows, and of its own,
// highest posteriors first.
type curve [2 * tailBins][2]float64

// add adds a row to the curve of class k.
func (c *curve) add(logPosteriors []float64, k int, own bool, weight float64) {
	side := 0
	if own {
		side = 1
	}
	if logPosteriors[k] <= -math.Ln2 {
		c[tailBins+tailBin(logPosteriors[k])][side] += weight
		return
	}
	var room [maxCurves]float64
	others := append(append(room[:0], logPosteriors[:k]...), logPosteriors[k+1:]...)
	c[tailBins-1-tailBin(special.LogSumExp(others))][side] += weight
}

// tailBin returns the bin for the logarithm of a probability of at most ½.
func tailBin(logarithm float64) int {
	bin := int(math.Float64bits(math.Abs(logarithm))>>(52-binBits)) - firstBin
	return min(max(bin, 0), tailBins-1)
}

// trace returns a few hundred points of the ROC curve, and the area under all
// of it. If either side has no rows there is no curve.
func (c *curve) trace() (points [][2]float64, area Number) {
	var total, sum, at [2]float64
	for _, bin := range c {
		total[0], total[1] = total[0]+bin[0], total[1]+bin[1]
	}
	if total[0] == 0 || total[1] == 0 {
		return nil, Number(math.NaN())
	}
	points = append(points, at)
	for _, bin := range c {
		sum[0], sum[1] = sum[0]+bin[0], sum[1]+bin[1]
		next := [2]float64{sum[0] / total[0], sum[1] / total[1]}
		area += Number((next[0] - at[0]) * (next[1] + at[1]) / 2)
		at = next
		if last := points[len(points)-1]; at[0]-last[0]+at[1]-last[1] > 1.0/200 {
			points = append(points, at)
		}
	}
	return append(points, at), area
}
