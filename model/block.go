package model

import (
	"fmt"
	"math"
	"runtime"
	"sync"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// A block is borrowed room for taking some rows through a model while they stay
// in cache. Blocks are pooled since a classifier's arguments escape to the heap.
type block struct {
	completed               matrix.Dense // the rows, if some have unknown categories
	scaled, reduced, scores matrix.Dense
	next                    matrix.Dense // the rows after these
	loans                   [4]kernel.Loan
	missing, far            []bool // by row
}

var blocks = sync.Pool{New: func() any { return new(block) }}

func (b *block) release() {
	for i := range b.loans {
		b.loans[i].Release()
	}
	b.next = matrix.Dense{} // or the pool would keep the caller's rows alive
	blocks.Put(b)
}

// blockRows returns how many rows go through the model at a time: enough to
// repay reading its matrices, unless the rows are very long. 24 rows fill a tile.
func (m *Model) blockRows() int {
	n := len(m.columns)
	return max(1, min(max(96, 12288/n/24*24), 384, (1<<19)/n))
}

// runRows returns how many of count rows a core takes at a time: several blocks
// where there are plenty, since it fetches each while it multiplies the one before.
func (m *Model) runRows(count int) int {
	size := m.blockRows()
	return size * min(1+count/size/(16*runtime.GOMAXPROCS(0)), 32)
}

// load returns the block that starts at a row of run, centred and scaled. Missing
// values become the column's mean, which is zero.
func (m *Model) load(run *matrix.Dense, start int) *block {
	b := blocks.Get().(*block)
	left, size, n := run.Rows()-start, m.blockRows(), len(m.columns)
	count := min(size, left)
	rows := run.View(start, 0, count, m.width)
	if m.categories != nil {
		rows = m.complete(b, rows)
	}
	b.scaled = matrix.FromStrided(b.loans[0].Matrix(count, n))
	if left > count {
		b.next = *run.View(start+count, 0, min(size, left-count), m.width)
		b.scaled.Precede(&b.next)
	}
	b.missing, b.far = append(b.missing[:0], make([]bool, count)...), b.far[:0]

	used := rows
	if n < m.width {
		for i := range count {
			from, to := rows.Row(i), b.scaled.Row(i)
			for j, column := range m.columns {
				to[j] = from[column]
			}
		}
		used = &b.scaled
	}
	if finite := matrix.Standardize(&b.scaled, used, nil, m.centre, m.scale); !finite {
		m.mend(b, rows)
	}
	return b
}

// mend makes the block finite, and marks the rows that can have no answer.
func (m *Model) mend(b *block, rows *matrix.Dense) {
	for i := range rows.Rows() {
		scaled := b.scaled.Row(i)
		for j, value := range scaled {
			switch given := rows.At(i, m.columns[j]); {
			case math.IsNaN(given) || math.IsInf(given, 0):
				scaled[j] = 0
				b.missing[i] = b.missing[i] || m.unusable(given)
			case math.IsInf(value, 0):
				scaled[j] = math.Copysign(1e300, value)
			}
		}
	}
}

// unusable reports whether a value leaves its row without an answer.
func (m *Model) unusable(value float64) bool {
	return math.IsInf(value, 0) || math.IsNaN(value) && !m.fillMissing
}

// reduce returns the block's rows times the projection, which may be nil.
func (b *block) reduce(projection *matrix.Dense) *matrix.Dense {
	if projection == nil {
		return &b.scaled
	}
	b.reduced = matrix.FromStrided(b.loans[1].Matrix(b.scaled.Rows(), projection.Cols()))
	matrix.Product(&b.reduced, 1, &b.scaled, matrix.Plain, projection, matrix.Plain, 0)
	return &b.reduced
}

// project returns the rows centred, scaled and times the projection, which may
// be nil. A row with no answer is NaN.
func (m *Model) project(rows, projection *matrix.Dense) *matrix.Dense {
	dim := len(m.columns)
	if projection != nil {
		dim = projection.Cols()
	}
	out := matrix.New(rows.Rows(), dim)
	parallel.Ranges(rows.Rows(), m.runRows(rows.Rows()), func(lo, hi int) {
		for start := lo; start < hi; start += m.blockRows() {
			b := m.load(rows.View(0, 0, hi, m.width), start)
			out.View(start, 0, b.scaled.Rows(), dim).CopyFrom(b.reduce(projection))
			for i, missing := range b.missing {
				if missing {
					blank(out, start+i)
				}
			}
			b.release()
		}
	})
	return out
}

// blank fills row i of m, which may be nil, with NaN.
func blank(m *matrix.Dense, i int) {
	if m != nil {
		for j := range m.Cols() {
			m.Set(i, j, math.NaN())
		}
	}
}

func (m *Model) checkWidth(values int) error {
	if values != m.width {
		return fmt.Errorf("a row has %d values, and the model has %d inputs", values, m.width)
	}
	return nil
}
