package xlsx

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"
)

const pieceSize = 256 << 10 // bytes unpacked at a time

// A scanner reads the tags of a sheet or of the shared strings, which encoding/xml does
// too slowly. It does not check that they nest.
type scanner struct {
	r    io.Reader
	data []byte // read, and from at on not yet scanned
	at   int
	err  error // what ended r

	// The last tag. Its slices are valid until the next is asked for.
	name          []byte // without a prefix
	opens, closes bool   // both for a tag such as <c/>
	ref, style    []byte // the attributes r and s
	kind          []byte // the attribute t
}

// next moves to the next tag, and returns io.EOF after the last. Unless text is nil, the
// characters on the way are appended to it.
func (s *scanner) next(text *[]byte) error {
	for {
		rest := s.data[s.at:]
		start := 0
		if len(rest) == 0 || rest[0] != '<' {
			start = bytes.IndexByte(rest, '<')
		}
		length, special := 0, false
		if start >= 0 && start+1 < len(rest) {
			special = rest[start+1] == '!' || rest[start+1] == '?'
			if special {
				length = specialLength(rest[start:])
			} else {
				length = s.tag(rest[start:])
			}
		}
		if length == 0 {
			if err := s.refill(start >= 0); err != nil {
				return err
			}
			continue
		}
		s.at += start + length
		if text != nil {
			*text = appendCharacters(*text, rest[:start])
			if special && bytes.HasPrefix(rest[start:], []byte(cdata)) {
				*text = append(*text, rest[start+len(cdata):start+length-len("]]>")]...)
			}
			if len(*text) > maxPart {
				return pastLimit("a row or a text is", maxPart)
			}
		}
		if !special {
			return nil
		}
	}
}

// refill reads at least as much again as is waiting, so that a long tag is scanned only a few times.
func (s *scanner) refill(inTag bool) error {
	waiting := len(s.data) - s.at
	switch {
	case s.err == io.EOF && inTag:
		return damaged("a tag is not closed")
	case s.err != nil:
		return s.err
	case waiting > maxPart:
		return pastLimit("a cell is", maxPart)
	}
	s.data = slices.Grow(s.data[:copy(s.data, s.data[s.at:])], max(pieceSize, waiting))
	s.at = 0
	for len(s.data) <= 2*waiting && len(s.data) < cap(s.data) && s.err == nil {
		var n int
		n, s.err = s.r.Read(s.data[len(s.data):cap(s.data)])
		s.data = s.data[:len(s.data)+n]
	}
	return nil
}

const cdata = "<![CDATA["

// specialLength returns the length of the comment, instruction or CDATA that starts
// data, or 0 if it does not end there.
func specialLength(data []byte) int {
	start, end := "<!", ">"
	switch {
	case data[1] == '?':
		end = "?>"
	case bytes.HasPrefix(data, []byte("<!--")):
		start, end = "<!--", "-->"
	case bytes.HasPrefix(data, []byte(cdata)):
		start, end = cdata, "]]>"
	}
	if i := bytes.Index(data[len(start):], []byte(end)); i >= 0 {
		return len(start) + i + len(end)
	}
	return 0
}

// tag parses the tag that starts data, and returns its length, or 0 if it does not end there.
func (s *scanner) tag(data []byte) int {
	s.closes = data[1] == '/'
	s.opens = !s.closes
	start := 1
	if s.closes {
		start = 2
	}
	at := start
	for ; at < len(data) && data[at] > ' ' && data[at] != '>' && data[at] != '/'; at++ {
		if data[at] == ':' {
			start = at + 1
		}
	}
	s.name, s.ref, s.style, s.kind = data[start:at], nil, nil, nil
	var letter byte // the name of the attribute under way, if that is one letter
	for ; at < len(data); at++ {
		switch c := data[at]; {
		case c == '>':
			s.closes = s.closes || data[at-1] == '/'
			return at + 1
		case c == '"' || c == '\'':
			start = at + 1
			for at++; at < len(data) && data[at] != c; {
				at++
			}
			s.setAttribute(letter, data[start:at])
		case c <= ' ' || c == '=':
		case data[at-1] <= ' ':
			letter = c
		default:
			letter = 0
		}
	}
	return 0
}

func (s *scanner) setAttribute(letter byte, value []byte) {
	switch letter {
	case 'r':
		s.ref = value
	case 's':
		s.style = value
	case 't':
		s.kind = value
	}
}

// is reports whether the last tag has a name.
func (s *scanner) is(name string) bool { return string(s.name) == name }

// within is next for a place where the part must not end.
func (s *scanner) within(text *[]byte) error {
	err := s.next(text)
	if err == io.EOF {
		return damaged("an element is not closed")
	}
	return err
}

// appendContent appends the text of the cell or shared string that has just been opened, whose
// element has that name: its value and its runs of text, without formulas or phonetic guides.
func (s *scanner) appendContent(text []byte, element string) (_ []byte, formula bool, err error) {
	phonetic := false
	for open := !s.closes; open; open = !s.closes || !s.is(element) {
		if err := s.within(nil); err != nil {
			return nil, false, err
		}
		switch {
		case s.is("rPh"):
			phonetic = !s.closes
		case s.is("f"):
			formula = true
		case (s.is("v") || s.is("t")) && !s.closes && !phonetic:
			if err := s.within(&text); err != nil {
				return nil, false, err
			}
		}
	}
	return text, formula, nil
}

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// appendCharacters appends XML's character data, with its references replaced.
func appendCharacters(text, data []byte) []byte {
	const longest = 16 // of a reference
	for {
		at := bytes.IndexByte(data, '&')
		if at < 0 {
			return append(text, data...)
		}
		name, _, closed := bytes.Cut(data[at+1:min(len(data), at+longest)], []byte(";"))
		r, known := entities[string(name)]
		if hex, ok := bytes.CutPrefix(name, []byte("#x")); ok {
			r, known = parseRune(hex, 16)
		} else if digits, ok := bytes.CutPrefix(name, []byte("#")); ok {
			r, known = parseRune(digits, 10)
		}
		if closed && known {
			text, data = utf8.AppendRune(append(text, data[:at]...), r), data[at+len(name)+2:]
		} else {
			text, data = append(text, data[:at+1]...), data[at+1:]
		}
	}
}

func parseRune(digits []byte, base int) (rune, bool) {
	code, err := strconv.ParseUint(string(digits), base, 21)
	return rune(code), err == nil
}
