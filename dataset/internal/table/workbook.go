package table

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/dataset/internal/xlsx"
	"github.com/discern/discern/internal/phrase"
)

// openWorkbook opens one sheet as the delimited text that it stands for, with a line for
// each of its rows. The file is nil unless it can be read at any offset.
func (r *Reader) openWorkbook(content io.Reader, file *os.File, o Options) (format, error) {
	archive, size, err := r.archive(content, file)
	if err != nil {
		return nil, err
	}
	ctx := r.source.ctx
	book, err := xlsx.Open(ctx, archive, size)
	if err != nil {
		return nil, inFile(r.File, err)
	}
	found, err := chooseSheet(ctx, book, o)
	if err != nil || found.rows == 0 {
		return nil, inFile(r.File, err)
	}
	if len(book.Sheets) > 1 && o.Sheet == "" {
		r.Remark("Read the sheet %s of %s (Options.Sheet chooses another).", phrase.Quote(found.Name), r.File)
	}
	if found.kinds[xlsx.Uncalculated] {
		r.Remark("Some formulas in %s have no stored result, and count as missing; "+
			"open it in a spreadsheet program and save it, to have them calculated.", r.File)
	}
	if found.kinds[xlsx.Percent] {
		r.Remark("Read the percentages in %s as they are stored, so 20%% is 0.2.", r.File)
	}
	for column := range found.percents {
		r.setPercent(column-found.left, OfOne)
	}
	w := &sheetWriter{sheetStart: found, file: r.File, rows: book.Rows(ctx, found.Sheet)}
	o.Separator, o.sheet = ',', true
	return openText(&r.Layout, &lineReader{next: w.appendRow}, o)
}

// archive returns the file's bytes for reading at any offset.
func (r *Reader) archive(content io.Reader, file *os.File) (_ io.ReaderAt, size int64, err error) {
	if file != nil {
		size, _ = r.source.in.Size()
		return watchedFile{file, r.source}, size, nil
	}
	data, err := io.ReadAll(io.LimitReader(content, MaxKept+1))
	if len(data) > MaxKept {
		err = Errorf(r.File, 0, "a workbook of over %d MB must be a plain file, and not piped or gzipped", MaxKept>>20)
	}
	return bytes.NewReader(data), int64(len(data)), err
}

// A watchedFile tells a reading how far it has come.
type watchedFile struct {
	file    *os.File
	reading *reading
}

func (f watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(p, offset)
	f.reading.offset.Store(offset + int64(n))
	return n, err
}

// inFile names the file in a workbook's error, and returns any other as it is.
func inFile(file string, err error) error {
	if problem, ok := errors.AsType[xlsx.Problem](err); ok {
		return Errorf(file, 0, "%s", problem)
	}
	return err
}

// chooseSheet returns the sheet that is asked for, or else the only one with a table.
func chooseSheet(ctx context.Context, book *xlsx.Workbook, o Options) (*sheetStart, error) {
	if o.Sheet != "" {
		sheet, err := findSheet(book.Sheets, o.Sheet)
		if err != nil {
			return nil, err
		}
		return readSheetStart(ctx, book, sheet)
	}
	var starts []*sheetStart
	for _, sheet := range book.Sheets {
		start, err := readSheetStart(ctx, book, sheet)
		if err != nil {
			return nil, err
		}
		if start.rows > 0 {
			starts = append(starts, start)
		}
	}
	starts = prefer(starts, func(s *sheetStart) bool { return !s.Hidden })
	starts = prefer(starts, func(s *sheetStart) bool { return s.width > 1 && s.rows > 1 })
	// A shorter sheet of words alone holds notes on one of numbers.
	longest := 0
	for _, s := range starts {
		if s.numeric {
			longest = max(longest, s.rows)
		}
	}
	starts = prefer(starts, func(s *sheetStart) bool { return s.numeric || s.rows > longest })
	var names []string
	for _, s := range starts {
		names = append(names, s.Name)
	}
	switch {
	case len(starts) == 0:
		return new(sheetStart), nil
	case len(starts) == 1:
		return starts[0], nil
	case o.Labels:
		return nil, xlsx.Problem("the sheets " + phrase.List(names) + " each hold a table; save the labels' as CSV")
	}
	return nil, xlsx.Problem("the sheets " + phrase.List(names) + " each hold a table; choose one with Options.Sheet")
}

// prefer returns the items that pass a test, or all if none does.
func prefer[T any](items []T, test func(T) bool) []T {
	if !slices.ContainsFunc(items, test) {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool { return !test(item) })
}

// findSheet returns a sheet by its name, in any letter case, or by its number from 1.
func findSheet(sheets []xlsx.Sheet, given string) (xlsx.Sheet, error) {
	var names []string
	for _, s := range sheets {
		if strings.EqualFold(strings.TrimSpace(s.Name), strings.TrimSpace(given)) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	if n, err := strconv.Atoi(given); err == nil && 1 <= n && n <= len(sheets) {
		return sheets[n-1], nil
	}
	problem := "Options.Sheet " + phrase.Quote(given) + " is not a sheet; it has " + phrase.List(names)
	return xlsx.Sheet{}, xlsx.Problem(problem)
}
