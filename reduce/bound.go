package reduce

import (
	"math"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// A bound evaluates the B(A) of [LogBound] and its gradient, for K classes with
// means uₖ and covariances Gₖ in n dimensions, and d axes A. With Pₖ = A·Gₖ·Aᵀ,
// P = aPᵢ + bPⱼ, Δ = uᵢ - uⱼ and y = P⁻¹AΔ, a pair's distance has the gradient
//
//	ab·yΔᵀ + (P⁻¹ - ab·yyᵀ)·A·(aGᵢ + bGⱼ) - a·Pᵢ⁻¹·A·Gᵢ - b·Pⱼ⁻¹·A·Gⱼ
//
// so the whole gradient is Σ Mₖ·A·Gₖ + Σ yₖuₖᵀ for d×d matrices Mₖ and vectors
// yₖ. The pairs only add to those; all that grows with n is done once a class.
type bound struct {
	shares, logShares []float64
	means, stacked    *matrix.Dense
	dim               int

	spread   []float64     // row r·K+k, of length n, is row r of A·Gₖ
	reduced  *matrix.Dense // row r·K+k is row r of Pₖ
	centres  *matrix.Dense // row k is A·uₖ
	inverses *matrix.Dense // row k is Pₖ⁻¹, flattened
	logDets  []float64

	// Sums over pairs, each weighted by exp(its term - top). Row k holds Mₖ
	// without its Pₖ⁻¹ part, flattened, then yₖ, then the factor of Pₖ⁻¹.
	sums       *matrix.Dense
	top, total float64

	mixed, delta, y []float64
	coefficients    *matrix.Dense
}

func newBound(c *stats.Classes, stacked *matrix.Dense, d int) *bound {
	count := c.Len()
	b := &bound{
		shares: c.Shares(), means: c.Means(), stacked: stacked, dim: d,
		spread:  make([]float64, d*count*c.Dim()),
		reduced: matrix.New(d*count, d), centres: matrix.New(count, d),
		inverses: matrix.New(count, d*d), logDets: make([]float64, count),
		sums:  matrix.New(count, d*d+d+1),
		mixed: make([]float64, d*d), delta: make([]float64, d), y: make([]float64, d),
		coefficients: matrix.New(d, d*count),
	}
	for _, share := range b.shares {
		b.logShares = append(b.logShares, math.Log(share))
	}
	return b
}

// evaluate returns B at the flattened d×n matrix x and writes its gradient. It
// returns +Inf where a reduced covariance is singular.
func (b *bound) evaluate(x, gradient []float64) float64 {
	count, n, d := len(b.shares), b.means.Cols(), b.dim
	a, spread := matrix.FromSlice(d, n, x), matrix.FromSlice(d*count, n, b.spread)
	matrix.Product(matrix.FromSlice(d, count*n, b.spread), 1, a, matrix.Plain, b.stacked, matrix.Plain, 0)
	matrix.Product(b.reduced, 1, spread, matrix.Plain, a, matrix.Transposed, 0)
	matrix.Product(b.centres, 1, b.means, matrix.Plain, a, matrix.Transposed, 0)
	for k := range count {
		b.logDets[k] = b.invertMix(b.inverses.Row(k), k, k, 1)
	}
	b.sums.Zero()
	b.top, b.total = math.Inf(-1), 0
	for i := range count {
		for j := i + 1; j < count; j++ {
			b.addPair(i, j)
		}
	}
	value := b.top + math.Log(b.total)
	if math.IsNaN(value) {
		return math.Inf(1)
	}
	for k := range count {
		sums, inverse := b.sums.Row(k), b.inverses.Row(k)
		for r := range d {
			for c := range d {
				b.coefficients.Set(r, c*count+k, sums[r*d+c]-sums[d*d+d]*inverse[r*d+c])
			}
		}
	}
	g := matrix.FromSlice(d, n, gradient)
	matrix.Product(g, -1/b.total, b.coefficients, matrix.Plain, spread, matrix.Plain, 0)
	matrix.Product(g, -1/b.total, b.sums.View(0, d*d, count, d), matrix.Transposed, b.means, matrix.Plain, 1)
	return value
}

func (b *bound) addPair(i, j int) {
	d := b.dim
	wi := b.shares[i] / (b.shares[i] + b.shares[j])
	wj := 1 - wi
	logDet := b.invertMix(b.mixed, i, j, wi)
	for r := range d {
		b.delta[r] = b.centres.At(i, r) - b.centres.At(j, r)
	}
	separation := 0.0
	for r := range d {
		y := 0.0
		for c, delta := range b.delta {
			y += b.mixed[r*d+c] * delta
		}
		b.y[r] = y
		separation += y * b.delta[r]
	}
	distance := (wi*wj*separation + logDet - wi*b.logDets[i] - wj*b.logDets[j]) / 2
	term := wj*b.logShares[i] + wi*b.logShares[j] - distance
	if term > b.top {
		shrink := math.Exp(b.top - term)
		b.sums.Scale(shrink)
		b.top, b.total = term, b.total*shrink
	}
	weight := math.Exp(term - b.top)
	b.total += weight

	first, second := b.sums.Row(i), b.sums.Row(j)
	for r, y := range b.y {
		for c, other := range b.y {
			m := weight * (b.mixed[r*d+c] - wi*wj*y*other)
			first[r*d+c] += wi * m
			second[r*d+c] += wj * m
		}
		first[d*d+r] += weight * wi * wj * y
		second[d*d+r] -= weight * wi * wj * y
	}
	first[d*d+d] += weight * wi
	second[d*d+d] += weight * wj
}

// invertMix writes the inverse of P = w·Pᵢ + (1-w)·Pⱼ and returns log|P|, or
// NaN if P is not definite. P is tiny and this runs for every pair at every
// step, so it is Gauss-Jordan elimination in place, with no allocation.
func (b *bound) invertMix(p []float64, i, j int, w float64) (logDet float64) {
	count, d := len(b.shares), b.dim
	for r := range d {
		second := b.reduced.Row(r*count + j)
		for c, first := range b.reduced.Row(r*count + i) {
			p[r*d+c] = w*first + (1-w)*second[c]
		}
	}
	det := 1.0
	for k := range d {
		pivotRow := p[k*d:][:d]
		pivot := pivotRow[k]
		if !(pivot > 0) {
			return math.NaN()
		}
		det *= pivot
		if det < 1e-100 || det > 1e100 {
			logDet, det = logDet+math.Log(det), 1
		}
		pivotRow[k] = 1
		scale(pivotRow, 1/pivot)
		for r := range d {
			if r != k {
				row := p[r*d:][:d]
				factor := row[k]
				row[k] = 0
				for c, v := range pivotRow {
					row[c] -= factor * v
				}
			}
		}
	}
	return logDet + math.Log(det)
}

func scale(x []float64, factor float64) {
	for i := range x {
		x[i] *= factor
	}
}
