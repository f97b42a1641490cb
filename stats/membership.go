package stats

import (
	"slices"
	"sync"

	"github.com/discern/discern/internal/parallel"
)

// membership lists the rows of a batch class by class.
type membership struct {
	index []int32
	end   []int   // of each class's part of index
	next  [][]int // for each stretch of rows, where its next of each class goes
}

var memberships = sync.Pool{New: func() any { return new(membership) }}

// stretch is how many rows one core sorts at a time.
const stretch = 1 << 15

// groupRows sorts rows by class, keeping their order. It leaves out those of a
// negative class.
func groupRows(class []int32) *membership {
	m := memberships.Get().(*membership)
	for len(m.next)*stretch < len(class) {
		m.next = append(m.next, make([]int, 0, 32)) // too long to share a cache line
	}
	next := m.next[:(len(class)+stretch-1)/stretch]
	parallel.Ranges(len(class), stretch, func(lo, hi int) {
		next[lo/stretch] = countClasses(next[lo/stretch][:0], class[lo:hi])
	})
	m.allot(next)
	parallel.Ranges(len(class), stretch, func(lo, hi int) {
		index, places := m.index, next[lo/stretch]
		for i, k := range class[lo:hi] {
			if k >= 0 {
				place := places[k]
				places[k], index[place] = place+1, int32(lo+i)
			}
		}
	})
	return m
}

func countClasses(counts []int, class []int32) []int {
	for _, k := range class {
		if uint(k) < uint(len(counts)) {
			counts[k]++
		} else if k >= 0 {
			counts = append(append(counts, make([]int, int(k)-len(counts))...), 1)
		}
	}
	return counts
}

// allot turns each stretch's count of each class into its first place in the index.
func (m *membership) allot(stretches [][]int) {
	classes, total := 0, 0
	for _, counts := range stretches {
		classes = max(classes, len(counts))
	}
	m.end = m.end[:0]
	for k := range classes {
		for _, counts := range stretches {
			if k < len(counts) {
				counts[k], total = total, total+counts[k]
			}
		}
		m.end = append(m.end, total)
	}
	m.index = slices.Grow(m.index[:0], total)[:total]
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
