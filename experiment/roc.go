package experiment

import "math"

// A curve bins one class's -log posterior by its leading bits, between 2⁻⁶⁴ and
// 2³², so that the memory for a ROC curve does not grow with the rows.
const (
	binBits   = 9
	firstBin  = (1023 - 64) << binBits
	binCount  = 96 << binBits
	maxCurves = 40
)

// A curve holds the weight in each bin of other classes' rows, and of its own.
type curve [binCount][2]float64

func (c *curve) add(logPosterior float64, own bool, weight float64) {
	bin := int(math.Float64bits(math.Abs(logPosterior))>>(52-binBits)) - firstBin
	side := 0
	if own {
		side = 1
	}
	c[min(max(bin, 0), binCount-1)][side] += weight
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
