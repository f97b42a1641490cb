package stats

import (
	"slices"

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

// decorrelate regresses the combination of·x out of all columns but the spared ones.
// Rows in which it has the given level keep their values. The class must hold either
// all of its rows or none.
func (r recoding) decorrelate(of []float64, level float64, spared []int) {
	var covariances, variances []float64
	if r.folded.count > 0 {
		r.folded.scatter.MirrorLower()
		covariances, variances = r.folded.scatter.MulVec(of), r.folded.scatter.Diag()
	} else {
		centred := matrix.New(len(r.masses), r.columns)
		r.centredRows(centred, make([]float64, r.columns))
		covariances, variances = matrix.Mul(rowMatrix(centred.MulVec(of)), centred).Row(0), columnSquares(1, centred).Row(0)
	}
	variance := matrix.Dot(covariances, of)
	if !(variance > 0) {
		return
	}
	slopes := covariances
	rowMatrix(slopes).Scale(1 / variance)
	for _, j := range spared {
		slopes[j] = 0
	}
	r.shift(slopes, level, of)
	for j, slope := range slopes {
		// A column that varied only with the combination must not be left its rounding.
		if slope != 0 && slope*slope*variance >= (1-1e-9)*variances[j] {
			r.fix(j, r.modes.of(j)[0].value)
		}
	}
}
