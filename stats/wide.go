package stats

import (
	"slices"
	"sync"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
)

// factored is the spread of wide data. It keeps the centred rows Rₖ in place
// of Sₖ = factorₖ·RₖᵀRₖ, and shrinks and pools whatever is derived from them.
type factored struct {
	rows   *matrix.Dense // class after class
	start  []int         // of each class's rows, then their end
	factor []float64     // for each class, then for all rows together
	gamma  float64
	alphas []float64
	flags  []bool // the columns whose variance all classes share

	// squares holds the raw variances, as rows. They take a pass over the data, and are the same at any amounts.
	squares func() dense
}

// derive returns the spread in which raw matrix k is f(Rₖ's part of rows).
func (f *factored) derive(
	rows *matrix.Dense, identity *matrix.Dense, of func(factor float64, rows *matrix.Dense) *matrix.Dense,
) dense {
	return f.raw(rows, of).regularised(f.gamma, f.alphas, identity)
}

// raw is derive before shrinking and pooling.
func (f *factored) raw(rows *matrix.Dense, of func(factor float64, rows *matrix.Dense) *matrix.Dense) dense {
	classes := len(f.start) - 1
	return newDense(classes, func(k int) *matrix.Dense {
		if k == classes {
			return of(f.factor[k], rows)
		}
		return of(f.factor[k], rows.View(f.start[k], 0, f.start[k+1]-f.start[k], rows.Cols()))
	})
}

func scatterOf(factor float64, rows *matrix.Dense) *matrix.Dense {
	return gram(factor, rows, matrix.Transposed)
}

// columnSquares returns factor times each column's sum of squares, as a row.
func columnSquares(factor float64, rows *matrix.Dense) *matrix.Dense {
	out, squares := matrix.New(1, rows.Cols()), matrix.New(1, rows.Cols())
	for i := range rows.Rows() {
		matrix.Standardize(squares, rows.View(i, 0, 1, rows.Cols()), nil, nil, rows.Row(i))
		matrix.Axpy(1, squares.Row(0), out.Row(0))
	}
	out.Scale(factor)
	return out
}

func (f *factored) covariance(k int) *matrix.Dense {
	return f.derive(f.rows, nil, scatterOf).covariance(k)
}

func (f *factored) variances(k int) []float64 {
	ones := rowMatrix(slices.Repeat([]float64{1}, f.rows.Cols()))
	all := f.squares().regularised(f.gamma, f.alphas, ones)
	variances := slices.Clone(all.covariance(k).Row(0))
	for j, flag := range f.flags {
		if flag {
			variances[j] = all.pooled().get().At(0, j)
		}
	}
	return variances
}

func (f *factored) project(axes *matrix.Dense) dense {
	return f.derive(matrix.MulT(f.rows, axes), matrix.MulT(axes, axes), scatterOf)
}

func (f *factored) times(axes *matrix.Dense) *matrix.Dense {
	product := matrix.Mul(matrix.MulT(axes, f.rows), f.rows)
	product.Scale(f.factor[len(f.factor)-1])
	return blend(product, axes, f.gamma)
}

// A span is an orthonormal basis of the space that the centred rows and the
// class means fill. Outside it all classes look alike. The basis is seldom
// formed: it is L⁻¹ times some of the vectors, for the pivoted Cholesky factor
// L of their Gram matrix.
type span struct {
	vectors  *matrix.Dense // the rows, then the means
	pivots   []int         // which vectors make the basis
	triangle *matrix.Dense // their coordinates in it
	means    *matrix.Dense // the means' coordinates
	raw      dense         // the rows' spread in it
	// principal returns the principal axes of all the rows: in this basis, one to a
	// row, and on the columns, one to a column.
	principal func() (inside, onColumns *matrix.Dense)
}

func newSpan(vectors *matrix.Dense, f *factored) *span {
	// Unit lengths make the rank independent of how far apart the classes are.
	products := gram(1, vectors, matrix.Plain)
	lengths := deviations(products.Diag())
	inverse := reciprocals(lengths)
	products.ScaleRows(inverse)
	products.ScaleCols(inverse)
	count, rows := vectors.Rows(), f.rows.Rows()
	coordinates, pivots := matrix.FactorPivoted(products, 64*float64(count)*epsilon)
	coordinates.ScaleRows(lengths)
	rank := len(pivots)
	s := &span{
		vectors:  vectors,
		pivots:   pivots,
		triangle: coordinates.Select(pivots, nil),
		means:    coordinates.View(rows, 0, count-rows, rank),
		raw:      f.derive(coordinates.View(0, 0, rows, rank), nil, scatterOf),
	}
	s.principal = sync.OnceValues(func() (inside, onColumns *matrix.Dense) {
		inside = matrix.Identity(rank)
		if d, err := eigen.Sym(gram(1, coordinates, matrix.Transposed)); err == nil { // The coordinates are finite.
			inside = d.Vectors
		}
		return inside, matrix.TMul(vectors, s.weights(inside))
	})
	return s
}

// lift rewrites axes in the basis as axes on the columns.
func (s *span) lift(axes *matrix.Dense) *matrix.Dense { return matrix.TMul(s.weights(axes), s.vectors) }

// weights returns, in a column for each axis, how much of each vector it takes.
func (s *span) weights(axes *matrix.Dense) *matrix.Dense {
	solved := axes.Transpose()
	matrix.SolveLower(s.triangle, solved, matrix.Transposed)
	weights := matrix.New(s.vectors.Rows(), axes.Rows())
	for i, pivot := range s.pivots {
		copy(weights.Row(pivot), solved.Row(i))
	}
	return weights
}
