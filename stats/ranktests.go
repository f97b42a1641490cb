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

// These are the tests that Demšar (2006) recommends for comparing methods over many tables.

// A FriedmanTest asks whether some treatments all rank alike, over several blocks.
type FriedmanTest struct {
	Statistic float64 `json:"statistic"` // χ², corrected for ties
	DF        float64 `json:"df"`
	P         float64 `json:"p"`

	// F is Iman and Davenport's less conservative form of the statistic, and FP its p-value.
	F  float64 `json:"f"`
	FP float64 `json:"f_p"`

	MeanRanks []float64 `json:"-"` // of each treatment; the lowest value in a block ranks 1
}

// Friedman ranks the treatments within each block, which is a row of values, and tests
// whether their mean ranks differ. If every block is one tie, p is 1. The figures are NaN if
// there are too few blocks or treatments, or a value is NaN.
func Friedman(values [][]float64) FriedmanTest {
	nan := math.NaN()
	test := FriedmanTest{Statistic: nan, DF: nan, P: nan, F: nan, FP: nan}
	if len(values) == 0 || slices.ContainsFunc(values, hasNaN) {
		return test
	}
	blocks, treatments := float64(len(values)), float64(len(values[0]))
	sums, squares := make([]float64, len(values[0])), 0.0
	for _, block := range values {
		if len(block) != len(sums) {
			panic(fmt.Sprintf("stats: Friedman of blocks with %d and %d values", len(sums), len(block)))
		}
		ranks := centredRanks(block)
		matrix.Axpy(1, ranks, sums)
		squares += matrix.Dot(ranks, ranks)
	}
	for _, sum := range sums {
		test.MeanRanks = append(test.MeanRanks, sum/blocks+(treatments+1)/2)
	}
	if treatments < 2 {
		return test
	}
	test.Statistic, test.DF = 0, treatments-1
	if squares > 0 {
		test.Statistic = test.DF * matrix.Dot(sums, sums) / squares
	}
	test.P = special.ChiSquareTail(test.Statistic, test.DF)
	if blocks > 1 {
		test.F = (blocks - 1) * test.Statistic / (blocks*test.DF - test.Statistic)
		test.FP = special.FTail(test.F, test.DF, (blocks-1)*test.DF)
	}
	return test
}

func hasNaN(values []float64) bool { return slices.ContainsFunc(values, math.IsNaN) }

// CriticalDifference returns how far two mean ranks of Friedman's test must differ for
// Nemenyi's test to part them at a level such as 0.05. It is NaN for fewer than two treatments.
func CriticalDifference(treatments, blocks int, level float64) float64 {
	if treatments < 2 || blocks < 1 || !(level > 0 && level < 1) {
		return math.NaN()
	}
	k := float64(treatments)
	return special.RangeCutoff(level, treatments) * math.Sqrt(k*(k+1)/(12*float64(blocks)))
}

// maxExactRanks is the most differences for which Wilcoxon counts every pattern of signs.
const maxExactRanks = 50

// Wilcoxon tests whether paired differences are symmetric about zero. It returns the sum of
// the ranks of the positive ones, and the two-sided p-value.
//
// Zeros are left out, and ties share their mean rank. Up to 50 differences, p is exact even
// with ties. Past that it is the normal approximation, corrected for ties and not for
// continuity. It is 1 if all are zero, and both results are NaN if any difference is.
func Wilcoxon(differences []float64) (statistic, p float64) {
	if hasNaN(differences) {
		return math.NaN(), math.NaN()
	}
	differences = slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return d == 0 })
	sizes := make([]float64, len(differences))
	for i, d := range differences {
		sizes[i] = math.Abs(d)
	}
	n, ranks := float64(len(sizes)), centredRanks(sizes)
	for i, d := range differences {
		ranks[i] += (n + 1) / 2
		if d > 0 {
			statistic += ranks[i]
		}
	}
	total := n * (n + 1) / 2
	smaller := min(statistic, total-statistic)
	if len(ranks) <= maxExactRanks {
		return statistic, min(1, 2*signedRankTail(ranks, smaller))
	}
	deviation := math.Sqrt(matrix.Dot(ranks, ranks)) / 2
	return statistic, 2 * special.NormalTail((total/2-smaller)/deviation)
}

// signedRankTail returns the chance that the ranks, each kept on the toss of a coin, add up
// to at most a bound. It counts in halves, since a mean rank may end in one.
func signedRankTail(ranks []float64, bound float64) (chance float64) {
	ways := make([]float64, int(2*bound)+1) // to reach each sum
	ways[0] = 1
	for _, rank := range ranks {
		step := int(2 * rank)
		for sum := len(ways) - 1; sum >= step; sum-- {
			ways[sum] += ways[sum-step]
		}
	}
	for _, count := range ways {
		chance += count
	}
	return math.Ldexp(chance, -len(ranks))
}

// Holm adjusts p-values for their number by Holm's step-down rule, so that the chance of
// any false rejection is at most the level. A NaN stays one, and is not counted.
func Holm(p []float64) []float64 {
	order := slices.DeleteFunc(seq.UpTo(len(p)), func(i int) bool { return math.IsNaN(p[i]) })
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(p[i], p[j]) })
	adjusted, highest := slices.Clone(p), 0.0
	for place, i := range order {
		highest = max(highest, float64(len(order)-place)*p[i])
		adjusted[i] = min(1, highest)
	}
	return adjusted
}
