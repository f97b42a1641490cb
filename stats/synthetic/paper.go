package synthetic

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// paperScale is the paper's b.
const paperScale = 10.0

// PaperProblem draws count classes in n dimensions, as section 3 of Rueda and Herrera's paper
// draws two. Each element of the k-th mean is uniform from (k-1)·10/n to k·10/n. Each
// covariance has random axes, and variances along them that are uniform up to 10. All are then
// transformed so that the first covariance is I and the second is diagonal.
//
// If shares is nil, the first of two is uniform from 0.3 to 0.7; more classes each draw such
// a weight. The shares do not affect the rest.
func PaperProblem(random *rand.Rand, count, n int, shares []float64) (*stats.Classes, error) {
	if count < 2 || n < 1 {
		return nil, fmt.Errorf("cannot draw %d classes in %d dimensions; the least is 2 in 1", count, n)
	}
	// Class k has the covariance rootₖᵀ·rootₖ, for rootₖ = diag(deviations)·Q with Q orthogonal.
	// The first class's root is inverted as it is drawn, so that it whitens.
	var loan kernel.Loan
	defer loan.Release()
	room := matrix.FromStrided(loan.Matrix((count+1)*n+count, n))
	root := func(k int) *matrix.Dense { return room.View(k*n, 0, n, n) }
	means, step := room.View(count*n, 0, count, n), paperScale/float64(n)
	for k := range count {
		uniform(random, means.Row(k), float64(k)*step, float64(k+1)*step)
		deviations, axes := uniform(random, make([]float64, n), 0, paperScale), root(k)
		for i, variance := range deviations {
			uniform(random, axes.Row(i), 0, step)
			deviations[i] = math.Sqrt(variance)
			if k == 0 {
				deviations[i] = 1 / deviations[i]
			}
		}
		matrix.Orthonormalize(axes)
		axes.ScaleRows(deviations)
	}

	whitener, second, whitened := root(0), root(1), room.View(count*n+count, 0, n, n)
	matrix.Product(whitened, 1, second, matrix.Plain, whitener, matrix.Transposed, 0)
	matrix.RankUpdate(second, 1, whitened, matrix.Transposed, 0)
	second.MirrorLower()
	others := (count - 2) * n // the rows of the remaining roots, which the means follow
	variances, rotated, err := eigen.Coordinates(second, matrix.MulT(room.View(2*n, 0, others+count, n), whitener))
	if err != nil {
		return nil, err
	}
	for i, variance := range variances {
		variances[i] = max(variance, 0x1p-52*variances[0]) // Rounding must not make it indefinite.
	}
	covariances := []*matrix.Dense{matrix.Identity(n), matrix.Diagonal(variances)}
	for start := 0; start < others; start += n {
		root := rotated.View(start, 0, n, n)
		covariances = append(covariances, matrix.TMul(root, root))
	}
	drawn := paperShares(random, count)
	if shares == nil {
		shares = drawn
	}
	return stats.NewClasses(shares, rotated.View(others, 0, count, n).ToRows(), covariances)
}

func paperShares(random *rand.Rand, count int) []float64 {
	if count > 2 {
		return uniform(random, make([]float64, count), 0.3, 0.7)
	}
	first := uniform(random, []float64{0}, 0.3, 0.7)[0]
	return []float64{first, 1 - first}
}

// uniform fills and returns the values. None equals low, so no variance is zero.
func uniform(random *rand.Rand, values []float64, low, high float64) []float64 {
	for i := range values {
		values[i] = high - (high-low)*random.Float64()
	}
	return values
}
