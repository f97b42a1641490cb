package matrixfile

import (
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/discern/discern/internal/input"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
)

// NoNulls refuses null in place of a number, which would otherwise read as 0.
var NoNulls = json.WithUnmarshalers(json.JoinUnmarshalers(refuseNull[float64](), refuseNull[int](),
	refuseNull[int64]()))

func refuseNull[T any]() *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(in *jsontext.Decoder, _ *T) error {
		if in.PeekKind() == jsontext.KindNull {
			return errors.New("null is not a number")
		}
		return errors.ErrUnsupported // which leaves the value to the usual decoding
	})
}

// contents are the parts of a file, as far as they have been read.
type contents struct {
	Format
	header   jsontext.Value
	matrices map[string]*matrix.Dense
}

// Read reads a file and decodes its header into the given value. It returns the
// file's matrices, which are finite, and its version.
func (f Format) Read(r io.Reader, header any) (matrices map[string]*matrix.Dense, version int, err error) {
	found := contents{matrices: map[string]*matrix.Dense{}}
	err = found.read(r)
	_, malformed := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case found.Name == "" && (err == nil || malformed || errors.Is(err, errShape) || errors.Is(err, io.EOF)):
		return nil, 0, fmt.Errorf("not a %s file", f.Name)
	case found.Name != "" && found.Name != f.Name:
		return nil, 0, fmt.Errorf("a %s file, not a %s file", phrase.Quote(found.Name), f.Name)
	case found.Version > f.Version:
		return nil, 0, fmt.Errorf("%s version %d is newer than this program, which reads up to version %d",
			f.Name, found.Version, f.Version)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, 0, fmt.Errorf("the %s file is cut short", f.Name)
	case err == nil && found.Version < 1:
		err = errors.New("it has no version")
	case err == nil:
		err = json.Unmarshal(found.header, header, NoNulls)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("reading a %s file: %w", f.Name, err)
	}
	return found.matrices, found.Version, nil
}

func (c *contents) read(r io.Reader) error {
	text, err := input.Text(r)
	if err != nil {
		return err
	}
	in := jsontext.NewDecoder(text)
	err = readObject(in, func(key string) error {
		switch key {
		case "format":
			return json.UnmarshalDecode(in, &c.Name)
		case "version":
			return json.UnmarshalDecode(in, &c.Version)
		case "header":
			return json.UnmarshalDecode(in, &c.header)
		case "matrices":
			return readObject(in, func(name string) error { return c.readMatrix(in, name) })
		}
		return in.SkipValue()
	})
	if err != nil {
		return err
	}
	_, err = in.ReadToken()
	if _, malformed := errors.AsType[*jsontext.SyntacticError](err); err == nil || malformed {
		return errors.New("something follows its end")
	}
	if err == io.EOF {
		return nil
	}
	return err
}

var errShape = errors.New("it does not have the expected layout")

func expect(in *jsontext.Decoder, want jsontext.Kind) error {
	token, err := in.ReadToken()
	if err == nil && token.Kind() != want {
		return errShape
	}
	return err
}

// readObject calls value for each key, to read what follows it.
func readObject(in *jsontext.Decoder, value func(key string) error) error {
	if err := expect(in, jsontext.KindBeginObject); err != nil {
		return err
	}
	for {
		token, err := in.ReadToken()
		if err != nil || token.Kind() == jsontext.KindEndObject {
			return err
		}
		if err := value(token.String()); err != nil {
			return err
		}
	}
}

func (c *contents) readMatrix(in *jsontext.Decoder, name string) error {
	rows, err := readRows(in)
	if err != nil {
		return fmt.Errorf("matrix %s: %w", phrase.Quote(name), err)
	}
	c.matrices[name] = matrix.FromRows(rows)
	if !c.matrices[name].Finite() {
		return fmt.Errorf("matrix %s: it is not finite", phrase.Quote(name))
	}
	return nil
}

func readRows(in *jsontext.Decoder) (rows [][]float64, err error) {
	if err := expect(in, jsontext.KindBeginArray); err != nil {
		return nil, err
	}
	for in.PeekKind() != jsontext.KindEndArray {
		row, err := readRow(in)
		if err != nil {
			return nil, err
		}
		if len(rows) > 0 && len(row) != len(rows[0]) {
			return nil, fmt.Errorf("row %d has %d values, and row 1 has %d", len(rows)+1, len(row), len(rows[0]))
		}
		rows = append(rows, row)
	}
	return rows, expect(in, jsontext.KindEndArray)
}

// readRow reads a list of numbers, or the base64 of their bits.
func readRow(in *jsontext.Decoder) (row []float64, err error) {
	switch in.PeekKind() {
	case jsontext.KindString:
	case jsontext.KindNull:
		return nil, errors.New("null is not a row")
	default:
		err = json.UnmarshalDecode(in, &row, NoNulls)
		return row, err
	}
	var raw []byte
	if err := json.UnmarshalDecode(in, &raw); err != nil {
		return nil, err
	}
	if len(raw)%8 != 0 {
		return nil, errors.New("a row is not a whole number of values")
	}
	row = make([]float64, len(raw)/8)
	for j := range row {
		row[j] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*j:]))
	}
	return row, nil
}
