// Package phrase words the counts, names and sizes in notes and errors.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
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

// Quote returns a user's text in quotes, shortened, with control characters
// escaped.
func Quote(text string) string {
	const most = 60
	count := 0
	for i := range text {
		if count++; count > most {
			return strconv.Quote(text[:i] + "…")
		}
	}
	return strconv.Quote(text)
}

// List quotes the first few names and counts the rest.
func List(names []string) string {
	const most = 6
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, Quote(name))
	}
	list := strings.Join(quoted, ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}

// Bytes returns a size in megabytes or gigabytes.
func Bytes(size float64) string {
	if size < 1e9 {
		return fmt.Sprintf("%.0f MB", size/1e6)
	}
	return fmt.Sprintf("%.1f GB", size/1e9)
}
