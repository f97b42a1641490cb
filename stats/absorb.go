package stats

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// An arrival is new rows for one class. They queue behind the rows it holds.
type arrival struct {
	to    *tally
	rows  *matrix.Dense
	index []int32              // which of rows
	mass  func(row int32) mass // nil if each is one case of weight 1

	blocks int // whole blocks to fold from the front of the queue
	turn   int // the block whose sums are merged next
}

// A task is one block of an arrival. One with no whole block has a task too, to hold
// its rows back.
type task struct {
	*arrival
	block int
}

// runValues is about how many values one core takes at a time. Short rows of several
// classes share cache lines, which that core then reads only once.
const runValues = 1 << 17

// absorb folds every whole block of each queue into its class, and holds the
// rest back. Blocks are summarised side by side but merged in their order. It
// reports whether it saw the new rows to be finite.
func absorb(arrivals []arrival) (finite bool) {
	var tasks []task
	work, columns := 0.0, 1
	for i := range arrivals {
		a := &arrivals[i]
		if len(a.index) == 0 {
			continue
		}
		queued := len(a.to.masses) + len(a.index)
		columns = a.rows.Cols()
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
	size := max(1, min(runValues/blockRows/max(columns, 1), len(tasks)/(4*runtime.GOMAXPROCS(0))))
	turns := sync.NewCond(new(sync.Mutex))
	var doubt atomic.Bool
	parallel.IfWorth((len(tasks)+size-1)/size, work, func(i int) {
		if !fold(tasks[i*size:min((i+1)*size, len(tasks))], turns) {
			doubt.Store(true)
		}
	})
	return !doubt.Load()
}

// fold summarises a run of tasks, and then merges each when its turn comes.
func fold(run []task, turns *sync.Cond) (finite bool) {
	finite = true
	summaries, ahead := make([]*block, len(run)), 0
	for i, t := range run {
		if t.blocks == 0 {
			continue
		}
		b := newBlock(blockRows, t.rows.Cols(), t.to.diagonal)
		finite = b.fill(t.arrival, t.block*blockRows) && finite
		b.findModes(t.arrival, t.block*blockRows)
		if t.block < run[len(run)-1].block { // The run will go on to the rows past these.
			first := max(ahead, b.last)
			ahead = min(first+blockRows, t.rows.Rows())
			b.rows.Precede(t.rows.View(first, 0, ahead-first, t.rows.Cols()))
		}
		b.summarise()
		summaries[i] = b
	}
	for i, t := range run {
		if b := summaries[i]; b != nil {
			t.mergeInTurn(b, turns)
			b.release()
		}
		if t.block >= t.blocks-1 {
			finite = t.holdRest() && finite
		}
	}
	return finite
}

func (t task) mergeInTurn(b *block, turns *sync.Cond) {
	turns.L.Lock()
	for t.turn != t.block {
		turns.Wait()
	}
	turns.L.Unlock()
	t.to.folded.merge(&b.result)
	t.to.modes.merge(&b.modes)
	turns.L.Lock()
	t.turn++
	turns.L.Unlock()
	turns.Broadcast()
}

// holdRest leaves in the class the rows of the queue that no block took.
func (a *arrival) holdRest() (finite bool) {
	t, columns := a.to, a.rows.Cols()
	old := min(a.blocks*blockRows, len(t.masses))
	rest := a.index[a.blocks*blockRows-old:]
	t.held = t.held[:copy(t.held, t.held[old*columns:])]
	t.makeRoom(len(rest) * columns)
	t.masses = slices.Grow(t.masses[:copy(t.masses, t.masses[old:])], len(rest))
	kept := len(t.held)
	t.held = t.held[:kept+len(rest)*columns]
	finite = matrix.Standardize(matrix.FromSlice(len(rest), columns, t.held[kept:]), a.rows, rest, nil, nil)
	for _, i := range rest {
		t.masses = append(t.masses, a.massOf(i))
	}
	t.recount()
	return finite
}

func (a *arrival) massOf(row int32) mass {
	if a.mass == nil {
		return mass{weight: 1, count: 1}
	}
	return a.mass(row)
}

// queued returns the row at a place in the queue.
func (a *arrival) queued(place int) []float64 {
	if held := len(a.to.masses); place >= held {
		return a.rows.Row(int(a.index[place-held]))
	}
	return a.to.heldRows(a.rows.Cols()).Row(place)
}
