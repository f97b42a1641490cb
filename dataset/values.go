package dataset

import (
	"errors"
	"math"
	"sync"
	"sync/atomic"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/fingerprint"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// values are a program's numbers, in a matrix or in a slice for each row.
type values struct {
	rows, cols int
	matrix     *matrix.Dense // nil if they are in slices
	slices     [][]float64
	hash       uint64 // of some of the slices, as they were given
}

func matrixValues(x *matrix.Dense) values { return values{rows: x.Rows(), cols: x.Cols(), matrix: x} }

// sliceValues takes rows of one length. It copies a small table, which is then quicker to scan
// again. To copy a large one would take longer than to fit it.
func sliceValues(rows [][]float64) values {
	v := values{rows: len(rows), cols: len(rows[0]), slices: rows}
	if float64(v.rows)*float64(v.cols) <= viewCells {
		return matrixValues(matrix.FromRows(rows))
	}
	v.hash = v.hashSome()
	return v
}

func (v *values) hashSome() (hash uint64) {
	some := max(2, min(256, (1<<16)/v.cols))
	for i := 0; i < v.rows; i += 1 + v.rows/some {
		hash = hash*31 + fingerprint.Row(0, v.slices[i])
	}
	return hash
}

// checkUnchanged catches a program that has used its slices again for other rows.
func (v *values) checkUnchanged() error {
	if v.matrix == nil && v.hashSome() != v.hash {
		return errors.New("the rows have changed since FromRows was given them; " +
			"to use their memory again, give FromMatrix the copy that matrix.FromRows makes")
	}
	return nil
}

func (v *values) row(i int) []float64 {
	if v.matrix == nil {
		return v.slices[i]
	}
	return v.matrix.Row(i)
}

// inBlocks runs body, on all cores, for stretches of so many rows that stay in cache.
func (v *values) inBlocks(rows int, body func(lo, hi int)) {
	parallel.Ranges(rows, max(1, table.BlockCells/v.cols), body)
}

// view returns the rows from first up to end as a matrix. Slices are copied into the room.
func (v *values) view(first, end int, room *kernel.Loan) *matrix.Dense {
	count := end - first
	if v.matrix != nil {
		return v.matrix.View(first, 0, count, v.cols)
	}
	x := matrix.FromSlice(count, v.cols, room.Values(count*v.cols))
	v.inBlocks(count, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(x.Row(i), v.slices[first+i])
		}
	})
	return x
}

// isFinite reports whether all of a view is.
func (v *values) isFinite(x *matrix.Dense) bool {
	var failed atomic.Bool
	v.inBlocks(x.Rows(), func(lo, hi int) {
		if !failed.Load() && !x.View(lo, 0, hi-lo, v.cols).Finite() {
			failed.Store(true)
		}
	})
	return !failed.Load()
}

// countGaps returns how many values each column lacks, or nil if some value is infinite.
func (v *values) countGaps() []int64 {
	var mu sync.Mutex
	var infinite atomic.Bool
	gaps := make([]int64, v.cols)
	v.inBlocks(v.rows, func(lo, hi int) {
		own := make([]int64, v.cols)
		for i := lo; i < hi; i++ {
			for j, x := range v.row(i)[:len(own)] {
				own[j] += int64(kernel.OneIf(math.IsNaN(x)))
				if math.Abs(x) > math.MaxFloat64 {
					infinite.Store(true)
				}
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for j, count := range own {
			gaps[j] += count
		}
	})
	if infinite.Load() {
		return nil
	}
	return gaps
}
