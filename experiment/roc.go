package experiment

import (
	"math"

	"github.com/discern/discern/internal/special"
)

// A ROC curve is built from a histogram of a class's posterior p, so its memory
// does not grow with the rows. The bin is the exponent and first binBits bits of
// the float64 -log p or, if p is over ½, -log(1-p), clamped to between ½ and 2³².
// So posteriors near 1 are resolved as finely as those near 0.
const (
	binBits   = 10
	firstBin  = (1023 - 1) << binBits // the leading bits of the float64 ½
	tailBins  = 33 << binBits         // the bins on each side of p = ½
	maxCurves = 40                    // with more classes, no curves are kept
)

// A curve is one class's histogram, highest posteriors first. Each bin holds
// the weight of the other classes' rows, and then that of the class's own.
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
	var buffer [maxCurves]float64
	others := append(append(buffer[:0], logPosteriors[:k]...), logPosteriors[k+1:]...)
	c[tailBins-1-tailBin(special.LogSumExp(others))][side] += weight
}

// tailBin returns the bin for the logarithm of a probability of at most ½.
func tailBin(logarithm float64) int {
	bin := int(math.Float64bits(math.Abs(logarithm))>>(52-binBits)) - firstBin
	return min(max(bin, 0), tailBins-1)
}

// trace returns a few hundred points of the ROC curve, and the area under all
// of it. Without both positive and negative rows there is no curve.
func (c *curve) trace() (points [][2]float64, area Number) {
	var total, sum, at [2]float64
	for _, bin := range c {
		total[0] += bin[0]
		total[1] += bin[1]
	}
	if total[0] == 0 || total[1] == 0 {
		return nil, Number(math.NaN())
	}
	points = append(points, at)
	for _, bin := range c {
		sum[0] += bin[0]
		sum[1] += bin[1]
		next := [2]float64{sum[0] / total[0], sum[1] / total[1]}
		area += Number((next[0] - at[0]) * (next[1] + at[1]) / 2)
		at = next
		if last := points[len(points)-1]; at[0]-last[0]+at[1]-last[1] > 1.0/200 {
			points = append(points, at)
		}
	}
	return append(points, at), area
}
