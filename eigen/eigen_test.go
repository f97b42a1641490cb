package eigen

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/discern/discern/internal/testenv"
	"github.com/discern/discern/matrix"
)

// spectra give eigenvalue i of n.
var spectra = map[string]func(i, n float64) float64{
	"zero":       func(_, _ float64) float64 { return 0 },
	"identity":   func(_, _ float64) float64 { return 1 },
	"even":       func(i, n float64) float64 { return (i + 1) / n },
	"repeated":   func(i, _ float64) float64 { return math.Mod(i, 3) },
	"clustered":  func(i, _ float64) float64 { return 1 + i*4*ulp },
	"one large":  func(i, _ float64) float64 { return max(1-i, ulp) },
	"geometric":  func(i, n float64) float64 { return math.Pow(ulp, i/n) },
	"indefinite": func(i, n float64) float64 { return math.Pow(-1, i) * math.Pow(1e-9, i/n) },
	"negative":   func(i, n float64) float64 { return -1 - i/n },
}

func TestChosenSpectra(t *testing.T) {
	eachForm(t, func(t *testing.T) {
		for name, spectrum := range spectra {
			for _, n := range []int{0, 1, 2, 3, 8, 17, leafOrder + 1, 53} {
				for _, scale := range []float64{1, 1e-300, 1e300} {
					want := sequence(n, func(i int) float64 { return scale * spectrum(float64(i), float64(n)) })
					a := withSpectrum(want)
					slices.Sort(want)
					slices.Reverse(want)
					for solver, solve := range solvers {
						what := fmt.Sprint(solver, " on ", name, " × ", scale)
						d := must[*Decomposition](t)(solve(a))
						checkPairs(t, what, a, d)
						near(t, what, row(d.Values), row(want), 1e-13*scale)
					}
				}
			}
		}
	})
}

func TestAwkwardStructure(t *testing.T) {
	const n = 70
	for name, element := range map[string]func(i, j float64) float64{
		"ones":      func(_, _ float64) float64 { return 1 },
		"diagonal":  func(i, j float64) float64 { return max(0, 1-i+j) * (i - 30) },
		"path":      func(i, j float64) float64 { return max(0, 1-math.Abs(i-j-1)) },
		"arrow":     func(_, j float64) float64 { return max(0, 1-j) },
		"Hilbert":   func(i, j float64) float64 { return 1 / (i + j + 1) },
		"falling":   func(i, j float64) float64 { return math.Cos(i*j) * math.Pow(0.01, i+j) },
		"rising":    func(i, j float64) float64 { return math.Cos(i*j) * math.Pow(100, i+j) },
		"subnormal": func(i, j float64) float64 { return math.Cos(i*j) * 1e-310 },
	} {
		a := matrix.FromSlice(n, n, sequence(n*n, func(k int) float64 { return element(float64(k/n), float64(k%n)) }))
		a.MirrorLower()
		before := a.Clone()
		for solver, solve := range solvers {
			checkPairs(t, solver+" on "+name, a, must[*Decomposition](t)(solve(a)))
			near(t, "the input", a, before, 0)
		}
	}
}

// Each element off the diagonal is near the size that the solvers may neglect.
func TestManyNegligibleElementsDoNotAddUp(t *testing.T) {
	const n = 120
	for _, size := range []float64{2, 8, 30, 100} {
		a := matrix.FromSlice(n, n, sequence(n*n, func(int) float64 { return size * ulp }))
		a.AddDiagonal(-1)
		for solver, solve := range solvers {
			checkPairs(t, solver, a, must[*Decomposition](t)(solve(a)))
		}
	}
}

func readTridiagonal(t *testing.T, name string) *matrix.Dense {
	file := must[*os.File](t)(os.Open(testenv.Path(t, "data/eigen/"+name+".dat")))
	defer file.Close()
	reader := bufio.NewReader(file)
	var n, index int
	must[int](t)(fmt.Fscan(reader, &n))
	a := matrix.New(n+1, n)
	for i := range n {
		must[int](t)(fmt.Fscan(reader, &index, &a.Row(i)[i], &a.Row(i + 1)[i]))
	}
	a = a.View(0, 0, n, n)
	a.MirrorLower()
	return a
}

