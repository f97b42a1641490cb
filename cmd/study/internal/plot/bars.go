package plot

import "math"

// Bars are named values, as horizontal bars from zero.
type Bars struct {
	Title  string
	Names  []string
	Values []float64
	Axis   *Axis // it must hold zero
}

func (b *Bars) draw(c *canvas) (width, height float64) {
	const thickness = 18
	left, top := math.Ceil(widest(b.Names))+12, 6.0
	if b.Title != "" {
		top = titleHeight
		c.text(left, 11, b.Title, titleFont)
	}
	for _, value := range b.Values {
		b.Axis.include(value)
	}
	width = max(narrowWidth, left+200)
	f := &frame{canvas: c, x: b.Axis.along(width - left - 20)}
	f.y.length = thickness*float64(len(b.Names)) + 8
	c.at(left, top, func() {
		f.drawXAxis(true)
		zero := f.x.place(0)
		for i, value := range b.Values {
			y := 4 + (float64(i)+0.5)*thickness
			c.text(-8, y, b.Names[i], rightAligned)
			if end := f.x.place(value); finite(end) {
				c.rect(min(zero, end), y-6, math.Abs(end-zero), 12, Series(0).fill(1))
			}
		}
		c.rule(Point{zero, 0}, Point{zero, f.y.length}, muted)
	})
	return width, top + f.y.length + axisHeight
}
