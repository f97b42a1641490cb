package xlsx

import (
	"encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

// standardEvents lists the tags and the text before each, as encoding/xml reads them.
func standardEvents(document string) (events []string, ok bool) {
	text := ""
	for d := xml.NewDecoder(strings.NewReader(document)); ; {
		token, err := d.RawToken()
		switch token := token.(type) {
		case nil:
			return events, err == io.EOF
		case xml.Directive: // A workbook may not have a DTD.
			return nil, false
		case xml.CharData:
			text += string(token)
		case xml.StartElement:
			values := map[string]string{}
			for _, a := range token.Attr {
				if a.Name.Space == "" {
					values[a.Name.Local] = a.Value
				}
			}
			events = append(events, text, fmt.Sprint("<", token.Name.Local, []string{values["r"], values["s"], values["t"]}))
			text = ""
		case xml.EndElement:
			events, text = append(events, text, "/"+token.Name.Local), ""
		}
	}
}

func sameAsStandardLibrary(t *testing.T, document string) {
	want, ok := standardEvents(document)
	if !ok || strings.Contains(document, "\r") || oddity.MatchString(document) {
		return
	}
	for _, r := range []io.Reader{strings.NewReader(document), iotest.OneByteReader(strings.NewReader(document))} {
		var got []string
		for s := (&scanner{r: r}); ; {
			var text []byte
			if err := s.next(&text); err == io.EOF {
				break
			} else if err != nil {
				t.Fatalf("%q: %v", document, err)
			}
			if s.opens {
				value := func(raw []byte) string { return string(appendCharacters(nil, raw)) }
				got = append(got, string(text), fmt.Sprint("<", string(s.name), []string{value(s.ref), value(s.style), value(s.kind)}))
				text = nil
			}
			if s.closes {
				got = append(got, string(text), "/"+string(s.name))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("%q (-want +got):\n%s", document, diff)
		}
	}
}

// oddity matches what encoding/xml accepts and no workbook has: attributes with no space
// between them, a name with nothing on one side of its colon, or a reference padded with zeros.
var oddity = regexp.MustCompile(`=\s*("[^"]*"|'[^']*')[^\s/>]|[</]:|:[\s/>]|&#x?0{5}`)

var pieces = []string{
	`<c r="A1" s='2' t = "s">`, `</c>`, `<x:v>`, `</x:v >`, `<c/>`, "<row\n\tspans=\"1:2\" r=\"7\" />", `<t xml:space="a>b">`,
	`<c x:r="1" rr="2" a="t">`, `1.5`, ` a > b `, `&amp;&lt;&#233;&#x1F600;&quot;`, `<!-- <c> -->`, `<![CDATA[<v>&amp;]]>`,
	`<?mark <c>?>`, "é",
}

func TestScannerFollowsEncodingXML(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var document strings.Builder
		for range 12 {
			document.WriteString(pieces[random.IntN(len(pieces))])
		}
		if _, ok := standardEvents(document.String()); !ok || oddity.MatchString(document.String()) {
			t.Fatalf("%q would not be compared", document.String())
		}
		sameAsStandardLibrary(t, document.String())
	}
}

func FuzzScanner(f *testing.F) {
	f.Add(strings.Join(pieces, ""))
	f.Fuzz(sameAsStandardLibrary)
}
