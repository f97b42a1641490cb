package eigen

import (
	"fmt"
	"math"
	"testing"

	"github.com/discern/discern/matrix"
)

// bySize times the function that prepare returns for a covariance of each order.
func bySize(b *testing.B, prepare func(a *matrix.Dense) func()) {
	for _, n := range []int{3, 10, 30, 64, 100, 256, 300, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			run := prepare(covariance(1, n))
			run() // fills the pools
			for b.Loop() {
				run()
			}
		})
	}
}

func BenchmarkSym(b *testing.B) {
	bySize(b, func(a *matrix.Dense) func() { return func() { must[*Decomposition](b)(Sym(a)) } })
}

func BenchmarkJacobi(b *testing.B) {
	bySize(b, func(a *matrix.Dense) func() { return func() { must[*Decomposition](b)(Jacobi(a)) } })
}

func BenchmarkRankOne(b *testing.B) {
	bySize(b, func(a *matrix.Dense) func() {
		return func() { must[*Decomposition](b)(RankOne(a.Row(0), a.Row(1), 1)) }
	})
}

func BenchmarkMap(b *testing.B) {
	bySize(b, func(a *matrix.Dense) func() {
		d := must[*Decomposition](b)(Sym(a))
		return func() { d.Map(math.Log) }
	})
}
