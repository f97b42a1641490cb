package plot

import "math"

// The sizes of a Panel.
const (
	panelHeight = 320
	narrowWidth = 340
	broadWidth  = 430
	axisHeight  = 42 // below the frame
	tickSpacing = 38 // between the Y axis's ticks
	tick        = 4
)

// A Panel is a frame with two axes. Its marks are drawn in the order in which
// they were added.
type Panel struct {
	Title      string
	X, Y       *Axis
	Narrow     bool // so that three fit side by side
	NoGrid     bool
	TrueAngles bool // a unit is as long on one axis as on the other

	marks []func(*frame)
}

// A frame is the inside of a Panel while it is drawn.
type frame struct {
	*canvas
	x, y   scale
	labels []Point // where Label has written
}

func (f *frame) place(p Point) Point { return Point{f.x.place(p[0]), f.y.length - f.y.place(p[1])} }

// through returns the path through the points.
func (f *frame) through(points []Point) string {
	placed := make([]Point, len(points))
	for i, p := range points {
		placed[i] = f.place(p)
	}
	return polyline(placed...)
}

// add adds a mark, and makes room on the axes for the points that it covers.
func (p *Panel) add(covers []Point, mark func(*frame)) {
	for _, point := range covers {
		p.X.include(point[0])
		p.Y.include(point[1])
	}
	p.marks = append(p.marks, mark)
}

// Aside moves the marks that add adds a few pixels to the right, so that series
// that coincide all show.
func (p *Panel) Aside(shift float64, add func()) {
	start := len(p.marks)
	add()
	for i, mark := range p.marks[start:] {
		p.marks[start+i] = func(f *frame) { f.at(shift, 0, func() { mark(f) }) }
	}
}

func (p *Panel) draw(c *canvas) (width, height float64) {
	const right = 16
	width, height, top := broadWidth, panelHeight, 10.0
	if p.Narrow {
		width = narrowWidth
	}
	if p.Title != "" {
		top = titleHeight
	}
	f := &frame{canvas: c, y: p.Y.along(height - top - axisHeight)}
	_, labels := f.y.ticks(tickSpacing)
	left := max(52, math.Ceil(widest(labels))+26)
	f.x = p.X.along(width - left - right)
	if p.Title != "" {
		c.text(left, 11, p.Title, titleFont)
	}
	if p.TrueAngles {
		unit := max((f.x.high-f.x.low)/f.x.length, (f.y.high-f.y.low)/f.y.length)
		for _, s := range []*scale{&f.x, &f.y} {
			middle := (s.low + s.high) / 2
			s.low, s.high = middle-unit*s.length/2, middle+unit*s.length/2
		}
	}
	c.at(left, top, func() {
		f.drawXAxis(!p.NoGrid)
		f.drawYAxis(!p.NoGrid)
		c.rect(0, 0, f.x.length, f.y.length, ` fill="none" stroke="#9aa3ad"`)
		// Markers may overhang the frame a little, unless areas fill it.
		overhang := markerSize + 1.0
		if p.NoGrid {
			overhang = -0.5
		}
		c.clipped(-overhang, -overhang, f.x.length+2*overhang, f.y.length+2*overhang, func() {
			c.at(overhang, overhang, func() {
				for _, mark := range p.marks {
					mark(f)
				}
			})
		})
	})
	c.slanted(9, top+f.y.length/2, 90, p.Y.Label, centred)
	return width, height
}

func (f *frame) drawXAxis(grid bool) {
	height := f.y.length
	values, labels := f.x.ticks(40)
	if widest(labels) > 26 {
		values, labels = f.x.ticks(widest(labels) + 20)
	}
	for i, value := range values {
		x := f.x.place(value)
		if grid {
			f.rule(Point{x, 0}, Point{x, height}, faint)
		}
		f.rule(Point{x, height}, Point{x, height + tick}, muted)
		f.text(x, height+14, labels[i], centred+mutedText)
	}
	f.text(f.x.length/2, height+axisHeight-9, f.x.Label, centred)
}

func (f *frame) drawYAxis(grid bool) {
	values, labels := f.y.ticks(tickSpacing)
	for i, value := range values {
		y := f.y.length - f.y.place(value)
		if grid {
			f.rule(Point{0, y}, Point{f.x.length, y}, faint)
		}
		f.rule(Point{-tick, y}, Point{0, y}, muted)
		f.text(-tick-3, y, labels[i], rightAligned+mutedText)
	}
}
