package stats

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
)

// ErrSingular reports a covariance that a method cannot invert.
var ErrSingular = errors.New("singular")

// Classes are K Gaussians with their shares of the whole.
type Classes struct {
	names  []string
	shares []float64
	sizes  []float64
	flags  func() []bool // nil once the columns have been mixed
	means  *matrix.Dense
	spread spread
	raw    spread // before shrinking and pooling

	// A covariance that leaves a column at most its floor of variance is singular.
	// The floors are zero unless the user has turned a safeguard off.
	withinFloor, classFloor float64

	span func() (*Classes, *span) // nil unless the data is wide
}

// NewClasses returns the classes with the given shares, means and covariances.
// Shares are scaled to sum to 1. Each covariance must be symmetric and
// positive definite.
func NewClasses(shares []float64, means [][]float64, covariances []*matrix.Dense) (*Classes, error) {
	count := len(shares)
	if count < 2 || len(means) != count || len(covariances) != count {
		return nil, fmt.Errorf("got %d shares, %d means and %d covariances; need as many of each, and at least 2",
			count, len(means), len(covariances))
	}
	n, total := len(means[0]), 0.0
	for k, s := range covariances {
		if err := checkClass(shares[k], means[k], s, n); err != nil {
			return nil, fmt.Errorf("class %d: %w", k+1, err)
		}
		total += shares[k]
	}
	c := &Classes{shares: slices.Clone(shares), means: matrix.FromRows(means)}
	own := make([]*matrix.Dense, count+1)
	own[count] = matrix.New(n, n)
	for k, s := range covariances {
		c.shares[k] /= total
		own[k] = s.Clone()
		own[k].MirrorLower()
		own[count].AddScaled(c.shares[k], own[k])
	}
	c.spread = newDense(count, func(k int) *matrix.Dense { return own[k] })
	c.raw = c.spread
	parallel.IfWorth(count, float64(count*n*n)*float64(n), func(k int) { c.lazy(k).factor() })
	for k := range count {
		if c.lazy(k).factor() == nil {
			return nil, fmt.Errorf("class %d: its covariance is %w or indefinite", k+1, ErrSingular)
		}
	}
	return c, nil
}

func checkClass(share float64, mean []float64, covariance *matrix.Dense, n int) error {
	switch {
	case !(share > 1e-300 && share < 1e300):
		return fmt.Errorf("its share is %v; it must be positive", share)
	case n == 0:
		return errors.New("its mean is empty")
	case len(mean) != n || covariance.Rows() != n || covariance.Cols() != n:
		return fmt.Errorf("its mean has length %d and its covariance is %d×%d; want %d and %d×%d",
			len(mean), covariance.Rows(), covariance.Cols(), n, n, n)
	case !rowMatrix(mean).Finite() || !covariance.Finite():
		return errors.New("its mean or covariance is not finite")
	}
	for i := range n {
		for j, lower := range covariance.Row(i)[:i] {
			if gap := lower - covariance.At(j, i); gap != 0 &&
				square(gap) > 1e-20*math.Abs(covariance.At(i, i)*covariance.At(j, j)) {
				return fmt.Errorf("its covariance is not symmetric at row %d, column %d", i+1, j+1)
			}
		}
	}
	return nil
}

// Len returns the number of classes.
func (c *Classes) Len() int { return len(c.shares) }

// Dim returns the number of dimensions.
func (c *Classes) Dim() int { return c.means.Cols() }

// Shares returns the classes' shares, which sum to 1.
func (c *Classes) Shares() []float64 { return c.shares }

// Sizes returns each class's number of rows, as [Estimator.Sizes] does. It is nil for
// classes that were not estimated.
func (c *Classes) Sizes() []float64 { return c.sizes }

// Flags marks each dimension that is a flag; see [Rule]. No axis of a reducer is one.
func (c *Classes) Flags() []bool {
	if c.flags == nil {
		return make([]bool, c.Dim())
	}
	return c.flags()
}

// A Shape is the size of a problem, from which a method tells its cost and its dimensions.
type Shape struct {
	Classes, Dim int
	Columns      int     // the same as Dim, unless the data is wide
	Rows         float64 // 0 for known classes
	Wide         bool    // whether the columns outnumber the rows; Dim is then that of their span
}

// Shape returns the size of the classes' Span.
func (c *Classes) Shape() Shape {
	inside, _ := c.Span()
	s := Shape{Classes: c.Len(), Dim: inside.Dim(), Columns: c.Dim(), Wide: c.Wide()}
	for _, size := range c.sizes {
		s.Rows += size
	}
	return s
}

// Means returns the class means, one to a row.
func (c *Classes) Means() *matrix.Dense { return c.means }

// Mean returns the mean of class k.
func (c *Classes) Mean(k int) []float64 { return c.means.Row(k) }

// Centre returns the mean of all classes together, Σ pₖmₖ.
func (c *Classes) Centre() []float64 { return matrix.Mul(rowMatrix(c.shares), c.means).Row(0) }

// Covariance returns the covariance of class k. On wide data, call it on the
// result of Span or Project, or use Variances, to avoid an n×n matrix.
func (c *Classes) Covariance(k int) *matrix.Dense { return c.spread.covariance(k) }

