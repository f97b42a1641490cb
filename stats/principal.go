package stats

import (
	"math"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
)

// between returns B with rows √pₖ·(mₖ - centre), so that S_B = BᵀB.
func between(shares []float64, means *matrix.Dense) *matrix.Dense {
	b := matrix.New(means.Rows(), means.Cols())
	matrix.Standardize(b, means, nil, matrix.Mul(rowMatrix(shares), means).Row(0), nil)
	b.ScaleRows(deviations(shares))
	return b
}

// BetweenRoot returns the K×n matrix B with rows √pₖ·(mₖ - centre). The
// between-class covariance S_B is BᵀB.
func (c *Classes) BetweenRoot() *matrix.Dense { return between(c.shares, c.means) }

// Principal returns the principal components of the standardised columns, over
// all classes together and before any shrinking: their variances, largest
// first, and a function that gives the first few axes on the columns, one to a
// row and of any length. Components with no variance are left out.
func (c *Classes) Principal() (variances []float64, axes func(count int) *matrix.Dense, err error) {
	b := c.BetweenRoot()
	total := columnSquares(1, b).Row(0)
	matrix.Axpy(1, c.raw.variances(c.Len()), total)
	scale := reciprocals(deviations(total))
	b.ScaleCols(scale)

	var symmetric, root *matrix.Dense
	if f, wide := c.raw.(*factored); wide {
		// The correlation matrix is rootᵀ·root; root·rootᵀ has its eigenvalues.
		rows := f.rows.Rows()
		root = matrix.New(rows+c.Len(), c.Dim())
		within := root.View(0, 0, rows, c.Dim())
		matrix.Standardize(within, f.rows, nil, make([]float64, c.Dim()), scale)
		within.Scale(math.Sqrt(f.factor[c.Len()]))
		root.View(rows, 0, c.Len(), c.Dim()).CopyFrom(b)
		symmetric = gram(1, root, matrix.Plain)
	} else {
		symmetric = rescaled(c.raw.covariance(c.Len()).Clone(), scale, 1)
		symmetric.AddScaled(1, gram(1, b, matrix.Transposed))
	}
	d, err := eigen.Sym(symmetric)
	if err != nil {
		return nil, nil, err
	}
	count := 0
	for count < len(d.Values) && d.Values[count] > 1e-12*d.Values[0] {
		count++
	}
	return d.Values[:count], func(count int) *matrix.Dense {
		axes := d.Vectors.View(0, 0, count, d.Vectors.Cols()).Clone()
		if root != nil {
			axes = matrix.Mul(axes, root)
		}
		axes.ScaleCols(scale)
		return axes
	}, nil
}

// rescaled turns the lower triangle of s into factor·D·s·D, for D =
// diag(scale), and mirrors it. It returns s.
func rescaled(s *matrix.Dense, scale []float64, factor float64) *matrix.Dense {
	for i, si := range scale {
		row, f := s.Row(i)[:i+1], si*factor
		for j := range row {
			row[j] = row[j] * scale[j] * f
		}
	}
	s.MirrorLower()
	return s
}
