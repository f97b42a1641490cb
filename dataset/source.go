package dataset

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/input"
	"github.com/discern/discern/internal/note"
)

// An Error says what is wrong with the data. Its fields File, Line (or Row,
// for data without lines) and Column say where, as far as that is one place,
// and Problem says what.
type Error = table.Error

// A Note says what the library did on the caller's behalf. Its Kind is "read", "left_out",
// "assumed", "missing", "wild", "unknown", "regularised", "separation", "reduced",
// "calibrated", "sampled" or "withheld".
// Text is a sentence; Columns and Classes name what it is about; and Option names the
// option that bears on it, such as "Options.Features".
type Note = note.Note

// An OptionError is in the chain of each error, from any of Discern's packages, that an
// option causes or settles. Its field Option names that, as in "Spec.Shrink".
type OptionError = note.OptionError

// A Source is a table that can be scanned any number of times. It holds no
// open file between scans, and is safe for concurrent use.
type Source struct {
	options Options
	origin  origin
	plan    atomic.Pointer[plan]
	cache   atomic.Pointer[parsed] // of small files
}

// An origin is where a source's rows come from: files, a matrix or a function.
type origin interface {
	// read makes one pass for a source. It returns table.ErrLimit if it stopped early.
	read(ctx context.Context, s *Source, p pass) error
	// fixed returns what is known of the columns before a pass.
	fixed() table.Layout
}

// A pass is a request to read an origin from its start.
type pass struct {
	survey bool  // whether it is only to learn the columns
	limit  int64 // about how many bytes to read; 0 for all
	// prepare is called before the first block, unless there is nothing to read.
	prepare func(*table.Layout) ([]table.Mode, error)
	visit   func(*table.Block) error
}

// Open returns the table in a file or a folder of parts, or on standard input if path is "-". It
// checks that the file exists, and reads nothing until [Source.Scan].
func Open(path string, o Options) (*Source, error) { return OpenAll([]string{path}, o) }

// OpenFS is [Open] for a file of a file system, such as an embedded one. A file of
// labels is looked up there too.
func OpenFS(files fs.FS, path string, o Options) (*Source, error) {
	o.files = files
	return Open(path, o)
}

// FromReader returns the table that r reads, in any format that [Open] knows. As with a
// pipe, only one of up to 32 MB can be scanned twice, as a comparison needs. A scan that ends
// early does not wait for a read of r that is under way, since that might block.
func FromReader(r io.Reader, o Options) (*Source, error) {
	const name = "the stream"
	if r == nil {
		return nil, errors.New("no reader was given")
	}
	streams := map[string]io.Reader{name: r}
	maps.Copy(streams, o.Streams)
	o.Streams = streams
	return Open(name, o)
}

// OpenAll is [Open] for several files with the same columns, read as one.
func OpenAll(paths []string, o Options) (*Source, error) {
	paths, err := o.parts(paths)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, errors.New("no data file was given")
	}
	all := slices.Clone(paths)
	if o.Labels != "" {
		all = append(all, o.Labels)
	}
	var inputs []*table.Input
	for i, path := range all {
		if input.IsStdin(path) && slices.ContainsFunc(all[:i], input.IsStdin) {
			return nil, errors.New("standard input can be given only once")
		}
		in, err := o.input(path)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, in)
	}
	return newSource(&files{inputs: inputs, data: inputs[:len(paths)]}, o)
}

func newSource(rows origin, o Options) (*Source, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	return &Source{options: o, origin: rows}, nil
}

// Under returns the same data, read as with [Options.Schema].
func (s *Source) Under(schema *Schema) (*Source, error) {
	if schema == nil {
		return nil, errors.New("no schema was given")
	}
	o := s.options
	o.Schema, o.Shard, o.joins = schema, false, nil
	return newSource(s.origin, o)
}

// Grouped reports whether batches will have groups.
func (s *Source) Grouped() bool { return s.options.Group != "" || s.origin.fixed().Group > 0 }

// Counted reports whether batches will have counts.
func (s *Source) Counted() bool { return s.options.Count != "" || s.origin.fixed().Count > 0 }

// files returns the files that the source reads, which may be none.
func (s *Source) files() *files {
	f, _ := s.origin.(*files)
	return cmp.Or(f, new(files))
}

// Overlap returns the name of a file of rows that both sources read, or "".
func (s *Source) Overlap(other *Source) string {
	for _, in := range s.files().data {
		if slices.ContainsFunc(other.files().data, in.Same) {
			return in.Name
		}
	}
	return ""
}

// InMemory reports whether the rows are those of [FromMatrix] or [FromRows].
func (s *Source) InMemory() bool {
	_, inMemory := s.origin.(*memory)
	return inMemory
}

// Streamed reports whether the rows come through a pipe, so that only a small
// table can be scanned twice.
func (s *Source) Streamed() bool {
	return slices.ContainsFunc(s.files().inputs, (*table.Input).IsStream)
}

// CheckReplay returns an error once so much of a stream has passed that it cannot be
// scanned again. A job that needs two scans can call it to give up early.
func (s *Source) CheckReplay() error {
	for _, in := range s.files().inputs {
		if err := in.CheckReplay(); err != nil {
			return err
		}
	}
	return nil
}
