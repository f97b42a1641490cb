package plot

import (
	"fmt"
	"math"
	"strings"
)

// A Style is the colour, marker and dashes of one series.
type Style struct {
	colour string
	shape  int
	dashed bool
}

// colours are Okabe and Ito's, less their yellow, and one of Paul Tol's. They
// stay apart under the common kinds of colour blindness.
var colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#332288", "#56b4e9", "#3d3d3d"}

// shapes are the markers' corners, sized to look as heavy as the first, a unit
// circle. Their number shares no factor with that of the colours.
var shapes = [][]Point{
	nil,
	regular(3, 1.4, -90),
	regular(4, 1.25, 45),
	regular(4, 1.3, 0),
	regular(3, 1.4, 90),
	cross(0),
	cross(45),
}

func rotated(p Point, degrees float64) Point {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return Point{p[0]*cos - p[1]*sin, p[0]*sin + p[1]*cos}
}

// regular returns the corners of a regular polygon, from the angle start.
func regular(corners int, radius, start float64) (points []Point) {
	for i := range corners {
		points = append(points, rotated(Point{radius, 0}, start+360*float64(i)/float64(corners)))
	}
	return points
}

func cross(start float64) (points []Point) {
	for arm := range 4 {
		for _, p := range []Point{{1.35, -0.42}, {1.35, 0.42}, {0.42, 0.42}} {
			points = append(points, rotated(p, start+90*float64(arm)))
		}
	}
	return points
}

// Series returns the style of the i-th series. The first 56 all differ.
func Series(i int) Style { return Style{colour: colours[i%len(colours)], shape: i % len(shapes)} }

// Guide returns the style of what is there for reference.
func Guide() Style { return Style{colour: muted} }

// Dashed returns the style with broken lines.
func (s Style) Dashed() Style { return Style{colour: s.colour, shape: s.shape, dashed: true} }

const (
	lineWidth  = 1.8
	markerSize = 4
)

func (s Style) stroke(width float64) string {
	attributes := fmt.Sprintf(` fill="none" stroke="%s" stroke-width="%s" stroke-linejoin="round"`,
		s.colour, pixels(width))
	if s.dashed {
		attributes += ` stroke-dasharray="5 4"`
	}
	return attributes
}

func (s Style) fill(opacity float64) string {
	return fmt.Sprintf(` fill="%s" fill-opacity="%.2f"`, s.colour, opacity)
}

func (s Style) tint() string  { return s.fill(0.18) }
func (s Style) solid() string { return s.fill(1) + ` stroke="#fff" stroke-width=".7"` }

// marker returns the path of the style's shape.
func (s Style) marker(at Point, size float64) string {
	if !visible(at) {
		return ""
	}
	corners := shapes[s.shape]
	if corners == nil {
		return fmt.Sprintf("M%sa%[2]s %[2]s 0 0 0 %[3]s 0a%[2]s %[2]s 0 0 0 -%[3]s 0z",
			coordinates(Point{at[0] - size, at[1]}), pixels(size), pixels(2*math.Round(10*size)/10))
	}
	var out strings.Builder
	out.WriteString("M" + coordinates(moved(at, size, corners[0])))
	for i, p := range corners[1:] {
		out.WriteString("l" + coordinates(Point{size * (p[0] - corners[i][0]), size * (p[1] - corners[i][1])}))
	}
	return out.String() + "z"
}
