package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// markup holds all that Markdown or LaTeX would take for its own.
func markup() *Document {
	t := new(table).words("name").numbers("δ ± 5%", "a_1", "b")
	t.add("[x]|<i>*&`\\", "-1.5", "2")
	t.add("{$#^~} a---b www.x.org", "3", "").Marked = true
	d := new(Document)
	d.say(sentence, "1. http://x \x1b")
	d.show("# Caption", t)
	d.say(aside, "- small")
	d.say(command, "study --a\nb")
	return d
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	want := strings.ReplaceAll(`1\. http:/\/x \\x1b

**\# Caption**

| name                          | δ ± 5%: a\_1 | δ ± 5%: b |
| ----------------------------- | -----------: | --------: |
| \[x\]\|\<i\>\*\&\´\\          |         -1.5 |         2 |
| **{\$#^\~} a---b www\.x.org** |        **3** |           |

\- small

    study --a\nb
`, "´", "`")
	if diff := cmp.Diff(want, written(t, markup().WriteMarkdown)); diff != "" {
		t.Error(diff)
	}
}

func TestLaTeXKeepsTextAsText(t *testing.T) {
	mentions(t, written(t, markup().WriteLaTeX),
		`1. http://x \textbackslash{}x1b`,
		`\caption{\# Caption}`,
		`\begin{tabular}{lrr} \toprule \multicolumn{1}{c}{} & \multicolumn{2}{c}{\(\delta\) \(\pm\) 5\%} \\ \cmidrule(lr){2-3}`,
		`name & a\_1 & b \\ \midrule`,
		`{[}x{]}\textbar{}\textless{}i\textgreater{}{*}\&\textasciigrave{}\textbackslash{} & $-$1.5 & 2 \\`,
		`\textbf{\{\$\#\textasciicircum{}\textasciitilde{}\} a-{}-{}-b www.x.org} & \textbf{3} & \\ \bottomrule`,
		`\footnotesize - small \end{table}`,
		`\ttfamily study -{}-a\textbackslash{}nb`)
}

func TestEveryReportIsWellFormedMarkup(t *testing.T) {
	escaped := regexp.MustCompile(`\\.|\n\n    .*`) // or code
	// Beyond these, which pdfLaTeX reads, only users' own scripts may stay.
	unread := regexp.MustCompile(`[^\x{0}-\x{17f}]`)
	for name, s := range samples() {
		markdown := escaped.ReplaceAllString(written(t, s.doc.WriteMarkdown), "")
		if !inert(markdown) || strings.ContainsAny(markdown, "<[`") {
			t.Errorf("%s:\n%s", name, markdown)
		}
		for paragraph := range strings.SplitSeq(strings.TrimSpace(markdown), "\n\n") {
			lines := strings.Split(paragraph, "\n")
			if strings.Count(paragraph, "|") != len(lines)*strings.Count(lines[0], "|") {
				t.Errorf("%s has a ragged table:\n%s", name, paragraph)
			}
		}
		_, latex, _ := strings.Cut(escaped.ReplaceAllString(written(t, s.doc.WriteLaTeX), ""), "\n")
		if !inert(latex) || strings.ContainsAny(latex, "%#<") || strings.Count(latex, "{") != strings.Count(latex, "}") {
			t.Errorf("%s:\n%s", name, latex)
		}
		if own := unread.FindString(latex); own != "" && !strings.Contains(strings.Join(awkward, ""), own) {
			t.Errorf("%s has %q", name, own)
		}
	}
}
