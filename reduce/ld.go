package reduce

import (
	"context"
	"fmt"
	"math"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// LD returns the leading eigenvectors of Loog and Duin's matrix. With classes
// whitened by Σ pₖSₖ to means uₖ and covariances Gₖ, and for each pair
// a = pᵢ/(pᵢ+pⱼ), b = 1-a, G = aGᵢ + bGⱼ and v = G^(-½)(uᵢ - uⱼ), it is
//
//	C = Σ pᵢpⱼ·[vvᵀ + (log G - a·log Gᵢ - b·log Gⱼ)/(ab)]
//
// Any dim up to n is valid. With equal covariances the axes and values are FD's.
func (p *Problem) LD(ctx context.Context, dim int) (*Projection, error) {
	dim, err := p.resolve("LD", dim, p.inside().Dim())
	if err != nil {
		return nil, err
	}
	s, err := p.solveLD(ctx, dim)
	if err != nil {
		return nil, err
	}
	return p.lifted(s), nil
}

func (p *Problem) solveLD(ctx context.Context, dim int) (*solution, error) {
	if p.classes.Len() == 2 {
		return p.solveTwoClassLD(dim)
	}
	s, err := p.loogDuin.Get(func() (*solution, error) {
		w, err := p.whitened()
		if err != nil {
			return nil, err
		}
		c, err := w.loogDuinMatrix(ctx)
		if err != nil {
			return nil, err
		}
		d, err := eigen.Sym(c)
		if err != nil {
			return nil, err
		}
		for i, value := range d.Values {
			d.Values[i] = max(value, 0) // C is semidefinite.
		}
		return &solution{d.Values, matrix.Mul(d.Vectors, w.whitener)}, nil
	})
	if err != nil {
		return nil, err
	}
	return s.first(dim), nil
}

// solveTwoClassLD needs one eigendecomposition. Where both covariances are
// diagonal, the criterion's matrix is diag(h) + zzᵀ.
func (p *Problem) solveTwoClassLD(dim int) (*solution, error) {
	d, err := p.diagonal()
	if err != nil {
		return nil, err
	}
	p1, p2 := p.classes.Shares()[0], p.classes.Shares()[1]
	z, scale := make([]float64, len(d.Variances)), make([]float64, len(d.Variances))
	for i, lambda := range d.Variances {
		scale[i] = 1 / math.Sqrt(p1+p2*lambda)
		z[i] = d.Difference[i] * scale[i]
	}
	leading, err := eigen.RankOne(d.Gains(p1), z, dim)
	if err != nil {
		return nil, err
	}
	for i := range leading.Values {
		leading.Values[i] *= p1 * p2
	}
	leading.Vectors.ScaleCols(scale)
	return &solution{leading.Values, matrix.Mul(leading.Vectors, d.Transform)}, nil
}

func diagonalize(c *stats.Classes) (*stats.Diagonal, error) {
	first, second, err := c.Pair(0, 1)
	if err != nil {
		return nil, err
	}
	return stats.Diagonalize(first, second)
}

// whitened is classes in coordinates where Σ pₖGₖ = I.
type whitened struct {
	*stats.Classes
	whitener *matrix.Dense // takes the classes' own coordinates here
	root     *matrix.Dense // its inverse
}

func whiten(c *stats.Classes) (*whitened, error) {
	mean := matrix.New(c.Dim(), c.Dim())
	for k, share := range c.Shares() {
		if _, err := c.Factor(k); err != nil {
			return nil, err
		}
		mean.AddScaled(share, c.Covariance(k))
	}
	factor, err := matrix.Factor(mean)
	if err != nil {
		return nil, fmt.Errorf("the mean of the class covariances is %w", stats.ErrSingular)
	}
	whitener := factor.InverseL()
	return &whitened{c.Project(whitener, c.Centre()), whitener, factor.L()}, nil
}

// loogDuinMatrix returns C. Its terms are independent eigenproblems, summed in
// a fixed number of lanes so that the result does not depend on the cores.
func (w *whitened) loogDuinMatrix(ctx context.Context) (*matrix.Dense, error) {
	count, n := w.Len(), w.Dim()
	lanes := make([]*matrix.Dense, max(2, min(32, count*(count+1)/2, (1<<23)/n/n)))
	err := parallel.Try(ctx, len(lanes), func(lane int) error {
		lanes[lane] = matrix.New(n, n)
		term := 0
		for i := range count {
			for j := i; j < count; j, term = j+1, term+1 {
				if term%len(lanes) != lane {
					continue
				}
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := w.addTerm(lanes[lane], i, j); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, lane := range lanes[1:] {
		lanes[0].AddScaled(1, lane)
	}
	lanes[0].MirrorLower()
	return lanes[0], nil
}

// addTerm adds to the lower triangle of c what involves the pair's G or, if i
// is j, all that involves log Gᵢ.
func (w *whitened) addTerm(c *matrix.Dense, i, j int) error {
	n, pi, pj := w.Dim(), w.Shares()[i], w.Shares()[j]
	var loan kernel.Loan
	g := matrix.FromStrided(loan.Matrix(n, n))
	defer loan.Release()
	g.CopyFrom(w.Covariance(i))
	weight := -pi * (1 + float64(w.Len()-2)*pi)
	if i != j {
		weight = (pi + pj) * (pi + pj)
		g.Scale(pi / (pi + pj))
		g.AddScaled(pj/(pi+pj), w.Covariance(j))
	}
	d, err := eigen.Sym(&g)
	if err != nil {
		return err
	}
	for r, value := range d.Values {
		d.Values[r] = max(value, 0x1p-52*d.Values[0]) // G is definite, whatever rounding says.
	}
	if i != j {
		along := d.Vectors.MulVec(w.Mean(i))
		matrix.Axpy(-1, d.Vectors.MulVec(w.Mean(j)), along)
		for r, value := range d.Values {
			along[r] /= math.Sqrt(value)
		}
		v := matrix.Mul(matrix.FromSlice(1, n, along), d.Vectors)
		matrix.RankUpdate(c, pi*pj, v, matrix.Transposed, 1)
	}
	// Over G's least eigenvalue no logarithm is negative, so they make a rank
	// update, which is half the work of a product.
	least := d.Values[n-1]
	for r, value := range d.Values {
		d.Values[r] = math.Sqrt(math.Log(value / least))
	}
	d.Vectors.ScaleRows(d.Values)
	matrix.RankUpdate(c, weight, d.Vectors, matrix.Transposed, 1)
	c.AddDiagonal(weight * math.Log(least))
	return nil
}

// CriterionLD returns J_LD(A) = tr{(A·S_W·Aᵀ)⁻¹·A·C·Aᵀ}, with C carried back
// from the whitened space. At LD's axes it is the sum of their values. For two
// classes it is p₁p₂ times Rueda and Herrera's form.
func CriterionLD(c *stats.Classes, axes *matrix.Dense) (float64, error) {
	w, err := whiten(c)
	if err != nil {
		return 0, err
	}
	between, err := w.loogDuinMatrix(context.Background())
	if err != nil {
		return 0, err
	}
	a := matrix.Mul(axes, w.root)
	return traceRatio(matrix.MulT(a, a), matrix.Congruence(a, between))
}
