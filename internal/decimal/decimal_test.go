package decimal

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// agree checks Parse, and whatever Scan accepts, against the standard library.
func agree(t *testing.T, text string) {
	t.Helper()
	want, err := strconv.ParseFloat(text, 64)
	valid := (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.ContainsAny(text, "xXiInN_")
	if got, ok := Parse(text, '.'); ok != valid || ok && math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("Parse(%q) = %v, %v; want %v, %v", text, got, ok, want, valid)
	}
	if got, ok := Parse([]byte(strings.ReplaceAll(text, ".", ",")), ','); valid && (!ok || math.Float64bits(got) != math.Float64bits(want)) {
		t.Fatalf("Parse(%q) with a comma = %v, %v; want %v", text, got, ok, want)
	}
	for _, tail := range []string{"", ",", ",123456789", "\xff\xff\xff\xff\xff\xff\xff\xff"} {
		got, n := Scan([]byte(text+tail), '.')
		if n == 0 {
			continue
		}
		if want, err := strconv.ParseFloat(text[:n], 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("Scan(%q) = %v, %d; want %v (%v)", text+tail, got, n, want, err)
		}
	}
}

var hardCases = []string{
	"", "-", "+", ".", "-.", "e5", "1e", "1e+", "1.e3", ".5", "5.", "-0", "-0.0", "+1", "--1", "1.2.3", "1,5", "1 ", "0x10", "1_0", "inf", "NaN",
	"1e22", "1e23", "1e-22", "1e-27", "1e-28", "0e999", "1e999", "1e-999", "1e00005", "8.5894163e+003", "4.9e-324", "1.7976931348623157e308",
	"9007199254740992", "9007199254740993", "9007199254740995", "9999999999999999999", "18446744073709551616", "18446744073709551617.0",
	"0.30000000000000004", "1.000000000000000000e+00", "0.00000000000000000000000000", "0.000000000012345678901234567", "1:", "1.5:", "1.5/",
	"0.0000000000000000000001", "0.00000000000000000000001", "0000000000000000000000000000007",
}

func TestHardCases(t *testing.T) {
	for _, text := range hardCases {
		agree(t, text)
	}
}

func TestSameBitsAsStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 60000 {
		x := r.NormFloat64() * math.Pow(10, float64(r.IntN(40)-20))
		agree(t, strconv.FormatFloat(x, "feg"[r.IntN(3)], r.IntN(23)-1, 64))
	}
}

// Rounding goes wrong, if anywhere, at and beside the midpoints of neighbouring floats.
func TestMidpoints(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 10000 {
		odd := new(big.Float).SetUint64(1<<53 | r.Uint64N(1<<53) | 1)
		text := odd.SetMantExp(odd, 8-r.IntN(80)).Text('e', 18)
		digits, exponent, _ := strings.Cut(strings.Replace(text, ".", "", 1), "e")
		middle, _ := strconv.ParseUint(digits, 10, 64)
		power, _ := strconv.Atoi(exponent)
		for _, n := range []uint64{middle - 1, middle, middle + 1} {
			agree(t, fmt.Sprintf("%de%d", n, power-18))
		}
	}
}

func TestScanTakesOrdinaryNumbers(t *testing.T) {
	for _, text := range []string{"7", "-0.123456", "729.5264952072861", "-0.0012345678901234567", "1.234567890123456789e-01", "8.5894163e+003"} {
		if _, n := Scan([]byte(text+",1"), '.'); n != len(text) {
			t.Errorf("Scan(%q) took %d bytes", text, n)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range hardCases {
		f.Add(text)
	}
	f.Fuzz(agree)
}
