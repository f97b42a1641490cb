package report

import (
	"io"
	"regexp"
	"strings"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/internal/safetext"
)

// WriteMarkdown writes what WriteText does, in GitHub's Markdown.
func (d *Document) WriteMarkdown(w io.Writer) error {
	var paragraphs []string
	for _, b := range d.blocksFor(onScreen) {
		text := markdownParagraph(b.Text)
		switch b.Kind {
		case command:
			text = "    " + safetext.Terminal(b.Text)
		case tabulated:
			text = "**" + text + "**\n\n" + b.Table.markdown()
		}
		paragraphs = append(paragraphs, text)
	}
	_, err := io.WriteString(w, strings.Join(paragraphs, "\n\n")+"\n")
	return err
}

var (
	// markdownSyntax matches what could start markup, HTML, mathematics or a link within a line.
	markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$@]|://|(?i:www)\\.")
	// markdownBlock matches what would make a line a heading, a list or a rule.
	markdownBlock = regexp.MustCompile(`^[#+=-]|^\d+[.)]( |$)`)
)

// markdownText keeps text from being read as anything else.
func markdownText(text string) string {
	return markdownSyntax.ReplaceAllStringFunc(strings.TrimSpace(safetext.Terminal(text)), func(match string) string {
		last := len(match) - 1
		return match[:last] + `\` + match[last:]
	})
}

func markdownParagraph(text string) string {
	return markdownBlock.ReplaceAllStringFunc(markdownText(text), func(match string) string {
		rest := strings.TrimLeft(match, "0123456789")
		return match[:len(match)-len(rest)] + `\` + rest
	})
}

// markdown sets the table with one row of headings, which is all that Markdown has.
func (t *table) markdown() string {
	lines := make([][]string, 2+len(t.Rows))
	for j, c := range t.Columns {
		heading := c.Name
		if c.Group != "" {
			heading = c.Group + ": " + c.Name
		}
		cells, width := []string{markdownText(heading), ""}, 3
		for _, r := range t.Rows {
			cell := markdownText(r.Cells[j])
			if r.Marked && cell != "" {
				cell = "**" + cell + "**"
			}
			cells = append(cells, cell)
		}
		for _, cell := range cells {
			width = max(width, glyph.Width(cell))
		}
		cells[1] = strings.Repeat("-", width-1) + ":"
		if c.Left {
			cells[1] = strings.Repeat("-", width)
		}
		for i, cell := range cells {
			if padding := strings.Repeat(" ", width-glyph.Width(cell)); c.Left {
				lines[i] = append(lines[i], cell+padding)
			} else {
				lines[i] = append(lines[i], padding+cell)
			}
		}
	}
	framed := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	return strings.Join(each(lines, framed), "\n")
}
