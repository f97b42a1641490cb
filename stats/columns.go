package stats

import (
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
)

// A sweep tracks what is left of each column's variance as other columns are
// regressed out of it: a Cholesky factorisation whose caller picks the pivots.
type sweep struct {
	left  []float64
	found [][]float64
}

// take regresses out column j, whose covariances with all columns are given.
func (s *sweep) take(j int, covariances []float64) {
	residual := slices.Clone(covariances)
	for _, earlier := range s.found {
		matrix.Axpy(-earlier[j], earlier, residual)
	}
	rowMatrix(residual).Scale(1 / math.Sqrt(s.left[j]))
	for i, r := range residual {
		s.left[i] -= r * r
	}
	s.found = append(s.found, residual)
}

// dropExplained is step 3 of the rule: it drops each column that earlier ones
// explain, over all rows.
func (e *Estimator) dropExplained() *stage {
	s := e.scaled
	raw, b := s.raw.(dense), between(e.shares, s.means)
	variances := columnSquares(1, b).Row(0)
	matrix.Axpy(1, s.variances, variances)
	// What is left over all rows is at least what is left within classes.
	if !raw.pooled().hasPivot(negligible * slices.Max(variances)) {
		return s
	}
	total := gram(1, b, matrix.Transposed)
	total.AddScaled(1, raw.pooled().get())
	unexplained := sweep{left: slices.Clone(variances)}
	var keep, dropped []int
	for j, column := range s.columns {
		if unexplained.left[j] <= negligible*variances[j] {
			dropped = append(dropped, column)
			continue
		}
		keep = append(keep, j)
		unexplained.take(j, total.Row(j))
	}
	if len(dropped) == 0 {
		return s
	}
	note := fmt.Sprintf("Dropped %s that earlier columns explain: %s.", phrase.Count(len(dropped), "column"), e.columnList(dropped))
	return &stage{
		columns:   pick(s.columns, keep),
		centre:    pick(s.centre, keep),
		scale:     pick(s.scale, keep),
		variances: pick(s.variances, keep),
		means:     s.means.Select(nil, keep),
		raw:       newDense(len(e.shares), func(k int) *matrix.Dense { return raw.covariance(k).Select(keep, keep) }),
		notes:     append(slices.Clip(s.notes), note),
	}
}

// SelectForward chooses up to count columns, each time adding the one that
// lowers Wilks' lambda most, and returns them in that order. It stops early
// when the chosen columns explain all the others.
func (e *Estimator) SelectForward(count int) []int {
	s := e.scaled
	b := between(e.shares, s.means)
	// A negligible ridge lets the search go on past a perfect separator.
	const ridge = negligible / 100
	within := sweep{left: slices.Clone(s.variances)}
	for j := range within.left {
		within.left[j] += ridge
	}
	total := sweep{left: columnSquares(1, b).Row(0)}
	matrix.Axpy(1, within.left, total.left)
	variances := slices.Clone(total.left)

	var chosen []int
	for len(chosen) < count {
		best, least := -1, math.Inf(1)
		for j, left := range total.left {
			if ratio := within.left[j] / left; left > negligible*variances[j] && ratio > 0 && ratio < least {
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
