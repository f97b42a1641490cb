// Package synthetic draws random problems, and rows from them. [PaperProblem] is the
// first paper's generator, and [Sample] makes a table of any Gaussian classes.
// The rest serves to check claims and classifiers.
package synthetic

import (
	"math"
	"math/rand/v2"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// Seeded returns a source of random numbers that follows from the seed.
func Seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// Matrix returns a matrix of standard normal deviates.
func Matrix(random *rand.Rand, rows, cols int) *matrix.Dense {
	values := make([]float64, rows*cols)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return matrix.FromSlice(rows, cols, values)
}

// Covariance returns an n×n covariance with random axes, and variances along
// them from 0.1 to 10.
func Covariance(random *rand.Rand, n int) *matrix.Dense {
	variances := make([]float64, n)
	for i := range variances {
		variances[i] = math.Pow(10, 2*random.Float64()-1)
	}
	axes, _ := matrix.QR(Matrix(random, n, n))
	return matrix.Congruence(axes, matrix.Diagonal(variances))
}

// Classes returns count overlapping classes in n dimensions, with unequal
// shares, means and covariances.
func Classes(random *rand.Rand, count, n int) *stats.Classes {
	shares, covariances := make([]float64, count), make([]*matrix.Dense, count)
	for k := range shares {
		shares[k], covariances[k] = 0.2+random.Float64(), Covariance(random, n)
	}
	return must(stats.NewClasses(shares, Matrix(random, count, n).ToRows(), covariances))
}

// Rows draws sizes[k] rows from class k, and returns them shuffled, with the
// class of each.
func Rows(random *rand.Rand, c *stats.Classes, sizes ...int) (*matrix.Dense, []int32) {
	var rows [][]float64
	var class []int32
	for k, size := range sizes {
		for _, row := range must(c.Gaussian(k)).Sample(size, random).ToRows() {
			rows, class = append(rows, row), append(class, int32(k))
		}
	}
	random.Shuffle(len(rows), func(i, j int) {
		rows[i], rows[j], class[i], class[j] = rows[j], rows[i], class[j], class[i]
	})
	return matrix.FromRows(rows), class
}

// Weights returns count row weights from 1 to 3.
func Weights(random *rand.Rand, count int) []float64 {
	weights := make([]float64, count)
	for i := range weights {
		weights[i] = 1 + 2*random.Float64()
	}
	return weights
}

// must is for calls that cannot fail on covariances drawn here.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
