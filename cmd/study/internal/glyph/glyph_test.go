package glyph_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/discern/discern/cmd/study/internal/glyph"
)

func ExampleLabel() {
	fmt.Println(glyph.Label("od280/od315_of_diluted_wines", 16))
	fmt.Println(glyph.Label("red\x1b[0m", 16))
	// Output:
	// od280/od…d_wines
	// red\x1b[0m
}

func TestWidth(t *testing.T) {
	for text, want := range map[string]int{
		"": 0, "wine": 4, "δ₁χ²": 4, "вино": 4, "e\u0301": 1, "東京": 4, "ｗ": 2, "ﾜ": 1, "한글": 4,
		"\u1112\u1161\u11ab": 2, "か\u3099": 2, "🍷": 2, "a\u200db": 2, "ที่": 1,
	} {
		if got := glyph.Width(text); got != want {
			t.Errorf("Width(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestLabelFitsAndKeepsBothEnds(t *testing.T) {
	for _, middle := range []string{"x", "東", "e\u0301", "東x", "か\u3099"} {
		text := "A" + strings.Repeat(middle, 40) + "Z"
		for width := 4; width < 40; width++ {
			got := glyph.Label(text, width)
			if w := glyph.Width(got); w > width || w < width-2 || !utf8.ValidString(got) {
				t.Fatalf("Label(%q, %d) = %q, of width %d", text, width, got, w)
			}
			_, tail, _ := strings.Cut(got, "…")
			if first, _ := utf8.DecodeRuneInString(tail); got[0] != 'A' || got[len(got)-1] != 'Z' || glyph.Width(string(first)) == 0 {
				t.Fatalf("Label(%q, %d) = %q lost an end or bared a mark", text, width, got)
			}
		}
	}
}
