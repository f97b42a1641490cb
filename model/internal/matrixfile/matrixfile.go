// Package matrixfile reads and writes the JSON form that model and moments files
// share: a format name, a version, a header, and named matrices.
//
// A matrix is an array of rows. A row is an array of numbers or, in a large
// matrix, the base64 of its little-endian float64 values. Rows are streamed, and
// no size is declared, so reading takes memory in proportion to the file.
package matrixfile

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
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
	fmt.Fprintf(out, "{\n \"format\": %q,\n \"version\": %d,\n \"header\": %s,\n \"matrices\": {",
		f.Name, f.Version, text)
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