// Within returns the pooled covariance S_W. It is Σ pₖSₖ, unless the classes
// were estimated with the unbiased divisor or with pooling.
func (c *Classes) Within() *matrix.Dense { return c.spread.covariance(c.Len()) }

// Variances returns the diagonal of Covariance(k).
func (c *Classes) Variances(k int) []float64 { return c.spread.variances(k) }

// WithinVariances returns the diagonal of Within.
func (c *Classes) WithinVariances() []float64 { return c.spread.variances(c.Len()) }

// Factor returns the Cholesky factor of Covariance(k), or an ErrSingular.
func (c *Classes) Factor(k int) (*matrix.Cholesky, error) {
	return derived(c, k, (*lazyMatrix).factor)
}

// WithinFactor returns the Cholesky factor of Within, or an ErrSingular.
func (c *Classes) WithinFactor() (*matrix.Cholesky, error) { return c.Factor(c.Len()) }

// Whitener returns the upper triangular U for which UUᵀ is the inverse of
// Covariance(k), so that rows times U have covariance I; or an ErrSingular.
func (c *Classes) Whitener(k int) (*matrix.Dense, error) {
	return derived(c, k, (*lazyMatrix).whitener)
}

// WithinWhitener is Whitener for Within.
func (c *Classes) WithinWhitener() (*matrix.Dense, error) { return c.Whitener(c.Len()) }

// derived returns something of covariance k that exists if it is not singular.
func derived[T any](c *Classes, k int, of func(*lazyMatrix) *T) (*T, error) {
	switch m := c.lazy(k); {
	case k == c.Len() && m.singular(c.withinFloor):
		return nil, errSingularWithin
	case k < c.Len() && m.singular(c.classFloor):
		return nil, note.Errorf("the covariance of class %s is %w; leave Spec.Pool and Spec.Shrink at auto, "+
			"or raise them",
			phrase.Quote(c.Name(k)), ErrSingular)
	default:
		return of(m), nil
	}
}

var errSingularWithin = note.Errorf("the pooled covariance is %w; leave Spec.Shrink at auto, or raise it", ErrSingular)

func (c *Classes) lazy(k int) *lazyMatrix {
	if d, ok := c.spread.(dense); ok {
		return d[k]
	}
	return &lazyMatrix{compute: func() *matrix.Dense { return c.spread.covariance(k) }}
}

// Name returns the name of class k, or its number from 1 if it has none.
func (c *Classes) Name(k int) string { return nameOf(c.names, k) }

func nameOf(names []string, i int) string {
	if i < len(names) {
		return names[i]
	}
	return strconv.Itoa(i + 1)
}

// Gaussian returns the distribution of class k.
func (c *Classes) Gaussian(k int) (*Gaussian, error) {
	factor, err := c.Factor(k)
	if err != nil {
		return nil, err
	}
	return &Gaussian{c.Mean(k), c.Covariance(k), factor}, nil
}

// Pair returns the distributions of classes i and j.
func (c *Classes) Pair(i, j int) (first, second *Gaussian, err error) {
	first, err = c.Gaussian(i)
	if err == nil {
		second, err = c.Gaussian(j)
	}
	return first, second, err
}

// Project returns the classes of y = axes·(x - centre), for d×n axes. A nil
// centre means zero.
func (c *Classes) Project(axes *matrix.Dense, centre []float64) *Classes {
	means := c.means
	if centre != nil {
		means = matrix.New(c.Len(), c.Dim())
		matrix.Standardize(means, c.means, nil, centre, nil)
	}
	return c.moved(matrix.MulT(means, axes), c.spread.project(axes))
}

// moved returns the same classes in other coordinates.
func (c *Classes) moved(means *matrix.Dense, s dense) *Classes {
	out := *c
	out.means, out.spread, out.raw = means, s, s
	out.span, out.flags = nil, nil
	return &out
}

// Wide reports whether the classes come from fewer rows than columns.
func (c *Classes) Wide() bool { return c.span != nil }

// Span returns the classes in an orthonormal basis of the space in which they
// differ, and a function that rewrites axes in that basis as axes on the
// columns. For wide data the space has fewer dimensions than there were rows;
// otherwise the classes and the axes are returned as they are.
func (c *Classes) Span() (inside *Classes, lift func(axes *matrix.Dense) *matrix.Dense) {
	if !c.Wide() {
		return c, func(axes *matrix.Dense) *matrix.Dense { return axes }
	}
	inside, s := c.span()
	return inside, s.lift
}

// Basis returns, for wide data, an orthonormal basis of the Span, one vector to a
// column, and the classes in it. The vectors are principal axes, so that no row can be
// read from them. They are as large as the rows themselves.
func (c *Classes) Basis() (basis *matrix.Dense, inside *Classes) {
	inside, s := c.span()
	rotation, basis := s.principal()
	return basis, inside.Project(rotation, nil)
}

// Loadings returns the correlation, within classes, of each axis (a row) with
// each dimension (a column).
func (c *Classes) Loadings(axes *matrix.Dense) *matrix.Dense {
	loadings := c.spread.times(axes)
	variances := make([]float64, axes.Rows())
	for i := range variances {
		variances[i] = max(0, matrix.Dot(loadings.Row(i), axes.Row(i)))
	}
	loadings.ScaleRows(reciprocals(deviations(variances)))
	loadings.ScaleCols(reciprocals(deviations(c.WithinVariances())))
	return loadings
}
