package dataset

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
)

// cacheSize is how many bytes of parsed rows are kept for later passes.
const cacheSize = 32 << 20

// files is the origin of rows that are in files or streams.
type files struct {
	inputs []*table.Input // the data, and then the file of labels if there is one
	data   []*table.Input

	// What earlier passes have found.
	mayTranspose, transposed atomic.Bool // whether the samples could be in columns, and are
	zeroBased                atomic.Bool // whether an index 0 came late in a LIBSVM file
}

// parsed is the whole of a small table.
type parsed struct {
	layout table.Layout
	modes  []table.Mode
	blocks []*table.Block
	size   int
}

func (f *files) fixed() table.Layout { return table.Layout{} }

// size returns the data's length in bytes, or 0 if that is not known.
func (f *files) size() (total int64) {
	for _, in := range f.data {
		size, known := in.Size()
		if !known {
			return 0
		}
		total += size
	}
	return total
}

func (f *files) read(ctx context.Context, s *Source, p pass) error {
	if done, err := f.readCache(ctx, s.cache.Load(), p); done || err != nil {
		return err
	}
	r := &filePass{files: f, pass: p, options: &s.options, total: f.size()}
	r.caching = !p.survey && r.total > 0 && r.total <= cacheSize
	if len(f.inputs) > len(f.data) {
		var err error
		r.labels, err = openLabels(ctx, f.inputs[len(f.data)], r.options)
		if err != nil {
			return err
		}
		defer r.labels.close()
	}
	for _, in := range f.data {
		if err := r.readFile(ctx, in); err != nil {
			return err
		}
	}
	if r.modes == nil && !s.options.Shard && s.options.Schema == nil {
		return table.Errorf(f.data[0].Name, 0, "the file is empty")
	}
	if r.labels != nil {
		if err := r.labels.finish(); err != nil {
			return err
		}
	}
	if r.caching && r.modes != nil {
		s.cache.Store(&r.parsed)
	}
	return nil
}

// readCache makes the pass from memory if it can.
func (f *files) readCache(ctx context.Context, cache *parsed, p pass) (done bool, err error) {
	if cache == nil {
		return false, nil
	}
	for _, in := range f.inputs {
		if err := in.Check(); err != nil {
			return false, err
		}
	}
	if modes, err := p.prepare(&cache.layout); err != nil || !slices.Equal(modes, cache.modes) {
		return false, err
	}
	for _, b := range cache.blocks {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if err := p.visit(b); err != nil {
			return false, err
		}
	}
	return true, nil
}

// A filePass is one pass over the files.
type filePass struct {
	*files
	pass
	parsed
	options     *Options
	first       table.Layout // of the first file, without the column of a file of labels
	labels      *labelFile
	caching     bool
	done, total int64 // bytes
	rows        int64 // so far, with the empty ones
}

// reading returns what the next file's reader is to be told.
func (r *filePass) reading() table.Options {
	reading := r.options.reading()
	reading.Transpose = reading.Transpose || r.transposed.Load()
	if r.modes != nil && r.options.Schema == nil {
		reading.Widths, reading.BaseKnown, reading.ZeroBased = []int{r.first.Fields}, true, r.first.ZeroBased
		reading.Names, reading.Headerless = []string{}, !r.first.Header || r.first.Commented
		if r.first.Header {
			reading.Names = r.first.Names
		}
	}
	if r.zeroBased.Load() && r.options.Schema == nil {
		reading.BaseKnown, reading.ZeroBased, reading.Rebased = true, true, true
	}
	return reading
}

// rebase reports whether err shows that LIBSVM indices start at 0 after all, and if so
// has them read that way from now on.
func (s *Source) rebase(err error) bool {
	return table.IsZeroIndex(err) && s.options.Schema == nil && s.CheckReplay() == nil &&
		!s.files().zeroBased.Swap(true)
}

