package reduce

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

// eachProblem runs test on random classes of many shapes.
func eachProblem(t *testing.T, test func(t *testing.T, c *stats.Classes)) {
	for seed, shape := range [][2]int{{2, 1}, {2, 2}, {2, 5}, {2, 40}, {3, 2}, {3, 6}, {4, 9}, {9, 3}} {
		t.Run(fmt.Sprintf("K=%d,n=%d", shape[0], shape[1]), func(t *testing.T) {
			test(t, synthetic.Classes(synthetic.Seeded(seed), shape[0], shape[1]))
		})
	}
}

func withCovariances(c *stats.Classes, covariance *matrix.Dense) *stats.Classes {
	return statstest.Must(stats.NewClasses(c.Shares(), c.Means().ToRows(), slices.Repeat([]*matrix.Dense{covariance}, c.Len())))
}

func withMeans(means ...[]float64) *stats.Classes {
	return statstest.Must(stats.NewClasses(slices.Repeat([]float64{1}, len(means)), means,
		slices.Repeat([]*matrix.Dense{matrix.Identity(len(means[0]))}, len(means))))
}

func TestReferenceValues(t *testing.T) {
	statstest.EachReference(t, func(t *testing.T, c *stats.Classes, want statstest.Reference) {
		check := func(reducer func(*stats.Classes, int) (*Projection, error), want statstest.Reduction) {
			got := statstest.Must(reducer(c, len(want.Values)))
			statstest.Near(t, "values", got.Values, want.Values, 1e-9)
			statstest.Near(t, "axes", got.Axes.View(0, 0, len(want.Axes), c.Dim()), matrix.FromRows(want.Axes), 1e-9)
			statstest.Near(t, "log bound", statstest.Must(LogBound(c, got.Axes.View(0, 0, 1, c.Dim()))), want.LogBound, 1e-9)
		}
		check(FD, want.FD)
		check(LD, want.LD)
		if channel := NewChannel(c); c.Len() == 2 {
			statstest.Near(t, "capacity", statstest.Must(channel.Capacity(statstest.Must(channel.OptimalDecoder()))), want.Capacity, 1e-9)
			statstest.Near(t, "bits", statstest.Must(Bits(c)), want.Bits, 1e-9)
		}
	})
}

// conventional scales each axis to unit variance within classes, and makes its
// largest standardised coefficient positive.
func conventional(c *stats.Classes, axes *matrix.Dense) *matrix.Dense {
	factors := matrix.Congruence(axes, c.Within()).Diag()
	for i, variance := range factors {
		var standardised []float64
		for j, a := range axes.Row(i) {
			standardised = append(standardised, a*math.Sqrt(c.Within().At(j, j)))
		}
		factors[i] = math.Copysign(1/math.Sqrt(variance), slices.Max(standardised)+slices.Min(standardised))
	}
	return matrix.Mul(matrix.Diagonal(factors), axes)
}

// checkSolution compares a projection with the leading generalised eigenpairs
// of (criterion, metric).
func checkSolution(t *testing.T, c *stats.Classes, got *Projection, dim int, criterion, metric *matrix.Dense) {
	t.Helper()
	want := statstest.Must(eigen.Generalized(criterion, metric))
	centre, _ := statstest.MeanAndScatter(c.Means(), c.Shares())
	statstest.Near(t, "values", got.Values, want.Values[:dim], 1e-10)
	statstest.Near(t, "axes", got.Axes, conventional(c, want.Vectors.View(0, 0, dim, c.Dim())), 1e-8)
	statstest.Near(t, "the centre's image", got.Apply(centre), matrix.New(1, dim), 1e-12)
}

func between(c *stats.Classes) *matrix.Dense {
	_, scatter := statstest.MeanAndScatter(c.Means(), c.Shares())
	return scatter
}

func checkCriterion(t *testing.T, c *stats.Classes, criterion func(*stats.Classes, *matrix.Dense) (float64, error), want *matrix.Dense) {
	t.Helper()
	a := synthetic.Matrix(synthetic.Seeded(1), min(2, c.Dim()), c.Dim())
	statstest.Near(t, "criterion", statstest.Must(criterion(c, a)), statstest.Must(matrix.Factor(matrix.Congruence(a, c.Within()))).Solve(matrix.Congruence(a, want)).Trace(), 1e-10)
}

func TestFDSolvesItsEigenproblem(t *testing.T) {
	eachProblem(t, func(t *testing.T, c *stats.Classes) {
		checkSolution(t, c, statstest.Must(FD(c, 0)), min(c.Len()-1, c.Dim()), between(c), c.Within())
		checkSolution(t, c, statstest.Must(FD(c, 1)), 1, between(c), c.Within())
		checkCriterion(t, c, CriterionFD, between(c))
	})
}

