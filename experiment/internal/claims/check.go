package claims

import (
	"cmp"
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

// Options say which problems the papers' claims are checked on.
type Options struct {
	Seed     uint64
	Problems int // how many random problems each claim is checked on; 0 means 50

	// Gaussians, if set, replace the random problems. A claim about two classes
	// is checked on each class and the next. A claim that does not apply, as
	// those about the channel do not when it has no decoder, is left out.
	Gaussians *stats.Classes
}

const maxProblems = 10_000

// A Result holds one Check for each claim.
type Result struct {
	Checks  []Check         `json:"checks"`
	Channel *ChannelPicture `json:"-"`
}

// Passed reports whether every check passed.
func (r *Result) Passed() bool {
	return !slices.ContainsFunc(r.Checks, func(c Check) bool { return !c.Passed })
}

// A Check is the outcome of computing both sides of a claim in independent
// ways. Its residual is the largest violation of the claim on any problem,
// relative to the size of the sides where that is over 1.
type Check struct {
	Name      string  `json:"name"`
	Claim     string  `json:"claim"`
	Residual  float64 `json:"residual"`
	Tolerance float64 `json:"tolerance"`
	Passed    bool    `json:"passed"`
}

// Run checks every claim that applies. A claim that fails is a Check that has
// not passed; an error means that one could not be computed.
func Run(ctx context.Context, o Options) (*Result, error) { return realLibrary.run(ctx, o) }

func (lib library) run(ctx context.Context, o Options) (*Result, error) {
	if o.Problems < 0 || o.Problems > maxProblems {
		return nil, fmt.Errorf("the number of problems is %d; it must be from 1 to %d", o.Problems, maxProblems)
	}
	o.Problems = cmp.Or(o.Problems, 50)
	picture, err := newChannelPicture(o.Gaussians)
	if err != nil {
		return nil, err
	}
	tolerance := 1e-9
	if o.Gaussians != nil {
		o.Gaussians, tolerance, err = inPooledUnits(o.Gaussians, tolerance)
		if err != nil {
			return nil, err
		}
	}
	result := &Result{Channel: picture}
	for i, c := range claims {
		residual, applies, err := c.worst(ctx, lib, o, uint64(i))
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
func inPooledUnits(c *stats.Classes, tolerance float64) (_ *stats.Classes, _ float64, err error) {
	defer catch(&err)
	c, _ = c.Span()
	scale := slices.Clone(c.WithinVariances())
	for j, variance := range scale {
		scale[j] = 1 / math.Sqrt(variance)
	}
	c = c.Project(matrix.Diagonal(scale), c.Centre())
	c = withCovariances(c, c.Covariance)
	largest, smallest := 0.0, math.Inf(1)
	for k := range c.Len() {
		d := must(eigen.Jacobi(c.Covariance(k)))
		largest = max(largest, d.Values[0])
		smallest = min(smallest, d.Values[c.Dim()-1])
	}
	if condition := largest / smallest; !(condition > 0 && condition <= 1e10) {
		return nil, 0, fmt.Errorf("the covariances are too nearly %w for a numerical check: "+
			"their condition number is %.1g, and the limit is 1e+10", stats.ErrSingular, condition)
	}
	return c, max(tolerance, 1e-13*largest/smallest), nil
}

// withCovariances returns the classes with other covariances.
func withCovariances(c *stats.Classes, covariance func(k int) *matrix.Dense) *stats.Classes {
	covariances := make([]*matrix.Dense, c.Len())
	for k := range covariances {
		covariances[k] = covariance(k)
	}
	return must(stats.NewClasses(c.Shares(), c.Means().ToRows(), covariances))
}

// worst returns the claim's largest residual, and whether it applied to any
// problem. Each claim draws its problems from a random stream of its own.
func (c claim) worst(ctx context.Context, lib library, o Options, stream uint64) (float64, bool, error) {
	random := rand.New(rand.NewPCG(o.Seed, stream))
	if o.Gaussians != nil {
		o.Problems = 1
		if c.twoClasses {
			o.Problems = o.Gaussians.Len() - 1
		}
	}
	residual, applies := 0.0, false
	for i := range o.Problems {
		if err := ctx.Err(); err != nil {
			return 0, false, err
		}
		t := &trial{library: lib, random: random}
		switch err := c.try(t, o.Gaussians, i); {
		case errors.Is(err, reduce.ErrNoDecoder), errors.Is(err, reduce.ErrDimension): // The claim does not apply.
		case err != nil:
			return 0, false, err
		default:
			residual = max(residual, t.residual)
			applies = true
		}
	}
	return residual, applies, nil
}

// try tests the claim on its i-th problem. own are the user's classes, or nil.
func (c claim) try(t *trial, own *stats.Classes, i int) (err error) {
	defer catch(&err)
	switch {
	case own != nil && c.twoClasses:
		t.classes = must(stats.NewClasses(own.Shares()[i:i+2], [][]float64{own.Mean(i), own.Mean(i + 1)},
			[]*matrix.Dense{own.Covariance(i), own.Covariance(i + 1)}))
	case own != nil:
		t.classes = own
	case c.twoClasses:
		t.classes = synthetic.Classes(t.random, 2, 2+t.random.IntN(11))
	default:
		count := 2 + (i+1)%4
		t.classes = synthetic.Classes(t.random, count, count+1+t.random.IntN(7))
	}
	c.test(t)
	return nil
}
