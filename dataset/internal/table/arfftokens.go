package table

import (
	"bytes"
	"cmp"
	"errors"
)

// A token is a value, a keyword or a brace on a line of an ARFF file.
type token struct {
	text   []byte
	quoted bool
}

func (t token) is(c byte) bool { return !t.quoted && len(t.text) == 1 && t.text[0] == c }

// endsToken marks the bytes that a bare token cannot hold.
var endsToken = [256]bool{' ': true, '\t': true, '\n': true, ',': true, '{': true, '}': true, '%': true}

// tokenize appends the tokens of a line that ends in a line feed. Commas and
// blanks both separate, and "%" starts a comment.
func tokenize(tokens []token, line []byte) ([]token, error) {
	for at := 0; len(tokens) <= 3*MaxColumns; {
		start := at
		switch c := line[at]; c {
		case '\n', '%':
			return tokens, nil
		case ' ', '\t', ',':
			at++
		case '{', '}':
			at++
			tokens = append(tokens, token{text: line[start:at]})
		case '\'', '"':
			text, n := unquote(line[at+1:], c)
			if n == 0 {
				return tokens, errOpenQuote
			}
			at += 1 + n
			tokens = append(tokens, token{text: text, quoted: true})
		default:
			for !endsToken[line[at]] {
				at++
			}
			tokens = append(tokens, token{text: line[start:at]})
		}
	}
	return tokens, errors.New("the line has more values than a table may have columns")
}

var escapes = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t'}

// unquote returns the text before the closing quote, with its backslash
// escapes undone, and the length through that quote, or 0 if there is none.
func unquote(line []byte, quote byte) (text []byte, n int) {
	if end := bytes.IndexByte(line, quote); end >= 0 && bytes.IndexByte(line[:end], '\\') < 0 {
		return line[:end], end + 1
	}
	for ; n < len(line)-1; n++ {
		c := line[n]
		switch c {
		case quote:
			return text, n + 1
		case '\\':
			n++
			c = cmp.Or(escapes[line[n]], line[n])
		}
		text = append(text, c)
	}
	return nil, 0
}
