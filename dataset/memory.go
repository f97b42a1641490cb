package dataset

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/kernel"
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

// memory is the origin of a program's numbers. Clean rows are delivered as
// views of them; the others go through blocks, as a file's do.
type memory struct {
	generated
	x       values
	rows    Batch     // the classes, weights, counts and groups of all the rows
	weights []float64 // as they were given, without the counts
	codes   bool      // whether the labels are not all whole numbers
	labels  []table.Word
	counts  []int64 // of each label
	groups  []string
	clean   bool // whether the weights and counts are positive and valid, and each label is a class of its own

	viewed    atomic.Bool    // whether a scan has delivered all the rows as views
	notFinite atomic.Bool    // whether a scan has met a value that is not finite
	gaps      func() []int64 // see [values.countGaps]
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
	l := table.Layout{Names: make([]string, m.x.cols), Header: len(names) > 0, Fields: m.x.cols, Files: 1}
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
	if err := m.x.checkUnchanged(); err != nil {
		return err
	}
	w.block.Advance(start)
	for i := start; i < m.x.rows; i++ {
		if err := w.nextRow(); err != nil {
			return err
		}
		for _, value := range m.x.row(i) {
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

// views delivers batches until one is not finite, unless they may be incomplete, and returns the rows
// delivered. Given [Pass.Finite], it checks a batch only afterwards, and only if that leaves doubt.
func (m *memory) views(
	ctx context.Context, visit func(*Batch) error, finite func() bool, incomplete bool,
) (done int, err error) {
	if err := m.x.checkUnchanged(); err != nil {
		return 0, err
	}
	step := max(1, viewCells/m.x.cols)
	if finite != nil && m.x.matrix != nil {
		step = max(1, min(uncheckedCells/m.x.cols, uncheckedRows))
	}
	trusted := incomplete || m.viewed.Load() && !m.notFinite.Load()
	var room kernel.Loan
	defer room.Release()
	for done < m.x.rows {
		end := min(done+step, m.x.rows)
		batch := m.rows.Slice(done, end)
		batch.Values, batch.Incomplete = m.x.view(done, end, &room), incomplete
		first := batch.Values
		if finite != nil { // Gaps are seldom rare, so a few rows may spare a visit in vain.
			first = first.View(0, 0, (end-done)/256, m.x.cols)
		}
		if !trusted && !m.check(first) {
			return done, nil
		}
		if err := ctx.Err(); err != nil {
			return done, err
		}
		if err := visit(batch); err != nil {
			return done, err
		}
		if !trusted && finite != nil && !finite() && !m.check(batch.Values) {
			return done, errRescan
		}
		done = end
	}
	m.viewed.Store(true)
	return done, nil
}

// check reports whether a view is finite, and remembers if it is not.
func (m *memory) check(x *matrix.Dense) bool {
	finite := m.x.isFinite(x)
	if !finite {
		m.notFinite.Store(true)
	}
	return finite
}

// scanViews makes a training scan of views. It returns nothing if the rows must go through blocks.
func (m *memory) scanViews(ctx context.Context, visit func(*Batch) error, finite func() bool) (*Report, error) {
	incomplete := m.notFinite.Load()
	if m.labels == nil || incomplete && m.gaps() == nil {
		return nil, nil
	}
	f, _, err := request(&m.layout, &Options{})
	if err != nil {
		return nil, err
	}
	f.Read = int64(m.x.rows)
	for j := range f.Columns {
		if incomplete && j < m.x.cols {
			f.Columns[j].Missing = m.gaps()[j]
		}
		f.Columns[j].Use = f.useOf(j, 0)
	}
	if f.used(roleEmpty) >= 0 {
		return nil, nil
	}
	label := &f.Columns[m.x.cols]
	label.Codes, label.Levels = m.codes, make(map[string]int64, len(m.labels))
	for k, w := range m.labels {
		label.Levels[spell(w)] = m.counts[k]
	}
	if err := f.checkRows(); err != nil {
		return nil, err
	}
	switch done, err := m.views(ctx, visit, finite, incomplete); {
	case err != nil:
		return nil, err
	case done == 0:
		return m.scanViews(ctx, visit, finite)
	case done < m.x.rows:
		return nil, errRescan
	}
	return f.report(), nil
}

// applyViews delivers views under a schema until it meets a value that is not finite. It returns
// the number of rows delivered, which is 0 unless the schema's features are the matrix's columns.
func (m *memory) applyViews(ctx context.Context, a *assembler) (int, error) {
	moved := slices.ContainsFunc(a.runs, func(r run) bool { return r.column != r.feature })
	if len(a.NA) > 0 || moved || a.categories != nil || a.width != m.x.cols {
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
	}, nil, false)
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
