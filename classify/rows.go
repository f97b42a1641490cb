package classify

import (
	"hash/maphash"
	"slices"

	"github.com/discern/discern/matrix"
)

// Rows are labelled training rows. They may be shared: do not change them.
type Rows struct {
	Values *matrix.Dense
	Class  []int32
	Weight []float64 // each positive; they sum to the number of cases, or with relative weights the effective number
}

// distinct returns the rows with each one's copies merged into it, which adds up their weights.
func (r *Rows) distinct() *Rows {
	var kept []int
	out := new(Rows)
	byHash, seed := map[uint64]int{}, maphash.MakeSeed()
	for i, class := range r.Class {
		var hash maphash.Hash
		hash.SetSeed(seed)
		maphash.WriteComparable(&hash, class)
		for _, value := range r.Values.Row(i) {
			maphash.WriteComparable(&hash, value)
		}
		first, seen := byHash[hash.Sum64()]
		if seen && out.Class[first] == class && slices.Equal(r.Values.Row(kept[first]), r.Values.Row(i)) {
			out.Weight[first] += r.Weight[i]
			continue
		}
		byHash[hash.Sum64()] = len(kept)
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
