package special

import (
	"math"
	"testing"
)

func TestStudentCutoffMatchesSciPy(t *testing.T) {
	for df, want := range map[float64]float64{1: 12.706204736174694, 9: 2.262157162798205, 199999: 1.9599758460260759} {
		if got := StudentCutoff(0.05, df); !(math.Abs(got-want) < 1e-8) {
			t.Errorf("with %v degrees of freedom: got %v, want %v", df, got, want)
		}
	}
}