func (r *filePass) readFile(ctx context.Context, in *table.Input) error {
	open := openerOf(ctx, in, r.reading())
	reader, err := open()
	if err != nil {
		return err
	}
	defer reader.Close()
	if reader.Names == nil {
		return nil // Spark, for one, writes empty parts.
	}
	if r.modes == nil && reader.MayTranspose {
		r.mayTranspose.Store(true)
	}
	modes, order, err := r.admit(&reader.Layout, open)
	if err != nil {
		return err
	}
	if r.labels != nil {
		modes = slices.Clone(modes)
		for _, p := range r.labels.ids {
			id := p.data.index
			if order != nil {
				id = slices.Index(order, id)
			}
			modes[id] = table.Text
		}
	}
	for b, err := range reader.Blocks(modes, r.limit) {
		if err == nil {
			err = r.deliver(b, order)
		}
		if err != nil {
			return err
		}
	}
	size, _ := in.Size()
	r.done += size
	return nil
}

// admit returns the modes of a file's columns and, if they stand in another
// order than the first file's, the place of each.
func (r *filePass) admit(layout *table.Layout, open opener) (modes []table.Mode, order []int, err error) {
	if r.modes == nil {
		r.first, r.layout = *layout, *layout
		r.layout.Files = len(r.data)
		if r.labels != nil {
			if err := r.labels.describe(&r.layout, open); err != nil {
				return nil, nil, err
			}
		}
		r.modes, err = r.prepare(&r.layout)
		return r.modes, nil, err
	}
	modes = slices.Clone(r.modes)
	order, err = align(&r.first, layout)
	if err != nil {
		return nil, nil, err
	}
	for j, name := range uniqueNames(layout.Names) {
		to := j
		if order != nil {
			to = order[j]
			modes[j] = r.modes[to]
		}
		if layout.Percent(j).Differs(r.first.Percent(to)) && modes[j] != table.Skip {
			return nil, nil, table.Errorf(layout.File, 0, "its column %s %s", phrase.Quote(name), mixedPercentages)
		}
	}
	return modes, order, nil
}

const mixedPercentages = `holds percentages as text ("20%" is 20) in one table and as a workbook's cells ` +
	"(20% is 0.2) in another; save them all in one format"

func (r *filePass) deliver(b *table.Block, order []int) error {
	b.Before = r.rows
	r.rows += int64(b.Rows)
	if order != nil {
		b.Permute(order)
	}
	if r.labels != nil {
		if err := r.labels.join(b, r.layout.Label-1); err != nil {
			return err
		}
	}
	if !r.options.applies() {
		b.DropEmpty()
	}
	if b.Rows == 0 {
		return nil
	}
	if r.caching {
		kept, size := b.Keep()
		r.blocks = append(r.blocks, kept)
		r.parsed.size += size
		if r.parsed.size > cacheSize {
			r.caching, r.blocks = false, nil
		}
	}
	if r.options.Progress != nil && r.limit == 0 {
		r.options.Progress(r.done+b.Offset, r.total)
	}
	return r.visit(b)
}

// align returns the place in first of each column of a later file, or nil if
// the order is the same.
func align(first, later *table.Layout) ([]int, error) {
	differs := func(format string, args ...any) error {
		problem := fmt.Sprintf(format, args...)
		return table.Errorf(later.File, 0, "its columns differ from those of %s: %s", first.File, problem)
	}
	switch {
	case first.Sparse != later.Sparse:
		return nil, differs("only one is a LIBSVM file")
	case first.Sparse:
		return nil, nil
	case first.Header && later.Header:
	case len(first.Names) != len(later.Names):
		return nil, differs("%s against %d", phrase.Count(len(later.Names), "column"), len(first.Names))
	default:
		return nil, nil
	}
	wanted, names := uniqueNames(first.Names), uniqueNames(later.Names)
	order, spare := locate(wanted, names)
	if j := slices.Index(order, -1); j >= 0 {
		return nil, differs("it adds %s", phrase.Quote(names[j]))
	}
	if len(spare) > 0 {
		return nil, differs("it lacks %s", phrase.List(spare))
	}
	if slices.IsSorted(order) {
		return nil, nil
	}
	return order, nil
}
