package claims

import (
	"math"
	"math/rand/v2"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A library holds the functions that compute one side of each claim. The papers'
// formulas, or another function, give the other side. They are fields so that a
// test can replace one with a faulty version, and see the claim fail.
type library struct {
	diagonalize func(first, second *stats.Gaussian) (*stats.Diagonal, error)
	chernoff    func(first, second *stats.Gaussian, beta float64) (float64, error)
	fd, ld      func(c *stats.Classes, dim int) (*reduce.Projection, error)
	criterionLD func(c *stats.Classes, axes *matrix.Dense) (float64, error)
	channel     func(c *stats.Classes) *reduce.Channel
}

var realLibrary = library{
	stats.Diagonalize, stats.Chernoff, reduce.FD, reduce.LD, reduce.CriterionLD, reduce.NewChannel,
}

// A trial is the test of one claim on one problem.
type trial struct {
	library
	classes  *stats.Classes
	random   *rand.Rand
	residual float64 // the most by which any comparison so far was violated
}

// atMost records how far left exceeds right.
func (t *trial) atMost(left, right float64) {
	excess := (left - right) / max(1, math.Abs(left), math.Abs(right))
	if math.IsNaN(excess) {
		excess = 2 // the largest excess that finite sides can have
	}
	t.residual = max(t.residual, excess)
}

func (t *trial) equal(left, right float64) {
	t.atMost(left, right)
	t.atMost(right, left)
}

// A stepError carries an error from must to catch, and never leaves the package.
type stepError struct{ err error }

// must returns the value, or unwinds to the nearest catch with the error. Nearly
// every step can fail, and this lets the tests still read as the papers' formulas.
func must[T any](value T, err error) T {
	if err != nil {
		panic(stepError{err})
	}
	return value
}

// catch, when deferred, stores the error that must was given, if any.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case stepError:
		*err = cause.err
	default:
		panic(cause)
	}
}
