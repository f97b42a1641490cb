package dataset

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// The most values and rows in a batch that is a view of a matrix. One that is
// checked first should stay in cache until it is visited. Otherwise, the longer it
// is, the fewer rows a visitor must copy to carry them over to the next.
const (
	viewCells      = 2 << 20
	uncheckedCells = 32 << 20
	uncheckedRows  = 1 << 18
)

// memory is the origin of rows that are in a matrix. Clean rows are delivered as
// views of it; the others go through blocks, as a file's do.
type memory struct {
	generated
	x       *matrix.Dense
	rows    Batch     // the classes, weights, counts and groups of all the rows
	weights []float64 // as they were given, without the counts
	codes   bool      // whether the labels are not all whole numbers
	labels  []table.Word
	counts  []int64 // of each label
	groups  []string
	clean   bool // whether the weights and counts are positive and valid, and each label is a class of its own

	finite, notFinite atomic.Bool // what a scan has shown x to be
}

// cleanMemory returns the matrix that a source reads, if it may be delivered as views, or else nil.
func (s *Source) cleanMemory() *memory {
	if m, ok := s.origin.(*memory); ok && m.clean && !s.options.Shard {
		return m
	}
	return nil
}

// describe lays out the matrix's columns, and after them the label, the weight, the count and the group.
func (m *memory) describe(names []string) {
	l := table.Layout{Names: make([]string, m.x.Cols()), Header: len(names) > 0, Fields: m.x.Cols(), Files: 1}
	copy(l.Names, names)
	l.Distinct = [][]string{make([]string, len(m.labels))}
	for k, w := range m.labels {
		l.Distinct[0][k] = w.Text
	}
	l.Label = l.AddColumn(m.labels != nil, "label")
	l.Weight = l.AddColumn(m.weights != nil, "weight")
	l.Count = l.AddColumn(m.rows.Count != nil, "count")
	l.Group = l.AddColumn(m.groups != nil, "group")
	m.layout = l
	m.write = func(_ context.Context, w *rowWriter) error { return m.writeFrom(w, 0) }
}

// writeFrom writes the rows from the given one on.
func (m *memory) writeFrom(w *rowWriter, start int) error {
	w.block.Advance(start)
	for i := start; i < m.x.Rows(); i++ {
		if err := w.nextRow(); err != nil {
			return err
		}
		for _, value := range m.x.Row(i) {
			w.number(value)
		}
		if m.labels != nil {
			w.word(m.labels[m.rows.Class[i]])
		}
		if m.weights != nil {
			w.number(m.weights[i])
		}
		if m.rows.Count != nil {
			w.number(m.rows.Count[i])
		}
		if m.groups != nil {
			w.word(table.Markers{}.ReadName(m.groups[i]))
		}
	}
	return nil
}

// views delivers batches until one is not finite, and returns the rows delivered.
// Given [Pass.Finite], it checks a batch only afterwards, and only if that leaves doubt.
func (m *memory) views(ctx context.Context, visit func(*Batch) error, finite func() bool) (done int, err error) {
	step := max(1, viewCells/m.x.Cols())
	if finite != nil {
		step = max(1, min(uncheckedCells/m.x.Cols(), uncheckedRows))
	}
	for done < m.x.Rows() {
		end := min(done+step, m.x.Rows())
		batch := m.rows.Slice(done, end)
		batch.Values = m.x.View(done, 0, end-done, m.x.Cols())
		if finite == nil && !m.check(batch.Values) {
			return done, nil
		}
		if err := ctx.Err(); err != nil {
			return done, err
		}
		if err := visit(batch); err != nil {
			return done, err
		}
		if finite != nil && !finite() && !m.check(batch.Values) {
			return done, errRescan
		}
		done = end
	}
	m.finite.Store(true)
	return done, nil
}

// check reports whether a view of the matrix is finite, and remembers if it is not.
func (m *memory) check(x *matrix.Dense) bool {
	if m.finite.Load() {
		return true
	}
	var failed atomic.Bool
	parallel.Ranges(x.Rows(), max(1, table.BlockCells/x.Cols()), func(lo, hi int) {
		if !x.View(lo, 0, hi-lo, x.Cols()).Finite() {
			failed.Store(true)
			m.notFinite.Store(true)
		}
	})
	return !failed.Load()
}

// scanViews makes a training scan of views. It returns nothing if the rows must go through blocks.
func (m *memory) scanViews(ctx context.Context, visit func(*Batch) error, finite func() bool) (*Report, error) {
	if m.labels == nil || m.notFinite.Load() {
		return nil, nil
	}
	f, _, err := request(&m.layout, &Options{})
	if err != nil {
		return nil, err
	}
	f.Read = int64(m.x.Rows())
	for j := range f.Columns {
		f.Columns[j].Use = f.useOf(j, 0)
	}
	label := &f.Columns[m.x.Cols()]
	label.Codes, label.Levels = m.codes, make(map[string]int64, len(m.labels))
	for k, w := range m.labels {
		label.Levels[spell(w)] = m.counts[k]
	}
	if err := f.checkRows(); err != nil {
		return nil, err
	}
	switch done, err := m.views(ctx, visit, finite); {
	case err != nil || done == 0:
		return nil, err
	case done < m.x.Rows():
		return nil, errRescan
	}
	return f.report(), nil
}

// applyViews delivers views under a schema until it meets a value that is not finite. It returns
// the number of rows delivered, which is 0 unless the schema's features are the matrix's columns.
func (m *memory) applyViews(ctx context.Context, a *assembler) (int, error) {
	moved := slices.ContainsFunc(a.runs, func(r run) bool { return r.column != r.feature })
	if len(a.NA) > 0 || moved || a.categories != nil || a.width != m.x.Cols() {
		return 0, nil
	}
	spellings := make([]*spelled, len(m.labels))
	for k, w := range m.labels {
		spellings[k], _ = a.label.lookup(w)
	}
	var classes []int32
	var labels []string
	return m.views(ctx, func(b *Batch) error {
		classes, labels = classes[:0], labels[:0]
		for _, k := range b.Class {
			spellings[k].rows++
			classes = append(classes, a.classOf(spellings[k]))
			labels = append(labels, m.labels[k].Text)
		}
		for len(classes) < b.Values.Rows() {
			classes = append(classes, -1)
		}
		b.Class, b.Label = classes, labels
		if a.blanks != nil {
			b.Values = a.blanked(b.Values)
		}
		a.Read += int64(len(classes))
		return a.visit(b)
	}, nil)
}

// blanked returns a copy of x with NaN for the features that are not read.
func (a *assembler) blanked(x *matrix.Dense) *matrix.Dense {
	size := x.Rows() * x.Cols()
	a.values = slices.Grow(a.values[:0], size)[:size]
	y := matrix.FromSlice(x.Rows(), x.Cols(), a.values)
	parallel.Ranges(x.Rows(), max(1, table.BlockCells/x.Cols()), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			row := y.Row(i)
			copy(row, x.Row(i))
			for _, feature := range a.blanks {
				row[feature] = math.NaN()
			}
		}
	})
	return y
}
