package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// maxPairs is the most pairs that a Description holds: all those of 32 classes.
// With more, it holds those whose means are closest.
const maxPairs = 496

// A Pair says how far apart two classes are, as if there were no others. p₁ is
// the first one's share of the two.
type Pair struct {
	First       string  `json:"first"`
	Second      string  `json:"second"`
	Mahalanobis float64 `json:"mahalanobis"` // between the means, under S_W
	Chernoff    float64 `json:"chernoff"`    // at β = p₁
	BestBeta    float64 `json:"best_beta"`
	// Bound is on the error between them, at the best β, if they are Gaussian. It is undefined where
	// held-out rows show that it fails.
	Bound Number  `json:"bound"`
	Delta float64 `json:"delta"`
	HMax  float64 `json:"h_max"`

	first, second int
}

// closestPairs describes the closest pairs of classes, hardest first. columns is
// the data's dimension, which is more than c's if c holds only the data's span.
func closestPairs(ctx context.Context, c *stats.Classes, columns int) ([]Pair, error) {
	whitener, err := c.WithinWhitener()
	if err != nil {
		return nil, err
	}
	means := matrix.Mul(c.Means(), whitener)
	var pairs []Pair
	for i := range c.Len() {
		for j := i + 1; j < c.Len(); j++ {
			gap := slices.Clone(means.Row(i))
			matrix.Axpy(-1, means.Row(j), gap)
			distance := math.Sqrt(matrix.Dot(gap, gap))
			pairs = append(pairs, Pair{First: c.Name(i), Second: c.Name(j), Mahalanobis: distance, first: i, second: j})
		}
		slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(a.Mahalanobis, b.Mahalanobis) })
		pairs = pairs[:min(len(pairs), maxPairs)]
	}
	err = parallel.Try(ctx, len(pairs), func(i int) error { return pairs[i].measure(c, columns) })
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(b.Bound, a.Bound) })
	return pairs, err
}

func (p *Pair) measure(c *stats.Classes, columns int) error {
	first, second, err := c.Pair(p.first, p.second)
	if err != nil {
		return err
	}
	p1 := c.Shares()[p.first] / (c.Shares()[p.first] + c.Shares()[p.second])
	p.Chernoff, err = stats.Chernoff(first, second, p1)
	if err != nil {
		return err
	}
	diagonal, err := stats.Diagonalize(first, second)
	if err != nil {
		return err
	}
	beta, distance := diagonal.BestBeta(p1, 1-p1)
	p.BestBeta = beta
	p.Bound = Number(stats.ErrorBound(p1, 1-p1, beta, distance))
	p.HMax = diagonal.HMax(p1)
	// Each dimension outside the span adds a zero to δ's mean.
	p.Delta = diagonal.Delta(p1) * float64(c.Dim()) / float64(columns)
	return nil
}

// advise says whether unequal spread makes LD worth trying. In LD's criterion
// for a pair, spread adds up to h_max along an axis and the means add their
// squared distance. So it takes the pair with the largest ratio of the two.
func advise(pairs []Pair, boxM *stats.Test) (advice string, worthTrying bool) {
	if boxM != nil && boxM.P > 0.01 {
		return fmt.Sprintf("LD is unlikely to help: "+
			"the classes' spreads differ no more than chance allows (Box's M, p = %.2g).", boxM.P), false
	}
	p := slices.MaxFunc(pairs, func(a, b Pair) int {
		return cmp.Compare(a.HMax*b.Mahalanobis*b.Mahalanobis, b.HMax*a.Mahalanobis*a.Mahalanobis)
	})
	squared := p.Mahalanobis * p.Mahalanobis
	evidence := fmt.Sprintf("for %s and %s, unequal spread is worth h_max = %.3g, "+
		"against %.3g for the squared distance between the means",
		phrase.Quote(p.First), phrase.Quote(p.Second), p.HMax, squared)
	if p.HMax > squared/4 {
		return "LD is worth trying: " + evidence + ".", true
	}
	return "LD is unlikely to add much to FD: even " + evidence + ".", false
}
