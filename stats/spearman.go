package stats

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/internal/special"
	"github.com/discern/discern/matrix"
)

// Spearman returns the rank correlation of x and y, with tied values sharing
// their mean rank, and its two-sided p-value by Student's t. Both are NaN if a
// list is constant or holds a NaN; p is NaN for fewer than three pairs.
func Spearman(x, y []float64) (rho, p float64) {
	if len(x) != len(y) {
		panic(fmt.Sprintf("stats: Spearman of %d and %d values", len(x), len(y)))
	}
	if hasNaN(x) || hasNaN(y) {
		return math.NaN(), math.NaN()
	}
	a, b := centredRanks(x), centredRanks(y)
	rho = max(-1, min(1, matrix.Dot(a, b)/math.Sqrt(matrix.Dot(a, a)*matrix.Dot(b, b))))
	df := float64(len(x) - 2)
	if df < 1 || math.IsNaN(rho) {
		return rho, math.NaN()
	}
	return rho, special.FTail(df*rho*rho/(1-rho*rho), 1, df)
}

func centredRanks(x []float64) []float64 {
	order := seq.UpTo(len(x))
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(x[i], x[j]) })
	ranks := make([]float64, len(x))
	for start, end := 0, 0; start < len(x); start = end {
		for end < len(x) && x[order[end]] == x[order[start]] {
			end++
		}
		for _, i := range order[start:end] {
			ranks[i] = float64(start+end-len(x)) / 2
		}
	}
	return ranks
}
