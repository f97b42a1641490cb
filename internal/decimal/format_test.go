package decimal

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func checkAppend(t *testing.T, x float64) {
	if got, want := string(Append([]byte("x"), x)), "x"+strconv.FormatFloat(x, 'g', -1, 64); got != want {
		t.Fatalf("Append(%x) gives %s; want %s", x, got, want)
	}
}

func TestAppendAgreesWithStrconv(t *testing.T) {
	around := func(x float64) {
		for _, y := range []float64{x, -x, math.Nextafter(x, 0), math.Nextafter(x, math.Inf(1))} {
			checkAppend(t, y)
		}
	}
	for power := -1080; power <= 1024; power++ {
		around(math.Ldexp(1, power))
		around(math.Pow10(power))
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		checkAppend(t, math.Float64frombits(random.Uint64()))
		checkAppend(t, random.Float64())
		around(float64(random.IntN(1e6)) / math.Pow10(random.IntN(12)))
		around(math.Ldexp(float64(random.IntN(1<<20)), -random.IntN(60))) // Exact ties occur here.
	}
}

func FuzzAppend(f *testing.F) {
	f.Add(math.Float64bits(0.1))
	f.Fuzz(func(t *testing.T, raw uint64) { checkAppend(t, math.Float64frombits(raw)) })
}
