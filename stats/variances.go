package stats

import (
	"slices"

	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// NewVariances returns empty moments that leave out the products of different columns, and so take
// n operations a row in place of n². They serve a [Rule] whose method is Diagonal. They can be
// added to and selected from, but neither recoded nor stored; see [Moments.WithCorrelations].
func NewVariances() *Moments { return &Moments{diagonal: true} }

// Diagonal reports whether the moments come from [NewVariances].
func (m *Moments) Diagonal() bool { return m.diagonal }

// WithCorrelations returns whole moments that have m's means and variances. Each class gets the
// correlations, within classes, of a sample of the rows.
func (m *Moments) WithCorrelations(rows *matrix.Dense, class []int32, weight []float64) *Moments {
	n, means := m.columns, make([][]float64, m.Len())
	for k := range means {
		means[k] = m.Mean(k)
	}
	residuals := rows.Clone()
	for i, k := range class {
		matrix.Axpy(-1, means[k], residuals.Row(i))
	}
	residuals.ScaleRows(deviations(weight))
	residuals.ScaleCols(reciprocals(deviations(columnSquares(1, residuals).Row(0))))
	correlations := gram(1, residuals, matrix.Transposed)
	for j := range n {
		correlations.Set(j, j, 1) // The sample may miss all that varies in a column.
	}
	out := &Moments{columns: n}
	for _, t := range m.classes {
		whole := &tally{totals: t.totals, folded: *t.sums(n), modes: t.allModes(n)}
		if t.count > 0 {
			whole.folded.scatter = rescaled(correlations.Clone(), deviations(diagonalOf(whole.folded.scatter)), 1)
		}
		out.classes = append(out.classes, whole)
	}
	return out
}

// scatterRows returns the height of a scatter matrix of so many columns.
func scatterRows(columns int, diagonal bool) int {
	if diagonal {
		return 1
	}
	return columns
}

// diagonalOf returns a copy of the diagonal of a scatter matrix, which may hold just that as its one row.
func diagonalOf(scatter *matrix.Dense) []float64 {
	if scatter.Rows() == 1 {
		return slices.Clone(scatter.Row(0))
	}
	return scatter.Diag()
}

// newDiagonal returns a spread of diagonal matrices, given each one's variances as a row.
func newDiagonal(rows dense) dense {
	d := newDense(len(rows)-1, func(k int) *matrix.Dense { return matrix.Diagonal(rows[k].get().Row(0)) })
	for k := range d {
		d[k].diagonal = rows[k]
	}
	return d
}

func (d dense) isDiagonal() bool { return d.pooled().diagonal != nil }

// diagonals undoes newDiagonal.
func (d dense) diagonals() (rows dense) {
	for _, m := range d {
		rows = append(rows, m.diagonal)
	}
	return rows
}

// dropCorrelations returns the first stage with its columns taken as independent.
func (e *Estimator) dropCorrelations() *stage {
	s := e.scaled
	return &stage{
		columns: s.columns, centre: s.centre, scale: s.scale, variances: s.variances, means: s.means,
		floor: s.floor, ridge: s.ridge, notes: s.notes,
		raw: newDiagonal(newDense(len(e.shares), func(k int) *matrix.Dense { return rowMatrix(s.raw.variances(k)) })),
	}
}

// independentLocation is newLocation for independent columns, on which the flags have no bearing.
func independentLocation(raw dense, flags, others []int) *location {
	classes := len(raw) - 1
	return &location{
		others: others,
		own: newDiagonal(newDense(classes, func(k int) *matrix.Dense {
			return rowMatrix(seq.Pick(raw.variances(k), others))
		})),
		shared: newDiagonal(newDense(classes, func(k int) *matrix.Dense {
			variances, pooled := raw.variances(k), raw.variances(classes)
			for _, j := range flags {
				variances[j] = pooled[j]
			}
			return rowMatrix(variances)
		})),
	}
}
