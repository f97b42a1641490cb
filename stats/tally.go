package stats

import (
	"math"
	"slices"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
)

// A mass is how much one row matters.
type mass struct {
	weight float64 // its relative weight times its count
	count  float64 // how many cases it stands for
	// counted marks a row whose values the class's modes already account for, or
	// that only stands in for rows which a file withheld.
	counted bool
}

// uncounted returns the cases that the row has yet to add to the modes.
func (m mass) uncounted() float64 {
	if m.counted {
		return 0
	}
	return m.count
}

// totals counts rows and their weights.
type totals struct {
	count  int64
	weight float64 // Σw over the cases
	// cases is the effective number of cases, (Σw)²/Σw². Keeping it in place of Σw²
	// lets weights have any scale without overflow.
	cases float64
}

func (t *totals) add(o totals) {
	switch sum := t.weight + o.weight; {
	case o.count == 0:
	case t.count == 0:
		*t = o
	default:
		*t = totals{t.count + o.count, sum, 1 / (square(t.weight/sum)/t.cases + square(o.weight/sum)/o.cases)}
	}
}

func totalsOf(masses []mass) totals {
	t := totals{count: int64(len(masses))}
	for _, m := range masses {
		t.weight += m.weight
	}
	squares, unit := 0.0, 1/t.weight
	for _, m := range masses {
		squares += square(m.weight*unit) / m.count
	}
	if t.count > 0 {
		t.cases = 1 / squares
	}
	return t
}

// size returns the effective number of cases, without the rounding that sums leave.
func (t totals) size() float64 {
	if whole := math.Round(t.cases); math.Abs(t.cases-whole) <= 1e-9*t.cases {
		return whole
	}
	return t.cases
}

// sums are the centred moments of some rows.
type sums struct {
	totals
	mean    []float64
	scatter *matrix.Dense // Σ w (x - mean)(x - mean)ᵀ: its lower triangle, or its diagonal as one row
}

// merge adds o by the pairwise update of Chan, Golub and LeVeque, which never
// subtracts sums of squares.
func (s *sums) merge(o *sums) {
	if o.count == 0 {
		return
	}
	if s.count == 0 {
		*s = sums{o.totals, slices.Clone(o.mean), o.scatter.Clone()}
		return
	}
	share := o.weight / (s.weight + o.weight)
	var room [128]float64
	shift := append(room[:0], o.mean...)
	matrix.Axpy(-1, s.mean, shift)
	for i, d := range shift {
		if s.scatter.Rows() < len(shift) {
			s.scatter.Row(0)[i] += o.scatter.Row(0)[i] + s.weight*share*d*d
			continue
		}
		row := s.scatter.Row(i)[:i+1]
		matrix.Axpy(1, o.scatter.Row(i)[:i+1], row)
		matrix.Axpy(s.weight*share*d, shift[:i+1], row)
	}
	matrix.Axpy(share, shift, s.mean)
	s.add(o.totals)
}

// A tally is one class: the rows folded into sums so far, and those held back.
type tally struct {
	totals // of both
	folded sums
	modes  modes       // of all but the held rows that are not yet counted
	held   []float64   // row after row
	masses []mass      // of the held rows
	loan   kernel.Loan // of held, while that is small

	diagonal bool // whether its sums have only the scatter's diagonal
}

func (t *tally) heldRows(columns int) *matrix.Dense {
	return matrix.FromSlice(len(t.masses), columns, t.held)
}

// makeRoom lets the class hold so many more values.
func (t *tally) makeRoom(more int) {
	const small = 1 << 16
	size := len(t.held) + more
	if size <= cap(t.held) {
		return
	}
	old := t.loan
	defer old.Release()
	t.loan = kernel.Loan{}
	if size <= small {
		t.held = append(t.loan.Values(size)[:0], t.held...)
	} else {
		t.held = append(kernel.Zeros(max(size, 2*len(t.held)))[:0], t.held...)
	}
}

// outgrown reports whether a scatter matrix is the smaller form of the class.
func (t *tally) outgrown(columns int) bool {
	return t.folded.count > 0 || t.count > int64(columns)
}

