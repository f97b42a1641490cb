package classify

import (
	"math/bits"
	"slices"

	"github.com/discern/discern/internal/fingerprint"
	"github.com/discern/discern/internal/memo"
	"github.com/discern/discern/matrix"
)

// Rows are labelled training rows. They may be shared: do not change them.
type Rows struct {
	Values *matrix.Dense
	Class  []int32
	Weight []float64 // each positive; they sum to the number of cases, or with relative weights the effective number

	derived memo.Map[any, any]
}

// derive returns something that follows from the rows and a key alone. It is computed once,
// however many classifiers are trained on them.
func (r *Rows) derive[K comparable, V any](key K, compute func() (V, error)) (V, error) {
	value, err := r.derived.Get(key, func() (any, error) { return compute() })
	return value.(V), err
}

// distinct returns the rows with each one's copies merged into it, which adds up their weights.
func (r *Rows) distinct() *Rows {
	count := len(r.Class)
	kept, out := make([]int, 0, count), &Rows{Class: make([]int32, 0, count), Weight: make([]float64, 0, count)}
	slots := make([]int32, 2<<bits.Len(uint(count))) // a hash table of places in kept, from 1
	for i, class := range r.Class {
		row, mask := r.Values.Row(i), uint64(len(slots)-1)
		slot := fingerprint.Row(class, row) & mask
		for ; slots[slot] > 0; slot = (slot + 1) & mask {
			if first := kept[slots[slot]-1]; r.Class[first] == class && slices.Equal(r.Values.Row(first), row) {
				break
			}
		}
		if slots[slot] == 0 {
			kept, out.Class, out.Weight = append(kept, i), append(out.Class, class), append(out.Weight, 0)
			slots[slot] = int32(len(kept))
		}
		out.Weight[slots[slot]-1] += r.Weight[i]
	}
	if len(kept) == count {
		return r
	}
	out.Values = r.Values.Select(kept, nil)
	return out
}
