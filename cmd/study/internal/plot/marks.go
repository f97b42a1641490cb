package plot

import (
	"math"
	"slices"
	"strings"
)

// Line joins the points.
func (p *Panel) Line(s Style, points []Point) {
	p.add(points, func(f *frame) { f.path(f.through(points), s.stroke(lineWidth)) })
}

// Rule draws a straight line right across the panel, through a point and in a
// direction. The axes make room for the point, but not along the line.
func (p *Panel) Rule(s Style, through, direction Point) {
	covered := through
	for i := range covered {
		if direction[1-i] == 0 { // The line is parallel to axis i, and needs no room on it.
			covered[i] = math.NaN()
		}
	}
	p.add([]Point{covered}, func(f *frame) {
		at := f.place(through)
		for i := range at {
			if direction[1-i] == 0 {
				at[i] = 0
			}
		}
		dx := direction[0] * f.x.length / (f.x.high - f.x.low)
		dy := -direction[1] * f.y.length / (f.y.high - f.y.low)
		reach := (f.x.length + f.y.length) / math.Hypot(dx, dy)
		line := polyline(moved(at, -reach, Point{dx, dy}), moved(at, reach, Point{dx, dy}))
		f.clipped(0, 0, f.x.length, f.y.length, func() { f.path(line, s.stroke(1.4)) })
	})
}

// Arrow draws an arrow between two points.
func (p *Panel) Arrow(s Style, from, to Point) {
	p.add([]Point{from, to}, func(f *frame) {
		tail, tip := f.place(from), f.place(to)
		angle := math.Atan2(tip[1]-tail[1], tip[0]-tail[0]) * 180 / math.Pi
		left, right := moved(tip, 1, rotated(Point{-9, 4}, angle)), moved(tip, 1, rotated(Point{-9, -4}, angle))
		f.path(polyline(tail, tip)+polyline(left, tip, right), s.stroke(lineWidth))
	})
}

// Markers marks each of a few points.
func (p *Panel) Markers(s Style, points ...Point) {
	p.add(points, func(f *frame) { f.markers(s, points, markerSize, s.solid()) })
}

func (f *frame) markers(s Style, points []Point, size float64, attributes string) {
	var data strings.Builder
	for _, point := range points {
		data.WriteString(s.marker(f.place(point), size))
	}
	f.path(data.String(), attributes)
}

// Scatter marks many points of each series, smaller as there are more. The
// series take turns, so that none is buried under the others.
func (p *Panel) Scatter(style func(series int) Style, series ...[]Point) {
	const turns = 8
	all := slices.Concat(series...)
	size, opacity := 3.0, 0.85
	if len(all) > 400 {
		size, opacity = 2, 0.65
	}
	p.add(all, func(f *frame) {
		for turn := range turns {
			for i, points := range series {
				share := points[turn*len(points)/turns : (turn+1)*len(points)/turns]
				f.markers(style(i), share, size, style(i).fill(opacity))
			}
		}
	})
}

// Band shades the area between two lines.
func (p *Panel) Band(s Style, low, high []Point) {
	outline := slices.Concat(high, low)
	slices.Reverse(outline[:len(high)])
	p.add(outline, func(f *frame) { f.path(f.through(outline), s.tint()) })
}

// Whiskers draws an upright bar from each low point to its high one.
func (p *Panel) Whiskers(s Style, low, high []Point) {
	p.add(slices.Concat(low, high), func(f *frame) {
		for i := range low {
			a, b := f.place(low[i]), f.place(high[i])
			bar := []Point{{a[0] - 3, a[1]}, {a[0] + 3, a[1]}, a, b, {b[0] - 3, b[1]}, {b[0] + 3, b[1]}}
			f.path(polyline(bar...), s.stroke(1)+` opacity=".7"`)
		}
	})
}

// Ellipse draws the points that lie at a Mahalanobis distance from the centre.
func (p *Panel) Ellipse(s Style, centre Point, covariance [2][2]float64, distance float64) {
	const steps = 72
	// The columns of the covariance's Cholesky factor are conjugate radii.
	a := math.Sqrt(covariance[0][0])
	b := covariance[1][0] / a
	c := math.Sqrt(max(0, covariance[1][1]-b*b))
	outline := regular(steps, distance, 0)
	for i, z := range outline {
		outline[i] = Point{centre[0] + a*z[0], centre[1] + b*z[0] + c*z[1]}
	}
	p.add(outline, func(f *frame) { f.path(f.through(append(outline, outline[0])), s.stroke(1.3)) })
}

// Histogram counts values into equal bins across the X axis, which must be
// fixed, and returns the height of the tallest.
func (p *Panel) Histogram(s Style, values []float64, bins int) float64 {
	counts, width := make([]float64, bins), (p.X.high-p.X.low)/float64(bins)
	for _, value := range values {
		if value >= p.X.low && value <= p.X.high {
			counts[min(bins-1, int((value-p.X.low)/width))]++
		}
	}
	var outline []Point
	before := 0.0
	for i, count := range append(counts, 0) {
		if count != before {
			x := p.X.low + float64(i)*width
			outline = append(outline, Point{x, before}, Point{x, count})
		}
		before = count
	}
	p.add(outline, func(f *frame) {
		data := f.through(outline)
		f.path(data, s.fill(0.35))
		f.path(data, s.stroke(1.2))
	})
	return slices.Max(counts)
}

// labelShifts are the places to try for a label, in units of its own size.
var labelShifts = []Point{
	{0, -0.5}, {0, 0.5}, {0.5, 0}, {-0.5, 0}, {0, -1}, {0, 1}, {1, 0}, {-1, 0}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1},
}

// Label writes a few characters at a point, or just beside it if another label
// is in the way.
func (p *Panel) Label(at Point, text string) {
	p.add([]Point{at}, func(f *frame) {
		width, centre := textWidth(text)+3, f.place(at)
		if !visible(centre) {
			return
		}
		spot := centre
		collides := func(other Point) bool {
			return math.Abs(other[0]-spot[0]) < width && math.Abs(other[1]-spot[1]) < fontSize-1
		}
		for _, shift := range labelShifts {
			if slices.ContainsFunc(f.labels, collides) {
				spot = Point{centre[0] + shift[0]*width, centre[1] + shift[1]*fontSize}
			}
		}
		f.labels = append(f.labels, spot)
		f.text(spot[0], spot[1], text, centred+bold+` stroke="#fff" stroke-width="3" stroke-linejoin="round"`)
		f.text(spot[0], spot[1], text, centred+bold)
	})
}
