// Package table reads files of rows and columns into blocks of numbers and
// words. It knows the formats (delimited text, workbooks, ARFF, LIBSVM and npy,
// plain or gzipped) and nothing of what the columns are for.
//
// One goroutine cuts the file into pieces that depend on its bytes alone,
// others parse the pieces, and the caller receives them in order.
package table

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/discern/discern/internal/note"
)

// Limits on what is read.
const (
	MaxColumns = 1 << 19
	MaxLine    = 32 << 20 // bytes in a line, or in a row with quoted line ends
	MaxKept    = 32 << 20 // bytes of a stream that are kept to be read again
)

// An Error says what is wrong with the data, and where.
type Error struct {
	File    string // empty for data in memory
	Line    int64  // from 1; 0 if the problem is not on one line
	Row     int64  // from 1, for data that has no lines; otherwise 0
	Column  string // as messages name it; empty if the problem is not in one column
	Problem string

	zeroIndex bool // whether it is an index 0 in a LIBSVM file that was taken to be one-based
}

func (e *Error) Error() string {
	var place []string
	if e.File != "" {
		place = append(place, e.File)
	}
	if e.Line > 0 {
		place = append(place, fmt.Sprint("line ", e.Line))
	}
	if e.Row > 0 {
		place = append(place, fmt.Sprint("row ", e.Row))
	}
	if e.Column != "" {
		place = append(place, e.Column)
	}
	if place == nil {
		return e.Problem
	}
	return strings.Join(place, ", ") + ": " + e.Problem
}

// Unwrap returns an OptionError if an option settles the problem, and otherwise nil.
func (e *Error) Unwrap() error {
	if note.OptionIn(e.Problem) == "" {
		return nil
	}
	return note.Errorf("%s", e.Problem)
}

// Errorf returns an [Error] on a line of a file.
func Errorf(file string, line int64, format string, args ...any) *Error {
	return &Error{File: file, Line: line, Problem: fmt.Sprintf(format, args...)}
}

// Options say what is known of a file before it is read.
type Options struct {
	Separator        byte   // 0 to find out; ' ' for runs of blanks
	Header, NoHeader bool   // neither, to find out
	Skip             int    // lines to pass over first
	Decimal          byte   // the decimal mark, or 0 to find out
	Transpose        bool   // the samples are in columns
	Sheet            string // of a workbook, by name or number; empty for the only one with a table
	Markers          Markers
	Labels           bool // the file holds labels, so a space does not separate

	// What a model, or an earlier file, leads one to expect.
	Names      []string // names that mark a line as the header
	Classes    []string // labels that mark the first line as no header
	Headerless bool     // whether the rows had no header line, so that a first line of numbers is a row
	Widths     []int    // numbers of fields that a row may have
	Indices    int      // if positive, the LIBSVM indices to read; the rest are passed over
	BaseKnown  bool     // whether ZeroBased is known
	ZeroBased  bool     // whether LIBSVM indices start at 0
	Rebased    bool     // whether that is because a late row of these very files has index 0

	// The text is our own writing: of a sheet, or of a table that was transposed.
	sheet, rewritten bool
}

// A Type is what a file declares a column to hold.
type Type string

// The declared types. Most formats declare none.
const (
	Numeric Type = "numeric"
	Nominal Type = "nominal"
	Date    Type = "date"
)

// A Layout describes a file's columns.
type Layout struct {
	File      string
	Names     []string // one for each column, empty where it has no name; nil for an empty file
	Types     []Type   // nil if undeclared
	Header    bool     // whether the file names its columns
	Commented bool     // whether it does so in a comment, which may only look like a header
	Fields    int      // how many columns, from the first, a row writes out by position
	Sparse    bool     // whether later blocks may add columns, which were 0 until then
	ZeroBased bool     // whether a sparse file's indices start at 0
	LabelLast bool     // whether the format's custom is to put the label last

	MayTranspose bool // whether the table's shape suits one whose samples are in columns

	Label, Weight, Count, Group, ID int // columns whose purpose is settled, from 1; 0 for none

	Unused []int // the indices of the columns that the file declares to be no features

	// Distinct holds lists of labels or categories that are declared to differ,
	// however alike they look.
	Distinct [][]string

	Sample  [][]Word    // the first rows of delimited text
	Files   int         // how many files share the layout
	Remarks []note.Note // on what was assumed

	percents map[int]Percent // by column, as the first rows show
}

// AddColumn adds a column if it is wanted. It returns the column's number from 1, or 0.
func (l *Layout) AddColumn(wanted bool, name string) int {
	if !wanted {
		return 0
	}
	l.Names = append(l.Names, name)
	return len(l.Names)
}

// Remark notes something that was assumed.
func (l *Layout) Remark(format string, args ...any) {
	l.Remarks = append(slices.Clip(l.Remarks), note.New(note.Assumed, format, args...))
}

// A Reader reads one file once.
type Reader struct {
	Layout
	format  format
	markers Markers
	source  *reading
	stop    context.CancelFunc
}

// A format cuts a file into blocks and parses them.
type format interface {
	// cut puts the next rows in b.raw, and may widen b. It returns io.EOF after the last.
	cut(b *Block) error
	// parse turns b.raw into cells. It runs on several blocks at once.
	parse(b *Block) error
}

// Open finds the format and columns of in. The reader must be closed.
func Open(ctx context.Context, in *Input, o Options) (*Reader, error) {
	ctx, stop := context.WithCancel(ctx)
	source, err := in.open(ctx)
	if err != nil {
		stop()
		return nil, err
	}
	r := &Reader{File: in.Name, Files: 1, markers: o.Markers, source: source, stop: stop}
	r.format, err = r.recognize(o)
	if err != nil {
		r.Close()
		return nil, err
	}
	if r.Fields == 0 {
		r.Fields = len(r.Names)
	}
	return r, nil
}

// Close releases the file.
func (r *Reader) Close() {
	r.stop()
	r.source.close()
}

func (r *Reader) recognize(o Options) (format, error) {
	content, start, err := peek(r.source)
	if err != nil {
		return nil, err
	}
	file, _ := r.source.file.(*os.File) // Only that can be read at any offset.
	if bytes.HasPrefix(start, []byte("\x1f\x8b")) {
		file = nil
		content, start, err = peek(&inflater{name: r.File, compressed: content})
		if err != nil {
			return nil, err
		}
	}
	if bytes.HasPrefix(start, []byte(npyMagic)) {
		return openNPY(&r.Layout, content, file, o.Transpose)
	}
	if startsWith(start, "PK\x03\x04") {
		return r.openWorkbook(content, file, o)
	}
	if advice := unsupported(r.File, start); advice != "" {
		return nil, Errorf(r.File, 0, "%s", advice)
	}
	return openText(&r.Layout, content, o)
}

// peek returns the first bytes of r, and a reader that still has them.
func peek(r io.Reader) (*bufio.Reader, []byte, error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(512)
	return buffered, start, unlessEOF(err)
}
