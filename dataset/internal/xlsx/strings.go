package xlsx

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"regexp"
)

// sharedStrings holds the texts that cells refer to by number.
type sharedStrings struct {
	text []byte // all of them, end to end
	ends []int32
}

// read reads the part, which may be nil.
func (t *sharedStrings) read(ctx context.Context, part *zip.File) error {
	if part == nil {
		return nil
	}
	if part.UncompressedSize64 > maxStrings {
		return pastLimit("the workbook's text is", maxStrings)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var one []byte
	for s := scan(ctx, part); ; {
		err := s.next(nil)
		if err == nil && s.opens && s.is("si") {
			one, _, err = s.appendContent(one[:0], "si")
			t.text = append(t.text, unescape(one)...)
			t.ends = append(t.ends, int32(len(t.text)))
		}
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// at returns the text that a cell's value refers to.
func (t *sharedStrings) at(value []byte) ([]byte, error) {
	i, ok := parseIndex(bytes.TrimSpace(value))
	switch {
	case !ok || i >= len(t.ends):
		return nil, damaged("a cell refers to a text that is missing")
	case i == 0:
		return t.text[:t.ends[0]], nil
	}
	return t.text[t.ends[i-1]:t.ends[i]], nil
}

// escape is how a workbook writes a control character, or an underscore that would look like the start of one.
var escape = regexp.MustCompile(`_x00[0-7][0-9A-Fa-f]_`)

func unescape(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x00")) {
		return text
	}
	return escape.ReplaceAllFunc(text, func(code []byte) []byte {
		r, _ := parseRune(code[2:6], 16)
		return []byte{byte(r)}
	})
}

// parseIndex reads a whole number of up to nine digits.
func parseIndex(digits []byte) (n int, ok bool) {
	for _, c := range digits {
		if c-'0' > 9 {
			return 0, false
		}
		n = 10*n + int(c-'0')
	}
	return n, 0 < len(digits) && len(digits) <= 9
}
