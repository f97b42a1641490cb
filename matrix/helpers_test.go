package matrix

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/discern/discern/internal/kernel"
)

// eachForm runs test under each form of the kernels.
func eachForm(t *testing.T, test func(t *testing.T)) {
	kernel.Each(func(name string) { t.Run(name, test) })
}

// random returns a view of normal deviates. NaN surrounds it, and so spoils any
// result that strays outside.
func random(seed, rows, cols int) *Dense {
	source := rand.New(rand.NewPCG(uint64(seed), 0))
	m := fill(New(rows+2, cols+3), func(_, _ int) float64 { return math.NaN() })
	return fill(m.View(1, 2, rows, cols), func(_, _ int) float64 { return source.NormFloat64() })
}

func fill(m *Dense, value func(i, j int) float64) *Dense {
	for i := range m.Rows() {
		for j := range m.Cols() {
			m.Set(i, j, value(i, j))
		}
	}
	return m
}

// lower returns a copy of m with the given value above its diagonal.
func lower(m *Dense, above float64) *Dense {
	return fill(random(0, m.Rows(), m.Cols()), func(i, j int) float64 {
		if j > i {
			return above
		}
		return m.At(i, j)
	})
}

// definite returns a well-conditioned positive definite matrix.
func definite(n int) *Dense {
	a := random(n, n, n)
	s := MulT(a, a)
	s.AddDiagonal(float64(n))
	return s
}

// textbook returns a·b by the definition.
func textbook(a, b *Dense) *Dense {
	return fill(New(a.Rows(), b.Cols()), func(i, j int) (sum float64) {
		for k, v := range a.Row(i) {
			sum += v * b.At(k, j)
		}
		return sum
	})
}

// stored returns the matrix that op turns into m.
func stored(m *Dense, op Op) *Dense {
	if op == Plain {
		return m
	}
	return fill(random(0, m.Cols(), m.Rows()), func(i, j int) float64 { return m.At(j, i) })
}

func near(t *testing.T, what string, got, want *Dense, tolerance float64) {
	t.Helper()
	if got.Rows() != want.Rows() || got.Cols() != want.Cols() {
		t.Fatalf("%s is %d×%d, want %d×%d", what, got.Rows(), got.Cols(), want.Rows(), want.Cols())
	}
	for i := range got.Rows() {
		for j, v := range got.Row(i) {
			if !(math.Abs(v-want.At(i, j)) <= tolerance) {
				t.Fatalf("%s, %d×%d, has %v at (%d, %d), want %v", what, got.Rows(), got.Cols(), v, i, j, want.At(i, j))
			}
		}
	}
}

func rowOf(values ...float64) *Dense { return FromSlice(1, len(values), values) }