func TestFDKeepsSmallValuesBesideAHugeOne(t *testing.T) {
	// The columns of means are orthogonal contrasts, of variance 1e14, 4 and 1.
	c := withMeans([]float64{1e7, 2, 1, 0, 0}, []float64{1e7, -2, -1, 0, 0}, []float64{-1e7, 2, -1, 0, 0}, []float64{-1e7, -2, 1, 0, 0})
	for seed := range 50 {
		turn, _ := matrix.QR(synthetic.Matrix(synthetic.Seeded(seed), 5, 5))
		fd := statstest.Must(FD(c.Project(turn, nil), 3))
		statstest.Near(t, "small values", fd.Values[1:], []float64{4, 1}, 1e-7)
		statstest.Near(t, "A·S_W·Aᵀ", matrix.MulT(fd.Axes, fd.Axes), matrix.Identity(3), 1e-7)
	}
}

// literalLD returns Loog and Duin's matrix, carried back from the whitened space.
func literalLD(c *stats.Classes) *matrix.Dense {
	w, p := c.Project(statstest.Must(eigen.InvSqrt(c.Within())), nil), c.Shares()
	sum := matrix.New(c.Dim(), c.Dim())
	for j := range p {
		for i := range j {
			a, b := p[i]/(p[i]+p[j]), p[j]/(p[i]+p[j])
			g := statstest.Mix(a, w.Covariance(i), b, w.Covariance(j))
			v := matrix.Mul(statstest.Minus(w.Mean(i), w.Mean(j)), statstest.Must(eigen.InvSqrt(g)))
			logs := statstest.Mix(1, statstest.Must(eigen.Log(g)), -1, statstest.Mix(a, statstest.Must(eigen.Log(w.Covariance(i))), b, statstest.Must(eigen.Log(w.Covariance(j)))))
			sum.AddScaled(p[i]*p[j], statstest.Mix(1, matrix.TMul(v, v), 1/(a*b), logs))
		}
	}
	return matrix.Congruence(statstest.Must(eigen.Sqrt(c.Within())), sum)
}

func TestLDMatchesTheLiteralFormula(t *testing.T) {
	eachProblem(t, func(t *testing.T, c *stats.Classes) {
		want, problem := literalLD(c), NewProblem(c)
		for _, dim := range []int{1, c.Dim(), (c.Dim() + 1) / 2} {
			checkSolution(t, c, statstest.Must(problem.LD(t.Context(), dim)), dim, want, c.Within())
		}
		checkCriterion(t, c, CriterionLD, want)
	})
}

// After pooling, S_W is no longer the mean of the class covariances.
func TestLDWhitensByTheCovariancesItIsGiven(t *testing.T) {
	for _, sizes := range [][]int{{60, 6}, {60, 6, 20}} {
		random := synthetic.Seeded(1)
		rows, class := synthetic.Rows(random, synthetic.Classes(random, len(sizes), 4), sizes...)
		c := statstest.Estimate(statstest.Moments(rows, class, nil), stats.Rule{}).Classes
		var covariances []*matrix.Dense
		for k := range sizes {
			covariances = append(covariances, c.Covariance(k))
		}
		own := statstest.Must(stats.NewClasses(c.Shares(), c.Means().ToRows(), covariances))
		checkSolution(t, c, statstest.Must(LD(c, 3)), 3, literalLD(own), own.Within())
	}
}

func TestEqualCovariancesMakeLDIntoFD(t *testing.T) {
	eachProblem(t, func(t *testing.T, c *stats.Classes) {
		c = withCovariances(c, c.Within())
		checkSolution(t, c, statstest.Must(LD(c, 0)), min(c.Len()-1, c.Dim()), between(c), c.Within())
		all := statstest.Must(LD(c, c.Dim())).Axes
		statstest.Near(t, "A·S_W·Aᵀ", matrix.Congruence(all, c.Within()), matrix.Identity(c.Dim()), 1e-10)
	})
}

// Rounding leaves such a covariance with eigenvalues of either sign.
func TestLDOnCovariancesAtTheEdgeOfSingular(t *testing.T) {
	fitted := 0
	for seed := range 40 {
		random := synthetic.Seeded(seed)
		flat := synthetic.Matrix(random, 5, 6)
		covariances := []*matrix.Dense{matrix.TMul(flat, flat), synthetic.Covariance(random, 6), synthetic.Covariance(random, 6)}
		c, err := stats.NewClasses([]float64{1, 1, 1}, synthetic.Matrix(random, 3, 6).ToRows(), covariances)
		if err != nil {
			continue
		}
		if fitted++; !statstest.Must(LD(c, 2)).Axes.Finite() {
			t.Errorf("seed %d: the axes are not finite", seed)
		}
	}
	if fitted < 5 {
		t.Errorf("only %d covariances passed as definite", fitted)
	}
}

func TestPCAUsesTheCorrelationMatrix(t *testing.T) {
	eachProblem(t, func(t *testing.T, c *stats.Classes) {
		total := statstest.Mix(1, c.Within(), 1, between(c))
		checkSolution(t, c, statstest.Must(PCA(c, c.Dim())), c.Dim(), total, matrix.Diagonal(total.Diag()))
	})
}

