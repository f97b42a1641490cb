// Package plot draws figures as SVG from a small set of parts: a [Panel] of
// marks on two axes, a [Heatmap], [Bars], a [Ranking], and a legend.
//
// A figure refers to nothing outside itself and has no ids, so any number can
// share a page. All text is escaped. Lengths are in pixels.
package plot

import (
	"math"
	"slices"
)

// A Part is a Panel, a Heatmap, Bars or a Ranking.
type Part interface {
	draw(c *canvas) (width, height float64)
}

// A Figure is some parts, side by side, with one legend.
type Figure struct {
	Parts       []Part
	Legend      []Key
	LegendTitle string // what the keys are, if that needs saying
}

// A Key is one entry of a legend.
type Key struct {
	Name               string
	Style              Style
	Marker, Line, Area bool // which of them its swatch shows
}

const (
	partsInRow   = 3
	border       = 14
	swatchWidth  = 24
	swatchHeight = 18
)

// SVG returns the figure as one file, on a white background.
func (f Figure) SVG(description string) []byte {
	var c canvas
	x, top, right, bottom := 0.0, 0.0, 0.0, 0.0
	for i, part := range f.Parts {
		if i%partsInRow == 0 {
			x, top = border, bottom+border
		}
		c.at(x, top, func() {
			width, height := part.draw(&c)
			x += width + border
			right, bottom = max(right, x), max(bottom, top+height)
		})
	}
	if len(f.Legend) > 0 {
		bottom += f.drawLegend(&c, right, bottom+6) + 6
	}
	return c.document(right, bottom+border, description, true)
}

// drawLegend centres the keys in rows across the width, and returns their
// height. Keys that need several rows line up in columns.
func (f Figure) drawLegend(c *canvas, width, top float64) float64 {
	const gap = 16
	widths, total := make([]float64, len(f.Legend)), 0.0
	for i, key := range f.Legend {
		widths[i] = swatchWidth + 4 + textWidth(key.Name) + gap
		total += widths[i]
	}
	title := textWidth(f.LegendTitle)
	inRow, room := len(widths), width-2*border+gap-title
	if total > room {
		widest := slices.Max(widths)
		rows := math.Ceil(float64(inRow) / max(1, math.Floor(room/widest)))
		inRow = int(math.Ceil(float64(inRow) / rows))
		total = float64(inRow) * widest
		widths = slices.Repeat([]float64{widest}, len(widths))
	}
	left := (width - total + gap + title) / 2
	x, y := left, top-swatchHeight
	if f.LegendTitle != "" {
		c.text(left-6, top+swatchHeight/2, f.LegendTitle, rightAligned+mutedText)
	}
	for i, key := range f.Legend {
		if i%inRow == 0 {
			x, y = left, y+swatchHeight
		}
		c.at(x, y, func() {
			key.draw(c)
			c.text(swatchWidth+4, swatchHeight/2, key.Name, "")
		})
		x += widths[i]
	}
	return y + swatchHeight - top
}

func (k Key) draw(c *canvas) {
	const middle = swatchHeight / 2
	if k.Area {
		c.rect(1, 3, swatchWidth-2, swatchHeight-6, k.Style.tint())
	}
	if k.Line {
		c.path(polyline(Point{1, middle}, Point{swatchWidth - 1, middle}), k.Style.stroke(lineWidth))
	}
	if k.Marker {
		c.path(k.Style.marker(Point{swatchWidth / 2, middle}, markerSize), k.Style.solid())
	}
}

// Swatch returns the key's picture, without its name, for a page.
func (k Key) Swatch() []byte {
	var c canvas
	k.draw(&c)
	return c.document(swatchWidth, swatchHeight, "", false)
}

// Inline returns one part for a page, which arranges the parts to suit its own
// width, and the width at which the part was drawn.
func Inline(part Part, description string) (svg []byte, width float64) {
	var c canvas
	width, height := part.draw(&c)
	return c.document(width, height, description, false), width
}
