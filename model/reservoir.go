package model

import (
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
)

// A reservoir keeps some rows from all over a table, in one pass. Which ones does not
// depend on where the batches end. The zero value is empty.
type reservoir struct {
	rows   []keptRow
	stride int // about how many rows there are for each that is kept; 0 while all are
	skip   int // rows to pass over before the next
	random rand.PCG
}

type keptRow struct {
	values []float64
	class  int32
	weight float64
	copied bool // whether the values are no longer the batch's
}

// add offers a batch's rows. Whenever there are too many, a third of them go.
func (r *reservoir) add(b *dataset.Batch) {
	most := min(max((1<<19)/max(1, b.Values.Cols()), 48), 192)
	r.rows = slices.Grow(r.rows, min(len(b.Class), max(0, most+1-len(r.rows))))
	for r.skip < len(b.Class) {
		i := r.skip
		r.rows = append(r.rows, keptRow{values: b.Values.Row(i), class: b.Class[i], weight: b.WeightOf(i)})
		if len(r.rows) > most {
			r.rows = slices.DeleteFunc(r.rows, func(keptRow) bool { return r.random.Uint64()%3 == 0 })
			r.stride += r.stride/2 + 1
		}
		r.skip += 1 + int(r.random.Uint64()%uint64(2*r.stride+1))
	}
	r.skip -= len(b.Class)
	for i := len(r.rows) - 1; i >= 0 && !r.rows[i].copied; i-- {
		r.rows[i].values, r.rows[i].copied = slices.Clone(r.rows[i].values), true
	}
}

// batch returns the rows with their features and classes in a schema's order.
func (r *reservoir) batch(order dataset.Order) *dataset.Batch {
	classOf := map[int32]int32{}
	for k, was := range order.Classes {
		classOf[int32(was)] = int32(k)
	}
	count := len(r.rows)
	b := &dataset.Batch{
		Values: matrix.New(count, len(order.Features)), Class: make([]int32, count), Weight: make([]float64, count),
	}
	for i, row := range r.rows {
		values := b.Values.Row(i)
		for j, was := range order.Features {
			if was >= 0 && was < len(row.values) {
				values[j] = row.values[was]
			}
		}
		b.Class[i], b.Weight[i] = classOf[row.class], row.weight
	}
	return b
}
