package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// SelectEach returns up to count columns with the largest F statistics, largest first.
// Each is judged by itself.
func (e *Estimator) SelectEach(count int) []int {
	order := e.ranked()
	return seq.Pick(e.scaled.columns, order[:min(count, len(order))])
}

// rankByF returns the places of the first stage's columns in that order.
func (e *Estimator) rankByF() []int {
	s := e.scaled
	ratios := columnSquares(1, between(e.shares, s.means)).Row(0)
	for j, variance := range s.variances {
		ratios[j] /= max(variance, rounding)
	}
	order := seq.UpTo(len(ratios))
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(ratios[j], ratios[i]), i-j) })
	return order
}

// SelectForward chooses up to count columns, each time adding the one that
// lowers Wilks' lambda most, and returns them in that order. It stops early
// when the chosen columns explain all the others.
func (e *Estimator) SelectForward(count int) []int {
	s := e.scaled
	b := between(e.shares, s.means)
	// A negligible ridge lets the search go on past a perfect separator.
	const ridge = 10 * rounding
	within := sweep{left: slices.Clone(s.variances)}
	for j := range within.left {
		within.left[j] += ridge
	}
	total := sweep{left: columnSquares(1, b).Row(0)}
	matrix.Axpy(1, within.left, total.left)
	variances := slices.Clone(total.left)

	alone := make([]float64, len(variances)) // each column's lambda by itself
	for j, variance := range variances {
		alone[j] = within.left[j] / variance
	}
	var chosen []int
	for len(chosen) < count {
		best, least := -1, math.Inf(1)
		for j, left := range total.left {
			ratio := within.left[j] / left
			if !(left > 100*rounding*variances[j] && ratio > 0) {
				continue
			}
			// A text column's last two indicators tie. Their order must not decide.
			const tie = 1e-9
			if ratio < least*(1-tie) || ratio < least*(1+tie) && alone[j] < alone[best]*(1-tie) {
				best, least = j, ratio
			}
		}
		if best < 0 {
			break
		}
		unit := matrix.New(1, len(variances))
		unit.Set(0, best, 1)
		covariances := s.raw.times(unit)
		covariances.AddScaled(ridge, unit)
		within.take(best, covariances.Row(0))
		matrix.Product(covariances, 1, b.View(0, best, b.Rows(), 1), matrix.Transposed, b, matrix.Plain, 1)
		total.take(best, covariances.Row(0))
		chosen = append(chosen, s.columns[best])
	}
	return chosen
}
