package report

import (
	_ "embed" // the page's template
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/discern/discern/cmd/study/internal/plot"
	"github.com/discern/discern/internal/safetext"
)

// A Plot is one figure as an SVG file.
type Plot struct {
	Name string // the file's name, with no folder
	SVG  []byte
}

// Plots draws the figures.
func (d *Document) Plots() []Plot {
	var plots []Plot
	for _, b := range d.blocks {
		if b.Kind == illustrated {
			plots = append(plots, Plot{b.name + ".svg", b.Figure().SVG(b.Text)})
		}
	}
	return plots
}

//go:embed page.html
var pageSource string

// An inlinePart is one part of a figure on the page. It may shrink or grow a
// little to suit the screen; past that, it scrolls.
type inlinePart struct {
	SVG                template.HTML
	Least, Width, Most int
}

// page is parsed on first use, since most runs write no page. Package plot
// escapes the text in what it draws.
var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"visible": safetext.Terminal,
		"words":   func(text string) []string { return strings.SplitAfter(safetext.Terminal(text), " ") },
		"isFlag":  func(word string) bool { return strings.HasPrefix(word, "--") },
		"swatch":  func(key plot.Key) template.HTML { return template.HTML(key.Swatch()) },
		"inline": func(part plot.Part, description string) inlinePart {
			svg, width := plot.Inline(part, description)
			return inlinePart{template.HTML(svg), int(0.7 * width), int(width), int(1.2 * width)}
		},
	}).Parse(pageSource))
})

// WriteHTML writes one page, with the figures and the notes, that loads nothing
// and runs nothing.
func (d *Document) WriteHTML(w io.Writer) error {
	return page().Execute(w, map[string]any{"Title": d.title, "Blocks": d.blocksFor(onPage), "Notes": d.notes})
}
