package synthetic

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/stats"
)

// Sample returns count independent draws from the classes, as a table to fit or to test on.
// Its inputs are named x1, x2, … and its classes 1, 2, …, and its rows come class by class.
// It holds none of them: each scan draws the same ones again from the seed.
func Sample(c *stats.Classes, count int, seed uint64) dataset.Rows {
	return sample{c, func() ([]int, *rand.Rand) {
		random := rand.New(rand.NewPCG(seed, 0))
		sizes := make([]int, c.Len())
		for range count {
			k, left := 0, random.Float64()
			for ; k < c.Len()-1 && left >= c.Shares()[k]; k++ {
				left -= c.Shares()[k]
			}
			sizes[k]++
		}
		return sizes, random
	}}
}

// Stratified is [Sample] with each class's part of the rows as near to its share as can be.
// A rare class still gets two rows, if there are two for every class.
func Stratified(c *stats.Classes, count int, seed uint64) dataset.Rows {
	count = max(count, 0)
	least, sizes, total := min(2, count/c.Len()), make([]int, c.Len()), 0
	for k, share := range c.Shares() {
		sizes[k] = max(least, int(share*float64(count)))
		total += sizes[k]
	}
	for total != count {
		// Add a row to the class that is furthest under its share, or take one from that furthest over.
		step, neediest, most := cmp.Compare(count, total), 0, math.Inf(-1)
		for k, share := range c.Shares() {
			need := float64(step) * (share*float64(count) - float64(sizes[k]))
			if need > most && sizes[k]+step >= least {
				neediest, most = k, need
			}
		}
		sizes[neediest] += step
		total += step
	}
	return sample{c, func() ([]int, *rand.Rand) { return sizes, rand.New(rand.NewPCG(seed, 0)) }}
}

// A sample is drawn as it is scanned.
type sample struct {
	classes *stats.Classes
	// start returns each class's number of rows, and the source to draw them from.
	start func() ([]int, *rand.Rand)
}

// Schema implements dataset.Rows.
func (s sample) Schema(context.Context) (*dataset.Schema, error) {
	schema := new(dataset.Schema)
	for j := range s.classes.Dim() {
		schema.Inputs = append(schema.Inputs, dataset.Input{Name: "x" + strconv.Itoa(j+1)})
	}
	for k := range s.classes.Len() {
		schema.Classes = append(schema.Classes, strconv.Itoa(k+1))
	}
	return schema, nil
}

// Scan implements dataset.Rows.
func (s sample) Scan(ctx context.Context, visit func(*dataset.Batch) error) error {
	const batchRows = 4096
	sizes, random := s.start()
	for k, size := range sizes {
		gaussian, err := s.classes.Gaussian(k)
		if err != nil {
			return err
		}
		for left := size; left > 0; left -= batchRows {
			if err := ctx.Err(); err != nil {
				return err
			}
			count := min(left, batchRows)
			b := &dataset.Batch{Values: gaussian.Sample(count, random), Class: slices.Repeat([]int32{int32(k)}, count)}
			if err := visit(b); err != nil {
				return err
			}
		}
	}
	return nil
}
