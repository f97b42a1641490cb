// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"fmt"
	"strings"
)

// longest bounds the names compared, since the comparison is quadratic.
const longest = 64

// Hint returns `; did you mean "x"?` for the known name nearest to the typed
// one, or "" when none is near.
func Hint(typed string, known []string) string {
	if len(typed) > longest {
		return ""
	}
	lower := strings.ToLower(typed)
	best, least := "", 2+len([]rune(typed))/5
	for _, name := range known {
		if len(name) > longest {
			continue
		}
		candidate := strings.ToLower(name)
		edits := distance([]rune(lower), []rune(candidate))
		if len(lower) >= 3 && strings.HasPrefix(candidate, lower) {
			edits = min(edits, 1)
		}
		if edits < least && edits < len(lower) {
			best, least = name, edits
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	var edits [longest + 1][longest + 1]int
	for i := range len(a) + 1 {
		for j := range len(b) + 1 {
			if i == 0 || j == 0 {
				edits[i][j] = i + j
				continue
			}
			replace := edits[i-1][j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			edits[i][j] = min(replace, edits[i-1][j]+1, edits[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				edits[i][j] = min(edits[i][j], edits[i-2][j-2]+1)
			}
		}
	}
	return edits[len(a)][len(b)]
}
