package matrix

import (
	"errors"
	"math"
	"slices"
	"testing"
)

var orders = []int{0, 1, 2, 3, 8, 9, 17, 50, 129, blockCols + 11}

func factor(t testing.TB, s *Dense) *Cholesky {
	t.Helper()
	c, err := Factor(s)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCholeskyOfAKnownMatrix(t *testing.T) {
	c := factor(t, FromRows([][]float64{{4, 2, -2}, {2, 10, 5}, {-2, 5, 21}}))
	near(t, "L", c.L(), FromRows([][]float64{{2, 0, 0}, {1, 3, 0}, {-1, 2, 4}}), 1e-15)
	near(t, "LogDet", rowOf(c.LogDet()), rowOf(math.Log(576)), 1e-14)
}

func TestCholesky(t *testing.T) {
	eachForm(t, func(t *testing.T) {
		for _, n := range orders {
			s, b := definite(n), random(1, n, 3)
			c := factor(t, lower(s, math.NaN()))
			near(t, "L", c.L(), lower(c.L(), 0), 0)
			near(t, "L·Lᵀ", MulT(c.L(), c.L()), s, 1e-14*float64(n))
			near(t, "InverseL·L", Mul(c.InverseL(), c.L()), Identity(n), 1e-14)
			near(t, "Inverse·s", Mul(c.Inverse(), s), Identity(n), 1e-14)
			near(t, "s·Solve(b)", Mul(s, c.Solve(b)), b, 1e-13)
		}
	})
}

func TestFactorRefuses(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), -1e3} {
		for _, at := range [][2]int{{0, 0}, {19, 19}, {19, 0}, {7, 6}} {
			s := definite(20)
			s.Set(at[0], at[1], bad)
			if _, err := Factor(s); !errors.Is(err, ErrNotPositiveDefinite) {
				t.Errorf("%v at %v gave %v", bad, at, err)
			}
		}
	}
	if _, err := Factor(FromRows([][]float64{{1, 1}, {1, 1}})); !errors.Is(err, ErrNotPositiveDefinite) {
		t.Errorf("a singular matrix gave %v", err)
	}
}

func TestSolveLower(t *testing.T) {
	eachForm(t, func(t *testing.T) {
		for _, n := range orders {
			l := factor(t, definite(n)).L()
			for _, op := range ops {
				for _, cols := range []int{0, 1, blockCols + 5} {
					x := random(1, n, cols)
					SolveLower(lower(l, math.NaN()), x, op)
					near(t, "op(l)·x", Mul(stored(l, op), x), random(1, n, cols), 1e-13)
				}
			}
		}
	})
}

func TestFactorPivoted(t *testing.T) {
	eachForm(t, func(t *testing.T) {
		for _, n := range orders {
			for _, rank := range []int{0, n / 2, n} {
				a := random(n, n, rank)
				s := MulT(a, a)
				l, order := FactorPivoted(lower(s, math.NaN()), 1e-9)
				if len(order) != rank {
					t.Fatalf("order %d: rank %d, want %d", n, len(order), rank)
				}
				near(t, "l·lᵀ", MulT(l, l), s, 1e-11)
				triangle := l.Select(order, nil)
				near(t, "the pivots' rows", triangle, lower(triangle, 0), 0)
				pivots := triangle.Diag()
				if slices.Reverse(pivots); !slices.IsSorted(pivots) {
					t.Fatalf("the pivots do not fall: %v", pivots)
				}
			}
		}
	})
	if _, order := FactorPivoted(Diagonal([]float64{2, 1, 3}), 1); !slices.Equal(order, []int{2, 0}) {
		t.Errorf("with a pivot equal to the tolerance, the order is %v", order)
	}
}

func TestQR(t *testing.T) {
	repeated := random(1, 40, 3).Select(nil, []int{0, 0, 1, 2, 1, 0, 0, 2, 2, 1, 0, 1, 1, 2, 0, 0, 1, 2})
	cases := []*Dense{New(4, 3), Identity(5), repeated}
	for _, size := range [][2]int{{0, 0}, {0, 2}, {2, 0}, {1, 1}, {5, 1}, {1, 5}, {10, 10}, {33, 33}, {100, 37}, {20, 70}} {
		cases = append(cases, random(2, size[0], size[1]))
	}
	eachForm(t, func(t *testing.T) {
		for _, a := range cases {
			for _, scale := range []float64{1, 1e-300, 1e300} {
				scaled := a.Clone()
				scaled.Scale(scale)
				q, r := QR(scaled)
				if a.Rows() >= a.Cols() {
					rows := scaled.Transpose()
					Orthonormalize(rows)
					near(t, "Orthonormalize", rows, q.Transpose(), 0)
				}
				near(t, "q·r", Mul(q, r), scaled, 1e-13*scale)
				near(t, "qᵀ·q", TMul(q, q), Identity(min(a.Rows(), a.Cols())), 1e-14)
				near(t, "rᵀ", r.Transpose(), lower(r.Transpose(), 0), 0)
			}
		}
	})
}

func TestReflect(t *testing.T) {
	const n, rows = 70, fewValues/50 + 1 // The last reflectors act on few values, and the first on more.
	reflectors, got, want := lower(random(1, n, 60), 0).Transpose(), random(2, rows, n), random(2, rows, n)
	for i := reflectors.Rows() - 1; i >= 0; i-- {
		v, x, onAxis := reflectors.Row(i), reflectors.Select([]int{i}, nil), New(1, n)
		onAxis.Set(0, i, Householder(v[i:]))
		h := fill(New(n, n), func(j, k int) float64 { return -v[j] * v[k] })
		h.AddDiagonal(1)
		near(t, "the reflected vector", textbook(x, h), onAxis, 1e-14)
		want = textbook(want, h)
	}
	Reflect(got, reflectors)
	near(t, "Reflect", got, want, 1e-13)
}

func TestSolveDefiniteReadsOnlyTheUpperTriangle(t *testing.T) {
	for _, n := range []int{0, 1, 7, 40, 131} {
		root, want := New(n, n), New(n, 3)
		for i := range n {
			for j := range n {
				root.Set(i, j, math.Sin(float64(i*i+3*j*j+i*j)))
			}
			copy(want.Row(i), []float64{1, float64(i), -2})
		}
		s := MulT(root, root)
		s.AddDiagonal(float64(n))
		b := Mul(s, want)
		for i := range n {
			clear(s.Row(i)[:i])
		}
		err := SolveDefinite(s, b)
		b.AddScaled(-1, want)
		if err != nil || b.Norm() > 1e-12*want.Norm() {
			t.Errorf("order %d: off by %v, with the error %v", n, b.Norm(), err)
		}
	}
	if SolveDefinite(Diagonal([]float64{1, -1}), New(2, 1)) == nil {
		t.Error("an indefinite matrix was accepted")
	}
}
