// Package xlsx reads the cells of an Excel workbook (ECMA-376) as text, a row at a time.
// It knows nothing of tables.
package xlsx

import (
	"archive/zip"
	"bufio"
	"cmp"
	"compress/flate"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// Limits on the unpacked size. They are checked against what the archive declares, and
// package zip holds it to that.
const (
	MaxUnpacked = 4 << 30   // bytes in all
	maxStrings  = 512 << 20 // bytes of shared strings, which are held in memory
	maxPart     = 64 << 20  // bytes of a part that is parsed whole, and of one row
)

// A Problem is an error in the workbook itself, worded for its user.
type Problem string

func (p Problem) Error() string { return string(p) }

func damaged(cause any) error {
	return Problem(fmt.Sprintf(`the workbook or zip archive is damaged or cut short (%v); `+
		`save it again, or as "CSV UTF-8"`, cause))
}

// explain returns a Problem for the errors that damage causes, and any other as it is.
func explain(err error) error {
	for _, known := range []error{zip.ErrFormat, zip.ErrAlgorithm, zip.ErrChecksum, io.ErrUnexpectedEOF} {
		if errors.Is(err, known) {
			return damaged(err)
		}
	}
	if errors.As(err, new(flate.CorruptInputError)) {
		return damaged(err)
	}
	return err
}

func pastLimit(what string, limit uint64) error {
	return Problem(fmt.Sprintf(`unpacked, %s past the limit of %d MB; save the sheet as "CSV UTF-8"`, what, limit>>20))
}

// A Workbook is an open archive of sheets.
type Workbook struct {
	Sheets []Sheet // those that can hold cells, in order

	parts   map[string]*zip.File // by name in lower case
	strings sharedStrings
	styles  []style
	epoch   epoch
}

// A Sheet is one of a workbook's.
type Sheet struct {
	Name   string
	Hidden bool
	part   *zip.File
}

// Open reads all of a workbook but its sheets' rows.
func Open(ctx context.Context, r io.ReaderAt, size int64) (*Workbook, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Nothing is unpacked to disk.
		return nil, damaged(err)
	}
	w := &Workbook{parts: map[string]*zip.File{}}
	for _, f := range archive.File {
		w.parts[strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(f.Name, `\`, "/"), "/"))] = f
	}
	top, err := w.relations("")
	if err != nil {
		return nil, err
	}
	book := cmp.Or(top.ofKind("officeDocument"), "xl/workbook.xml")
	if w.parts[book] == nil || !strings.HasSuffix(book, ".xml") {
		return nil, w.whatElse()
	}
	related, err := w.relations(book)
	if err != nil {
		return nil, err
	}
	if err := w.listSheets(book, related); err != nil {
		return nil, err
	}
	if err := w.readStyles(related.ofKind("styles")); err != nil {
		return nil, err
	}
	return w, w.strings.read(ctx, w.parts[related.ofKind("sharedStrings")])
}

// whatElse says what an archive is that is no workbook.
func (w *Workbook) whatElse() error {
	const save = `; save it as "CSV UTF-8", or as .xlsx`
	switch {
	case w.parts["content.xml"] != nil:
		return Problem("this is an OpenDocument file (.ods)" + save)
	case w.parts["xl/workbook.bin"] != nil:
		return Problem("this is a binary Excel workbook (.xlsb)" + save)
	case w.parts["index/document.iwa"] != nil:
		return Problem("this is an Apple Numbers file" + save)
	}
	return Problem("this is a zip archive, and not an Excel workbook; unpack it, or save the table as CSV")
}

// decode parses a small part, unless there is none of that name.
func (w *Workbook) decode(name string, into any) error {
	f := w.parts[name]
	if f == nil {
		return nil
	}
	if f.UncompressedSize64 > maxPart {
		return pastLimit("a part of the workbook is", maxPart)
	}
	r, err := f.Open()
	if err == nil {
		defer r.Close()
		err = xml.NewDecoder(r).Decode(into)
	}
	if err != nil {
		return damaged(err)
	}
	return nil
}

// A relation leads from one part to another.
type relation struct {
	ID     string `xml:"Id,attr"`
	Kind   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

type relations []relation

// relations returns those of a part, or of the archive for "", with their targets' whole names.
func (w *Workbook) relations(part string) (relations, error) {
	var list struct {
		All relations `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := w.decode(folder+"_rels/"+name+".rels", &list)
	for i, r := range list.All {
		if !path.IsAbs(r.Target) {
			r.Target = path.Join("/", folder, r.Target)
		}
		list.All[i] = relation{r.ID, path.Base(r.Kind), strings.ToLower(r.Target[1:])}
	}
	return list.All, err
}

// ofKind returns the target of the first relation of a kind, or "".
func (all relations) ofKind(kind string) string {
	for _, r := range all {
		if r.Kind == kind {
			return r.Target
		}
	}
	return ""
}

func (w *Workbook) listSheets(part string, related relations) error {
	var book struct {
		XMLName    xml.Name
		Properties struct {
			Date1904 string `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := w.decode(part, &book); err != nil {
		return err
	}
	if book.XMLName.Local != "workbook" {
		return w.whatElse()
	}
	w.epoch = epochOf(book.Properties.Date1904)
	targets := map[string]string{}
	for _, r := range related {
		if r.Kind == "worksheet" {
			targets[r.ID] = r.Target
		}
	}
	var size uint64
	for _, s := range book.Sheets {
		target, isWorksheet := targets[s.ID]
		if !isWorksheet {
			continue
		}
		f := w.parts[target]
		if f == nil {
			return damaged("a sheet is missing")
		}
		size += min(f.UncompressedSize64, MaxUnpacked+1)
		w.Sheets = append(w.Sheets, Sheet{s.Name, strings.HasSuffix(strings.ToLower(s.State), "hidden"), f})
	}
	if size > MaxUnpacked {
		return pastLimit("the workbook's sheets are", MaxUnpacked)
	}
	return nil
}

// scan returns a scanner of a part, which another goroutine unpacks until ctx is done.
func scan(ctx context.Context, f *zip.File) *scanner {
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		part, err := f.Open()
		if err == nil {
			defer part.Close()
			pieces := bufio.NewWriterSize(w, pieceSize)
			_, err = pieces.ReadFrom(part)
			err = cmp.Or(err, pieces.Flush())
		}
		w.CloseWithError(explain(err))
	}()
	return &scanner{r: r}
}
