package stats

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// blockRows is how many rows of a class are summarised at a time: enough to
// hide the cost of a merge, and few enough to stay in cache.
const blockRows = 512

// An arrival is new rows for one class. They queue behind the rows it holds.
type arrival struct {
	to     *tally
	rows   *matrix.Dense
	index  []int32   // which of rows
	weight []float64 // by row of rows; nil means 1

	blocks int // whole blocks to fold from the front of the queue
	turn   int // the block whose sums are merged next
}

// absorb folds every whole block of each queue into its class, and holds the
// rest back. Blocks are summarised side by side but merged in their order. It
// reports whether it saw the new rows to be finite.
func absorb(arrivals []arrival) (finite bool) {
	type task struct {
		*arrival
		block int
	}
	var tasks []task
	work := 0.0
	for i := range arrivals {
		a := &arrivals[i]
		if len(a.index) == 0 {
			continue
		}
		columns, queued := a.rows.Cols(), len(a.to.weights)+len(a.index)
		if a.to.folded.count > 0 || queued > columns {
			a.blocks = queued / blockRows
		}
		for block := range max(a.blocks, 1) {
			tasks = append(tasks, task{a, block})
		}
		work += float64(columns) * (float64(a.blocks*blockRows)*float64(columns) + 30*float64(len(a.index)))
	}
	// Blocks of one number come from the same stretch of memory.
	slices.SortStableFunc(tasks, func(a, b task) int { return a.block - b.block })
	turns := sync.NewCond(new(sync.Mutex))
	var doubt atomic.Bool
	parallel.IfWorth(len(tasks), work, func(i int) {
		t := tasks[i]
		if t.blocks > 0 && !t.fold(t.block, turns) {
			doubt.Store(true)
		}
		if t.block >= t.blocks-1 && !t.holdRest() {
			doubt.Store(true)
		}
	})
	return !doubt.Load()
}

// fold summarises one block of the queue and merges it when its turn comes.
func (a *arrival) fold(block int, turns *sync.Cond) (finite bool) {
	b := newBlock(blockRows, a.rows.Cols())
	defer b.release()
	finite = b.fill(a, block*blockRows)
	summary := b.summarise()

	turns.L.Lock()
	for a.turn != block {
		turns.Wait()
	}
	turns.L.Unlock()
	a.to.folded.merge(summary)
	turns.L.Lock()
	a.turn++
	turns.L.Unlock()
	turns.Broadcast()
	return finite
}

// holdRest leaves in the class the rows of the queue that no block took.
func (a *arrival) holdRest() (finite bool) {
	t, columns := a.to, a.rows.Cols()
	old := min(a.blocks*blockRows, len(t.weights))
	rest := a.index[a.blocks*blockRows-old:]
	t.held = slices.Grow(t.held[:copy(t.held, t.held[old*columns:])], len(rest)*columns)
	t.weights = slices.Grow(t.weights[:copy(t.weights, t.weights[old:])], len(rest))
	kept := len(t.held)
	t.held = t.held[:kept+len(rest)*columns]
	finite = matrix.Standardize(matrix.FromSlice(len(rest), columns, t.held[kept:]), a.rows, rest, nil, nil)
	for _, i := range rest {
		t.weights = append(t.weights, a.weightOf(i))
	}
	t.recount()
	return finite
}

func (a *arrival) weightOf(row int32) float64 {
	if a.weight == nil {
		return 1
	}
	return a.weight[row]
}

// A block is borrowed room for summarising some rows of one class.
type block struct {
	rows    matrix.Dense // less origin
	origin  []float64    // the first row, so that a constant column is exactly zero
	weights []float64    // nil for a whole block of weight 1
	scatter matrix.Dense
	result  sums
	loans   [2]matrix.Loan
}

func newBlock(rows, columns int) *block {
	b := new(block)
	var room, weights matrix.Dense
	room, b.loans[0] = matrix.Borrow(rows+columns+2, columns)
	weights, b.loans[1] = matrix.Borrow(1, rows)
	b.rows, b.scatter = *room.View(0, 0, rows, columns), *room.View(rows, 0, columns, columns)
	b.origin, b.result.mean, b.weights = room.Row(rows+columns), room.Row(rows+columns+1), weights.Row(0)
	return b
}

func (b *block) release() {
	b.loans[0].Release()
	b.loans[1].Release()
}

// fill copies rows from a's queue, starting at the given place in it. It reports
// whether the copies of the new rows are finite.
func (b *block) fill(a *arrival, start int) (finite bool) {
	rows, columns := b.rows.Rows(), b.rows.Cols()
	held := a.to.heldRows(columns)
	old := min(max(held.Rows()-start, 0), rows)
	if old > 0 {
		copy(b.origin, held.Row(start))
		copy(b.weights, a.to.weights[start:])
		matrix.Standardize(b.rows.View(0, 0, old, columns), held.View(start, 0, old, columns), nil, b.origin, nil)
	}
	if old == rows {
		return true
	}
	index := a.index[start+old-held.Rows():][:rows-old]
	if old == 0 {
		copy(b.origin, a.rows.Row(int(index[0])))
	}
	if old == 0 && a.weight == nil {
		b.weights = nil
	} else {
		for i, row := range index {
			b.weights[old+i] = a.weightOf(row)
		}
	}
	return matrix.Standardize(b.rows.View(old, 0, rows-old, columns), a.rows, index, b.origin, nil)
}

// summarise returns the block's sums, which last until it is released.
func (b *block) summarise() *sums {
	b.result.totals = centre(&b.rows, b.weights, b.result.mean)
	matrix.Axpy(1, b.origin, b.result.mean)
	matrix.RankUpdate(&b.scatter, 1, &b.rows, matrix.Transposed, 0)
	b.result.scatter = &b.scatter
	return &b.result
}

var ones = slices.Repeat([]float64{1}, blockRows)

// centre finds the rows' mean and turns each row x into √w·(x - mean). Nil weights
// are those of a whole block of weight 1.
func centre(rows *matrix.Dense, weights, mean []float64) totals {
	t, factors := totals{blockRows, blockRows, blockRows}, ones
	if weights != nil {
		t, factors = totalsOf(weights), weights
	}
	matrix.Product(rowMatrix(mean), 1/t.weight, rowMatrix(factors), matrix.Plain, rows, matrix.Plain, 0)
	matrix.Standardize(rows, rows, nil, mean, nil)
	for i, w := range weights {
		if w != 1 {
			rowMatrix(rows.Row(i)).Scale(math.Sqrt(w))
		}
	}
	return t
}
