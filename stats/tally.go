package stats

import (
	"math"
	"slices"

	"github.com/discern/discern/matrix"
)

// totals counts rows and their weights.
type totals struct {
	count   int64
	weight  float64 // Σw
	squares float64 // Σw²
}

func (t *totals) add(o totals) {
	t.count += o.count
	t.weight += o.weight
	t.squares += o.squares
}

func totalsOf(weights []float64) totals {
	t := totals{count: int64(len(weights))}
	for _, w := range weights {
		t.weight += w
		t.squares += w * w
	}
	return t
}

// size returns max(Σw, (Σw)²/Σw²), so that a weight of 2 counts as two rows
// and equal weights that sum to 1 count as no weights.
func (t totals) size() float64 {
	size := max(t.weight, min(float64(t.count), t.weight*(t.weight/t.squares)))
	if whole := math.Round(size); math.Abs(size-whole) <= 1e-9*size {
		return whole
	}
	return size
}

// sums are the centred moments of some rows.
type sums struct {
	totals
	mean    []float64
	scatter *matrix.Dense // Σ w (x - mean)(x - mean)ᵀ, lower triangle only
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
		row := s.scatter.Row(i)[:i+1]
		matrix.Axpy(1, o.scatter.Row(i)[:i+1], row)
		matrix.Axpy(s.weight*share*d, shift[:i+1], row)
	}
	matrix.Axpy(share, shift, s.mean)
	s.add(o.totals)
}

// A tally is one class: the rows folded into sums so far, and those held back.
type tally struct {
	totals  // of both
	folded  sums
	held    []float64 // row after row
	weights []float64 // of the held rows
}

func (t *tally) heldRows(columns int) *matrix.Dense {
	return matrix.FromSlice(len(t.weights), columns, t.held)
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
	t.add(totalsOf(t.weights))
}

// sums returns new sums over all of the class's rows.
func (t *tally) sums(columns int) *sums {
	all := new(sums)
	all.merge(&t.folded)
	if len(t.weights) > 0 {
		b := newBlock(len(t.weights), columns)
		defer b.release()
		b.fill(&arrival{to: t}, 0)
		all.merge(b.summarise())
	}
	return all
}

func (t *tally) foldHeld(columns int) {
	if len(t.weights) > 0 {
		t.folded, t.held, t.weights = *t.sums(columns), nil, nil
	}
}

// selectColumns copies the class with only the given columns; nil means all.
func (t *tally) selectColumns(columns int, keep []int) *tally {
	out := &tally{totals: t.totals, weights: slices.Clone(t.weights)}
	if keep == nil {
		out.held = slices.Clone(t.held)
		out.folded.merge(&t.folded)
		return out
	}
	out.held = make([]float64, 0, len(t.weights)*len(keep))
	for i := range t.weights {
		out.held = append(out.held, pick(t.heldRows(columns).Row(i), keep)...)
	}
	if t.folded.count == 0 {
		return out
	}
	out.folded = sums{t.folded.totals, pick(t.folded.mean, keep), matrix.New(len(keep), len(keep))}
	for i, a := range keep {
		for j, b := range keep[:i+1] {
			if min(a, b) >= 0 && max(a, b) < columns {
				out.folded.scatter.Set(i, j, t.folded.scatter.At(max(a, b), min(a, b)))
			}
		}
	}
	return out
}
