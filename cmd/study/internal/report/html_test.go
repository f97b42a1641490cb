package report

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/discern/discern/experiment"
)

// svgTexts parses an SVG file, which may only draw, and returns its text.
func svgTexts(t *testing.T, p Plot) (texts []string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(string(p.SVG))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatalf("%s: %v", p.Name, err)
		}
		switch token := token.(type) {
		case xml.CharData:
			texts = append(texts, string(token))
		case xml.StartElement:
			if token.Name.Space != "http://www.w3.org/2000/svg" || !strings.Contains(" svg g rect path text ", " "+token.Name.Local+" ") {
				t.Errorf("%s has the element %v", p.Name, token.Name)
			}
		}
	}
}

func TestPlotsAreWellFormed(t *testing.T) {
	for name, s := range samples() {
		var figures []string
		for _, p := range s.doc.Plots() {
			figures = append(figures, strings.TrimSuffix(p.Name, ".svg"))
			if svg := string(p.SVG); len(svgTexts(t, p)) == 0 || !inert(svg) || strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") {
				t.Errorf("%s: %s is\n%.2000s", name, p.Name, svg)
			}
		}
		if got := strings.Join(figures, " "); got != s.figures {
			t.Errorf("%s has the figures %q, want %q", name, got, s.figures)
		}
	}
}

func TestLabelsStayTextInPlots(t *testing.T) {
	p := samples()["compare-awkward"].doc.Plots()[1]
	mentions(t, strings.Join(svgTexts(t, p), " "), awkward[:3]...)
}

func TestPagesAreSmallAndLabelsStayText(t *testing.T) {
	for name, s := range samples() {
		page := written(t, s.doc.WriteHTML)
		if len(page) > 2e6 || !inert(page) {
			t.Errorf("%s: the page has %d bytes, or control characters", name, len(page))
		}
		for _, banned := range []string{"<script", "<img", "<b>", "http", "ZgotmplZ"} {
			if strings.Contains(strings.Replace(page, "http-equiv", "", 1), banned) {
				t.Errorf("%s: the page holds %q", name, banned)
			}
		}
	}
	mentions(t, written(t, samples()["describe-awkward"].doc.WriteHTML), "&lt;script&gt;alert(1)&lt;/script&gt;")
}

func TestPageStatesItsSampleAndWhatItLeftOut(t *testing.T) {
	mentions(t, written(t, samples()["compare-two"].doc.WriteHTML), "A random sample of 2,000 of the 5,000 rows")
	mentions(t, written(t, samples()["compare-awkward"].doc.WriteHTML), "All 50 rows")
	d := Compare(Comparison{Comparison: ranking(2), FitCommand: "study fit", Pictures: []experiment.Picture{{Reducer: "ld", Omitted: "it is <slow>"}}})
	mentions(t, written(t, d.WriteHTML), "LD is not drawn: it is &lt;slow&gt;.", "<li>A note.</li>", "<pre>study fit</pre>")
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestAFailedWriteIsReported(t *testing.T) {
	d := Compare(Comparison{Comparison: ranking(2), FitCommand: ""})
	for i, write := range []func(io.Writer) error{d.WriteText, safeCSV(d), d.WriteHTML} {
		if err := write(brokenWriter{}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("form %d: error = %v", i, err)
		}
	}
}
