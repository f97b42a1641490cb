package stats

import (
	"math"
	"slices"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
)

// blockRows is how many rows of a class are summarised at a time: enough to
// hide the cost of a merge, and few enough to stay in cache.
const blockRows = 512

// A block is borrowed room for summarising some rows of one class.
type block struct {
	rows    matrix.Dense // less origin
	origin  []float64    // the first row, so that a constant column is exactly zero
	masses  []mass       // nil for a whole block of single cases of weight 1
	modes   modes
	last    int // the last of the new rows that it took
	scatter matrix.Dense
	result  sums

	rowsLoan, resultLoan kernel.Loan
}

func newBlock(rows, columns int, diagonal bool) *block {
	b, height := new(block), scatterRows(columns, diagonal)
	b.rows = matrix.FromStrided(b.rowsLoan.Matrix(rows, columns))
	room := matrix.FromStrided(b.resultLoan.Matrix(height+2, columns))
	b.scatter = *room.View(0, 0, height, columns)
	b.origin, b.result.mean = room.Row(height), room.Row(height+1)
	return b
}

func (b *block) release() { b.resultLoan.Release() }

// fill copies rows from a's queue, starting at the given place in it. It reports
// whether the copies of the new rows are finite.
func (b *block) fill(a *arrival, start int) (finite bool) {
	rows, columns := b.rows.Rows(), b.rows.Cols()
	held := a.to.heldRows(columns)
	old := min(max(held.Rows()-start, 0), rows)
	if old > 0 {
		copy(b.origin, held.Row(start))
		b.masses = a.to.masses[start:][:old:old]
		matrix.Standardize(b.rows.View(0, 0, old, columns), held.View(start, 0, old, columns), nil, b.origin, nil)
	}
	if old == rows {
		return true
	}
	index := a.index[start+old-held.Rows():][:rows-old]
	b.last = int(index[len(index)-1])
	if old == 0 {
		copy(b.origin, a.rows.Row(int(index[0])))
	}
	if old > 0 || a.mass != nil {
		b.masses = slices.Grow(b.masses, len(index))
		for _, row := range index {
			b.masses = append(b.masses, a.massOf(row))
		}
	}
	return matrix.Standardize(b.rows.View(old, 0, rows-old, columns), a.rows, index, b.origin, nil)
}

// findModes counts the frequent values among the rows that fill has just copied.
func (b *block) findModes(a *arrival, start int) {
	b.modes = countModes(&b.rows, b.masses, func(row int) []float64 { return a.queued(start + row) })
}

// summarise gives up the block's rows and returns their sums, which last until it is
// released.
func (b *block) summarise() *sums {
	b.result.totals = centre(&b.rows, b.masses, b.result.mean)
	matrix.Axpy(1, b.origin, b.result.mean)
	if b.scatter.Rows() == b.scatter.Cols() {
		matrix.RankUpdate(&b.scatter, 1, &b.rows, matrix.Transposed, 0)
	} else {
		b.scatter.CopyFrom(columnSquares(1, &b.rows))
	}
	b.result.scatter = &b.scatter
	b.rowsLoan.Release()
	return &b.result
}

var ones = slices.Repeat([]float64{1}, blockRows)

// centre finds the rows' mean and turns each row x into √w·(x - mean). Nil masses
// are those of a whole block of weight 1.
func centre(rows *matrix.Dense, masses []mass, mean []float64) totals {
	t, weights := totals{blockRows, blockRows, blockRows}, ones
	if masses != nil {
		var loan kernel.Loan
		room := matrix.FromStrided(loan.Matrix(1, len(masses)))
		defer loan.Release()
		t, weights = totalsOf(masses), room.Row(0)
		for i, m := range masses {
			weights[i] = m.weight
		}
	}
	matrix.Product(rowMatrix(mean), 1/t.weight, rowMatrix(weights), matrix.Plain, rows, matrix.Plain, 0)
	matrix.Standardize(rows, rows, nil, mean, nil)
	for i, m := range masses {
		if m.weight != 1 {
			rowMatrix(rows.Row(i)).Scale(math.Sqrt(m.weight))
		}
	}
	return t
}
