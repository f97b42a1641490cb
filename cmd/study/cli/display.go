package cli

import (
	"cmp"
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/safetext"
)

// A display holds the flags of a command that prints tables.
type display struct {
	*job
	format       string
	output, page *string
	verbatim     *bool
}

func (j *job) displayFlags() *display {
	d := &display{job: j, output: j.outputFlag("o", toFile), verbatim: j.verbatimFlag()}
	one(j, &d.format, "format", among("table", "json", "csv", "markdown", "latex"),
		"print in `FORMAT`: table, json, csv, markdown or latex (table)")
	d.page = j.outputFlag("report", "also write a self-contained page with figures to `FILE.html`")
	j.flags.StringVar(&j.plots, "plots", "", "also write the figures as SVG files in `DIR`")
	return d
}

func (j *job) verbatimFlag() *bool {
	return j.flags.Bool("verbatim", false, "in CSV, put no apostrophe before text that a spreadsheet would run "+
		"as a formula")
}

func (d *display) wantsFigures() bool { return *d.page != "" || d.plots != "" }

// show prints a result, and writes its page and figures.
func (d *display) show(result any, document *report.Document) error {
	d.bar.clear()
	var printed error
	switch d.format {
	case "csv":
		printed = d.writeCSV(*d.output, document)
	case "json":
		printed = d.write(*d.output, func(w io.Writer) error { return writeJSON(w, result) })
	case "markdown":
		printed = d.write(*d.output, document.WriteMarkdown)
	case "latex":
		printed = d.write(*d.output, document.WriteLaTeX)
	default:
		printed = d.write(*d.output, document.WriteText)
	}
	return cmp.Or(d.writeFigures(document), printed)
}

// writeCSV writes a document's main table, and says if it had to change any text.
func (d *display) writeCSV(path string, document *report.Document) error {
	csv := safetext.CSV{Verbatim: *d.verbatim}
	err := d.write(path, func(w io.Writer) error { return document.WriteCSV(w, &csv) })
	d.tell(report.EscapeNotes(csv))
	return err
}

// undefinedAsNull writes null for the numbers that JSON lacks.
var undefinedAsNull = json.MarshalToFunc(func(out *jsontext.Encoder, x float64) error {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return out.WriteToken(jsontext.Null)
	}
	return errors.ErrUnsupported // which leaves the number to the usual encoding
})

// noteAsSentence writes a note as the command prints it.
var noteAsSentence = json.MarshalFunc(func(n dataset.Note) ([]byte, error) {
	return jsonv1.Marshal(report.Flags(n.Text))
})

func writeJSON(w io.Writer, result any) error {
	marshalers := json.WithMarshalers(json.JoinMarshalers(undefinedAsNull, noteAsSentence))
	text, err := json.Marshal(result, jsonv1.DefaultOptionsV1(), marshalers, jsontext.WithIndent("  "))
	if err == nil {
		_, err = io.WriteString(w, safetext.JSON(string(text))+"\n")
	}
	return err
}

func (d *display) writeFigures(document *report.Document) error {
	if *d.page != "" {
		if err := d.write(*d.page, document.WriteHTML); err != nil {
			return err
		}
	}
	if d.plots == "" {
		return nil
	}
	if err := os.MkdirAll(d.plots, 0o777); err != nil {
		return err
	}
	for _, plot := range document.Plots() {
		path := filepath.Join(d.plots, plot.Name)
		err := d.claim(path)
		if err == nil {
			err = d.write(path, func(w io.Writer) error {
				_, err := w.Write(plot.SVG)
				return err
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
