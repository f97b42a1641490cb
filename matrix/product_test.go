package matrix

import (
	"math"
	"runtime"
	"testing"

	"github.com/discern/discern/internal/kernel"
)

var ops = []Op{Plain, Transposed}

func TestProduct(t *testing.T) {
	// Rows, depth and columns: empty, ragged, and past each size in blocked.go.
	for _, size := range [][3]int{
		{0, 0, 0}, {0, 3, 2}, {3, 0, 2}, {3, 2, 0}, {60, 0, 200}, {1, 1, 1}, {1, 9, 1}, {9, 1, 9}, {7, 13, 29},
		{2, 2*blockDepth + 1, 5}, {packRows, 5, blockCols + 1}, {101, blockDepth + 3, blockCols + 7}, {blockRows + 5, 130, 33},
	} {
		a, b, start := random(1, size[0], size[1]), random(2, size[1], size[2]), random(3, size[0], size[2])
		plain := textbook(a, b)
		blended := fill(start.Clone(), func(i, j int) float64 { return 2*plain.At(i, j) - 3*start.At(i, j) })
		eachForm(t, func(t *testing.T) {
			for _, opA := range ops {
				for _, opB := range ops {
					c := random(3, size[0], size[2])
					Product(c, 2, stored(a, opA), opA, stored(b, opB), opB, -3)
					near(t, "2ab − 3c", c, blended, 1e-12)
				}
			}
			c := start.Clone()
			c.Scale(math.NaN())
			Product(c, 1, a, Plain, b, Plain, 0)
			near(t, "a product over NaN", c, plain, 1e-12)
			near(t, "Mul", Mul(a, b), c, 0)
			near(t, "MulT", MulT(a, b.Transpose()), c, 0)
			near(t, "TMul", TMul(a.Transpose(), b), c, 0)
			for _, next := range []*Dense{a, New(0, 0), random(4, 300, 7).View(1, 2, 299, 5)} {
				first := a.Clone()
				first.Precede(next)
				near(t, "a product that precedes more rows", Mul(first, b), c, 0)
			}
		})
	}
}

func TestRankUpdate(t *testing.T) {
	for _, size := range [][2]int{{0, 2}, {2, 0}, {1, 1}, {10, 256}, {37, 300}, {triangleCols + 45, 20}, {triangleCols + 45, triangleDepth + 3}} {
		n, k := size[0], size[1]
		a := random(1, n, k)
		square := textbook(a, a.Transpose())
		square.AddScaled(0.5, random(3, n, n))
		eachForm(t, func(t *testing.T) {
			for _, op := range ops {
				c := random(3, n, n)
				RankUpdate(c, 1, stored(a, op), op, 0.5)
				near(t, "RankUpdate", lower(c, 0), lower(square, 0), 1e-11)
			}
		})
	}
}

func TestCongruence(t *testing.T) {
	a, s := random(1, 19, 30), definite(30)
	c := Congruence(a, s)
	near(t, "Congruence", c, textbook(textbook(a, s), a.Transpose()), 1e-11)
	near(t, "its transpose", c.Transpose(), c, 0)
}

func TestRowsOfAProductAreIndependent(t *testing.T) {
	a, b := random(1, 111, 300), random(2, 300, 131)
	eachForm(t, func(t *testing.T) {
		all := Mul(a, b)
		for i := 0; i < a.Rows(); i += 5 {
			near(t, "one row", Mul(a.View(i, 0, 1, 300), b), all.View(i, 0, 1, 131), 0)
		}
	})
}

func TestSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	s := definite(400)
	compute := func() *Dense { return Mul(factor(t, s).Inverse(), s) }
	want := compute()
	for _, cores := range []int{2, 7} {
		runtime.GOMAXPROCS(cores)
		near(t, "the result", compute(), want, 0)
	}
}

func TestSmallWorkAllocatesNothing(t *testing.T) {
	a, b, c, sums := make([]float64, 100), make([]float64, 100), make([]float64, 100), make([]float64, 10)
	kernel.Each(func(name string) {
		allocations := testing.AllocsPerRun(10, func() {
			a, b, c := FromSlice(10, 10, a), FromSlice(10, 10, b), FromSlice(10, 10, c)
			Product(c.View(0, 0, 1, 10), 1, a.View(0, 0, 1, 10), Plain, b, Plain, 0)
			RankUpdate(c, 1, a, Transposed, 0)
			Standardize(c, a, nil, sums, nil)
			RowSquares(sums, c)
			c.Finite()
		})
		if allocations > 0 {
			t.Errorf("%s: %v allocations", name, allocations)
		}
	})
}
