package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/input"
	"github.com/discern/discern/model"
)

// tableFlags declares the flags that say how to read a table.
func (j *job) tableFlags() *dataset.Options {
	var before []string
	j.flags.VisitAll(func(f *flag.Flag) { before = append(before, f.Name) })

	o := &dataset.Options{Stdin: j.stdin, Progress: j.bar.stage("reading")}
	j.flags.StringVar(&o.Label, "label", "", "the label is in column `COL`: a name, or a number from 1")
	j.inputFlag(&o.Labels, "labels", "the labels are in a `FILE` of their own")
	list(j, &o.Features, "features", asText, "use only these `COLS`, whatever they look like")
	list(j, &o.Ignore, "ignore", asText, "leave out these `COLS`")
	list(j, &o.Categorical, "categorical", asText, "take these `COLS` as categories, though they hold numbers")
	j.flags.StringVar(&o.Weight, "weight", "", "column `COL` holds each row's weight; only their ratios matter")
	j.flags.StringVar(&o.Count, "count", "", "column `COL` holds how many cases each row stands for")
	list(j, &o.NA, "na", asText, "further `VALUES` that mean missing")
	j.flags.StringVar(&o.Separator, "separator", "", "fields end at `SEP`: a character, or tab or space")
	one(j, &o.Header, "header", asHeader, "whether the first row names the columns: `yes|no`")
	one(j, &o.Skip, "skip", asWhole, "pass over `N` lines at the top of each file")
	one(j, &o.Decimal, "decimal", among("point", "comma"), "the decimal mark, if 1,234 is in doubt: `point|comma`")
	j.flags.StringVar(&o.Sheet, "sheet", "", "read the workbook's sheet `NAME`, or that of a number from 1")
	j.flags.BoolVar(&o.Transpose, "transpose", false, "the samples are in columns, and each row is a feature")
	j.flags.BoolVar(&o.MatchCase, "match-case", false, "keep apart labels that differ in letter case or a final period")

	j.flags.VisitAll(func(f *flag.Flag) {
		if !slices.Contains(before, f.Name) {
			j.reading = append(j.reading, f.Name)
		}
	})
	return o
}

// trainingFlags is tableFlags for a table to learn from.
func (j *job) trainingFlags() *dataset.Options {
	o := j.tableFlags()
	one(j, &o.DropMissing, "missing", func(text string) (bool, error) {
		word, err := among("fill", "drop")(text)
		return word == "drop", err
	}, "fill in a missing number, or leave its row out: `fill|drop` (fill)")
	j.reading = append(j.reading, "missing")
	return o
}

func asHeader(text string) (dataset.Header, error) {
	word, err := among("yes", "no", "auto")(text)
	return map[string]dataset.Header{"yes": dataset.HeaderYes, "no": dataset.HeaderNo}[word], err
}

// inputFlag declares a flag that names a file to read.
func (j *job) inputFlag(path *string, name, usage string) {
	one(j, path, name, func(text string) (string, error) {
		if *path != "" && *path != text {
			return "", errors.New("it takes one file, and was given two")
		}
		j.reads = append(j.reads, text)
		return text, nil
	}, usage)
}

// inputsFlag declares a flag that names several files to read.
func (j *job) inputsFlag(paths *[]string, name, usage string) {
	j.flags.Var(&fileList{value{set: func(path string) error {
		*paths, j.reads = append(*paths, path), append(j.reads, path)
		return nil
	}}}, name, usage)
}

// withParts adds the files in each folder among the paths, since those are read too.
func withParts(paths []string) []string {
	for _, path := range paths {
		entries, _ := os.ReadDir(path)
		for _, e := range entries {
			paths = append(paths, filepath.Join(path, e.Name()))
		}
	}
	return paths
}

// A kind is what a file holds.
type kind string

const (
	tableKind     kind = "a table"
	modelKind     kind = "a model"
	momentsKind   kind = "moments"
	gaussiansKind kind = "Gaussians"
)

var (
	jsonObject = regexp.MustCompile(`^\s*\{\s*"`)
	ownFormat  = regexp.MustCompile(`"format"\s*:\s*"discern-(model|moments)"`)
)

