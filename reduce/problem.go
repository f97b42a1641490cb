package reduce

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/discern/discern/internal/memo"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// ErrDimension reports that a reducer has fewer axes than were asked for.
var ErrDimension = errors.New("too many axes")

// A Projection maps x to y = Axes·(x - Centre).
type Projection struct {
	Axes   *matrix.Dense // d×n
	Centre []float64
	Values []float64 // what each axis adds to the reducer's criterion
}

// Check reports what is wrong with a reducer's result for so many columns, when it was
// asked for dim axes.
func (p *Projection) Check(columns, dim int) error {
	switch {
	case p == nil || p.Axes == nil || p.Axes.Rows() == 0:
		return errors.New("it gave no axes")
	case p.Axes.Cols() != columns || len(p.Values) != p.Axes.Rows() || dim > 0 && p.Axes.Rows() != dim ||
		!p.Axes.Finite():
		return errors.New("its axes are not finite, or have the wrong shape")
	}
	return nil
}

// Apply projects each row.
func (p *Projection) Apply(rows *matrix.Dense) *matrix.Dense {
	centred := matrix.New(rows.Rows(), rows.Cols())
	matrix.Standardize(centred, rows, nil, p.Centre, nil)
	return matrix.MulT(centred, p.Axes)
}

// A Problem is a set of classes to reduce. It remembers its decompositions, so
// asking it for several reducers and dimensions costs little more than asking
// for one. It is safe for concurrent use.
//
// In its methods, a dim of 0 asks for K-1 axes, or as many as there are.
type Problem struct {
	// Settings and Seed are those of the registered method that is given the problem.
	// A copy of a Problem with others shares its decompositions.
	Settings Settings
	Seed     uint64
	classes  *stats.Classes

	fisher    func() (*solution, error)
	principal func() (*components, error)
	diagonal  func() (*stats.Diagonal, error)
	whitened  func() (*whitened, error)
	loogDuin  *memo.Value[*solution]
}

// A solution is axes, best first, with their values.
type solution struct {
	values []float64
	axes   *matrix.Dense
}

func (s *solution) first(dim int) *solution {
	return &solution{s.values[:dim], s.axes.View(0, 0, dim, s.axes.Cols())}
}

// NewProblem returns the problem of reducing c.
func NewProblem(c *stats.Classes) *Problem {
	p := &Problem{classes: c, loogDuin: new(memo.Value[*solution])}
	p.fisher = sync.OnceValues(func() (*solution, error) { return solveFisher(p.inside()) })
	p.diagonal = sync.OnceValues(func() (*stats.Diagonal, error) { return diagonalize(p.inside()) })
	p.whitened = sync.OnceValues(func() (*whitened, error) { return whiten(p.inside()) })
	p.principal = sync.OnceValues(func() (*components, error) {
		values, axes, err := c.Principal()
		return &components{values, axes}, err
	})
	return p
}

// Classes returns the classes to reduce.
func (p *Problem) Classes() *stats.Classes { return p.classes }

// Diagonal returns the first two classes with both covariances diagonalised, as
// two-class LD uses them. For wide data that is within their Span.
func (p *Problem) Diagonal() (*stats.Diagonal, error) { return p.diagonal() }

// inside returns the classes in the space where they differ.
func (p *Problem) inside() *stats.Classes {
	inside, _ := p.classes.Span()
	return inside
}

// resolve checks dim against the number of axes there are.
func (p *Problem) resolve(name string, dim, most int) (int, error) {
	switch {
	case dim < 0:
		return 0, fmt.Errorf("the dimension is %d; it must be at least 1", dim)
	case dim > most:
		return 0, fmt.Errorf("%w: asked for %d, but the data fills only %s, so %s has no more",
			ErrDimension, dim, phrase.Count(most, "dimension"), name)
	case dim == 0:
		return min(p.classes.Len()-1, most), nil
	}
	return dim, nil
}

// Projection finishes a reducer's own axes, one to a row and best first, with the value
// of each. It gives them unit variance within classes, and the usual signs.
func (p *Problem) Projection(axes *matrix.Dense, values []float64) *Projection {
	return p.signed(values, unitVariance(p.classes, axes))
}

// lifted finishes a solution that was found in p.inside().
func (p *Problem) lifted(s *solution) *Projection {
	inside, lift := p.classes.Span()
	return p.signed(s.values, lift(unitVariance(inside, s.axes)))
}

// unitVariance returns the axes, each scaled to unit variance under S_W.
func unitVariance(c *stats.Classes, axes *matrix.Dense) *matrix.Dense {
	scale := c.Project(axes, nil).WithinVariances()
	for i, variance := range scale {
		scale[i] = 1 / math.Sqrt(variance)
	}
	axes = axes.Clone()
	axes.ScaleRows(scale)
	return axes
}

// signed makes each axis's largest standardised coefficient positive. Of those
// that only rounding tells apart, the first counts.
func (p *Problem) signed(values []float64, axes *matrix.Dense) *Projection {
	variances := p.classes.WithinVariances()
	signs := make([]float64, axes.Rows())
	for i := range signs {
		largest := -1.0
		for j, a := range axes.Row(i) {
			if size := a * a * variances[j]; size > largest*(1+1e-9) {
				largest, signs[i] = size, math.Copysign(1, a)
			}
		}
	}
	axes.ScaleRows(signs)
	return &Projection{axes, p.classes.Centre(), slices.Clone(values)}
}

// FD returns the first dim axes of Fisher's discriminant; see [Problem.FD].
func FD(c *stats.Classes, dim int) (*Projection, error) { return NewProblem(c).FD(dim) }

// LD returns the first dim axes of Loog and Duin's criterion; see [Problem.LD].
func LD(c *stats.Classes, dim int) (*Projection, error) {
	return NewProblem(c).LD(context.Background(), dim)
}

// Chernoff returns dim axes that minimise LogBound; see [Problem.Chernoff].
func Chernoff(c *stats.Classes, dim int) (*Projection, error) {
	return NewProblem(c).Chernoff(context.Background(), dim)
}

// PCA returns the first dim principal axes; see [Problem.PCA].
func PCA(c *stats.Classes, dim int) (*Projection, error) { return NewProblem(c).PCA(dim) }
