package plot

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/internal/safetext"
)

// A Point is an x and a y.
type Point = [2]float64

// moved returns p + t·step.
func moved(p Point, t float64, step Point) Point { return Point{p[0] + t*step[0], p[1] + t*step[1]} }

// The colours of what is not data.
const (
	ink   = "#1f2328"
	muted = "#59636e"
	faint = "#e6e9ed"
)

// Attributes of text.
const (
	centred      = ` text-anchor="middle"`
	rightAligned = ` text-anchor="end"`
	mutedText    = ` fill="` + muted + `"`
	bold         = ` font-weight="bold"`
	smallFont    = ` font-size="10"`
	titleFont    = bold + ` font-size="13"`
)

const (
	fontFamily  = "Helvetica, Arial, sans-serif"
	fontSize    = 12
	titleHeight = 26
)

// A canvas gathers SVG elements.
type canvas struct{ bytes.Buffer }

// document wraps the elements. A file needs a background and a namespace, which a
// page supplies itself. With no description, screen readers skip the image.
func (c *canvas) document(width, height float64, description string, file bool) []byte {
	var out canvas
	namespace, role := "", `aria-hidden="true"`
	if file {
		namespace = ` xmlns="http://www.w3.org/2000/svg"`
	}
	if description != "" {
		role = fmt.Sprintf(`role="img" aria-label="%s" font-family="%s" font-size="%d" fill="%s"`,
			escaped(description), fontFamily, fontSize, ink)
	}
	fmt.Fprintf(&out, `<svg%s width="%[2]s" height="%[3]s" viewBox="0 0 %[2]s %[3]s" %s>`+"\n",
		namespace, pixels(width), pixels(height), role)
	if file {
		out.rect(0, 0, width, height, ` fill="#fff"`)
	}
	out.Write(c.Bytes())
	out.WriteString("</svg>\n")
	return out.Bytes()
}

func escaped(text string) string {
	var out strings.Builder
	xml.EscapeText(&out, []byte(safetext.Terminal(text))) // A Builder never fails.
	return out.String()
}

func pixels(x float64) string { return strconv.FormatFloat(math.Round(10*x)/10, 'f', -1, 64) }

// at draws with the origin moved.
func (c *canvas) at(x, y float64, draw func()) {
	fmt.Fprintf(c, `<g transform="translate(%s %s)">`+"\n", pixels(x), pixels(y))
	draw()
	c.WriteString("</g>\n")
}

// clipped draws with the origin moved, and shows only what falls in the box.
func (c *canvas) clipped(x, y, width, height float64, draw func()) {
	fmt.Fprintf(c, "<svg %s>\n", box(x, y, width, height))
	draw()
	c.WriteString("</svg>\n")
}

func (c *canvas) rect(x, y, width, height float64, attributes string) {
	fmt.Fprintf(c, "<rect %s%s/>\n", box(x, y, width, height), attributes)
}

func box(x, y, width, height float64) string {
	return fmt.Sprintf(`x="%s" y="%s" width="%s" height="%s"`, pixels(x), pixels(y), pixels(width), pixels(height))
}

func (c *canvas) path(data, attributes string) {
	if data != "" {
		fmt.Fprintf(c, `<path d="%s"%s/>`+"\n", data, attributes)
	}
}

func (c *canvas) rule(from, to Point, colour string) {
	c.path(polyline(from, to), ` stroke="`+colour+`"`)
}

// text writes one line, whose middle is at the height y.
func (c *canvas) text(x, y float64, text, attributes string) {
	fmt.Fprintf(c, `<text x="%s" y="%s" dy=".35em"%s>%s</text>`+"\n", pixels(x), pixels(y), attributes, escaped(text))
}

// slanted writes text rotated anticlockwise about (x, y).
func (c *canvas) slanted(x, y float64, degrees int, text, attributes string) {
	c.text(x, y, text, fmt.Sprintf(`%s transform="rotate(%d %s %s)"`, attributes, -degrees, pixels(x), pixels(y)))
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
func visible(p Point) bool  { return finite(p[0]) && finite(p[1]) }

func coordinates(p Point) string { return pixels(p[0]) + " " + pixels(p[1]) }

// polyline returns the path through the points that are finite.
func polyline(points ...Point) string {
	var out strings.Builder
	verb := "M"
	for _, p := range points {
		if visible(p) {
			out.WriteString(verb + coordinates(p))
			verb = "L"
		}
	}
	return out.String()
}

// textWidth estimates, a little generously, the width of text in a sans-serif
// font. The reader's own fonts decide the true one.
func textWidth(text string) float64 {
	ems := 0.0
	for _, r := range safetext.Terminal(text) {
		switch columns := glyph.Width(string(r)); {
		case columns != 1:
			ems += 0.56 * float64(columns)
		case strings.ContainsRune("MWmw@%…ЖМФШЩЫЮжфшщю", r):
			ems += 1
		case strings.ContainsRune(" .,:;'!|()[]-/fijlrtI", r):
			ems += 0.35
		case unicode.IsUpper(r):
			ems += 0.76
		case r > unicode.MaxLatin1:
			ems += 0.68
		default:
			ems += 0.59
		}
	}
	return ems * fontSize
}

func widest(texts []string) (width float64) {
	for _, text := range texts {
		width = max(width, textWidth(text))
	}
	return width
}