// reader returns a reader at the start of a file. A pipe is opened once, and keeps
// what has been peeked at.
func (j *job) reader(path string) (in *bufio.Reader, close func() error, err error) {
	keep := func() error { return nil }
	if input.IsStdin(path) {
		return j.stdin, keep, nil
	} else if in := j.streams[path]; in != nil {
		return in, keep, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	in = bufio.NewReader(file)
	if !isPipe(path) {
		return in, file.Close, nil
	}
	j.streams[path], j.cleanups = in, append(j.cleanups, file.Close)
	return in, keep, nil
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// kindOf looks at the start of a file. What it cannot open it leaves to the table reader.
func (j *job) kindOf(path string) kind {
	in, close, err := j.reader(path)
	if err != nil {
		return tableKind
	}
	defer close()
	start, _ := in.Peek(in.Size())
	var head []byte
	if text, err := input.Text(bytes.NewReader(start)); err == nil {
		head, _ = io.ReadAll(io.LimitReader(text, 256)) // The start of a gzip file ends in an error.
	}
	switch format := ownFormat.FindSubmatch(head); {
	case !jsonObject.Match(head):
		return tableKind
	case format == nil:
		return gaussiansKind
	case string(format[1]) == "model":
		return modelKind
	}
	return momentsKind
}

// kindOfAll returns what the files hold, which must be one of the wanted kinds,
// and the same for all.
func (j *job) kindOfAll(paths []string, wanted ...kind) (kind, error) {
	first := j.kindOf(paths[0])
	if !slices.Contains(wanted, first) {
		return "", fmt.Errorf("%s holds %s, where this command needs %s", paths[0], first, wanted[0])
	}
	for _, path := range paths[1:] {
		other := first
		if !isPipe(path) { // Its writer may be waiting for the first to be read.
			other = j.kindOf(path)
		}
		if other != first || first == modelKind || first == gaussiansKind {
			return "", fmt.Errorf("%s holds %s and %s holds %s; they cannot be read as one",
				paths[0], first, path, other)
		}
	}
	if set := j.given(j.reading...); first != tableKind && len(set) > 0 {
		return "", usagef("--%s says how to read a table, but %s holds %s", set[0].Name, paths[0], first)
	}
	return first, nil
}

// openTable opens files that must hold a table.
func (j *job) openTable(paths []string, o *dataset.Options) (*dataset.Source, error) {
	if _, err := j.kindOfAll(paths, tableKind); err != nil {
		return nil, err
	}
	return j.open(paths, o)
}

// open opens files that are known to hold a table.
func (j *job) open(paths []string, o *dataset.Options) (*dataset.Source, error) {
	o.Streams = map[string]io.Reader{}
	for path, in := range j.streams {
		o.Streams[path] = in
	}
	if err := o.Check(); err != nil {
		return nil, usagef("%v", err)
	}
	return dataset.OpenAll(paths, *o)
}

// load reads a file, or standard input for "-".
func load[T any](j *job, path string, read func(io.Reader) (T, error)) (value T, err error) {
	in, close, err := j.reader(path)
	if err != nil {
		return value, err
	}
	defer close()
	value, err = read(in)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return value, err
}

// summarize returns the summary of a table, of moments files or of Gaussians.
func (j *job) summarize(ctx context.Context, k kind, paths []string, o *dataset.Options) (*model.Summary, error) {
	switch k {
	case gaussiansKind:
		classes, err := load(j, paths[0], model.ReadGaussians)
		if err != nil {
			return nil, err
		}
		return model.Known(classes, nil), nil
	case momentsKind:
		return j.mergeMoments(paths)
	}
	data, err := j.open(paths, o)
	if err != nil {
		return nil, err
	}
	return model.Summarize(ctx, data)
}

// mergeMoments holds only two summaries at a time, however many files there are.
func (j *job) mergeMoments(paths []string) (*model.Summary, error) {
	all, err := load(j, paths[0], model.LoadSummary)
	for _, path := range paths[1:] {
		if err != nil {
			break
		}
		var next *model.Summary
		next, err = load(j, path, model.LoadSummary)
		if err != nil {
			break
		}
		all, err = model.Merge(all, next)
		if err != nil {
			err = fmt.Errorf("merging %s: %w", path, err)
		}
	}
	return all, err
}
