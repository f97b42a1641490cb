package table

import (
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/discern/discern/internal/input"
)

// An Input is a file or a stream that may be read several times, and must
// give the same bytes each time.
type Input struct {
	Name string // for messages

	files  fs.FS // nil for the operating system's
	path   string
	stream *stream   // nil for a regular file
	source io.Reader // what the stream reads, if that was given and can be compared

	mu       sync.Mutex
	size     int64
	first    os.FileInfo // as it was when first read
	checksum *uint32     // of the first complete reading
}

// NewInput checks that path exists among the files, which may be nil for the operating
// system's. It reads nothing yet.
func NewInput(files fs.FS, path string, stdin io.Reader) (*Input, error) {
	if files == nil && input.IsStdin(path) {
		return NewStream("standard input", stdin), nil
	}
	in := &Input{Name: path, files: files, path: path}
	if strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsPrint(r) }) {
		in.Name = strconv.Quote(path)
	}
	info, err := in.stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, Errorf(in.Name, 0, "this is a folder; name the files in it")
	case info.Mode().IsRegular():
		in.size = info.Size()
	default:
		in.stream = &stream{open: in.openFile}
	}
	return in, nil
}

func (in *Input) stat() (fs.FileInfo, error) {
	if in.files != nil {
		return fs.Stat(in.files, in.path)
	}
	return os.Stat(in.path)
}

func (in *Input) openFile() (io.ReadCloser, error) {
	if in.files != nil {
		return in.files.Open(in.path)
	}
	return os.Open(in.path)
}

// NewStream returns the input that r reads.
func NewStream(name string, r io.Reader) *Input {
	open := func() (io.ReadCloser, error) { return io.NopCloser(r), nil }
	in := &Input{Name: name, stream: &stream{open: open}}
	if reflect.ValueOf(r).Comparable() {
		in.source = r
	}
	return in
}

// Same reports whether two inputs are one file or stream, by whatever names.
func (in *Input) Same(other *Input) bool {
	if in.path == "" || other.path == "" {
		return in.source == other.source && in.source != nil
	}
	ours, ourErr := in.stat()
	theirs, theirErr := other.stat()
	return ourErr == nil && theirErr == nil && os.SameFile(ours, theirs)
}

// IsStream reports whether no more than [MaxKept] bytes can be read twice.
func (in *Input) IsStream() bool { return in.stream != nil }

// CheckReplay returns an error if the input can no longer be read from its start.
func (in *Input) CheckReplay() error {
	if in.stream != nil && !in.stream.replayable() {
		return in.tooLong()
	}
	return nil
}

// Size returns the input's length in bytes, if that is known yet.
func (in *Input) Size() (size int64, known bool) {
	if in.stream != nil {
		return in.stream.size()
	}
	return in.size, true
}

// Check returns an error if the file was written since it was first read.
func (in *Input) Check() error {
	if in.stream != nil {
		return nil
	}
	now, err := in.stat()
	if err != nil {
		return err
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.first == nil {
		in.first = now
	}
	if now.Size() != in.first.Size() || !now.ModTime().Equal(in.first.ModTime()) {
		return Changed(in.Name)
	}
	return nil
}

// Changed returns the error for data that differs from one pass to the next.
func Changed(file string) error {
	return Errorf(file, 0, "the data changed while it was being read; work on a copy that nothing else writes")
}

// A reading is one pass over an input's bytes.
type reading struct {
	ctx      context.Context
	in       *Input
	file     io.ReadCloser // nil for a stream
	offset   atomic.Int64  // how far into the input it has come
	checksum uint32
}

func (in *Input) open(ctx context.Context) (r *reading, err error) {
	if err := in.CheckReplay(); err != nil {
		return nil, err
	}
	if err := in.Check(); err != nil {
		return nil, err
	}
	r = &reading{ctx: ctx, in: in}
	if in.stream == nil {
		r.file, err = in.openFile()
	}
	return r, err
}

func (in *Input) tooLong() error {
	return Errorf(in.Name, 0, "this job reads the rows more than once, "+
		"and a stream of over %d MB is not kept; save it as a file", MaxKept>>20)
}

func (r *reading) Read(p []byte) (n int, err error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	if r.file == nil {
		n, err = r.in.stream.readAt(r.ctx, p, r.offset.Load())
		if err == errForgotten {
			err = r.in.tooLong()
		}
	} else {
		n, err = r.file.Read(p)
		r.checksum = crc32.Update(r.checksum, crc32.MakeTable(crc32.Castagnoli), p[:n])
		if err == io.EOF {
			err = r.finish()
		}
	}
	r.offset.Add(int64(n))
	return n, err
}

// finish returns io.EOF if the file is what it was on earlier passes.
func (r *reading) finish() error {
	if err := r.in.Check(); err != nil {
		return err
	}
	r.in.mu.Lock()
	defer r.in.mu.Unlock()
	if r.in.checksum == nil {
		r.in.checksum = new(r.checksum)
	} else if *r.in.checksum != r.checksum {
		return Changed(r.in.Name)
	}
	return io.EOF
}

func (r *reading) close() {
	if r.file != nil {
		r.file.Close()
	}
}

// An inflater reads gzip, and words its errors for users.
type inflater struct {
	name       string
	compressed io.Reader
	plain      *gzip.Reader
}

func (z *inflater) Read(p []byte) (n int, err error) {
	if z.plain == nil {
		z.plain, err = gzip.NewReader(z.compressed)
	}
	if err == nil {
		n, err = z.plain.Read(p)
	}
	switch {
	case err == io.ErrUnexpectedEOF:
		err = Errorf(z.name, 0, "the gzip data is cut short")
	case err == gzip.ErrChecksum || err == gzip.ErrHeader || errors.As(err, new(flate.CorruptInputError)):
		err = Errorf(z.name, 0, "the gzip data is damaged (%v)", err)
	}
	return n, err
}

// fill reads until p is full or r has ended, which it reports as io.EOF.
// Unlike io.ReadFull it leaves io.ErrUnexpectedEOF to mean that r failed.
func fill(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Read(p[n:])
		n += more
	}
	return n, err
}

func unlessEOF(err error) error {
	if err == io.EOF {
		return nil
	}
	return err
}
