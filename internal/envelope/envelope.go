// Package envelope reads and writes the JSON form that model and moments files
// share: a format name, a version, a header, and named matrices.
//
// A matrix is an array of rows. A row is an array of numbers or, in a large
// matrix, the base64 of its little-endian float64 values. Rows are streamed, and
// no size is declared, so reading takes memory in proportion to the file.
package envelope

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
)

// readableValues is the size up to which a matrix is written in decimals.
const readableValues = 1024

// A Format is a kind of file, with the newest version that can be read.
type Format struct {
	Name    string
	Version int
}

// Write writes a file. Nil matrices are left out.
func (f Format) Write(w io.Writer, header any, matrices map[string]*matrix.Dense) error {
	text, err := json.MarshalIndent(header, " ", " ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "{\n \"format\": %q,\n \"version\": %d,\n \"header\": %s,\n \"matrices\": {", f.Name, f.Version, text)
	separator := ""
	for _, name := range slices.Sorted(maps.Keys(matrices)) {
		m := matrices[name]
		if m == nil {
			continue
		}
		if !m.Finite() {
			return fmt.Errorf("the matrix %s is not finite", phrase.Quote(name))
		}
		quoted, _ := json.Marshal(name) // A string always encodes.
		fmt.Fprintf(out, "%s\n  %s: [", separator, quoted)
		if err := writeRows(out, m); err != nil {
			return err
		}
		out.WriteString("\n  ]")
		separator = ","
	}
	out.WriteString("\n }\n}\n")
	return out.Flush()
}

func writeRows(out *bufio.Writer, m *matrix.Dense) error {
	var raw, text []byte
	for i := range m.Rows() {
		if m.Rows()*m.Cols() <= readableValues {
			text, _ = json.Marshal(append([]float64{}, m.Row(i)...)) // Finite numbers always encode.
		} else {
			raw = raw[:0]
			for _, value := range m.Row(i) {
				raw = binary.LittleEndian.AppendUint64(raw, math.Float64bits(value))
			}
			text = append(base64.StdEncoding.AppendEncode(append(text[:0], '"'), raw), '"')
		}
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n   ")
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
	return nil
}

// Read reads a file, decodes its header into the given value, and returns its
// matrices, which are finite.
func (f Format) Read(r io.Reader, header any) (map[string]*matrix.Dense, error) {
	var (
		found    Format
		text     json.RawMessage
		matrices = map[string]*matrix.Dense{}
	)
	in := json.NewDecoder(r)
	err := readObject(in, func(key string) (err error) {
		switch key {
		case "format":
			err = in.Decode(&found.Name)
		case "version":
			err = in.Decode(&found.Version)
		case "header":
			err = in.Decode(&text)
		case "matrices":
			err = readObject(in, func(name string) (err error) {
				if matrices[name], err = readMatrix(in); err != nil {
					err = fmt.Errorf("matrix %s: %w", phrase.Quote(name), err)
				}
				return err
			})
		default:
			err = in.Decode(new(json.RawMessage))
		}
		return err
	})
	if err == nil {
		if _, more := in.Token(); more != io.EOF {
			err = errors.New("something follows its end")
		}
	}
	var syntax *json.SyntaxError
	switch {
	case found.Name == "" && (err == nil || errors.As(err, &syntax) || errors.Is(err, errShape) || errors.Is(err, io.EOF)):
		return nil, fmt.Errorf("not a %s file", f.Name)
	case found.Name != "" && found.Name != f.Name:
		return nil, fmt.Errorf("a %s file, not a %s file", phrase.Quote(found.Name), f.Name)
	case found.Version > f.Version:
		return nil, fmt.Errorf("%s version %d is newer than this program, which reads up to version %d", f.Name, found.Version, f.Version)
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("the %s file is cut short", f.Name)
	case err == nil && found.Version < 1:
		err = errors.New("it has no version")
	case err == nil:
		err = json.Unmarshal(text, header)
	}
	if err != nil {
		return nil, fmt.Errorf("reading a %s file: %w", f.Name, err)
	}
	return matrices, nil
}

var errShape = errors.New("it does not have the expected layout")

func expect(in *json.Decoder, want json.Delim) error {
	token, err := in.Token()
	if err == nil && token != want {
		err = errShape
	}
	return err
}

// readObject calls value for each key, to read what follows it.
func readObject(in *json.Decoder, value func(key string) error) error {
	if err := expect(in, '{'); err != nil {
		return err
	}
	for in.More() {
		token, err := in.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if err := value(key); err != nil {
			return err
		}
	}
	return expect(in, '}')
}

func readMatrix(in *json.Decoder) (*matrix.Dense, error) {
	if err := expect(in, '['); err != nil {
		return nil, err
	}
	var rows [][]float64
	for in.More() {
		var r row
		if err := in.Decode(&r); err != nil {
			return nil, err
		}
		if len(rows) > 0 && len(r) != len(rows[0]) {
			return nil, fmt.Errorf("row %d has %d values, and row 1 has %d", len(rows)+1, len(r), len(rows[0]))
		}
		rows = append(rows, r)
	}
	m := matrix.FromRows(rows)
	if !m.Finite() {
		return nil, errors.New("it is not finite")
	}
	return m, expect(in, ']')
}

type row []float64

func (r *row) UnmarshalJSON(text []byte) error {
	if text[0] != '"' {
		return json.Unmarshal(text, (*[]float64)(r))
	}
	var raw []byte
	if err := json.Unmarshal(text, &raw); err != nil {
		return err
	}
	if len(raw)%8 != 0 {
		return errors.New("a row is not a whole number of values")
	}
	*r = make(row, len(raw)/8)
	for j := range *r {
		(*r)[j] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*j:]))
	}
	return nil
}
