package model

import (
	"fmt"
	"math"
	"sync"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// A block is reusable room for taking some rows through a model while they stay
// in cache.
type block struct {
	scaled, reduced, scores, distances matrix.Dense

	missing []bool // by row
	room    []float64
}

var blocks = sync.Pool{New: func() any { return new(block) }}

// blockRows returns how many rows go through the model at a time: enough to
// repay reading its matrices, unless the rows are very long.
func (m *Model) blockRows() int {
	n := len(m.columns)
	return max(1, min(max(96, 12288/n), 384, (1<<19)/n))
}

// load returns a block that holds the rows, centred and scaled, with room for
// dim axes. Missing values become the column's mean, which is zero.
func (m *Model) load(rows *matrix.Dense, dim int) *block {
	b := blocks.Get().(*block)
	count, n, classes := rows.Rows(), len(m.columns), len(m.shares)
	if need := count * (n + dim + 2*classes); cap(b.room) < need {
		b.room = make([]float64, need)
	}
	room := b.room[:cap(b.room)]
	take := func(cols int) matrix.Dense {
		part := room[:count*cols]
		room = room[count*cols:]
		return *matrix.FromSlice(count, cols, part)
	}
	b.scaled, b.reduced, b.scores, b.distances = take(n), take(dim), take(classes), take(classes)
	b.missing = append(b.missing[:0], make([]bool, count)...)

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
	matrix.Standardize(&b.scaled, used, nil, m.centre, m.scale)
	if !b.scaled.Finite() {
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
				b.missing[i] = b.missing[i] || !m.fillMissing || !math.IsNaN(given)
			case math.IsInf(value, 0):
				scaled[j] = math.Copysign(1e300, value)
			}
		}
	}
}

// reduce returns the block's rows times the projection, which may be nil.
func (b *block) reduce(projection *matrix.Dense) *matrix.Dense {
	if projection == nil {
		return &b.scaled
	}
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
		b := m.load(rows.View(lo, 0, hi-lo, m.width), dim)
		defer blocks.Put(b)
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
