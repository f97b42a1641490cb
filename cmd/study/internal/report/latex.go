package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// pageRows is the most rows that a table can have and fit a page.
const pageRows = 48

// WriteLaTeX writes what WriteText does, as a piece of a document that uses the booktabs package.
// A table is a float, with the small print that follows it. One that is too large is cut into several.
func (d *Document) WriteLaTeX(w io.Writer) error {
	var out strings.Builder
	out.WriteString("% Needs \\usepackage{booktabs}.\n")
	for blocks := d.blocksFor(onScreen); len(blocks) > 0; {
		b := blocks[0]
		blocks = blocks[1:]
		switch b.Kind {
		case command:
			fmt.Fprintf(&out, "\n\\begin{flushleft}\\ttfamily %s\\end{flushleft}\n", latexText(b.Text))
		case tabulated:
			var asides []string
			for ; len(blocks) > 0 && blocks[0].Kind == aside; blocks = blocks[1:] {
				asides = append(asides, blocks[0].Text)
			}
			writeFloats(&out, b.Text, b.Table, strings.Join(asides, " "))
		default:
			fmt.Fprintf(&out, "\n%s\n", latexText(b.Text))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func writeFloats(out *strings.Builder, caption string, whole *table, aside string) {
	parts := []*table{whole}
	if !whole.fits(1) {
		parts = whole.parts()
	}
	continued := ""
	for _, part := range parts {
		for rows := range slices.Chunk(part.Rows, pageRows) {
			out.WriteString("\n\\begin{table}[htbp]\n\\centering\n")
			fmt.Fprintf(out, "\\caption{%s}\\smallskip\n", latexText(caption+continued))
			(&table{Columns: part.Columns, Rows: rows}).writeTabular(out)
			if aside != "" {
				fmt.Fprintf(out, "\\par\\smallskip\\footnotesize %s\n", latexText(aside))
			}
			out.WriteString("\\end{table}\n")
			continued = " (continued)"
		}
	}
}

func (t *table) writeTabular(out *strings.Builder) {
	// A page holds about this many characters in a line of the small font, with the usual gaps.
	const lineWidth = 76
	widths := t.widths(2)
	if extent(widths, 2) > lineWidth {
		out.WriteString("\\scriptsize\\setlength{\\tabcolsep}{2.5pt}\n")
	} else {
		out.WriteString("\\small\n")
	}
	var alignments []string
	for j, c := range t.Columns {
		switch {
		case c.Prose && widths[j] > 20:
			alignments = append(alignments, fmt.Sprintf("p{%.2f\\linewidth}", 0.9*float64(widths[j])/screenWidth))
		case c.Left:
			alignments = append(alignments, "l")
		default:
			alignments = append(alignments, "r")
		}
	}
	fmt.Fprintf(out, "\\begin{tabular}{%s}\n\\toprule\n", strings.Join(alignments, ""))
	line := func(cells []string) { out.WriteString(strings.Join(cells, " & ") + " \\\\\n") }
	if spans := t.Spans(); spans != nil {
		rules, next := "", 1
		line(each(spans, func(s span) string {
			if s.Name != "" {
				rules += fmt.Sprintf("\\cmidrule(lr){%d-%d}", next, next+s.Count-1)
			}
			next += s.Count
			return fmt.Sprintf("\\multicolumn{%d}{c}{%s}", s.Count, latexText(s.Name))
		}))
		out.WriteString(rules + "\n")
	}
	line(each(t.Columns, func(c column) string { return latexText(c.Name) }))
	for i, r := range t.Rows {
		if i == 0 || r.Ruled {
			out.WriteString("\\midrule\n")
		}
		cells := each(r.Cells, latexText)
		for j, cell := range cells {
			if !t.Columns[j].Left {
				cell = minusSign.ReplaceAllString(cell, "${1}$$-$$${2}")
			}
			if r.Marked && cell != "" {
				cell = "\\textbf{" + cell + "}"
			}
			cells[j] = cell
		}
		line(cells)
	}
	out.WriteString("\\bottomrule\n\\end{tabular}\n")
}

// minusSign matches a hyphen that starts a number.
var minusSign = regexp.MustCompile(`(^| )-(\d)`)
