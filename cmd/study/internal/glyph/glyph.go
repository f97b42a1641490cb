// Package glyph measures and shortens text by the room that it takes on a
// terminal, where an East Asian character fills two columns and a combining
// mark none.
package glyph

import (
	"slices"
	"strings"
	"unicode"

	"github.com/discern/discern/internal/safetext"
)

// wide holds the scripts, full-width forms and emoji that fill two columns.
var wide = [][2]rune{
	{0x1100, 0x115F}, {0x231A, 0x231B}, {0x23E9, 0x23EC}, {0x2614, 0x2615}, {0x2648, 0x2653},
	{0x26A1, 0x26A1}, {0x26AA, 0x26AB}, {0x26BD, 0x26BE}, {0x26D4, 0x26D4}, {0x2705, 0x2705},
	{0x270A, 0x270B}, {0x2728, 0x2728}, {0x274C, 0x274C}, {0x274E, 0x274E}, {0x2753, 0x2755},
	{0x2757, 0x2757}, {0x2795, 0x2797}, {0x2B1B, 0x2B1C}, {0x2B50, 0x2B50}, {0x2B55, 0x2B55},
	{0x2E80, 0x303E}, {0x3041, 0xA4CF}, {0xA960, 0xA97F}, {0xAC00, 0xD7A3}, {0xF900, 0xFAFF},
	{0xFE10, 0xFE19}, {0xFE30, 0xFE6F}, {0xFF01, 0xFF60}, {0xFFE0, 0xFFE6}, {0x16FE0, 0x1B2FF},
	{0x1F200, 0x1F64F}, {0x1F680, 0x1F6FF}, {0x1F7E0, 0x1F7F0}, {0x1F90C, 0x1F9FF},
	{0x1FA70, 0x1FAFF}, {0x20000, 0x3FFFD},
}

func runeWidth(r rune) int {
	const softHyphen, firstJamoVowel, lastJamo = 0xAD, 0x1160, 0x11FF
	switch {
	case r <= softHyphen:
		return 1
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf), r >= firstJamoVowel && r <= lastJamo:
		return 0
	case slices.ContainsFunc(wide, func(span [2]rune) bool { return span[0] <= r && r <= span[1] }):
		return 2
	}
	return 1
}

// Width returns the number of columns that one line of text fills.
func Width(text string) (width int) {
	for _, r := range text {
		width += runeWidth(r)
	}
	return width
}

// Cut splits text after as much as fits in width columns. Combining marks stay
// with their letter.
func Cut(text string, width int) (head, rest string) {
	for i, r := range text {
		width -= runeWidth(r)
		if width < 0 {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// Label returns a user's text with its control characters escaped, in at most
// width columns. What it cuts is the middle, since long names often differ only
// at one end.
func Label(text string, width int) string {
	text = safetext.Terminal(text)
	full := Width(text)
	if full <= width {
		return text
	}
	head, _ := Cut(text, width/2)
	room := width - Width(head) - 1
	_, tail := Cut(text, full-room)
	if Width(tail) > room { // A wide character lay across the cut.
		_, tail = Cut(tail, 2)
	}
	return strings.TrimRight(head, " ") + "…" + strings.TrimLeft(tail, " ")
}
