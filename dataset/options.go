package dataset

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
)

// Header says whether a delimited file's first row names its columns.
type Header int

// The choices of Header.
const (
	HeaderAuto Header = iota // find out
	HeaderYes
	HeaderNo
)

// Options say how to read a table. The zero value finds everything out.
//
// A column is given by its name, in any letter case, or by its number from 1.
// A list of columns may also hold ranges of numbers, such as "3-7".
type Options struct {
	Label  string // the column of labels; with Labels, a column of that file
	Labels string // a file of labels: one for each row, or for each id if both files have ids
	Weight string // the column of row weights, which are relative: only their ratios matter
	Count  string // the column that says how many cases each row stands for
	Group  string // the column whose equal values mark rows that belong together

	Features    []string // the only columns to use, whatever they look like
	Ignore      []string // columns not to use
	Categorical []string // columns to use as categories, though they may hold numbers
	Keep        []string // columns whose text is handed through in [Batch.Kept]

	NA []string // values that mean "missing", besides the usual ones

	// DropMissing leaves out each training row that lacks a number. By default it is
	// delivered with NaN there, for the fit to fill in.
	DropMissing bool

	MatchCase bool // keep apart labels and categories that differ in letter case or a final period

	Separator string // one character, or "tab", "space", "comma", "semicolon" or "pipe"
	Header    Header
	Skip      int // lines to pass over at the start of each file

	Decimal   string // the decimal mark, "point" or "comma", which settles what "1,234" is
	Transpose bool   // the samples are in columns, and each row is a feature
	Sheet     string // of a workbook, by name or by number from 1; other formats pass this over

	// Schema reads the table for an existing model. Every row is delivered,
	// with the schema's features and classes, and the label is optional.
	// Features, Ignore, Categorical and MatchCase then have no effect.
	Schema *Schema

	// OptionalWeights lets the table lack the columns that Weight and Count name,
	// as a test file may.
	OptionalWeights bool

	// Shard reads one part of a larger table, whose reports go to [Merge]. Only
	// dates and free text are left out for their values, and the part may be empty
	// or have one class. With Schema, the schema gives only the columns and their kinds.
	Shard bool

	Stdin    io.Reader               // what the path "-" reads; os.Stdin if nil
	Streams  map[string]io.Reader    // what other paths read, in place of the files of those names
	Progress func(done, total int64) // called during a Scan, in bytes; total is 0 if unknown

	files fs.FS    // where paths are looked up; nil for the operating system
	joins *profile // of the rows that a shard is to join
}

// input returns what a path stands for.
func (o *Options) input(path string) (*table.Input, error) {
	if stream := o.Streams[path]; stream != nil {
		return table.NewStream(path, stream), nil
	}
	return table.NewInput(o.files, path, cmp.Or[io.Reader](o.Stdin, os.Stdin))
}

// markers returns every value that the options add to the usual missing ones.
func (o *Options) markers() []string {
	if o.Schema == nil {
		return o.NA
	}
	return union(o.Schema.NA, o.NA)
}

// applies reports whether the table is read for a model, and not for training.
func (o *Options) applies() bool { return o.Schema != nil && !o.Shard }

// Check reports what is wrong with the options, whatever the data.
func (o *Options) Check() error {
	switch _, ok := o.separator(); {
	case !ok:
		return note.Errorf("Options.Separator %s is not tab, space, "+
			"or one ASCII character that is no part of a number or a quote", phrase.Quote(o.Separator))
	case o.Decimal != "" && o.decimalMark() == 0:
		return note.Errorf("Options.Decimal %s is not point or comma", phrase.Quote(o.Decimal))
	case o.Skip < 0:
		return note.Errorf("Options.Skip is negative")
	case o.Schema != nil:
		return o.Schema.Check()
	}
	return nil
}

// reading returns what the options tell a file's reader. They must have been checked.
func (o *Options) reading() table.Options {
	t := table.Options{
		Skip: o.Skip, Markers: table.NewMarkers(o.markers()),
		Header: o.Header == HeaderYes, NoHeader: o.Header == HeaderNo,
		Decimal: o.decimalMark(), Transpose: o.Transpose, Sheet: o.Sheet,
	}
	t.Separator, _ = o.separator()
	if s := o.Schema; s != nil {
		t.Names, t.Headerless = []string{}, !s.Header || s.Commented
		if s.Header {
			t.Names = s.names()
		}
		t.Classes, t.Indices = s.Classes, len(s.Inputs)
		t.Widths = []int{s.Fields, s.unlabelledFields(), len(s.Inputs)}
		if s.Sparse {
			t.Indices, t.BaseKnown, t.ZeroBased = s.Fields-1, true, s.ZeroBased
		}
	}
	return t
}

// decimalMark returns the character that Decimal stands for, or 0.
func (o *Options) decimalMark() byte {
	return map[string]byte{"point": '.', ".": '.', "comma": ',', ",": ','}[strings.ToLower(o.Decimal)]
}

var separators = map[string]byte{
	"": 0, "tab": '\t', `\t`: '\t', "space": ' ', "spaces": ' ', "comma": ',', "semicolon": ';', "pipe": '|',
}

// separator returns the character that Separator stands for, which is 0 if it is to be found out.
func (o *Options) separator() (c byte, ok bool) {
	if len(o.Separator) == 1 {
		return o.Separator[0], table.CanSeparate(o.Separator[0])
	}
	c, ok = separators[strings.ToLower(o.Separator)]
	return c, ok
}
