package table

import "bytes"

// A quoting is how a quote is written inside a quoted field.
type quoting uint8

const (
	doubled       quoting = iota // as "", by RFC 4180
	mostlyDoubled                // so, or as \" in a field that makes sense only that way
	escaped                      // as \", by Spark and R's write.table; or doubled, likewise
)

// closingQuote returns the index of the quote that closes a field whose content starts at
// text[at], or -1, and whether backslashes escape the quotes within.
func (d dialect) closingQuote(text []byte, at int) (end int, backslashes bool) {
	end, backslashes = afterDoubled(text, at)
	if !backslashes || d.quoting == doubled {
		return end, false
	}
	other := afterEscaped(text, at)
	// Only the field's first line decides, so that it does not matter where the text stops.
	if asDoubled, asEscaped := d.closesOnLine(text, at, end), d.closesOnLine(text, at, other); asDoubled != asEscaped {
		backslashes = asEscaped
	} else {
		backslashes = d.quoting == escaped
	}
	if backslashes {
		return other, true
	}
	return end, false
}

// closesOnLine reports whether a quote at text[end] ends a field on the line of text[at].
func (d dialect) closesOnLine(text []byte, at, end int) bool {
	if end < 0 || bytes.IndexByte(text[at:end], '\n') >= 0 {
		return false
	}
	for _, c := range text[end+1:] {
		if c == '\n' || d.separates(c) {
			return true
		}
		if !d.pads(c) {
			return false
		}
	}
	return true
}

// afterDoubled returns the index of the first quote from at that is not doubled, or -1,
// and whether any quote up to there follows a backslash.
func afterDoubled(text []byte, at int) (end int, backslashes bool) {
	for {
		i := bytes.IndexByte(text[at:], '"')
		if i < 0 {
			return -1, backslashes
		}
		at += i + 1
		backslashes = backslashes || text[at-2] == '\\'
		if at == len(text) || text[at] != '"' {
			return at - 1, backslashes
		}
		at++
	}
}

// afterEscaped returns the index of the first quote from at that no backslash escapes, or -1.
func afterEscaped(text []byte, at int) int {
	for ; at < len(text); at++ {
		switch text[at] {
		case '"':
			return at
		case '\\':
			at++
		}
	}
	return -1
}

// unescape returns the text that a quoted field's content stands for.
func unescape(content []byte, backslashes bool) []byte {
	if !backslashes {
		return bytes.ReplaceAll(content, []byte(`""`), []byte(`"`))
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(content, []byte(`\"`), []byte(`"`)), []byte(`\\`), []byte(`\`))
}

// quotingIn finds how a sample writes quotes, by the fields that make sense only one way.
func (d dialect) quotingIn(text []byte) quoting {
	if !bytes.Contains(text, []byte(`\"`)) {
		return mostlyDoubled
	}
	d.quoting = mostlyDoubled
	found := mostlyDoubled
	for at := 0; at < len(text); at++ {
		if text[at] != '"' || !d.startsField(text, at) {
			continue
		}
		end, backslashes := d.closingQuote(text, at+1)
		if end < 0 {
			break
		}
		if backslashes {
			found = escaped
		} else if end > at+1 && bytes.Contains(text[at+1:end], []byte(`""`)) {
			return doubled
		}
		at = end
	}
	return found
}

// appendField appends text as a field of delimited text, in quotes if it is to be or must be.
func appendField(line, text []byte, separator byte, quoted bool) []byte {
	if !quoted && !bytes.ContainsAny(text, "\"\n") && bytes.IndexByte(text, separator) < 0 {
		return append(line, text...)
	}
	line = append(line, '"')
	line = append(line, bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...)
	return append(line, '"')
}