func eachReducer(t *testing.T, test func(t *testing.T, m Method)) {
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) { test(t, statstest.Must(Lookup(name))) })
	}
}

func TestUnitsAndClassOrderChangeNothing(t *testing.T) {
	eachReducer(t, func(t *testing.T, m Method) {
		for count := 2; count <= 3; count++ {
			c, units := synthetic.Classes(synthetic.Seeded(count), count, 4), matrix.Diagonal([]float64{1e-8, 3, 1e9, 1})
			var shares []float64
			var means [][]float64
			var covariances []*matrix.Dense
			for _, k := range []int{1, 0, 2}[:count] {
				shares, means, covariances = append(shares, c.Shares()[k]), append(means, c.Mean(k)), append(covariances, c.Covariance(k))
			}
			swapped := statstest.Must(stats.NewClasses(shares, means, covariances))
			e := statstest.Must(statstest.Must(stats.KnownEstimator(swapped, stats.Options{})).Estimate(stats.Rule{}))
			got := statstest.Must(m.Reduce(t.Context(), NewProblem(e.Classes.Project(units, nil)), 0))
			want := statstest.Must(m.Reduce(t.Context(), NewProblem(c), 0))
			statstest.Near(t, "axes", matrix.Mul(matrix.Mul(got.Axes, units), matrix.Diagonal(e.Scale)), want.Axes, 1e-5)
		}
	})
}

func TestWideDataEqualsTheOrdinaryPath(t *testing.T) {
	eachReducer(t, func(t *testing.T, m Method) {
		for seed, sizes := range [][]int{{7, 9}, {6, 8, 5}, {4, 1, 6, 3}} {
			random := synthetic.Seeded(seed)
			rows, class := synthetic.Rows(random, synthetic.Classes(random, len(sizes), 30), sizes...)
			moments := statstest.Moments(rows, class, synthetic.Weights(random, len(class)))
			for _, rule := range []stats.Rule{{}, {Pool: stats.Fixed(0.5)}, {Shrink: stats.Fixed(0.3), Pool: stats.Fixed(0)}} {
				rule.Traits = m.Traits
				wide, ordinary := statstest.Estimate(moments, rule).Classes, statstest.Estimate(statstest.Scatters(moments), rule).Classes
				if !wide.Wide() || ordinary.Wide() {
					t.Fatal("both took one path")
				}
				got, want := statstest.Must(m.Reduce(t.Context(), NewProblem(wide), 0)), statstest.Must(m.Reduce(t.Context(), NewProblem(ordinary), 0))
				statstest.Near(t, "values", got.Values, want.Values, 1e-8)
				statstest.Near(t, "axes", got.Axes, want.Axes, 1e-8)
				statstest.Near(t, "variances", ordinary.Project(got.Axes, nil).WithinVariances(), slices.Repeat([]float64{1}, len(sizes)-1), 1e-8)
			}
		}
	})
}

func TestSameBitsOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	c := synthetic.Classes(synthetic.Seeded(1), 9, 12)
	eachReducer(t, func(t *testing.T, m Method) {
		on := func(cores int) *matrix.Dense {
			runtime.GOMAXPROCS(cores)
			return statstest.Must(m.Reduce(t.Context(), NewProblem(c), 2)).Axes
		}
		statstest.Near(t, "axes", on(4), on(1), 0)
	})
}

func TestTooManyAxes(t *testing.T) {
	eachReducer(t, func(t *testing.T, m Method) {
		problem := NewProblem(synthetic.Classes(synthetic.Seeded(1), 6, 3))
		if _, err := m.Reduce(t.Context(), problem, 4); !errors.Is(err, ErrDimension) {
			t.Errorf("4 axes of 3 gave %v", err)
		}
		if _, err := m.Reduce(t.Context(), problem, -1); err == nil {
			t.Error("gave -1 axes")
		}
	})
	for want, c := range map[string]*stats.Classes{
		"at most 1 axis":        withMeans([]float64{0, 0}, []float64{1, 1}),
		"fill only 1 dimension": withMeans([]float64{0, 0}, []float64{1, 1}, []float64{3, 3}),
		"means are equal":       withMeans([]float64{1, 2}, []float64{1, 2}, []float64{1, 2}),
	} {
		if _, err := FD(c, 2); !errors.Is(err, ErrDimension) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "LD") {
			t.Errorf("got %v, want %q and a pointer to LD", err, want)
		}
	}
}

func TestAProblemOutlivesACancellation(t *testing.T) {
	problem := NewProblem(synthetic.Classes(synthetic.Seeded(1), 3, 4))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, reducer := range []func(context.Context, int) (*Projection, error){problem.LD, problem.Chernoff} {
		if _, err := reducer(ctx, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		statstest.Must(reducer(t.Context(), 1))
	}
}
