package table

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"unicode/utf8"
)

// npy is NumPy's format for one array. A vector is read as one column.
type npy struct {
	npyHeader
	file    string
	content io.Reader   // positioned at the next row, or after the header
	columns io.ReaderAt // the data of an array that is stored column by column
	next    int64       // the first row not yet cut
	pending []byte      // rows of such an array, gathered and not yet cut
}

// openNPY reads the header. The file is nil unless it can be read at any offset.
func openNPY(layout *Layout, content io.Reader, file *os.File, transpose bool) (format, error) {
	header, err := readNPYHeader(layout.File, content)
	if err != nil {
		return nil, err
	}
	if transpose {
		if most := min(MaxColumns, MaxLine/header.size); header.rows > int64(most) || header.rows == 0 {
			return nil, Errorf(layout.File, 0, "transposed, the array has %d columns; it needs from 1 to %d",
				header.rows, most)
		}
		header.rows, header.width, header.byColumn = int64(header.width), int(header.rows), !header.byColumn
	}
	f := &npy{npyHeader: header, file: layout.File, content: content}
	layout.Names = make([]string, f.width)
	size := f.rows * int64(f.width) * int64(f.size)
	if file != nil {
		info, err := file.Stat()
		if err != nil {
			return nil, err
		}
		if info.Size()-f.start < size {
			return nil, f.cutShort()
		}
	}
	switch {
	case !f.byColumn:
	case file != nil:
		f.columns = io.NewSectionReader(file, f.start, size)
	case size > MaxKept:
		return nil, Errorf(f.file, 0, "an array in Fortran order of over %d MB must be a plain file; "+
			"unpack it, or save numpy.ascontiguousarray of it", MaxKept>>20)
	default:
		data := make([]byte, size)
		f.columns, err = bytes.NewReader(data), f.read(content, data)
		f.content = io.MultiReader(bytes.NewReader(data), content)
	}
	return f, err
}

func (f *npy) cutShort() error {
	return Errorf(f.file, 0, "the file is cut short: its header declares %d × %d values", f.rows, f.width)
}

func (f *npy) read(r io.Reader, p []byte) error {
	n, err := fill(r, p)
	if err == io.EOF && n < len(p) {
		return f.cutShort()
	}
	return unlessEOF(err)
}

func (f *npy) cut(b *Block) error {
	rowSize := f.width * f.size
	rows := int(min(f.rows-f.next, int64(max(1, chunkSize/max(rowSize, 8*f.width)))))
	if rows == 0 {
		return f.finish()
	}
	b.first = f.next + 1
	b.raw = slices.Grow(b.raw[:0], rows*rowSize)[:rows*rowSize]
	defer func() { f.next += int64(rows) }()
	if !f.byColumn {
		return f.read(f.content, b.raw)
	}
	if len(f.pending) == 0 {
		// Gather many blocks at once, so that each column's read is long.
		if err := f.gather(int(min(f.rows-f.next, int64(rows*max(1, 8<<20/len(b.raw)))))); err != nil {
			return err
		}
	}
	f.pending = f.pending[copy(b.raw, f.pending):]
	return nil
}

// gather transposes the next rows of an array that is stored column by column.
func (f *npy) gather(rows int) error {
	f.pending = make([]byte, rows*f.width*f.size)
	column := make([]byte, rows*f.size)
	for j := range f.width {
		offset := (int64(j)*f.rows + f.next) * int64(f.size)
		if err := f.read(io.NewSectionReader(f.columns, offset, int64(len(column))), column); err != nil {
			return err
		}
		for i := range rows {
			copy(f.pending[(i*f.width+j)*f.size:], column[i*f.size:][:f.size])
		}
	}
	return nil
}

// finish reads to the end, which lets the checksums be compared, and returns io.EOF.
func (f *npy) finish() error {
	var unread int64
	if f.byColumn {
		unread = f.rows * int64(f.width) * int64(f.size)
	}
	n, err := io.CopyN(io.Discard, f.content, unread+1)
	if n > unread {
		return Errorf(f.file, 0, "the file goes on after the %d × %d values that its header declares; "+
			"save one array in a file", f.rows, f.width)
	}
	return err
}

func (f *npy) parse(b *Block) error {
	var text []byte
	for data := b.raw; len(data) > 0; {
		row := b.AddRow()[:f.width]
		for j := range row {
			item := data[:f.size]
			data = data[f.size:]
			if f.kind == 'f' || f.kind != 'U' && f.kind != 'S' && b.modes[j] == Value {
				row[j] = f.number(item)
				if row[j]-row[j] != 0 || b.modes[j] == Text { // NaN, infinite, or wanted as text
					row[j] = b.NumberCell(j, row[j], max(32, 8*f.size))
				}
			} else {
				text = f.appendText(text[:0], item)
				row[j] = b.TextCell(j, text)
			}
		}
	}
	return nil
}

// bits returns an item of 1, 2, 4 or 8 bytes as an unsigned integer.
func (f *npy) bits(item []byte) uint64 {
	if f.bigEndian {
		var word uint64
		for _, c := range item {
			word = word<<8 | uint64(c)
		}
		return word
	}
	switch len(item) {
	case 8:
		return binary.LittleEndian.Uint64(item)
	case 4:
		return uint64(binary.LittleEndian.Uint32(item))
	case 2:
		return uint64(binary.LittleEndian.Uint16(item))
	}
	return uint64(item[0])
}

func (f *npy) signed(item []byte) int64 {
	spare := 64 - 8*len(item)
	return int64(f.bits(item)<<spare) >> spare
}

func (f *npy) number(item []byte) float64 {
	switch {
	case f.kind == 'i':
		return float64(f.signed(item))
	case f.kind != 'f':
		return float64(f.bits(item))
	case f.size == 2:
		return half(f.bits(item))
	case f.size == 4:
		return float64(math.Float32frombits(uint32(f.bits(item))))
	}
	return math.Float64frombits(f.bits(item))
}

// half returns the IEEE 754 binary16 number with the given bits.
func half(bits uint64) float64 {
	sign, exponent, fraction := bits>>15<<63, bits>>10&0x1f, bits&0x3ff
	if exponent == 0x1f {
		return math.Float64frombits(sign | 0x7ff<<52 | fraction<<42)
	}
	// Read with a float64's bias, the number is 2^(1023-15) times too small.
	return math.Float64frombits(sign|exponent<<52|fraction<<42) * 0x1p1008
}

// appendText writes out an integer or a string.
func (f *npy) appendText(text, item []byte) []byte {
	switch f.kind {
	case 'i':
		return strconv.AppendInt(text, f.signed(item), 10)
	case 'S':
		text = append(text, item...)
	case 'U':
		for letter := range slices.Chunk(item, 4) {
			text = utf8.AppendRune(text, rune(f.bits(letter)))
		}
	default:
		return strconv.AppendUint(text, f.bits(item), 10)
	}
	return bytes.TrimRight(text, "\x00")
}
