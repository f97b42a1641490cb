package eigen

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
)

var solvers = map[string]func(*matrix.Dense) (*Decomposition, error){"Sym": Sym, "Jacobi": Jacobi}

// eachForm runs test under each form of the kernels.
func eachForm(t *testing.T, test func(t *testing.T)) {
	kernel.Each(func(name string) { t.Run(name, test) })
}

// must returns a function that unwraps a result, or fails the test.
func must[T any](t testing.TB) func(T, error) T {
	return func(value T, err error) T {
		if err != nil {
			t.Helper()
			t.Fatal(err)
		}
		return value
	}
}

func sequence(n int, value func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(i)
	}
	return values
}

func normal(seed, n int) *matrix.Dense {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	return matrix.FromSlice(n, n, sequence(n*n, func(int) float64 { return random.NormFloat64() }))
}

// withSpectrum returns a matrix with the given eigenvalues and random eigenvectors.
func withSpectrum(values []float64) *matrix.Dense {
	q, _ := matrix.QR(normal(1, len(values)))
	return matrix.Congruence(q, matrix.Diagonal(values))
}

func covariance(seed, n int) *matrix.Dense {
	a := normal(seed, n)
	s := matrix.MulT(a, a)
	s.AddDiagonal(1)
	return s
}

// checkPairs holds some or all of a's eigenpairs to the bound that LAPACK's tests
// put on the residual and on the loss of orthogonality.
func checkPairs(t *testing.T, what string, a *matrix.Dense, d *Decomposition) {
	t.Helper()
	n, count := a.Rows(), len(d.Values)
	scaled := d.Vectors.Clone()
	scaled.ScaleRows(d.Values)
	residual := matrix.Mul(d.Vectors, a)
	residual.AddScaled(-1, scaled)
	if count == n {
		residual = matrix.TMul(d.Vectors, scaled)
		residual.AddScaled(-1, a)
	}
	overlap := matrix.MulT(d.Vectors, d.Vectors)
	overlap.AddDiagonal(-1)
	unit := float64(max(n, 1)) * ulp
	ratios := [2]float64{oneNorm(residual) / max(oneNorm(a), 0x1p-1022) / unit, oneNorm(overlap) / unit}
	if !(ratios[0] < 60 && ratios[1] < 60) {
		t.Errorf("%s, n = %d: residual and orthogonality ratios %.3g", what, n, ratios)
	}
	if !slices.IsSorted(sequence(count, func(i int) float64 { return -d.Values[i] })) {
		t.Errorf("%s, n = %d: the values do not descend", what, n)
	}
}

func near(t *testing.T, what string, got, want *matrix.Dense, tolerance float64) {
	t.Helper()
	difference := got.Clone()
	difference.AddScaled(-1, want)
	if distance := difference.Norm(); !(distance <= tolerance) {
		t.Errorf("%s, %d×%d, is off by %g", what, got.Rows(), got.Cols(), distance)
	}
}

func row(values []float64) *matrix.Dense { return matrix.FromSlice(1, len(values), values) }
