package model

import (
	"fmt"
	"math"
	"sync"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// A block is borrowed room for taking some rows through a model while they stay
// in cache. Blocks are pooled since a classifier's arguments escape to the heap.
type block struct {
	scaled, reduced, scores matrix.Dense
	loans                   [3]matrix.Loan
	missing, far            []bool // by row
}

var blocks = sync.Pool{New: func() any { return new(block) }}

func (b *block) release() {
	for _, loan := range b.loans {
		loan.Release()
	}
	blocks.Put(b)
}

// blockRows returns how many rows go through the model at a time: enough to
// repay reading its matrices, unless the rows are very long. 24 rows fill a tile.
func (m *Model) blockRows() int {
	n := len(m.columns)
	return max(1, min(max(96, 12288/n/24*24), 384, (1<<19)/n))
}

// load returns a block that holds the rows, centred and scaled. Missing values
// become the column's mean, which is zero.
func (m *Model) load(rows *matrix.Dense) *block {
	b := blocks.Get().(*block)
	count, n := rows.Rows(), len(m.columns)
	b.loans = [3]matrix.Loan{}
	b.scaled, b.loans[0] = matrix.Borrow(count, n)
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
	b.loans[1].Release()
	b.reduced, b.loans[1] = matrix.Borrow(b.scaled.Rows(), projection.Cols())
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
	parallel.Ranges(rows.Rows(), m.blockRows(), func(lo, hi int) {
		b := m.load(rows.View(lo, 0, hi-lo, m.width))
		defer b.release()
		out.View(lo, 0, hi-lo, dim).CopyFrom(b.reduce(projection))
		for i, missing := range b.missing {
			if missing {
				blank(out, lo+i)
			}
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