func TestHardTridiagonals(t *testing.T) {
	for _, name := range []string{"Fournier_100", "Julien_30", "Moler_200", "Orti", "T_Godunov_169", "sinc41"} {
		a := readTridiagonal(t, name)
		eachForm(t, func(t *testing.T) {
			for solver, solve := range solvers {
				checkPairs(t, solver+" on "+name, a, must[*Decomposition](t)(solve(a)))
			}
		})
	}
}

func TestGluedWilkinson(t *testing.T) {
	if testing.Short() {
		t.Skip("decomposes a 2100×2100 matrix")
	}
	a := readTridiagonal(t, "T_W21_g_1e-14")
	checkPairs(t, "Sym", a, must[*Decomposition](t)(Sym(a)))
}

func TestJacobiOnAGradedMatrix(t *testing.T) {
	a := matrix.FromRows([][]float64{{1e40, 1e29, 1e19}, {1e29, 1e20, 1e9}, {1e19, 1e9, 1}})
	eachForm(t, func(t *testing.T) {
		for _, order := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			got := must[*Decomposition](t)(Jacobi(a.Select(order, order))).Values
			for i, want := range []float64{1e40, 9.9e19, 54.0 / 55} {
				if !(math.Abs(got[i]/want-1) <= 1e-14) {
					t.Errorf("in order %v, value %d is %v, want %v", order, i, got[i], want)
				}
			}
		}
	})
}

// graded returns D·C·D for a well-conditioned C, and the logarithm of its determinant.
func graded(n int, decades float64) (a *matrix.Dense, logDet float64) {
	values := sequence(n, func(i int) float64 { return 1 + float64(i%4) })
	units := sequence(n, func(i int) float64 { return math.Pow(10, decades*math.Sin(float64(i))) })
	for i := range n {
		logDet += math.Log(values[i]) + 2*math.Log(units[i])
	}
	return matrix.Congruence(matrix.Diagonal(units), withSpectrum(values)), logDet
}

func TestJacobiKeepsTheDeterminantOfAGradedMatrix(t *testing.T) {
	a, logDet := graded(40, 120)
	for _, value := range must[*Decomposition](t)(Jacobi(a)).Values {
		logDet -= math.Log(value)
	}
	if !(math.Abs(logDet) < 1e-11) {
		t.Errorf("the logarithm of the determinant is off by %g", logDet)
	}
}

func TestSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name, n := range map[string]int{"Sym": 2*rootsPerTask + 30, "Jacobi": 101} {
		a := covariance(1, n)
		runtime.GOMAXPROCS(1)
		one := must[*Decomposition](t)(solvers[name](a))
		runtime.GOMAXPROCS(5)
		many := must[*Decomposition](t)(solvers[name](a))
		checkPairs(t, name, a, many)
		near(t, name+"'s values", row(many.Values), row(one.Values), 0)
		near(t, name+"'s vectors", many.Vectors, one.Vectors, 0)
	}
}

// Whatever the signs of the eigenvectors, and whichever are chosen for a repeated
// eigenvalue, the coordinates c of points p satisfy c·Λᵏ·cᵀ = p·aᵏ·pᵀ.
func TestCoordinates(t *testing.T) {
	eachForm(t, func(t *testing.T) {
		for name, spectrum := range spectra {
			for _, n := range []int{0, 1, 2, 5, 17, 70} {
				want := sequence(n, func(i int) float64 { return spectrum(float64(i), float64(n)) })
				a := withSpectrum(want)
				slices.Sort(want)
				slices.Reverse(want)
				for _, count := range []int{0, 2, 11} {
					points := matrix.FromSlice(count, n, sequence(count*n, func(i int) float64 { return math.Sin(float64(i * i)) }))
					values, c, err := Coordinates(a, points)
					if err != nil {
						t.Fatal(err)
					}
					near(t, name+": values", row(values), row(want), 1e-13)
					near(t, name+": products", matrix.MulT(c, c), matrix.MulT(points, points), 1e-12)
					near(t, name+": products under a", matrix.Congruence(c, matrix.Diagonal(values)), matrix.Congruence(points, a), 1e-12)
				}
			}
		}
	})
}

