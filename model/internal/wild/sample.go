package wild

import (
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
)

// A Sample is some rows from all over a table. The zero value is empty.
type Sample struct {
	rows   []sampled
	stride int // about how many rows there are for each that is kept; 0 while all are
	skip   int // rows to pass over before the next
	random rand.PCG
}

type sampled struct {
	values []float64
	class  int32
	weight float64
}

// Add offers a batch's rows.
func (s *Sample) Add(b *dataset.Batch) {
	room := min(max((1<<19)/max(1, b.Values.Cols()), 48), 192)
	for s.skip < len(b.Class) {
		i := s.skip
		s.rows = append(s.rows, sampled{slices.Clone(b.Values.Row(i)), b.Class[i], b.WeightOf(i)})
		if len(s.rows) > room {
			s.rows = slices.DeleteFunc(s.rows, func(sampled) bool { return s.random.Uint64()%3 == 0 })
			s.stride += s.stride/2 + 1
		}
		s.skip += 1 + int(s.random.Uint64()%uint64(2*s.stride+1))
	}
	s.skip -= len(b.Class)
}

// Batch returns the rows with their features and classes in a schema's order.
func (s *Sample) Batch(order dataset.Order) *dataset.Batch {
	classOf := map[int32]int32{}
	for k, was := range order.Classes {
		classOf[int32(was)] = int32(k)
	}
	b := &dataset.Batch{Values: matrix.New(len(s.rows), len(order.Features))}
	for i, row := range s.rows {
		values := b.Values.Row(i)
		for j, was := range order.Features {
			if was >= 0 && was < len(row.values) {
				values[j] = row.values[was]
			}
		}
		b.Class = append(b.Class, classOf[row.class])
		b.Weight = append(b.Weight, row.weight)
	}
	return b
}
