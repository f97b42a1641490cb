// Package spelling says when two pieces of users' text mean the same.
package spelling

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Normal returns text in a form that does not depend on how its accents are
// stored or on whether its letters are full-width. The form is for comparing,
// not for showing.
func Normal(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	var runes []rune
	for _, r := range text {
		runes = decompose(runes, r)
	}
	for start := 0; start < len(runes); start++ {
		end := start
		for end < len(runes) && unicode.Is(unicode.Mn, runes[end]) {
			end++
		}
		slices.Sort(runes[start:end])
		start = end
	}
	return string(runes)
}

// Fold returns the [Normal] form of text without its letter case.
func Fold(text string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, Normal(text))
}

// Name returns the form in which column names are compared: "Sepal.Length",
// "sepal_length" and "sepal length" have the same.
func Name(name string) string {
	return strings.Join(strings.FieldsFunc(Fold(name), func(r rune) bool {
		return r == '_' || r == '.' || unicode.IsSpace(r)
	}), " ")
}

var decompositions = sync.OnceValue(func() map[rune][2]rune {
	parts := map[rune][2]rune{}
	for mark, pairs := range composed {
		for pair := range slices.Chunk([]rune(pairs), 2) {
			parts[pair[0]] = [2]rune{pair[1], mark}
		}
	}
	return parts
})

// decompose appends the letters and marks that make up r.
func decompose(runes []rune, r rune) []rune {
	const vowels, finals = 21, 28 // of a Hangul syllable
	switch {
	case '！' <= r && r <= '～':
		return append(runes, r-'！'+'!')
	case '가' <= r && r <= '힣':
		r -= '가'
		runes = append(runes, 0x1100+r/(vowels*finals), 0x1161+r/finals%vowels)
		if r%finals != 0 {
			runes = append(runes, 0x11a7+r%finals)
		}
		return runes
	}
	parts, ok := decompositions()[r]
	if !ok {
		return append(runes, r)
	}
	runes = decompose(runes, parts[0])
	if parts[1] != 0 {
		runes = append(runes, parts[1])
	}
	return runes
}
