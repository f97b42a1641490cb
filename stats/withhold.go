package stats

import (
	"math"
	"slices"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// Withheld lists, in order, the columns that [Moments.Withhold] touched.
type Withheld struct {
	Changed []int // in some class
	Gone    []int // the indicators that no class has left
}

// Withhold returns the moments without what would let a row be read back. A column
// that is set in one row only gives that row away, as its covariances with the
// others. So within each class:
//
//   - a category of under five cases becomes unknown;
//   - the few cases, under five, that differ from a column's usual value are given it;
//   - whatever still marks so few rows loses its covariances with the other columns.
//
// Other columns keep their means. It takes the indicators of each text column. A
// class of one or two cases is beyond help.
func (m *Moments) Withhold(indicators [][]int) (*Moments, Withheld) {
	w := &withholding{indicators: indicators, group: slices.Repeat([]int{-1}, m.columns)}
	w.modes, w.cases = m.modes()
	mean := m.Centre()
	for g, all := range indicators {
		var kept []int
		for _, j := range all {
			w.group[j] = g
			if slices.ContainsFunc(w.modes, func(class modes) bool { return class.holding(j, 1) >= FewCases }) {
				kept = append(kept, j)
			} else {
				w.Gone = append(w.Gone, j)
			}
		}
		w.categories = append(w.categories, newCategory(kept, mean))
	}
	out := &Moments{columns: m.columns}
	for _, t := range m.classes {
		r := recode(t, m.columns)
		if r.outgrown(m.columns) {
			r.foldHeld(m.columns)
		}
		if t.count > 0 {
			w.withholdCombinations(r, slices.Concat(w.withholdCategories(r), w.withholdValues(r)))
			r.forgetRareModes()
		}
		out.classes = append(out.classes, r.tally)
	}
	for _, columns := range []*[]int{&w.Changed, &w.Gone} {
		slices.Sort(*columns)
		*columns = slices.Compact(*columns)
	}
	return out, w.Withheld
}

// A withholding is what Withhold knows of all the classes together.
type withholding struct {
	Withheld
	indicators [][]int
	categories []Category // of each text column: those that some class keeps
	group      []int      // for each column, its text column or -1
	modes      []modes
	cases      float64
}

// withholdCategories makes a class's rare categories unknown, and returns the
// indicators of the others.
func (w *withholding) withholdCategories(r recoding) (kept []int) {
	for g, all := range w.indicators {
		var common, rare []int
		for _, j := range all {
			switch holding := r.modes.holding(j, 1); {
			case holding >= FewCases:
				common = append(common, j)
			case holding > 0:
				rare = append(rare, j)
			}
		}
		if rare != nil {
			mergeRare(r, common, rare, w.categories[g])
		}
		kept = append(kept, common...)
		w.Changed = append(w.Changed, rare...)
	}
	return kept
}

// mergeRare gives the rows of a class's rare categories the class's own shares of its
// common ones, after which no combination of indicators marks them. Noise then restores the
// indicators' means and spread, lest classes seem to differ in them: as if those rows had,
// at random, one of the categories that only other classes keep, or else an unknown one.
func mergeRare(r recoding, common, rare []int, kept Category) {
	old := r.mean(r.columns)
	for _, j := range rare {
		r.fix(j, 0)
	}
	if common != nil {
		r.complete(newCategory(common, old))
	}
	var own, overall float64 // shares of the categories that only other classes keep
	for i, j := range kept.Indicators {
		if !slices.Contains(common, j) {
			own += old[j]
			overall += kept.Shares[i]
		}
	}
	mean, usual := make([]float64, r.columns), make([]float64, r.columns)
	var outcomes [][]float64 // what a row's indicators may be, besides all zeros
	var shares []float64
	commonShare := 1 - Category{Indicators: common}.unknown(old)
	for i, j := range kept.Indicators {
		if slices.Contains(common, j) {
			mean[j], usual[j] = old[j], old[j]/commonShare
		} else if own > 0 {
			mean[j] = own * kept.Shares[i] / overall
			outcomes = append(outcomes, make([]float64, r.columns))
			outcomes[len(shares)][j] = 1
			shares = append(shares, mean[j])
		}
	}
	step := slices.Clone(mean)
	matrix.Axpy(-1, usual, step)
	r.shift(step, 1, make([]float64, r.columns))
	outcomes = append(outcomes, usual, make([]float64, r.columns))
	shares = append(shares, commonShare, max(0, 1-commonShare-own))
	for i, outcome := range outcomes {
		matrix.Axpy(-1, mean, outcome)
		rowMatrix(outcome).Scale(math.Sqrt(shares[i]))
		r.addNoise(outcome)
	}
}

// withholdValues deals with the numeric columns in which a few of a class's cases
// differ from the rest. It returns those that have two values, neither of them rare.
func (w *withholding) withholdValues(r recoding) (twoValued []int) {
	for j := range r.columns {
		pair := r.modes.of(j)
		usual, odd := pair[0], r.modes.cases-pair[0].cases
		switch {
		case w.group[j] >= 0 || odd == 0:
		case odd >= FewCases && odd == pair[1].cases:
			twoValued = append(twoValued, j)
		case odd < FewCases && usual.cases >= max(FewCases, 4*odd), odd == 1 && isDiscrete(w.modes, w.cases, j):
			w.Changed = append(w.Changed, j)
			if commonest(w.modes, j).value == usual.value {
				r.fix(j, usual.value)
			} else { // Were each class given its own usual value, the column would separate them.
				unit := make([]float64, r.columns)
				unit[j] = 1
				r.decorrelate(unit, []int{j})
			}
		}
	}
	return twoValued
}

// isDiscrete reports whether a column is a flag or has two values, over all classes. In
// a tiny class, other columns have one odd value only by chance, and none can tell when.
func isDiscrete(classes []modes, cases float64, column int) bool {
	counts := map[float64]float64{}
	for k := range classes {
		for _, one := range classes[k].of(column) {
			if one.cases > 0 {
				counts[one.value] += one.cases
			}
		}
	}
	covered := 0.0
	for _, count := range counts {
		covered += count
	}
	return len(counts) <= 2 && covered == cases || commonest(classes, column).cases >= flagShare*cases
}

// withholdCombinations finds the directions among columns of two values in which
// hardly any row differs from the rest, as when two columns agree in all rows but one.
func (w *withholding) withholdCombinations(r recoding, discrete []int) {
	// With as many such columns as rows, every direction is like that and none stands out.
	const mostColumns = 2000
	if len(discrete) < 2 || float64(len(discrete)) >= min(r.modes.cases, mostColumns) {
		return
	}
	// A column is involved with all the indicators of its text column.
	owner := func(j int) int {
		if g := w.group[j]; g >= 0 {
			return w.indicators[g][0]
		}
		return j
	}
	involved := map[int]bool{}
	for _, direction := range w.narrowDirections(r, discrete) {
		for _, j := range discrete {
			if math.Abs(direction[j])*w.step(r, j) > 0.1 {
				involved[owner(j)] = true
			}
		}
	}
	if len(involved) < 2 {
		return
	}
	isSpared := func(j int) bool { return !involved[owner(j)] }
	columns := slices.DeleteFunc(seq.UpTo(r.columns), isSpared)
	for _, direction := range w.narrowDirections(r, slices.DeleteFunc(discrete, isSpared)) {
		r.decorrelate(direction, columns)
	}
	w.Changed = append(w.Changed, columns...)
}

// step returns the gap between a discrete column's two values.
func (w *withholding) step(r recoding, column int) float64 {
	if w.group[column] >= 0 {
		return 1
	}
	pair := r.modes.of(column)
	return math.Abs(pair[0].value - pair[1].value)
}

// narrowDirections returns the principal axes of the discrete columns along which a
// class varies, but no more than one odd row would make it.
func (w *withholding) narrowDirections(r recoding, discrete []int) (directions [][]float64) {
	scale := make([]float64, len(discrete))
	for i, j := range discrete {
		scale[i] = 1 / w.step(r, j)
	}
	sums := r.selectColumns(r.columns, discrete).sums(len(discrete))
	d, err := eigen.Sym(rescaled(sums.scatter, scale, r.modes.cases/r.weight))
	if err != nil {
		return nil // The moments are not finite, and cannot be saved.
	}
	for e, squares := range d.Values {
		// A combination in whole numbers that marks one row has a sum of squares of at most 1.
		if squares <= 1.5 && squares > 1e-12*r.modes.cases {
			direction := make([]float64, r.columns)
			for i, v := range d.Vectors.Row(e) {
				direction[discrete[i]] = v * scale[i]
			}
			directions = append(directions, direction)
		}
	}
	return directions
}

func (r recoding) forgetRareModes() {
	for j, pair := range r.modes.top {
		for side, one := range pair {
			if one.cases < FewCases {
				r.modes.top[j][side] = mode{}
			}
		}
	}
}
