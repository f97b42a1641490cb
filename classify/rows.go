package classify

import (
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
	var kept []int
	out := new(Rows)
	byHash := map[uint64]int{}
	for i, class := range r.Class {
		hash := fingerprint.Row(class, r.Values.Row(i))
		first, seen := byHash[hash]
		if seen && out.Class[first] == class && slices.Equal(r.Values.Row(kept[first]), r.Values.Row(i)) {
			out.Weight[first] += r.Weight[i]
			continue
		}
		byHash[hash] = len(kept)
		kept = append(kept, i)
		out.Class = append(out.Class, class)
		out.Weight = append(out.Weight, r.Weight[i])
	}
	if len(kept) == len(r.Class) {
		return r
	}
	out.Values = r.Values.Select(kept, nil)
	return out
}
