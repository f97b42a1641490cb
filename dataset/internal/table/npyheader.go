package table

import (
	"encoding/binary"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/internal/phrase"
)

const (
	npyMagic     = "\x93NUMPY"
	maxNPYHeader = 1 << 20
)

type npyHeader struct {
	start     int64 // of the data
	rows      int64
	width     int
	kind      byte // NumPy's letter for it
	size      int  // of an item, in bytes
	bigEndian bool
	byColumn  bool
}

// The header is a Python dictionary, with its three keys in any order.
var (
	npyType  = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	npyOrder = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\sL,]*)\)`)
	npyItem  = regexp.MustCompile(`^([<>|=]?)(f[248]|[iu][1248]|b1|[US][1-9]\d{0,3})$`)
)

func readNPYHeader(file string, r io.Reader) (h npyHeader, err error) {
	text, start, err := readNPYDictionary(file, r)
	if err != nil {
		return h, err
	}
	descr := npyType.FindStringSubmatch(text)
	order := npyOrder.FindStringSubmatch(text)
	shape := npyShape.FindStringSubmatch(text)
	if descr == nil || order == nil || shape == nil {
		return h, Errorf(file, 0, "the npy header lacks descr, fortran_order or shape")
	}
	item := npyItem.FindStringSubmatch(descr[1])
	if item == nil {
		return h, Errorf(file, 0, "arrays of objects, records or the type %s are not read; "+
			"save array.astype(float), or astype(str) for labels", phrase.Quote(descr[1]))
	}
	h = npyHeader{start: start, kind: item[2][0], bigEndian: item[1] == ">"}
	h.size, _ = strconv.Atoi(item[2][1:])
	if h.kind == 'U' {
		h.size *= 4
	}
	lengths := strings.FieldsFunc(shape[1], func(r rune) bool { return r < '0' || r > '9' })
	if len(lengths) != 1 && len(lengths) != 2 {
		return h, Errorf(file, 0, "the array has %d dimensions; save array.reshape(len(array), -1)", len(lengths))
	}
	// A length too large to parse reads as the largest, and is refused below.
	h.rows, _ = strconv.ParseInt(lengths[0], 10, 64)
	h.width, _ = strconv.Atoi(append(lengths, "1")[1])
	switch rowSize := int64(min(h.width, MaxColumns)) * int64(h.size); {
	case h.width == 0:
		return h, Errorf(file, 0, "the array has no columns")
	case h.width > MaxColumns || rowSize > MaxLine:
		return h, Errorf(file, 0, "the array's rows are past the limit of %d columns or %d MB", MaxColumns, MaxLine>>20)
	case h.rows > math.MaxInt64/2/rowSize:
		return h, Errorf(file, 0, "the header declares more rows than a file can hold")
	}
	h.byColumn = order[1] == "True" && h.width > 1 && h.rows > 1
	return h, nil
}

// readNPYDictionary returns the header's text and the offset after it.
func readNPYDictionary(file string, r io.Reader) (text string, end int64, err error) {
	next := func(n int) []byte {
		p := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(r, p)
			if err == io.EOF || err == io.ErrUnexpectedEOF {
				err = Errorf(file, 0, "the npy header is cut short")
			}
		}
		end += int64(n)
		return p
	}
	var length uint32
	switch version := next(len(npyMagic) + 2)[len(npyMagic):]; {
	case err != nil:
	case version[1] != 0 || !slices.Contains([]byte{1, 2, 3}, version[0]):
		return "", 0, Errorf(file, 0, "version %d.%d of the npy format is not read", version[0], version[1])
	case version[0] == 1:
		length = uint32(binary.LittleEndian.Uint16(next(2)))
	default:
		length = binary.LittleEndian.Uint32(next(4))
	}
	if length > maxNPYHeader {
		return "", 0, Errorf(file, 0, "the npy header is longer than the limit of %d MB", maxNPYHeader>>20)
	}
	text = string(next(int(length)))
	return text, end, err
}
