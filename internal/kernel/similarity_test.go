package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestDecay(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for n := range 40 {
			for _, root := range []bool{false, true} {
				x := a.slice(n)
				for i := range x {
					x[i] = math.Exp(x[i] + a.random.Float64())
				}
				copy(x[n/2:], []float64{0, -1e-9, math.NaN(), math.Inf(1), 699.9})
				given := slices.Clone(x)
				Decay(x, root)
				for i, exponent := range given {
					exponent = max(exponent, 0)
					if root {
						exponent = math.Sqrt(exponent)
					}
					want := math.Exp(-MaxDecay)
					if exponent < MaxDecay {
						want = math.Exp(-exponent)
					}
					if !(math.Abs(x[i]-want) <= 1e-15*want) {
						t.Fatalf("with root %v, %v decays to %v; want %v", root, given[i], x[i], want)
					}
				}
			}
		}
	})
}

func TestManhattan(t *testing.T) {
	eachForm(t, func(t *testing.T, a *arena) {
		for dim := 1; dim < 12; dim++ {
			const rows = 3
			dst, x, panel := a.grid(rows, Panel), a.grid(rows, dim), a.slice(dim*Panel)
			want := dst.clone()
			for i := range rows {
				for point := range Panel {
					*want.at(i, point) = 0
					for j := range dim {
						*want.at(i, point) += math.Abs(*x.at(i, j) - panel[j*Panel+point])
					}
				}
			}
			Manhattan(dst, x, rows, panel)
			same(t, "distances", dst.Data, want.Data)
		}
	})
}
