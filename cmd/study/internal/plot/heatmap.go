package plot

import "math"

// A Heatmap is a square table whose cells are shaded.
type Heatmap struct {
	Names        []string // of the rows, and of the columns
	Across, Down string   // what the columns and the rows are
	// Cell returns a cell's text, and its shade from 0 to 1.
	Cell func(row, column int) (text string, shade float64)
}

func (h *Heatmap) draw(c *canvas) (width, height float64) {
	const top, margin = 4, 8
	widestCell := 0.0
	for i := range h.Names {
		for j := range h.Names {
			text, _ := h.Cell(i, j)
			widestCell = max(widestCell, textWidth(text))
		}
	}
	font := ""
	if len(h.Names) > 12 {
		font, widestCell = smallFont, widestCell*10/fontSize
	}
	count, longest := float64(len(h.Names)), widest(h.Names)
	side := math.Ceil(max(20, min(64, 300/count)))
	cell := Point{max(side, math.Ceil(widestCell+6)), side}
	slant, below := longest+4 > cell[0], 22.0
	if slant {
		below = longest*math.Sqrt2/2 + 20
	}
	left, bottom := math.Ceil(24+longest+margin), top+count*cell[1]
	for i, name := range h.Names {
		x, y := left+(float64(i)+0.5)*cell[0], top+(float64(i)+0.5)*cell[1]
		c.text(left-margin, y, name, rightAligned)
		if slant {
			c.slanted(x, bottom+margin, 45, name, rightAligned)
		} else {
			c.text(x, bottom+12, name, centred)
		}
		for j := range h.Names {
			h.drawCell(c, i, j, Point{left + float64(j)*cell[0], top + float64(i)*cell[1]}, cell, font)
		}
	}
	c.slanted(9, (top+bottom)/2, 90, h.Down, centred+mutedText)
	c.text(left+count*cell[0]/2, bottom+below+10, h.Across, centred+mutedText)
	return left + count*cell[0] + margin, bottom + below + 20
}

func (h *Heatmap) drawCell(c *canvas, row, column int, at, size Point, font string) {
	text, shade := h.Cell(row, column)
	fill := ` fill="#f4f6f8"`
	if shade > 0 {
		fill = Series(0).fill(0.08 + 0.92*min(shade, 1))
	}
	c.rect(at[0]+0.5, at[1]+0.5, size[0]-1, size[1]-1, fill)
	if shade > 0.75 {
		font += ` fill="#fff"`
	}
	if text != "" {
		c.text(at[0]+size[0]/2, at[1]+size[1]/2, text, centred+font)
	}
}
