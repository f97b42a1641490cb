package dataset

import (
	"maps"
	"math"

	"github.com/discern/discern/dataset/internal/table"
)

const (
	maxWatched   = 16      // columns
	maxSightings = 1 << 15 // for each column
)

// A recurrence says how the ids in a column recur among the rows that were delivered.
type recurrence struct {
	distinct    float64 // estimated, if there are very many
	blank       int64   // rows with no id
	consecutive bool    // whether the ids are integers that fill half of their range or more

	recurs        bool
	inRuns        bool // on adjacent rows of one class and file
	withinPart    bool // on any rows of one class and file
	acrossClasses bool
}

// A sighting is an id in a class and a file.
type sighting struct {
	hash        uint64
	class, file int32
}

// An idWatcher finds a column's recurrence in bounded memory. It remembers the ids whose
// hashes start with some zero bits, and asks for one more whenever those are too many.
type idWatcher struct {
	recurrence
	column    int
	seen      map[sighting]struct{}
	zeros     int
	last      sighting
	file      string // that of last
	low, high float64
	text      bool // whether any id is not an integer
}

// watchIDs returns a watcher for each column that is an id, or whose name suggests one.
func (f *profile) watchIDs() (watchers []*idWatcher) {
	for j := 0; j < len(f.Columns) && len(watchers) < maxWatched && !f.Shard; j++ {
		c := &f.Columns[j]
		if c.Use == roleID || c.Asked == undecided && c.Sampled && isSubjectName(c.Name) {
			watchers = append(watchers, &idWatcher{
				column: j, seen: map[sighting]struct{}{}, low: math.Inf(1), high: math.Inf(-1),
			})
		}
	}
	return watchers
}

// add takes in some rows of a block, with their classes.
func (w *idWatcher) add(b *table.Block, rows, classes []int32) {
	file := w.last.file
	if b.File() != w.file {
		file, w.file = file+1, b.File()
		w.last = sighting{file: file}
	}
	for k, i := range rows {
		id := b.Key(int(i), w.column)
		if math.IsNaN(id) {
			w.blank++
			continue
		}
		w.low, w.high, w.text = min(w.low, id), max(w.high, id), w.text || !isWhole(id)
		s := sighting{scramble(math.Float64bits(id)), classes[k], file}
		w.inRuns = w.inRuns || s == w.last
		w.last = s
		if s.hash>>(64-w.zeros) == 0 {
			w.remember(s)
		}
	}
}

func (w *idWatcher) remember(s sighting) {
	known := len(w.seen)
	w.seen[s] = struct{}{}
	w.withinPart = w.withinPart || len(w.seen) == known
	for len(w.seen) > maxSightings && w.zeros < 64 {
		w.zeros++
		maps.DeleteFunc(w.seen, func(s sighting, _ struct{}) bool { return s.hash>>(64-w.zeros) != 0 })
	}
}

// finish returns what was found.
func (w *idWatcher) finish() *recurrence {
	r, classes := w.recurrence, make(map[uint64]int32, len(w.seen))
	for s := range w.seen {
		class, again := classes[s.hash]
		r.acrossClasses = r.acrossClasses || again && class != s.class
		classes[s.hash] = s.class
	}
	r.withinPart = r.withinPart || r.inRuns
	r.recurs = r.withinPart || len(classes) < len(w.seen)
	r.distinct = math.Ldexp(float64(len(classes)), w.zeros)
	r.consecutive = !w.text && w.high-w.low < 2*r.distinct
	return &r
}
