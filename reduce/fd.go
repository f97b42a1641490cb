package reduce

import (
	"fmt"
	"slices"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// FD returns the leading generalised eigenvectors of (S_B, S_W), where
// S_B = Σ pₖ(mₖ - c)(mₖ - c)ᵀ. There are at most K-1, and fewer if the means
// fill fewer dimensions; asking for more is an ErrDimension.
func (p *Problem) FD(dim int) (*Projection, error) {
	const instead = "; LD (Spec.Reducer ld) also uses differences in spread, and can give more"
	if most := p.classes.Len() - 1; dim > most {
		return nil, note.Errorf("%w: asked for %d, but FD has at most %s for %d classes"+instead,
			ErrDimension, dim, phrase.Count(most, "axis"), most+1)
	}
	s, err := p.fisher()
	if err != nil {
		return nil, err
	}
	switch rank := len(s.values); {
	case rank == 0:
		return nil, note.Errorf("%w: FD has no axis, since the class means are equal"+instead, ErrDimension)
	case dim > rank && rank < p.inside().Dim():
		return nil, note.Errorf("%w: asked for %d, but FD has only %s, since the class means fill only %s"+instead,
			ErrDimension, dim, phrase.Count(rank, "axis"), phrase.Count(rank, "dimension"))
	}
	dim, err = p.resolve("FD", dim, len(s.values))
	if err != nil {
		return nil, err
	}
	return p.lifted(s.first(dim)), nil
}

// solveFisher takes the singular vectors of the whitened means, which needs one
// Cholesky factor and an eigenproblem no larger than K×K.
func solveFisher(c *stats.Classes) (*solution, error) {
	factor, err := c.WithinFactor()
	if err != nil {
		return nil, err
	}
	columns := c.BetweenRoot().Transpose()
	matrix.SolveLower(factor.L(), columns, matrix.Plain)
	rows := columns.Transpose()
	if rows.Rows() > rows.Cols() {
		_, rows = matrix.QR(rows)
	}
	most := min(c.Len()-1, c.Dim())
	values, rows, err := orthogonalise(rows, most)
	if err != nil {
		return nil, err
	}
	rank := 0
	for rank < most && values[rank] > max(1e-14, 1e-24*values[0]) {
		rank++
	}
	columns = rows.View(0, 0, rank, c.Dim()).Transpose()
	matrix.SolveLower(factor.L(), columns, matrix.Transposed)
	return &solution{values[:rank], columns.Transpose()}, nil
}

// orthogonalise rotates rows of at most the given rank into orthogonal ones,
// longest first, and returns their squared lengths too.
func orthogonalise(rows *matrix.Dense, rank int) ([]float64, *matrix.Dense, error) {
	d, err := eigen.Sym(matrix.MulT(rows, rows))
	if err != nil {
		return nil, nil, err
	}
	rows = matrix.Mul(d.Vectors, rows)
	// A huge eigenvalue blurs the small ones, so their rows go round again alone.
	if sharp := slices.IndexFunc(d.Values[:rank], func(v float64) bool { return v < 1e-6*d.Values[0] }); sharp > 0 {
		blurred := rows.View(sharp, 0, rows.Rows()-sharp, rows.Cols())
		values, rest, err := orthogonalise(blurred, rank-sharp)
		if err != nil {
			return nil, nil, err
		}
		copy(d.Values[sharp:], values)
		blurred.CopyFrom(rest)
	}
	return d.Values, rows, nil
}

// CriterionFD returns J_FD(A) = tr{(A·S_W·Aᵀ)⁻¹·A·S_B·Aᵀ}. At FD's axes it is
// the sum of their values.
func CriterionFD(c *stats.Classes, axes *matrix.Dense) (float64, error) {
	reduced := c.Project(axes, nil)
	root := reduced.BetweenRoot()
	return traceRatio(reduced.Within(), matrix.TMul(root, root))
}

// traceRatio returns tr{within⁻¹·between}.
func traceRatio(within, between *matrix.Dense) (float64, error) {
	factor, err := matrix.Factor(within)
	if err != nil {
		return 0, fmt.Errorf("the axes are not independent: %w", err)
	}
	return factor.Solve(between).Trace(), nil
}
