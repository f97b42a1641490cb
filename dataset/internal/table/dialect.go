package table

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"
)

// A dialect splits text into fields as RFC 4180 does, but with any separator,
// with padding around fields, and with quotes that stand for themselves inside
// a field that does not start with one. Its text always ends in a line feed.
type dialect struct {
	separator byte // a space stands for spaces and tabs
	runs      bool // whether a run of separators is one, and none at a line's ends
	quoting   quoting
}

var (
	errOpenQuote  = errors.New("a quote is never closed; the file may be cut short")
	errAfterQuote = errors.New(`a quoted field goes on after its closing quote; ` +
		`a quote inside one is written twice ("")`)
)

// CanSeparate reports whether c may be a separator: it is ASCII, and no part of a
// number, a quote or a line end.
func CanSeparate(c byte) bool {
	return c < utf8.RuneSelf && strings.IndexByte("\x00\r\n\"0123456789.+-eE", c) < 0
}

func (d dialect) separates(c byte) bool {
	return c == d.separator || c == '\t' && d.separator == ' '
}

func (d dialect) pads(c byte) bool {
	return c == ' ' || c == '\t' && (d.runs || d.separator != '\t')
}

// field returns the field that starts at text[at], and the index of the
// separator or line feed that ends it.
func (d dialect) field(text []byte, at int) (content []byte, end int, err error) {
	for d.pads(text[at]) {
		at++
	}
	if text[at] == '"' {
		var backslashes bool
		end, backslashes = d.closingQuote(text, at+1)
		if end < 0 {
			return nil, 0, errOpenQuote
		}
		content = text[at+1 : end]
		if bytes.IndexByte(content, '"') >= 0 {
			content = unescape(content, backslashes)
		}
		for end++; text[end] != '\n' && !d.separates(text[end]); end++ {
			if !d.pads(text[end]) {
				return nil, 0, errAfterQuote
			}
		}
	} else {
		for end = at; text[end] != '\n' && !d.separates(text[end]); {
			end++
		}
		content = text[at:end]
	}
	if d.runs {
		for text[end] != '\n' && (d.pads(text[end+1]) || text[end+1] == '\n') {
			end++
		}
	}
	return bytes.TrimSpace(content), end, nil
}

// isQuoted reports whether a field, as it is written, is in quotes.
func isQuoted(field []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(field, " \t"), []byte{'"'}) }

// afterLastRecord returns the index after the last line feed outside quotes.
// The text starts with a record, and may stop anywhere.
func (d dialect) afterLastRecord(text []byte) (end int) {
	for at := 0; ; at++ {
		plain, _, found := bytes.Cut(text[at:], []byte{'"'})
		if n := afterLastLine(plain); n > 0 {
			end = at + n
		}
		at += len(plain)
		if !found {
			return end
		}
		if d.startsField(text, at) {
			at, _ = d.closingQuote(text, at+1)
			if at < 0 {
				return end
			}
		}
	}
}

func (d dialect) startsField(text []byte, at int) bool {
	for at--; at >= 0 && text[at] != '\n' && !d.separates(text[at]); at-- {
		if !d.pads(text[at]) {
			return false
		}
	}
	return true
}
