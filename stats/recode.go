package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// A recoding is a copy of a class whose rows are being changed by affine maps.
// The moments of the changed rows follow from the old moments, with no need of the rows.
type recoding struct {
	*tally
	columns int
}

// recode copies a class. Its modes stay those of the rows as they were.
func recode(t *tally, columns int) recoding {
	r := recoding{t.selectColumns(columns, nil), columns}
	r.modes = t.allModes(columns)
	for i := range r.masses {
		r.masses[i].counted = true
	}
	return r
}

// fix gives a column one value in every row.
func (r recoding) fix(column int, value float64) {
	for at := column; at < len(r.held); at += r.columns {
		r.held[at] = value
	}
	r.modes.set(column, r.columns, [2]mode{{value, r.modes.cases}})
	if r.folded.count == 0 {
		return
	}
	r.folded.mean[column] = value
	for j := range r.columns {
		r.folded.scatter.Set(max(j, column), min(j, column), 0)
	}
}

// shift adds along·(level - of·x) to each row x.
func (r recoding) shift(along []float64, level float64, of []float64) {
	move := func(x []float64) { matrix.Axpy(level-matrix.Dot(of, x), along, x) }
	for x := range slices.Chunk(r.held, r.columns) {
		move(x)
	}
	if r.folded.count == 0 {
		return
	}
	move(r.folded.mean)
	// S becomes S - along·uᵀ - u·alongᵀ, for u = S·of - ½(ofᵀ·S·of)·along.
	s := r.folded.scatter
	s.MirrorLower()
	u := s.MulVec(of)
	matrix.Axpy(-matrix.Dot(of, u)/2, along, u)
	for i := range r.columns {
		row := s.Row(i)[:i+1]
		matrix.Axpy(-along[i], u[:i+1], row)
		matrix.Axpy(-u[i], along[:i+1], row)
		row[i] = max(row[i], 0) // whatever rounding says
	}
}

// complete does [Category.Complete] to every row.
func (r recoding) complete(c Category) {
	shares, all := make([]float64, r.columns), make([]float64, r.columns)
	for i, j := range c.Indicators {
		shares[j], all[j] = c.Shares[i], 1
	}
	r.shift(shares, 1, all)
}

// addNoise adds to each row a multiple of along, with mean 0 and variance 1, that is
// independent of its values. In a class that holds its rows the multiples are drawn, from
// a seed that depends on those rows, so that a reader cannot draw them again.
func (r recoding) addNoise(along []float64) {
	if r.folded.count > 0 {
		for i, step := range along {
			if step != 0 {
				matrix.Axpy(r.weight*step, along[:i+1], r.folded.scatter.Row(i)[:i+1])
			}
		}
		return
	}
	seed := uint64(slices.IndexFunc(along, func(step float64) bool { return step != 0 }))
	for i := 0; i < len(r.held); i += 1 + len(r.held)/1000 {
		seed = bits.RotateLeft64(seed, 7)*31 + math.Float64bits(r.held[i])
	}
	random := rand.New(rand.NewPCG(seed, 0))
	noise := &tally{totals: r.totals, masses: r.masses}
	for range r.masses {
		noise.held = append(noise.held, random.NormFloat64())
	}
	drawn := noise.sums(1)
	deviation := math.Sqrt(drawn.scatter.At(0, 0) / r.weight)
	for i := 0; i < len(noise.held) && deviation > 0; i++ {
		matrix.Axpy((noise.held[i]-drawn.mean[0])/deviation, along, r.heldRows(r.columns).Row(i))
	}
}

// decorrelate replaces the combination of·x, in its own columns, by noise of the same
// variance. It then tells nothing of any row's other values, and those stay as they are.
// The class must hold either all of its rows or none.
func (r recoding) decorrelate(of []float64, own []int) {
	sums := r.selectColumns(r.columns, own).sums(len(own))
	sums.scatter.MirrorLower()
	covariances := sums.scatter.MulVec(seq.Pick(of, own))
	squares := matrix.Dot(covariances, seq.Pick(of, own))
	if !(squares > 0) {
		return
	}
	slopes := make([]float64, r.columns)
	for i, j := range own {
		slopes[j] = covariances[i] / squares
	}
	r.shift(slopes, matrix.Dot(sums.mean, seq.Pick(of, own)), of)
	rowMatrix(slopes).Scale(math.Sqrt(squares / r.weight))
	r.addNoise(slopes)
}
