package stats

import (
	"math"
	"slices"

	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/internal/special"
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

// keep returns the stage with only the columns at the given positions.
func (s *stage) keep(index []int) *stage {
	return &stage{
		columns:   seq.Pick(s.columns, index),
		centre:    seq.Pick(s.centre, index),
		scale:     seq.Pick(s.scale, index),
		variances: seq.Pick(s.variances, index),
		means:     s.means.Select(nil, index),
		raw:       s.raw.(dense).keep(index),
		floor:     s.floor,
		ridge:     s.ridge,
		notes:     slices.Clip(s.notes),
	}
}

// findImplied returns the first indicator of each text column that has all of its
// indicators among the columns. The others imply it.
func findImplied(columns []int, categories [][]int) map[int]bool {
	if len(categories) == 0 {
		return nil
	}
	implied, present := map[int]bool{}, map[int]bool{}
	for _, column := range columns {
		present[column] = true
	}
	for _, indicators := range categories {
		if !slices.ContainsFunc(indicators, func(j int) bool { return !present[j] }) {
			implied[indicators[0]] = true
		}
	}
	return implied
}

// dropImplied leaves each text column without its reference category.
func (e *Estimator) dropImplied() *stage {
	s := e.scaled
	if len(e.implied) == 0 || s.span != nil {
		return s
	}
	return s.keep(slices.DeleteFunc(seq.UpTo(len(s.columns)), func(j int) bool { return e.implied[s.columns[j]] }))
}

// dropExplained is step 3 of the rule: it drops each column that earlier ones
// explain over all rows, unless what they leave tells the classes apart.
func (e *Estimator) dropExplained() *stage {
	s := e.referenced()
	raw, ok := s.raw.(dense)
	if !ok {
		return s
	}
	b := between(e.shares, s.means)
	variances := columnSquares(1, b).Row(0)
	matrix.Axpy(1, s.variances, variances)
	// What is left over all rows is at least what is left within classes.
	if !raw.pooled().hasPivot(negligible * slices.Max(variances)) {
		return s
	}
	total := gram(1, b, matrix.Transposed)
	total.AddScaled(1, raw.pooled().get())
	unexplained, floor, ridge := sweep{left: slices.Clone(variances)}, s.floor, s.ridge
	var keep, dropped []int
	for j, column := range s.columns {
		if left := unexplained.left[j]; left <= negligible*variances[j] {
			if !e.isSignal(s, b, variances, unexplained.remainder(j, keep), left) {
				dropped = append(dropped, column)
				continue
			}
			// Were the remainder a column of its own, negligible would be on its scale.
			floor = min(floor, max(negligible*left, rounding/10*variances[j]))
			ridge = min(ridge, left/1000)
		}
		keep = append(keep, j)
		unexplained.take(j, total.Row(j))
	}
	out := s.keep(keep)
	out.floor, out.ridge = floor, max(floor, ridge)
	if len(dropped) > 0 {
		out.notes = append(out.notes, note.New(note.LeftOut, "Dropped %s that earlier columns explain: %s.",
			phrase.Count(len(dropped), "column"), e.columnList(dropped)))
	}
	return out
}

// remainder returns the weights that take a row to what the columns regressed out so
// far, which are given, leave of column j.
func (s *sweep) remainder(j int, taken []int) []float64 {
	weights := make([]float64, len(s.left))
	weights[j] = 1
	for t, found := range slices.Backward(s.found) {
		weights[taken[t]] = -matrix.Dot(found, weights) / found[taken[t]]
	}
	return weights
}

// rounding is the share of a variance that may be no more than the sums' errors.
const rounding = 1e-14

// isSignal reports whether a small remainder, of the given weights and variance, is
// above the level of rounding and differs between the classes in mean or in spread.
// An end time is its start time to nine digits, and the duration is in the rest.
func (e *Estimator) isSignal(s *stage, between *matrix.Dense, variances, weights []float64, variance float64) bool {
	noise := 0.0
	for j, w := range weights {
		noise += w * w * (rounding*variances[j] + square(8*epsilon*s.centre[j]*s.scale[j]))
	}
	if variance <= noise {
		return false
	}
	const chance = 1e-3
	classes, apart := float64(len(e.shares)), square(rowMatrix(between.MulVec(weights)).Norm())
	f := apart / (classes - 1) / (max(variance-apart, noise) / (e.total - classes))
	if special.FTail(f, classes-1, e.total-classes) < chance {
		return true
	}
	// Numbers rounded to seven digits leave up to 1e-12, and more where they are larger.
	if variance <= 100*noise {
		return false
	}
	own := s.raw.project(rowMatrix(weights))
	bartlett, groups := 0.0, 0.0
	for k, size := range e.sizes {
		if size >= FewCases {
			ratio := max(own.variances(k)[0], noise) / max(own.pooled().get().At(0, 0), noise)
			bartlett += (size - 1) * (ratio - 1 - math.Log(ratio))
			groups++
		}
	}
	return groups > 1 && special.ChiSquareTail(bartlett, groups-1) < chance
}
