package classify

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

// bruteVotes shares out the votes shell by shell, nearest first.
func bruteVotes(rows *Rows, classes int, y []float64) []float64 {
	shells := map[float64][]int{}
	for i := range rows.Class {
		distance := 0.0
		for j, x := range rows.Values.Row(i) {
			distance += (x - y[j]) * (x - y[j])
		}
		shells[distance] = append(shells[distance], i)
	}
	votes, left := make([]float64, classes), 5.0
	for _, distance := range slices.Sorted(maps.Keys(shells)) {
		weight := 0.0
		for _, i := range shells[distance] {
			weight += rows.Weight[i]
		}
		for _, i := range shells[distance] {
			votes[rows.Class[i]] += rows.Weight[i] * min(1, left/weight)
		}
		left = max(0, left-weight)
	}
	return votes
}

// onGrid returns random rows, rounded to a multiple of step unless it is 0.
func onGrid(random *rand.Rand, count, dim int, step, offset float64) *matrix.Dense {
	rows := synthetic.Matrix(random, count, dim)
	for i := range count {
		for j, x := range rows.Row(i) {
			if step > 0 {
				x = math.Round(x/step) * step
			}
			rows.Set(i, j, x+offset)
		}
	}
	return rows
}

func TestKNNMatchesBruteForce(t *testing.T) {
	for name, test := range map[string]struct {
		count, dim   int
		step, offset float64
		weighted     bool
	}{
		"three rows": {3, 2, 0, 0, false}, "one leaf": {128, 3, 0, 0, false}, "two leaves": {129, 1, 0, 0, false},
		"deep tree": {1500, 2, 0, 0, false}, "many dimensions": {400, 20, 0, 0, true},
		"ties": {900, 3, 0.5, 0, false}, "weighted ties": {900, 2, 0.125, 0, true}, "repeats": {700, 1, 2, 0, true},
		"far from the origin": {500, 3, 0.25, 1 << 26, false},
	} {
		random := synthetic.Seeded(test.count)
		rows := &Rows{Values: onGrid(random, test.count, test.dim, test.step, test.offset)}
		shares, total := make([]float64, 3), 0.0
		for i := range test.count {
			k, weight := i%4%3, 1.0
			if test.weighted {
				weight = 0.1 + 2*random.Float64()
			}
			rows.Class, rows.Weight = append(rows.Class, int32(k)), append(rows.Weight, weight)
			shares[k], total = shares[k]+weight, total+weight
		}
		queries := onGrid(random, 80, test.dim, test.step/2, test.offset)
		for i, scores := range score(newKNN(rows, 3, 5), 3, queries).ToRows() {
			for k, share := range shares {
				scores[k] = math.Expm1(scores[k]) * share / total
			}
			// Nearer rows count up to a millionth more.
			statstest.Near(t, name+": votes", scores, bruteVotes(rows, 3, queries.Row(i)), 1e-6)
		}
	}
}

func TestKNNTies(t *testing.T) {
	scores := func(values, weights []float64, y float64) []float64 {
		return score(newKNN(&Rows{Values: matrix.FromSlice(2, 1, values), Class: []int32{0, 1}, Weight: weights}, 2, 5), 2, statstest.Row(y)).Row(0)
	}
	if s := scores([]float64{2, -1}, []float64{2.5, 2.5}, 0); s[1] <= s[0] {
		t.Errorf("a drawn vote gave %v; want the nearer class ahead", s)
	}
	s := scores([]float64{0.1, 0.7}, []float64{9, 9}, 0.4)
	statstest.Near(t, "scores of rows that only rounding parts", s[0], s[1], 0)
	statstest.Near(t, "scores of a row too far to measure", scores([]float64{0, 1}, []float64{1, 1}, 1e200), []float64{0, 0}, 0)
}

func TestDecodeRefusesDamagedRows(t *testing.T) {
	for _, labels := range [][]float64{{-1, 1}, {2, 1}, {0.5, 1}, {0, 0}} {
		if _, err := decodeKNN(State{"rows": statstest.Row(1), "classes and weights": matrix.FromSlice(2, 1, labels)}, 2, 1); err == nil {
			t.Errorf("the class and weight %v were accepted", labels)
		}
	}
}