func (t *tally) merge(s *sums) {
	t.folded.merge(s)
	t.recount()
}

func (t *tally) recount() {
	t.totals = t.folded.totals
	t.add(totalsOf(t.masses))
}

// sums returns new sums over all of the class's rows.
func (t *tally) sums(columns int) *sums {
	all := new(sums)
	all.merge(&t.folded)
	if len(t.masses) > 0 {
		b := newBlock(len(t.masses), columns, t.diagonal)
		defer b.release()
		b.fill(&arrival{to: t}, 0)
		all.merge(b.summarise())
	}
	return all
}

// centredRows writes √w·(x - mean) for each row of a class that holds all its rows,
// and their mean.
func (t *tally) centredRows(centred *matrix.Dense, mean []float64) {
	held := t.heldRows(len(mean))
	matrix.Standardize(centred, held, nil, held.Row(0), nil)
	centre(centred, t.masses, mean)
	matrix.Axpy(1, held.Row(0), mean)
}

// mean returns the class's mean, or zeros if it is empty.
func (t *tally) mean(columns int) []float64 {
	mean := make([]float64, columns)
	if t.folded.count > 0 {
		matrix.Axpy(t.folded.weight/t.weight, t.folded.mean, mean)
	}
	held := t.heldRows(columns)
	for i, m := range t.masses {
		matrix.Axpy(m.weight/t.weight, held.Row(i), mean)
	}
	return mean
}

// allModes returns new modes over all of the class's rows.
func (t *tally) allModes(columns int) modes {
	held := t.heldRows(columns)
	all := t.modes.clone()
	if len(t.masses) > 0 {
		all.merge(new(countModes(held, t.masses, held.Row)))
	}
	return all
}

func uncounted(masses []mass) (cases float64) {
	for _, m := range masses {
		cases += m.uncounted()
	}
	return cases
}

func (t *tally) foldHeld(columns int) {
	if len(t.masses) > 0 {
		t.folded, t.modes = *t.sums(columns), t.allModes(columns)
		t.held, t.masses = nil, nil
		t.loan.Release()
	}
}

// selectColumns copies the class with only the given columns; nil means all.
func (t *tally) selectColumns(columns int, keep []int) *tally {
	out := &tally{totals: t.totals, masses: slices.Clone(t.masses), diagonal: t.diagonal}
	if keep == nil {
		out.held, out.modes = slices.Clone(t.held), t.modes.clone()
		out.folded.merge(&t.folded)
		return out
	}
	out.held = kernel.Zeros(len(t.masses) * len(keep))[:0]
	for i := range t.masses {
		out.held = append(out.held, pickOrZero(t.heldRows(columns).Row(i), keep)...)
	}
	out.modes.cases = t.modes.cases
	for i, j := range keep {
		switch added := j < 0 || j >= columns; {
		case added && t.modes.cases > 0:
			out.modes.set(i, len(keep), [2]mode{{0, t.modes.cases}})
		case !added && t.modes.top != nil:
			out.modes.set(i, len(keep), t.modes.of(j))
		}
	}
	if t.folded.count == 0 {
		return out
	}
	out.folded = sums{totals: t.folded.totals, mean: pickOrZero(t.folded.mean, keep)}
	if t.diagonal {
		out.folded.scatter = rowMatrix(pickOrZero(t.folded.scatter.Row(0), keep))
		return out
	}
	out.folded.scatter = matrix.New(len(keep), len(keep))
	for i, a := range keep {
		for j, b := range keep[:i+1] {
			if min(a, b) >= 0 && max(a, b) < columns {
				out.folded.scatter.Set(i, j, t.folded.scatter.At(max(a, b), min(a, b)))
			}
		}
	}
	return out
}

// pickOrZero returns the values at some indices, and 0 for an index that is out of range.
func pickOrZero(values []float64, indices []int) []float64 {
	chosen := make([]float64, len(indices))
	for i, j := range indices {
		if j >= 0 && j < len(values) {
			chosen[i] = values[j]
		}
	}
	return chosen
}
