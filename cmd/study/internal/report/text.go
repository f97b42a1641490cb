package report

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/internal/safetext"
)

// screenWidth is the most columns that a line of text fills.
const screenWidth = 100

// WriteText writes the sentences and tables for a terminal. It leaves out the
// result's notes, which belong on standard error.
func (d *Document) WriteText(w io.Writer) error {
	var out strings.Builder
	var last kind
	for _, b := range d.blocksFor(onScreen) {
		continues := b.Kind == aside || b.Kind == command || b.Kind == sentence && (last == sentence || last == lead)
		if last != "" && !continues {
			out.WriteString("\n")
		}
		last = b.Kind
		if text := safetext.Terminal(b.Text); b.Kind == command {
			out.WriteString("  " + text + "\n")
		} else {
			out.WriteString(Wrap(text, screenWidth) + "\n")
		}
		if b.Table != nil {
			out.WriteString(b.Table.text())
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Wrap breaks each line of text that fills more than width columns, at spaces.
// The pieces keep the line's indentation. A word that is too long for any line,
// such as a path, is left whole, unless it is in a script that has no spaces.
func Wrap(text string, width int) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		words := strings.TrimLeft(line, " ")
		indent := line[:len(line)-len(words)]
		for {
			head, rest := glyph.Cut(words, width-len(indent))
			if rest == "" {
				break
			}
			end := strings.LastIndexByte(words[:len(head)+1], ' ')
			if next, _ := utf8.DecodeRuneInString(rest); end < 0 && head != "" && glyph.Width(string(next)) == 2 {
				end = len(head)
			}
			if end < 0 {
				end = strings.IndexByte(words, ' ')
			}
			if end < 0 || strings.TrimLeft(words[end:], " ") == "" {
				break
			}
			lines = append(lines, indent+strings.TrimRight(words[:end], " "))
			words = strings.TrimLeft(words[end:], " ")
		}
		lines = append(lines, indent+words)
	}
	return strings.Join(lines, "\n")
}
