package model

import (
	"fmt"
	"math"
	"runtime"
	"sync"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/prepare"
)

// A block is borrowed room for taking some rows through a model while they stay
// in cache. Blocks are pooled since a classifier's arguments escape to the heap.
type block struct {
	rows                    matrix.Dense // as given, or a copy that is filled in
	filled                  bool
	scaled, reduced, scores matrix.Dense
	mixed                   matrix.Dense // the members' posteriors, added up
	next                    matrix.Dense // the rows after these
	loans                   [5]kernel.Loan
	missing, far            []bool // by row
}

var blocks = sync.Pool{New: func() any { return new(block) }}

func (b *block) release() {
	for i := range b.loans {
		b.loans[i].Release()
	}
	b.rows, b.next = matrix.Dense{}, matrix.Dense{} // or the pool would keep the caller's rows alive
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

// load returns the block that starts at a row of run.
func (m *Model) load(run *matrix.Dense, start int) *block {
	b := blocks.Get().(*block)
	left, size := run.Rows()-start, m.blockRows()
	count := min(size, left)
	b.rows, b.filled = *run.View(start, 0, count, m.width), false
	if left > count {
		b.next = *run.View(start+count, 0, min(size, left-count), m.width)
	}
	b.missing, b.far = append(b.missing[:0], make([]bool, count)...), b.far[:0]
	if m.gaps != nil || m.hasUnknown(&b.rows) {
		m.fill(b, m.lacksNumbers(&b.rows))
	}
	return b
}

func (m *Model) hasUnknown(rows *matrix.Dense) bool {
	for _, c := range m.categories {
		for i := range rows.Rows() {
			if !c.Known(rows.Row(i)) {
				return true
			}
		}
	}
	return false
}

// lacksNumbers reports whether the rows may need the model's filling, which is costly to learn.
func (m *Model) lacksNumbers(rows *matrix.Dense) bool { return m.filling != nil && !rows.Finite() }

// fill replaces the block's rows by a copy with their indicators, categories and perhaps numbers filled in.
func (m *Model) fill(b *block, numbers bool) {
	var filling *prepare.Filling
	if numbers {
		filling = m.filling()
	}
	given := b.rows
	b.rows, b.filled = matrix.FromStrided(b.loans[3].Matrix(given.Rows(), m.width+len(m.gaps))), true
	fill(&b.rows, &given, m.gaps, filling)
	for _, c := range m.categories {
		for i := range b.rows.Rows() {
			if row := b.rows.Row(i); !c.Known(row) {
				c.Complete(row)
			}
		}
	}
}

// scaleBlock centres and scales the block's rows for a line, and marks those that can have no answer.
func (m *Model) scaleBlock(b *block, l *line) {
	if l.standardize(b) {
		return
	}
	if !b.filled && m.lacksNumbers(&b.rows) {
		m.fill(b, true)
		if l.standardize(b) {
			return
		}
	}
	for i := range b.rows.Rows() {
		scaled := b.scaled.Row(i)
		for j, value := range scaled {
			switch given := b.rows.At(i, l.columns[j]); {
			case math.IsNaN(given) || math.IsInf(given, 0):
				scaled[j], b.missing[i] = 0, true
			case math.IsInf(value, 0):
				scaled[j] = math.Copysign(1e300, value)
			}
		}
	}
}

// standardize writes the block's scaled rows, and reports whether they are finite.
func (l *line) standardize(b *block) (finite bool) {
	count, n := b.rows.Rows(), len(l.columns)
	b.scaled = matrix.FromStrided(b.loans[0].Matrix(count, n))
	if b.next.Rows() > 0 {
		b.scaled.Precede(&b.next)
	}
	used := &b.rows
	if n < b.rows.Cols() || l.normal != nil {
		for i := range count {
			from, to := b.rows.Row(i), b.scaled.Row(i)
			for j, column := range l.columns {
				to[j] = from[column]
			}
		}
		used = &b.scaled
	}
	if l.normal != nil {
		l.normal.Apply(used)
	}
	return matrix.Standardize(&b.scaled, used, nil, l.centre, l.scale)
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

// project returns the rows centred and scaled for a line, and times the projection, which
// may be nil. A row with no answer is NaN.
func (m *Model) project(rows *matrix.Dense, l *line, projection *matrix.Dense) *matrix.Dense {
	dim := len(l.columns)
	if projection != nil {
		dim = projection.Cols()
	}
	out := matrix.New(rows.Rows(), dim)
	parallel.Ranges(rows.Rows(), m.runRows(rows.Rows()), func(lo, hi int) {
		for start := lo; start < hi; start += m.blockRows() {
			b := m.load(rows.View(0, 0, hi, m.width), start)
			m.scaleBlock(b, l)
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
