package matrixfile

import (
	"math"
	"strings"
	"testing"

	"github.com/discern/discern/matrix"
)

var format = Format{"test", 2}

func TestMatricesKeepTheirBits(t *testing.T) {
	awkward := []float64{math.Copysign(0, -1), math.SmallestNonzeroFloat64, math.MaxFloat64, 1.0 / 3}
	for rows, inDecimals := range map[int]bool{2: true, 300: false} {
		m := matrix.New(rows, len(awkward))
		copy(m.Row(1), awkward)
		var file strings.Builder
		if err := format.Write(&file, "header", map[string]*matrix.Dense{"m": m, "none": nil}); err != nil {
			t.Fatal(err)
		}
		var header string
		read, _, err := format.Read(strings.NewReader(file.String()), &header)
		if err != nil || len(read) != 1 || header != "header" || read["m"].Rows() != rows || strings.Contains(file.String(), "0.333") != inDecimals {
			t.Fatalf("%d rows: %v, from %.300s", rows, err, &file)
		}
		for j, want := range awkward {
			if got := read["m"].At(1, j); math.Float64bits(got) != math.Float64bits(want) {
				t.Errorf("%d rows: %v came back as %v", rows, want, got)
			}
		}
	}
}

// The keys stand in another order here, as a tool that sorts them leaves them.
func TestRows(t *testing.T) {
	for row, want := range map[string]string{`"AAAAAAAA8D8="`: "", `"AAAAAAAA+H8="`: "not finite", `"AAAA"`: "whole number", `{}`: "unmarshal", `[null]`: "null is not", `null`: "null is not"} {
		read, _, err := format.Read(strings.NewReader(`{"format":"test","header":1,"matrices":{"m":[`+row+`]},"version":1}`), new(int))
		if want == "" && (err != nil || read["m"].At(0, 0) != 1) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: %v; want %q", row, err, want)
		}
	}
}

func TestEveryTruncationIsCalledThat(t *testing.T) {
	var file strings.Builder
	if err := format.Write(&file, []int{1, 2}, map[string]*matrix.Dense{"a": matrix.Identity(2), "b": matrix.New(1, 1025)}); err != nil {
		t.Fatal(err)
	}
	text := strings.TrimSpace(file.String())
	for end := strings.Index(text, ","); end < len(text); end += 1 + min(end, len(text)-end)/200 {
		if _, _, err := format.Read(strings.NewReader(text[:end]), new([]int)); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut at %d of %d: %v", end, len(text), err)
		}
	}
}
