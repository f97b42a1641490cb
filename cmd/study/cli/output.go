package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/discern/discern/internal/atomicfile"
	"github.com/discern/discern/internal/report"
	"github.com/discern/discern/internal/safetext"
)

// outputFlag declares a flag that names a file to write.
func (j *job) outputFlag(name, usage string) *string {
	path := j.flags.String(name, "", usage)
	j.writes = append(j.writes, path)
	return path
}

const toFile = "write to `FILE`, not to standard output"

// checkOutputs refuses, before any work is done, an output that would replace
// an input or another output, or that has no folder to go in.
func (j *job) checkOutputs(args []string) error {
	for _, path := range j.reads {
		args = append(slices.Clip(args), *path)
	}
	for _, path := range args {
		if info, err := os.Stat(path); err == nil {
			j.inputs = append(j.inputs, info)
		}
	}
	if err := j.checkStandardOutput(); err != nil {
		return err
	}
	if err := checkFolder(j.plots); err != nil {
		return err
	}
	var seen []string
	for _, path := range j.writes {
		if *path == "" || *path == "-" {
			continue
		}
		if err := j.checkOutput(*path); err != nil {
			return err
		}
		info, err := os.Stat(*path)
		if err == nil && !info.Mode().IsRegular() {
			continue // Any number of outputs may go to a device.
		}
		folder, err := filepath.EvalSymlinks(filepath.Dir(*path))
		if err != nil {
			return fmt.Errorf("cannot write %s: its folder does not exist", *path)
		}
		whole, _ := filepath.Abs(filepath.Join(folder, filepath.Base(*path)))
		if slices.Contains(seen, whole) {
			return usagef("two outputs would both be written to %s", *path)
		}
		seen = append(seen, whole)
	}
	return nil
}

// checkStandardOutput refuses to run two outputs together there.
func (j *job) checkStandardOutput() error {
	outputs := 0
	if o := j.flags.Lookup("o"); o != nil && o.Value.String() == "" {
		outputs++
	}
	for _, path := range j.writes {
		if *path == "-" {
			outputs++
		}
	}
	if outputs > 1 {
		return usagef("two outputs would both go to standard output; name a file for one, as with -o FILE")
	}
	return nil
}

// checkFolder refuses a folder that cannot be made, since a file is in its way.
func checkFolder(folder string) error {
	for path := folder; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return usagef("cannot write figures in %s: %s is a file", folder, path)
		}
	}
	return nil
}

func (j *job) checkOutput(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.IsDir():
		return usagef("cannot write %s: it is a folder", path)
	case info.Mode().IsRegular() && slices.ContainsFunc(j.inputs, func(input os.FileInfo) bool { return os.SameFile(info, input) }):
		return usagef("%s is an input, and will not be replaced; choose another name for the output", path)
	}
	return nil
}

// write fills the named file, whole or not at all, or else standard output.
func (j *job) write(path string, fill func(io.Writer) error) error {
	if path != "" && path != "-" {
		return atomicfile.Write(path, fill)
	}
	if isTerminal(j.stdout) {
		j.bar.stop()
	}
	return fill(j.stdout)
}

// needsFile refuses to pour a file meant for programs into a terminal.
func (j *job) needsFile(path, flag string) error {
	if (path == "" || path == "-") && isTerminal(j.stdout) {
		return usagef("name the file to write with %s", flag)
	}
	return nil
}

// A display holds the flags of a command that prints tables.
type display struct {
	*job
	format       string
	output, page *string
}

func (j *job) displayFlags() *display {
	d := &display{job: j, output: j.outputFlag("o", toFile)}
	one(j, &d.format, "format", among("table", "json", "csv"), "print as `table|json|csv` (table)")
	d.page = j.outputFlag("report", "also write a self-contained page with figures to `FILE.html`")
	j.flags.StringVar(&j.plots, "plots", "", "also write the figures as SVG files in `DIR`")
	return d
}

func (d *display) wantsFigures() bool { return *d.page != "" || d.plots != "" }

// show prints a result, and writes its page and figures.
func (d *display) show(result any, document *report.Document) error {
	d.bar.clear()
	print := document.WriteText
	switch d.format {
	case "csv":
		print = document.WriteCSV
	case "json":
		print = func(w io.Writer) error {
			text, err := json.MarshalIndent(result, "", "  ")
			if err == nil {
				_, err = io.WriteString(w, safetext.JSON(string(text))+"\n")
			}
			return err
		}
	}
	// The files are written even if the reader of standard output has left.
	printed := d.write(*d.output, print)
	return cmp.Or(d.writeFigures(document), printed)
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
		err := d.checkOutput(path)
		if err == nil {
			err = atomicfile.Write(path, func(w io.Writer) error {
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
