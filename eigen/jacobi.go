package eigen

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// Jacobi decomposes a symmetric matrix as [Sym] does, by plane rotations. If a is
// positive definite, each eigenvalue has a relative error of about 1e-16 times the
// condition number of a's correlation matrix, however unequal a's diagonal.
//
// It is the one-sided method of Veselić and Hari (1989): with a = Gᵀ·G from a
// pivoted Cholesky factorisation, pairs of G's rows are rotated until all are
// orthogonal. They are then the eigenvectors, and their squared lengths the
// eigenvalues. A matrix that is not positive definite is first shifted to be so.
func Jacobi(a *matrix.Dense) (*Decomposition, error) {
	const smallest = 0x1p-960 // a pivot whose rounding errors do not underflow
	n := a.Rows()
	var scratch kernel.Loan
	defer scratch.Release()
	work, _ := borrow(&scratch, 2*n, kernel.Pad(n))
	work.Zero()
	scaled, vectors := work.View(n, 0, n, n), work.View(0, 0, n, n)
	scale, err := loadScaled(scaled, a, 960) // high, to leave room for small eigenvalues
	if err != nil {
		return nil, err
	}
	factor, pivots := matrix.FactorPivoted(scaled, smallest)
	definite := len(pivots) == n
	if !definite {
		shifted := scaled.Clone()
		shifted.AddDiagonal(1.125*oneNorm(scaled) + 1)
		factor, _ = matrix.FactorPivoted(shifted, 0)
	}
	vectors.CopyFrom(factor.Transpose())
	if err := orthogonalize(work.View(0, 0, n, work.Cols())); err != nil {
		return nil, err
	}
	values := make([]float64, n)
	matrix.RowSquares(values, vectors)
	for i, squares := range values {
		kernel.Scale(1/math.Sqrt(squares), vectors.Row(i))
	}
	if !definite { // Rayleigh quotients are better than undoing the shift
		images := matrix.Mul(vectors, scaled)
		for i := range values {
			values[i] = kernel.Dot(images.Row(i), vectors.Row(i))
		}
	}
	return sorted(values, vectors, scale)
}

// oneNorm returns the largest sum of magnitudes in a row, which bounds every eigenvalue.
func oneNorm(m *matrix.Dense) (norm float64) {
	for i := range m.Rows() {
		sum := 0.0
		for _, v := range m.Row(i) {
			sum += math.Abs(v)
		}
		norm = max(norm, sum)
	}
	return norm
}

// A jacobiRow is a row under rotation.
type jacobiRow struct {
	values  []float64
	squares float64 // its squared length, kept up to date
	limit   float64 // two rows are orthogonal if their product is below that of their limits
}

// jacobiBlock is the number of rows that are taken together, to stay in cache.
const jacobiBlock = 8

// orthogonalize rotates the rows of g until each pair is orthogonal relative to its
// lengths: the stopping rule of Demmel and Veselić (1992).
func orthogonalize(g *matrix.Dense) error {
	rows := make([]jacobiRow, g.Rows())
	for i := range rows {
		rows[i].values = g.Row(i)
	}
	cosine := ulp * (1 + math.Sqrt(float64(len(rows)))/4) // just above the rounding of a product
	for range maxIterations {
		for i := range rows {
			row := &rows[i]
			row.squares = kernel.Dot(row.values, row.values)
			row.limit = math.Sqrt(row.squares) * math.Sqrt(cosine)
		}
		slices.SortFunc(rows, func(a, b jacobiRow) int { return cmp.Compare(b.squares, a.squares) })
		if !sweep(rows) {
			return nil
		}
	}
	return ErrNoConvergence
}

// sweep visits each pair of rows once, and reports whether it rotated any. The
// result is that of the cyclic order by rows. Each task takes a band of blocks, and pairs
// it with its own blocks and each later one, once the band before it is done with that
// block. The wider the bands, the less often a row moves to another core's cache.
func sweep(rows []jacobiRow) bool {
	var rotated atomic.Bool
	blocks := (len(rows) + jacobiBlock - 1) / jacobiBlock
	band := max(1, min(8, blocks/(3*runtime.GOMAXPROCS(0))))
	reached := make([]atomic.Int64, (blocks+band-1)/band) // the last block that each band is done with
	parallel.IfWorth(len(reached), cost(len(rows)), func(b int) {
		for j := b * band; j < blocks; j++ {
			for b > 0 && reached[b-1].Load() < int64(j) {
				runtime.Gosched() // the wait is shorter than going to sleep
			}
			for i := b * band; i < min((b+1)*band, j+1); i++ {
				if rotateBlocks(rows, i*jacobiBlock, j*jacobiBlock) && !rotated.Load() {
					rotated.Store(true)
				}
			}
			reached[b].Store(int64(j))
		}
	})
	return rotated.Load()
}

// rotateBlocks visits the pairs p < q from the blocks that start at rows first and second.
// Pairs with the same p + q share no row, so the processor can overlap their work.
func rotateBlocks(rows []jacobiRow, first, second int) (rotated bool) {
	var products [jacobiBlock]float64
	var rotations [jacobiBlock]rotation
	last := min(second+jacobiBlock, len(rows)) - 1
	for sum := first + second; sum < first+jacobiBlock+last; sum++ {
		lo, hi := max(first, sum-last), min(first+jacobiBlock, sum-second+1, (sum+1)/2)
		for p := lo; p < hi; p++ {
			products[p-lo] = kernel.Dot(rows[p].values, rows[sum-p].values)
		}
		count := 0
		for p := lo; p < hi; p++ {
			x, y, product := &rows[p], &rows[sum-p], products[p-lo]
			if math.Abs(product) > x.limit*y.limit {
				t, c := angle(y.squares-x.squares, product)
				x.squares -= t * product
				y.squares += t * product
				rotations[count] = rotation{p, sum - p, c, c * t}
				count++
			}
		}
		for _, r := range rotations[:count] {
			kernel.Rotate(rows[r.i].values, rows[r.j].values, r.c, r.s)
		}
		rotated = rotated || count > 0
	}
	return rotated
}

// angle returns the tangent and the cosine of the smaller rotation that makes two
// rows orthogonal, from their product and the difference of their squared lengths.
func angle(difference, product float64) (tangent, cosine float64) {
	if math.Abs(product) < 0x1p-27*math.Abs(difference) {
		return product / difference, 1
	}
	cotangent := difference / (2 * product) // of twice the angle
	tangent = 1 / (cotangent + math.Copysign(math.Sqrt(1+cotangent*cotangent), cotangent))
	return tangent, 1 / math.Sqrt(1+tangent*tangent)
}
