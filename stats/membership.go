package stats

import (
	"slices"
	"sync"
)

// membership lists the rows of a batch class by class.
type membership struct {
	index []int32
	end   []int // of each class's part of index
}

var memberships = sync.Pool{New: func() any { return new(membership) }}

// groupRows sorts the rows that count by class, keeping their order.
func groupRows(class []int32, weight []float64) *membership {
	m := memberships.Get().(*membership)
	next := m.end[:0]
	for i, k := range class {
		if k >= 0 && (weight == nil || weight[i] > 0) {
			for int(k) >= len(next) {
				next = append(next, 0)
			}
			next[k]++
		}
	}
	total := 0
	for k, count := range next {
		next[k], total = total, total+count
	}
	index := slices.Grow(m.index[:0], total)[:total]
	for i, k := range class {
		if k >= 0 && (weight == nil || weight[i] > 0) {
			index[next[k]] = int32(i)
			next[k]++
		}
	}
	m.index, m.end = index, next
	return m
}

func (m *membership) release() { memberships.Put(m) }

func (m *membership) len() int { return len(m.end) }

func (m *membership) of(k int) []int32 {
	switch {
	case k >= len(m.end):
		return nil
	case k == 0:
		return m.index[:m.end[0]]
	}
	return m.index[m.end[k-1]:m.end[k]]
}

func (m *membership) count(k int) int64 { return int64(len(m.of(k))) }
