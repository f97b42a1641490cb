package crossval

import (
	"math"
	"slices"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
)

// blendRounds is how many times a blend adds a candidate, which may be one that it has.
const blendRounds = 8

// A blender builds blends greedily, as Caruana and others (2004) do. A blend's Brier score
// is a quadratic form in its weights, so all it needs of the rows is, for each part, the
// products of the candidates' residuals.
type blender struct {
	count    int              // of the candidates
	products [parts][]float64 // count×count, row after row
}

func newBlender(candidates []Candidate, partOf *[buckets]int) *blender {
	t := candidates[0].Column.table
	var rows [parts][]int
	for row, place := range t.places {
		part := partOf[bucketOf(place.Unit)]
		rows[part] = append(rows[part], row)
	}
	b, classes := &blender{count: len(candidates)}, len(t.Shares)
	total := kernel.Sum(t.weights)
	parallel.For(parts, func(part int) {
		b.products[part] = make([]float64, b.count*b.count)
		size := max(1, 256/classes) // rows whose residuals stay in cache
		residuals := make([]float64, b.count*size*classes)
		for some := range slices.Chunk(rows[part], size) {
			length := len(some) * classes
			for i, c := range candidates {
				c.Column.residuals(residuals[i*length:][:length], some, total)
			}
			kernel.MultiplyPacked(&kernel.Product{
				Rows: b.count, Cols: b.count, Depth: length, Alpha: 1, Beta: 1,
				A: kernel.Grid{Data: residuals, RowStep: length, ColStep: 1},
				B: kernel.Grid{Data: residuals, RowStep: 1, ColStep: length},
				C: kernel.Grid{Data: b.products[part], RowStep: b.count, ColStep: 1},
			})
		}
	})
	return b
}

// residuals writes some rows' posteriors less their class indicators, each times the root of
// the row's share of the total weight.
func (c *Column) residuals(dst []float64, rows []int, total float64) {
	t, classes := c.table, len(c.logPriors)
	for at, row := range rows {
		residual, root := dst[at*classes:][:classes], math.Sqrt(t.weights[row]/total)
		for k, p := range c.posteriors[row*classes:][:classes] {
			residual[k] = root * float64(p)
		}
		residual[t.classes[row]] -= root
	}
}

// blend adds, in each round, the candidate that most lowers the Brier score on some parts.
func (b *blender) blend(in partSet) Choice {
	products := make([]float64, b.count*b.count)
	for part, own := range b.products {
		if in[part] {
			kernel.Axpy(1, own, products)
		}
	}
	choice := make(Choice, b.count)
	rises := make([]float64, b.count) // how much each would add to the sum of squares
	for i := range rises {
		rises[i] = products[i*b.count+i]
	}
	for range blendRounds {
		best := firstLowest(rises)
		choice[best]++
		kernel.Axpy(2, products[best*b.count:][:b.count], rises)
	}
	return choice
}
