package matrix

import (
	"fmt"
	"testing"
)

// measure times f and reports its speed, given its number of multiplications.
func measure(b *testing.B, name string, multiplications float64, f func()) {
	b.Run(name, func(b *testing.B) {
		f() // touches the memory
		for b.Loop() {
			f()
		}
		b.ReportMetric(2*multiplications*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOPS")
	})
}

func BenchmarkProduct(b *testing.B) {
	for _, size := range [][3]int{{1, 100, 10}, {100, 100, 10}, {1, 256, 100}, {3, 64, 640}, {64, 64, 64}, {256, 256, 256}, {1000, 1000, 1000}, {2000, 2000, 2000}} {
		x, y, c := random(1, size[0], size[1]).Clone(), random(2, size[1], size[2]).Clone(), New(size[0], size[2])
		measure(b, fmt.Sprintf("%dx%dx%d", size[0], size[1], size[2]), float64(size[0])*float64(size[1]*size[2]), func() {
			Product(c, 1, x, Plain, y, Plain, 0)
		})
	}
}

func BenchmarkRankUpdate(b *testing.B) {
	for _, n := range []int{10, 20, 50, 100, 784} {
		block, c := random(1, 256, n).Clone(), New(n, n)
		measure(b, fmt.Sprint(n), float64(128*n*(n+1)), func() { RankUpdate(c, 1, block, Transposed, 0) })
	}
	wide, c := random(1, 200, 20000), New(200, 200)
	measure(b, "wide", 100*201*20000, func() { RankUpdate(c, 1, wide, Plain, 0) })
}

func BenchmarkRows(b *testing.B) {
	for _, n := range []int{2, 10, 100} {
		a, c, sums, index := random(1, 256, n).Clone(), New(256, n), make([]float64, 256), make([]int32, 256)
		measure(b, fmt.Sprint("Standardize/", n), float64(256*n), func() { Standardize(c, a, index, a.Row(0), a.Row(1)) })
		measure(b, fmt.Sprint("RowSquares/", n), float64(256*n), func() { RowSquares(sums, a) })
	}
}

func BenchmarkFactorisations(b *testing.B) {
	for _, n := range []int{16, 50, 100, 784} {
		s, cube := definite(n), float64(n*n*n)
		c := factor(b, s)
		measure(b, fmt.Sprint("Factor/", n), cube/6, func() { factor(b, s) })
		measure(b, fmt.Sprint("InverseL/", n), cube/6, func() { c.InverseL() })
		measure(b, fmt.Sprint("FactorPivoted/", n), cube/6, func() { FactorPivoted(s, 0) })
		measure(b, fmt.Sprint("QR/", n), cube*4/3, func() { QR(s) })
	}
}
