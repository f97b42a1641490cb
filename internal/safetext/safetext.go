// Package safetext keeps users' text from being run as anything else.
package safetext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Terminal replaces each character that could drive a terminal, or reorder the
// text around it, with its escape sequence in Go.
func Terminal(text string) string { return escape(text, "") }

// JSON escapes, in JSON text, the control characters that the format allows to
// stand bare but a terminal may obey.
func JSON(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r >= 0x7f && isUnsafe(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r >= 0x2028 && unicode.Is(unicode.Bidi_Control, r)
}

// escape escapes the unsafe characters that are not spared.
func escape(text, spared string) string {
	unsafe := func(r rune) bool { return isUnsafe(r) && !strings.ContainsRune(spared, r) }
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unsafe(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// A CSV writes text as fields of a CSV file. Unless it is Verbatim, text that a
// spreadsheet would take for a formula gets a leading apostrophe; numbers such as
// -1 and +1, and a bare sign, do not. Control characters other than line ends and
// tabs are then escaped too, since the file may be printed.
type CSV struct {
	Verbatim bool
	Changed  bool // whether some field was not written as it is
}

// Field returns text as one field.
func (c *CSV) Field(text string) string {
	if !c.Verbatim {
		safe := escape(text, "\t\r\n")
		if isFormula(safe) {
			safe = "'" + safe
		}
		if safe != text {
			c.Changed = true
		}
		text = safe
	}
	// Some spreadsheets split at semicolons or tabs, which would bare a formula.
	if strings.ContainsAny(text, ",;\t\"\r\n") || strings.TrimSpace(text) != text {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// Unguard removes the apostrophe that a CSV puts before a formula.
func Unguard(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok && isFormula(rest) {
		return rest
	}
	return text
}

func isFormula(text string) bool {
	start := strings.TrimLeft(text, " \t\r\n")
	return len(start) > 1 && strings.ContainsRune("=+-@", rune(start[0])) && !isNumber(start)
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return err == nil && strings.Trim(text, "+-0123456789.,eE") == ""
}