func TestGeneralized(t *testing.T) {
	eachForm(t, func(t *testing.T) {
		for _, n := range []int{0, 1, 5, 40} {
			a, b := covariance(1, n), covariance(2, n)
			a.AddDiagonal(-5)
			d := must[*Decomposition](t)(Generalized(a, b))
			near(t, "V·a·Vᵀ", matrix.Congruence(d.Vectors, a), matrix.Diagonal(d.Values), 1e-11)
			near(t, "V·b·Vᵀ", matrix.Congruence(d.Vectors, b), matrix.Identity(n), 1e-12)
		}
	})
}

func TestErrorsAreDistinct(t *testing.T) {
	two := func(values ...float64) *matrix.Dense { return matrix.FromSlice(2, 2, values) }
	failure := func(_ any, err error) error { return err }
	expect := func(what string, err, want error) {
		for _, kind := range []error{ErrNotFinite, ErrNotSymmetric, ErrNoConvergence, matrix.ErrNotPositiveDefinite} {
			if errors.Is(err, kind) != (kind == want) {
				t.Errorf("%s gave %v, want %v", what, err, want)
			}
		}
	}
	good, skew, indefinite, singular := two(2, 1, 1, 2), two(2, 1, 1.001, 2), two(1, 2, 2, 1), two(0.1, 0.3, 0.3, 0.9)
	for name, solve := range solvers {
		expect(name+" of NaN", failure(solve(two(1, math.NaN(), 0, 1))), ErrNotFinite)
		expect(name+" of an infinity", failure(solve(two(math.Inf(1), 0, 0, 1))), ErrNotFinite)
		expect(name+" past the largest number", failure(solve(two(1e308, 1e308, 1e308, 1e308))), ErrNotFinite)
		expect(name+" at the largest number", failure(solve(two(1.7e308, 0, 0, -1.7e308))), nil)
		expect(name+" of an asymmetric matrix", failure(solve(skew)), ErrNotSymmetric)
		expect(name+" of a rounded matrix", failure(solve(two(2, 1, 1+1e-13, 2))), nil)
	}
	expect("Generalized, asymmetric a", failure(Generalized(skew, good)), ErrNotSymmetric)
	expect("Generalized, asymmetric b", failure(Generalized(good, skew)), ErrNotSymmetric)
	expect("Generalized, indefinite b", failure(Generalized(good, indefinite)), matrix.ErrNotPositiveDefinite)
	expect("RankOne of NaN", failure(RankOne([]float64{1}, []float64{math.NaN()}, 1)), ErrNotFinite)
	expect("RankOne past the largest number", failure(RankOne([]float64{1}, []float64{1e200}, 1)), ErrNotFinite)
	expect("Log, indefinite", failure(Log(indefinite)), matrix.ErrNotPositiveDefinite)
	expect("Sqrt, indefinite", failure(Sqrt(indefinite)), matrix.ErrNotPositiveDefinite)
	expect("Log, negative", failure(Log(two(-1, 0, 0, -2))), matrix.ErrNotPositiveDefinite)
	expect("Sqrt, zero", failure(Sqrt(matrix.New(2, 2))), nil)
	expect("Log, singular", failure(Log(singular)), matrix.ErrNotPositiveDefinite)
	expect("InvSqrt, singular", failure(InvSqrt(singular)), matrix.ErrNotPositiveDefinite)
	expect("Pow that overflows", failure(Pow(good, 1000)), ErrNotFinite)

	defer func(before int) { maxIterations = before }(maxIterations)
	maxIterations = 1
	for name, solve := range solvers {
		expect(name+" cut short", failure(solve(covariance(1, 60))), ErrNoConvergence)
	}
}
