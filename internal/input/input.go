// Package input holds what the readers of tables, of stored files and of command lines share.
package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
)

// IsStdin reports whether path stands for standard input.
func IsStdin(path string) bool { return path == "-" || path == "/dev/stdin" }

// Text returns the text of a JSON file, which may be gzipped or start with a
// byte-order mark.
func Text(r io.Reader) (io.Reader, error) {
	text := bufio.NewReader(r)
	if start, _ := text.Peek(2); bytes.Equal(start, []byte("\x1f\x8b")) {
		unzipped, err := gzip.NewReader(text)
		if err != nil {
			return nil, err
		}
		text = bufio.NewReader(unzipped)
	}
	const mark = "\uFEFF"
	if start, _ := text.Peek(len(mark)); string(start) == mark {
		text.Discard(len(mark))
	}
	return text, nil
}
