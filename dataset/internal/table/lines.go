package table

import (
	"bytes"
	"io"
	"slices"
)

const (
	chunkSize  = 512 << 10 // bytes of text in a block
	sampleSize = 128 << 10 // bytes of text from which a layout is guessed
)

var newline = []byte{'\n'}

// lines reads text in pieces of whole lines, each ending in a line feed.
type lines struct {
	file    string
	r       io.Reader
	rest    []byte // read but not yet taken
	line    int64  // the number of the next line
	afterCR bool   // whether the last byte read was a carriage return
	inLine  bool   // whether the last byte read was not a line end
	ended   bool
}

// openText recognizes a text format. It returns none for a file with no rows.
func openText(layout *Layout, r io.Reader, o Options) (format, error) {
	text := &lines{file: layout.File, r: r, line: 1}
	sample, err := text.sample()
	if bom := "\uFEFF"; bytes.HasPrefix(sample, []byte(bom)) {
		text.skip(len(bom))
		sample = sample[len(bom):]
	}
	for skip := o.Skip; skip > 0 && len(sample) > 0 && err == nil; sample, err = text.sample() {
		for line := range bytes.Lines(sample) {
			if skip > 0 {
				text.skip(len(line))
				skip--
			}
		}
	}
	switch {
	case err != nil:
		return nil, err
	case o.rewritten || o.sheet:
	case o.Transpose && (isARFF(sample) || isLIBSVM(sample)):
		return nil, Errorf(layout.File, 0, "this format has one sample in each row; leave out Options.Transpose")
	case isARFF(sample):
		return openARFF(layout, text)
	case o.Separator == 0 && isLIBSVM(sample):
		return openLIBSVM(layout, text, sample, o)
	}
	return openDelimited(layout, text, sample, o)
}

// sample returns the next lines without taking them: at least a few that are
// not comments, unless they are very long.
func (t *lines) sample() ([]byte, error) {
	for size := sampleSize; ; size *= 2 {
		var err error
		t.rest, err = t.read(t.rest, size)
		if err != nil {
			return nil, err
		}
		sample := t.rest[:afterLastLine(t.rest)]
		rows := 0
		for line := range bytes.Lines(sample) {
			if len(bytes.TrimSpace(line)) > 0 && !isComment(line) {
				rows++
			}
		}
		switch {
		case t.ended, rows >= 8, rows >= 2 && size >= 2<<20, len(sample) > 0 && size >= MaxLine:
			return sample, nil
		case size >= MaxLine:
			return nil, t.tooLong()
		}
	}
}

// skip takes n bytes of the sample.
func (t *lines) skip(n int) {
	t.line += int64(bytes.Count(t.rest[:n], newline))
	t.rest = t.rest[n:]
}

// take puts the next piece of text in b. Given more text than that, end
// returns the piece's length, or 0 if it needs still more.
func (t *lines) take(b *Block, end func(text []byte) int) error {
	b.raw, b.first = b.raw[:0], t.line
	for size := chunkSize; ; size *= 2 {
		n := min(len(t.rest), size-len(b.raw))
		b.raw = append(b.raw, t.rest[:n]...)
		t.rest = t.rest[n:]
		var err error
		b.raw, err = t.read(b.raw, size)
		if err != nil {
			return err
		}
		if len(b.raw) == 0 {
			return io.EOF
		}
		last := t.ended && len(t.rest) == 0
		n = end(b.raw)
		if n == 0 && last {
			n = len(b.raw)
		}
		if n > 0 {
			b.Unended = last && n == len(b.raw) && t.inLine
			b.raw, t.rest = b.raw[:n], slices.Concat(b.raw[n:], t.rest)
			t.line += int64(bytes.Count(b.raw, newline))
			return nil
		}
		if size >= MaxLine {
			return t.tooLong()
		}
	}
}

// takeLines is take for a format whose short lines may stand for wide rows. It takes
// no more lines than fill a block, and widens b to the columns that they need.
func (t *lines) takeLines(b *Block, columnsFor func(line []byte) int) error {
	return t.take(b, func(text []byte) (end int) {
		rows, width := 0, b.Width
		for line := range bytes.Lines(text[:afterLastLine(text)]) {
			wider := max(width, columnsFor(line))
			if rows > 0 && rows >= BlockCells/wider {
				break
			}
			rows++
			end += len(line)
			width = wider
		}
		b.setWidth(width)
		return end
	})
}

func (t *lines) tooLong() error {
	return Errorf(t.file, t.line,
		"the line is longer than the limit of %d MB, or opens a quote that never closes", MaxLine>>20)
}

// read extends text to size bytes, or to the end of the file.
func (t *lines) read(text []byte, size int) ([]byte, error) {
	for len(text) < size && !t.ended {
		text = slices.Grow(text, size-len(text))
		n, err := fill(t.r, text[len(text):size])
		n = t.unifyLineEnds(text[len(text) : len(text)+n])
		if n > 0 {
			text = text[:len(text)+n]
			t.inLine = text[len(text)-1] != '\n'
		}
		if unlessEOF(err) != nil {
			return nil, err
		}
		t.ended = err == io.EOF
		if t.ended && t.inLine {
			text = append(text, '\n')
		}
	}
	return text, nil
}

// unifyLineEnds turns CR LF and CR into LF, in place, and returns the new length.
func (t *lines) unifyLineEnds(text []byte) (n int) {
	for at := 0; at < len(text); {
		if t.afterCR && text[at] == '\n' {
			at++
		}
		plain, _, found := bytes.Cut(text[at:], []byte{'\r'})
		if n != at {
			copy(text[n:], plain)
		}
		n, at = n+len(plain), at+len(plain)
		t.afterCR = found
		if found {
			text[n] = '\n'
			n, at = n+1, at+1
		}
	}
	return n
}

func afterLastLine(text []byte) int { return bytes.LastIndexByte(text, '\n') + 1 }

// isComment reports whether a line starts as comments in data files do.
func isComment(line []byte) bool {
	return startsWith(bytes.TrimLeft(line, " \t"), "#", "%", "//", ";;", "```")
}

// startsWith reports whether text starts with any of the prefixes.
func startsWith(text []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) })
}

// A lineReader reads text that a function writes, a line or more at a time.
type lineReader struct {
	next   func(text []byte) ([]byte, error) // appends to text
	text   []byte
	unread []byte
	err    error
}

func (r *lineReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.text, r.err = r.next(r.text[:0])
		r.unread = r.text
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
