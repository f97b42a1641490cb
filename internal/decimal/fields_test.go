package decimal

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/discern/discern/internal/kernel"
)

// checkFields reads text in runs, and checks each value against the standard library.
// It returns how many fields were taken.
func checkFields(t *testing.T, text string) (taken int) {
	t.Helper()
	fields := strings.Split(text, ";")
	for _, point := range []string{".", ","} {
		if point == "," && strings.Contains(text, ",") {
			break
		}
		// Separators lie past the text's end, for a reader that looked there.
		rest := []byte(strings.ReplaceAll(text, ".", point) + strings.Repeat(";", 40))[:len(text)]
		taken = 0
		for next := 0; next < len(fields); next++ {
			values := make([]float64, 1+next%7)
			count, n := Fields(values, rest, point[0], ';')
			if count >= len(fields)-next || n != len(strings.Join(fields[next:next+count], ""))+count {
				t.Fatalf("Fields(%q) took %d fields in %d bytes", rest, count, n)
			}
			for i, got := range values[:count] {
				field := fields[next+i]
				if want, err := strconv.ParseFloat(field, 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
					t.Fatalf("Fields read %q as %v; want %v (%v)", field, got, want, err)
				}
			}
			if count > 0 {
				taken, next, rest = taken+count, next+count-1, rest[n:]
			} else {
				rest = rest[min(len(fields[next])+1, len(rest)):]
			}
		}
	}
	return taken
}

// room lets a vector hold the last field.
var room = ";" + strings.Repeat(" ", 40)

func TestFieldsOnHardCases(t *testing.T) {
	for _, text := range hardCases {
		checkFields(t, text+";"+text+room)
		checkFields(t, "1;"+text) // The last has no separator, so it must be left.
	}
	r := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		text := make([]byte, 100)
		for i := range text {
			const common, rare = "0000123456789999.;;", "-+e /:\n\xb0"
			if text[i] = common[r.IntN(len(common))]; r.IntN(20) == 0 {
				text[i] = rare[r.IntN(len(rare))]
			}
		}
		checkFields(t, string(text))
	}
}

func TestFieldsTakesEveryPlainNumber(t *testing.T) {
	if !strings.HasPrefix(kernel.Name(), "avx") {
		t.Skip("there is no assembly")
	}
	r := rand.New(rand.NewPCG(7, 8))
	var fields []string
	for range 40000 {
		digits := strconv.FormatUint(r.Uint64N(1e19)>>r.IntN(64), 10)
		if r.IntN(4) == 0 { // at or beside the midpoint of two floats
			digits = strconv.FormatUint((1<<53|r.Uint64N(1<<53)|1)<<r.IntN(9)+r.Uint64N(3)-1, 10)
		}
		digits = strings.Repeat("0", r.IntN(4)) + digits
		if point := r.IntN(len(digits) + 2); point <= len(digits) {
			digits = digits[:point] + "." + digits[point:]
		}
		fields = append(fields, []string{"", "-"}[r.IntN(2)]+digits)
	}
	if taken := checkFields(t, strings.Join(fields, ";")+room); taken != len(fields) {
		t.Errorf("took %d of %d fields", taken, len(fields))
	}
}

func FuzzFields(f *testing.F) {
	f.Add("-0.123456;729.5264952072861;7;-0.0012345678901234567;1e5" + room)
	f.Fuzz(func(t *testing.T, text string) { checkFields(t, text) })
}
