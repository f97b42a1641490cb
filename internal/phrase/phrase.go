// Package phrase words the counts, names and sizes in notes and errors.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Count returns "1 row" or "2 rows" for the noun "row".
func Count[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "is"):
		noun = strings.TrimSuffix(noun, "is") + "es"
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Quote returns text as a Go string literal, shortened if it is long, so that
// it cannot drive a terminal or flood a message.
func Quote(text string) string {
	const longest = 48
	if utf8.RuneCountInString(text) <= longest {
		return strconv.Quote(text)
	}
	return fmt.Sprintf("%.*q...", longest, text)
}

// Join joins the first few items as a sentence would, and counts the rest.
func Join(items []string) string {
	const longest = 12
	switch n := len(items); {
	case n < 2:
		return strings.Join(items, "")
	case n > longest:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:longest-2], ", "), n-longest+2)
	default:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
}

// List is [Join] of the quoted texts.
func List(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return Join(quoted)
}

// Bytes returns a size in megabytes or gigabytes.
func Bytes(size float64) string {
	if size < 1e9 {
		return fmt.Sprintf("%.0f MB", size/1e6)
	}
	return fmt.Sprintf("%.1f GB", size/1e9)
}
