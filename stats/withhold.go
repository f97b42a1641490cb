package stats

import (
	"math"
	"slices"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
)

// Withheld lists, in order, the columns that [Moments.Withhold] changed in some class.
type Withheld struct {
	Categories   []int // indicators set in under five of a class's cases
	Gone         []int // the indicators that no class has left
	Values       []int // columns in which under five of a class's cases differ from the rest
	Combinations []int // columns that together single out a row
}

// Withhold returns the moments without what would let a row be read back. A column
// that is set in one row only gives that row away, as its covariances with the
// others. So within each class:
//
//   - a category of under five cases becomes unknown;
//   - the few cases, under five, that differ from a column's usual value are given it;
//   - whatever still marks so few rows loses its covariances with the other columns.
//
// It takes the indicators of each text column. A class of one or two cases is
// beyond help.
func (m *Moments) Withhold(indicators [][]int) (*Moments, Withheld) {
	w := &withholding{indicators: indicators, group: slices.Repeat([]int{-1}, m.columns)}
	w.modes, w.cases = m.modes()
	mean := m.mean()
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
	for _, columns := range []*[]int{&w.Categories, &w.Gone, &w.Values, &w.Combinations} {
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
			if holding := r.modes.holding(j, 1); holding >= FewCases {
				common = append(common, j)
			} else if holding > 0 {
				rare = append(rare, j)
			}
		}
		if common != nil && rare != nil { // The rows of unknown category will still stand out.
			marks := make([]float64, r.columns)
			for _, j := range rare {
				marks[j] = 1
			}
			r.decorrelate(marks, 0, all)
		}
		for _, j := range rare {
			r.fix(j, 0)
		}
		// A class with no category left is completed by the fit, from all the shards.
		if common != nil && w.categories[g].hasUnknown(r.mean(r.columns)) {
			r.complete(w.categories[g])
		}
		kept, w.Categories = append(kept, common...), append(w.Categories, rare...)
	}
	return kept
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
			w.Values = append(w.Values, j)
			if commonest(w.modes, j).value == usual.value {
				r.fix(j, usual.value)
				continue
			}
			// Were each class given its own usual value, the column would separate them.
			marks := make([]float64, r.columns)
			marks[j] = 1
			r.decorrelate(marks, usual.value, []int{j})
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
	columns, mean := slices.DeleteFunc(sequence[int](r.columns), isSpared), r.mean(r.columns)
	for _, direction := range w.narrowDirections(r, slices.DeleteFunc(discrete, isSpared)) {
		r.decorrelate(direction, matrix.Dot(direction, mean), columns)
	}
	w.Combinations = append(w.Combinations, columns...)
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
