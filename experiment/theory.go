package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/synthetic"
)

// TheoryOptions say which problems the papers' claims are checked on.
type TheoryOptions struct {
	Seed     uint64
	Problems int // how many random problems each claim meets; 0 means 50

	// Gaussians, if set, replace the random problems. A claim about two classes
	// is checked on each class and the next. A claim that does not apply, as
	// those about the channel do not when it has no decoder, is left out.
	Gaussians *stats.Classes
}

const maxTheoryProblems = 10_000

// A TheoryResult holds one Check for each claim.
type TheoryResult struct {
	Checks  []Check         `json:"checks"`
	Channel *ChannelPicture `json:"-"`
}

// Passed reports whether every check passed.
func (r *TheoryResult) Passed() bool {
	return !slices.ContainsFunc(r.Checks, func(c Check) bool { return !c.Passed })
}

// A Check is the outcome of computing both sides of a claim by different
// routes. Its residual is the most by which they broke the claim on any
// problem, relative to their size where that is over 1.
type Check struct {
	Name      string  `json:"name"`
	Claim     string  `json:"claim"`
	Residual  float64 `json:"residual"`
	Tolerance float64 `json:"tolerance"`
	Passed    bool    `json:"passed"`
}

// Theory checks the claims of both papers numerically. A claim that fails is a
// Check that has not passed; an error means that one could not be computed.
func Theory(ctx context.Context, o TheoryOptions) (*TheoryResult, error) {
	return theoryLibrary.check(ctx, o)
}

func (r theoryRoutes) check(ctx context.Context, o TheoryOptions) (*TheoryResult, error) {
	switch {
	case o.Problems < 0 || o.Problems > maxTheoryProblems:
		return nil, fmt.Errorf("the number of problems is %d; it must be from 1 to %d", o.Problems, maxTheoryProblems)
	case o.Problems == 0:
		o.Problems = 50
	}
	picture, err := newChannelPicture(o.Gaussians)
	if err != nil {
		return nil, err
	}
	tolerance := 1e-9
	if o.Gaussians != nil {
		if o.Gaussians, tolerance, err = inPooledUnits(o.Gaussians, tolerance); err != nil {
			return nil, err
		}
	}
	result := &TheoryResult{Channel: picture}
	for i, c := range claims {
		residual, applies, err := c.worst(ctx, r, o, rand.New(rand.NewPCG(o.Seed, uint64(i))))
		if err != nil {
			return nil, fmt.Errorf("checking %s: %w", c.name, err)
		}
		if applies {
			result.Checks = append(result.Checks, Check{c.name, c.text, residual, tolerance, residual <= tolerance})
		}
	}
	return result, nil
}

// inPooledUnits puts the user's classes in units of their pooled deviations.
// The papers' formulas, taken literally, lose as many digits as the covariances'
// condition number has, so it raises the tolerance to match.
func inPooledUnits(c *stats.Classes, tolerance float64) (*stats.Classes, float64, error) {
	c, _ = c.Span()
	scale := slices.Clone(c.WithinVariances())
	for j, variance := range scale {
		scale[j] = 1 / math.Sqrt(variance)
	}
	c = c.Project(matrix.Diagonal(scale), c.Centre())
	c, err := withCovariances(c, c.Covariance)
	if err != nil {
		return nil, 0, err
	}
	largest, smallest := 0.0, math.Inf(1)
	for k := range c.Len() {
		d, err := eigen.Jacobi(c.Covariance(k))
		if err != nil {
			return nil, 0, err
		}
		largest, smallest = max(largest, d.Values[0]), min(smallest, d.Values[c.Dim()-1])
	}
	if condition := largest / smallest; !(condition > 0 && condition <= 1e10) {
		return nil, 0, fmt.Errorf("the covariances are too nearly %w for a numerical check: their condition number is %.1g, and the limit is 1e+10",
			stats.ErrSingular, condition)
	}
	return c, max(tolerance, 1e-13*largest/smallest), nil
}

// withCovariances returns the classes with other covariances.
func withCovariances(c *stats.Classes, covariance func(k int) *matrix.Dense) (*stats.Classes, error) {
	covariances := make([]*matrix.Dense, c.Len())
	for k := range covariances {
		covariances[k] = covariance(k)
	}
	return stats.NewClasses(c.Shares(), c.Means().ToRows(), covariances)
}

// worst returns the claim's largest residual, and whether it applied at all.
func (c claim) worst(ctx context.Context, r theoryRoutes, o TheoryOptions, random *rand.Rand) (residual float64, applies bool, err error) {
	if o.Gaussians != nil {
		o.Problems = 1
		if c.twoClasses {
			o.Problems = o.Gaussians.Len() - 1
		}
	}
	for i := range o.Problems {
		if err := ctx.Err(); err != nil {
			return 0, false, err
		}
		classes, err := c.problem(o.Gaussians, i, random)
		if err != nil {
			return 0, false, err
		}
		t := &claimTrial{theoryRoutes: r, classes: classes, random: random}
		switch err := c.test(t); {
		case errors.Is(err, reduce.ErrNoDecoder), errors.Is(err, reduce.ErrDimension):
		case err != nil:
			return 0, false, err
		default:
			residual, applies = max(residual, t.residual), true
		}
	}
	return residual, applies, nil
}

// problem returns the i-th set of classes that the claim is checked on.
func (c claim) problem(own *stats.Classes, i int, random *rand.Rand) (*stats.Classes, error) {
	switch {
	case own != nil && c.twoClasses:
		return stats.NewClasses(own.Shares()[i:i+2], [][]float64{own.Mean(i), own.Mean(i + 1)},
			[]*matrix.Dense{own.Covariance(i), own.Covariance(i + 1)})
	case own != nil:
		return own, nil
	case c.twoClasses:
		return synthetic.Classes(random, 2, 2+random.IntN(11)), nil
	}
	count := 2 + (i+1)%4
	return synthetic.Classes(random, count, count+1+random.IntN(7)), nil
}

// theoryRoutes are the parts of the library that give one side of each claim.
// The papers' formulas, or another part, give the other.
type theoryRoutes struct {
	diagonalize func(first, second *stats.Gaussian) (*stats.Diagonal, error)
	chernoff    func(first, second *stats.Gaussian, beta float64) (float64, error)
	fd, ld      func(c *stats.Classes, dim int) (*reduce.Projection, error)
	criterionLD func(c *stats.Classes, axes *matrix.Dense) (float64, error)
	channel     func(c *stats.Classes) *reduce.Channel
}

var theoryLibrary = theoryRoutes{stats.Diagonalize, stats.Chernoff, reduce.FD, reduce.LD, reduce.CriterionLD, reduce.NewChannel}

// A claimTrial is one claim meeting one problem.
type claimTrial struct {
	theoryRoutes
	classes  *stats.Classes
	random   *rand.Rand
	residual float64
}

// atMost records how far left exceeds right.
func (t *claimTrial) atMost(left, right float64) {
	excess := (left - right) / max(1, math.Abs(left), math.Abs(right))
	if math.IsNaN(excess) {
		excess = 2 // Finite sides can do no worse.
	}
	t.residual = max(t.residual, excess)
}

func (t *claimTrial) equal(left, right float64) {
	t.atMost(left, right)
	t.atMost(right, left)
}
