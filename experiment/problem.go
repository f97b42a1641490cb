package experiment

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/eigen"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// paperScale is the paper's b.
const paperScale = 10.0

// drawProblem draws two classes in n dimensions as the paper's section 3 does,
// and transforms them so that their covariances are I and Λ.
func drawProblem(n int, random *rand.Rand) (*stats.Classes, error) {
	step := paperScale / float64(n)
	fill := func(values []float64, low, high float64) []float64 {
		for i := range values {
			values[i] = high - (high-low)*random.Float64() // Never low, so no variance is zero.
		}
		return values
	}
	// Class k has the covariance rootₖᵀ·rootₖ, for rootₖ = diag(deviationsₖ)·Qₖ.
	var means, deviations [2][]float64
	var loan kernel.Loan
	room := matrix.FromStrided(loan.Matrix(3*n, n))
	defer loan.Release()
	vectors := [2]*matrix.Dense{room.View(0, 0, n, n), room.View(n, 0, n, n)}
	for k := range 2 {
		means[k] = fill(make([]float64, n), float64(k)*step, float64(k+1)*step)
		deviations[k] = fill(make([]float64, n), 0, paperScale)
		for i, variance := range deviations[k] {
			fill(vectors[k].Row(i), 0, step)
			deviations[k][i] = math.Sqrt(variance)
		}
		matrix.Orthonormalize(vectors[k])
	}
	// The first class's eigenvectors are known, so whitening it needs no solver.
	for i, deviation := range deviations[0] {
		deviations[0][i] = 1 / deviation
	}
	vectors[0].ScaleRows(deviations[0])
	vectors[1].ScaleRows(deviations[1])
	root := room.View(2*n, 0, n, n)
	matrix.Product(root, 1, vectors[1], matrix.Plain, vectors[0], matrix.Transposed, 0)
	whitened, second := matrix.MulT(matrix.FromRows(means[:]), vectors[0]), vectors[1]
	matrix.RankUpdate(second, 1, root, matrix.Transposed, 0)
	second.MirrorLower()
	variances, rotated, err := eigen.Coordinates(second, whitened)
	if err != nil {
		return nil, err
	}
	for i, variance := range variances {
		variances[i] = max(variance, 0x1p-52*variances[0]) // Rounding must not make it indefinite.
	}
	p1 := fill([]float64{0}, 0.3, 0.7)[0]
	return stats.NewClasses([]float64{p1, 1 - p1}, rotated.ToRows(),
		[]*matrix.Dense{matrix.Identity(n), matrix.Diagonal(variances)})
}

// A scan visits some rows, batch by batch.
type scan func(ctx context.Context, visit func(*dataset.Batch) error) error

// sampler returns a source of that many labelled draws from the classes. It
// gives the same ones each time.
func sampler(c *stats.Classes, count int, seed uint64) scan {
	return func(ctx context.Context, visit func(*dataset.Batch) error) error {
		random := rand.New(rand.NewPCG(seed, 0))
		counts := make([]int, c.Len())
		for range count {
			k, left := 0, random.Float64()
			for ; k < c.Len()-1 && left >= c.Shares()[k]; k++ {
				left -= c.Shares()[k]
			}
			counts[k]++
		}
		for k, left := range counts {
			gaussian, err := c.Gaussian(k)
			for ; err == nil && left > 0; left -= 4096 {
				b := &dataset.Batch{Values: gaussian.Sample(min(left, 4096), random),
					Class: make([]int32, min(left, 4096))}
				for i := range b.Class {
					b.Class[i] = int32(k)
				}
				err = ctx.Err()
				if err == nil {
					err = visit(b)
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}
