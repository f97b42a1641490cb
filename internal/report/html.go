package report

import (
	"errors"
	"io"
)

// A Plot is one figure as an SVG file.
type Plot struct {
	Name string // the file's name, with no folder
	SVG  []byte
}

// Plots draws the figures.
func (d *Document) Plots() []Plot { return nil }

// WriteHTML writes one self-contained page, with the figures and the notes.
func (d *Document) WriteHTML(w io.Writer) error { return errors.ErrUnsupported }
