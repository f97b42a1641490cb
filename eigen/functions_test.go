package eigen

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/discern/discern/internal/testenv"
	"github.com/discern/discern/matrix"
)

func TestReferenceValues(t *testing.T) {
	var reference struct {
		Cases []struct {
			Covariances [][][]float64
			Sqrt        [][]float64 `json:"sqrt_of_first"`
			Log         [][]float64 `json:"log_of_first"`
		}
	}
	text := must[[]byte](t)(os.ReadFile(testenv.Path(t, "reference/gaussians.json")))
	if err := json.Unmarshal(text, &reference); err != nil || len(reference.Cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	eachForm(t, func(t *testing.T) {
		ok := must[*matrix.Dense](t)
		for _, c := range reference.Cases {
			s := matrix.FromRows(c.Covariances[0])
			near(t, "Sqrt", ok(Sqrt(s)), matrix.FromRows(c.Sqrt), 1e-9)
			near(t, "Log", ok(Log(s)), matrix.FromRows(c.Log), 1e-9)
		}
	})
}

func TestFunctionsActOnTheSpectrum(t *testing.T) {
	ok := must[*matrix.Dense](t)
	for _, n := range []int{0, 1, 30} {
		mapped := func(f func(float64) float64) *matrix.Dense {
			return withSpectrum(sequence(n, func(i int) float64 { return f(0.5 + float64(i)) }))
		}
		a := mapped(math.Abs)
		near(t, "Sqrt", ok(Sqrt(a)), mapped(math.Sqrt), 1e-12)
		near(t, "Log", ok(Log(a)), mapped(math.Log), 1e-12)
		near(t, "InvSqrt", ok(InvSqrt(a)), mapped(func(v float64) float64 { return 1 / math.Sqrt(v) }), 1e-12)
		root := ok(Pow(a, 1.0/3))
		near(t, "Pow", root, mapped(math.Cbrt), 1e-12)
		near(t, "its transpose", root.Transpose(), root, 0)
		a.AddDiagonal(-3)
		near(t, "the square of an indefinite matrix", ok(Pow(a, 2)), matrix.Mul(a, a), 1e-10)
	}
}

func TestSqrtOfASingularMatrix(t *testing.T) {
	a := withSpectrum(sequence(20, func(i int) float64 { return float64(i % 2) }))
	root := must[*matrix.Dense](t)(Sqrt(a))
	near(t, "the square of the root", matrix.Mul(root, root), a, 1e-13)
}

func TestFunctionsOfAGradedMatrix(t *testing.T) {
	ok := must[*matrix.Dense](t)
	a, logDet := graded(12, 10)
	near(t, "the trace of Log", row([]float64{ok(Log(a)).Trace()}), row([]float64{logDet}), 1e-11)
	root, inverse := ok(InvSqrt(a)), must[*matrix.Cholesky](t)(matrix.Factor(a)).Inverse()
	near(t, "the square of InvSqrt", matrix.Mul(root, root), inverse, 1e-13*inverse.Norm())
}
