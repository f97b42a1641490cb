package claims

import (
	"math"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/synthetic"
)

// meanScatter returns S_E = (m₁ - m₂)(m₁ - m₂)ᵀ.
func meanScatter(c *stats.Classes) *matrix.Dense {
	difference := matrix.Mul(matrix.FromSlice(1, 2, []float64{1, -1}), c.Means())
	return matrix.TMul(difference, difference)
}

// literalLD returns, just as the first paper writes it,
//
//	C = S_E - S_W^½·(p₁·log G₁ + p₂·log G₂)·S_W^½/(p₁p₂)
//
// for Gₖ = S_W^-½·Sₖ·S_W^-½, and the eigenvalues of S_LD = S_W⁻¹C.
func literalLD(c *stats.Classes) (*matrix.Dense, []float64) {
	root := must(eigen.Sqrt(c.Within()))
	inverseRoot := must(eigen.InvSqrt(c.Within()))
	between := meanScatter(c)
	p := c.Shares()
	for k, share := range p {
		logarithm := must(eigen.Log(matrix.Congruence(inverseRoot, c.Covariance(k))))
		between.AddScaled(-share/(p[0]*p[1]), matrix.Congruence(root, logarithm))
	}
	return between, must(eigen.Generalized(between, c.Within())).Values
}

// pair returns the first two classes.
func pair(c *stats.Classes) (first, second *stats.Gaussian) {
	first, second, err := c.Pair(0, 1)
	return must(first, err), second
}

func (t *trial) diagonal() *stats.Diagonal { return must(t.diagonalize(pair(t.classes))) }

// diagonalClasses returns N(ν, I) and N(0, diag(λ)), with the trial's shares.
func (t *trial) diagonalClasses(d *stats.Diagonal) *stats.Classes {
	n := len(d.Variances)
	return must(stats.NewClasses(t.classes.Shares(), [][]float64{d.Difference, make([]float64, n)},
		[]*matrix.Dense{matrix.Identity(n), matrix.Diagonal(d.Variances)}))
}

// diagonalFisher returns νᵀD_W⁻¹ν, the maximum of J_FD in the diagonalised space.
func (t *trial) diagonalFisher(d *stats.Diagonal) (sum float64) {
	p := t.classes.Shares()
	for i, nu := range d.Difference {
		sum += nu * nu / (p[0] + p[1]*d.Variances[i])
	}
	return sum
}

func (t *trial) lemma1() {
	d := t.diagonal()
	original := must(eigen.Generalized(meanScatter(t.classes), t.classes.Within()))
	t.equal(original.Values[0], t.diagonalFisher(d))
}

func (t *trial) lemma2() {
	d := t.diagonal()
	between, _ := literalLD(t.classes)
	within := must(t.classes.WithinFactor())
	gains := matrix.Diagonal(d.Gains(t.classes.Shares()[0]))
	t.equal(within.Solve(between).Trace(), t.diagonalFisher(d)+gains.Trace())
}

// equalSums compares the sums of the first d values, for every d.
func (t *trial) equalSums(left, right []float64) {
	var a, b float64
	for d := range left {
		a += left[d]
		b += right[d]
		t.equal(a, b)
	}
}

func (t *trial) conjecture1() {
	moved := t.diagonalClasses(t.diagonal())
	_, before := literalLD(t.classes)
	_, after := literalLD(moved)
	t.equalSums(before, after)
}

// wayBack takes the library's axes, which it finds in the diagonalised space
// and maps back, and evaluates the paper's criterion on them.
func (t *trial) wayBack() {
	ld := must(t.ld(t.classes, t.classes.Dim()))
	between, best := literalLD(t.classes)
	within := must(matrix.Factor(matrix.Congruence(ld.Axes, t.classes.Within())))
	// The whitener is triangular, so the first d of these add up to J_LD of the
	// first d axes.
	t.equalSums(matrix.Congruence(matrix.Mul(within.InverseL(), ld.Axes), between).Diag(), best)
}

// differenceIs compares J_LD with J_FD + want along one axis.
func (t *trial) differenceIs(c *stats.Classes, axis *matrix.Dense, want float64) {
	ld := must(t.criterionLD(c, axis))
	fd := must(reduce.CriterionFD(c, axis))
	scale := c.Shares()[0] * c.Shares()[1] // The library's criteria are the paper's times p₁p₂.
	t.equal(ld/scale, fd/scale+want)
}

func (t *trial) randomAxis() *matrix.Dense {
	return synthetic.Matrix(t.random, 1, t.classes.Dim())
}

// theorem1 is for diagonal covariances. Each gap is the logarithm of the ratio
// of condition 10's two sides, and is never negative: so the criteria agree for
// all axes just when every gap is zero.
func (t *trial) theorem1() {
	diagonal := func(k int) *matrix.Dense { return matrix.Diagonal(t.classes.Variances(k)) }
	c := withCovariances(t.classes, diagonal)
	p, first, second := c.Shares(), c.Variances(0), c.Variances(1)
	axis := t.randomAxis()
	var sum, total float64
	for i, a := range axis.Row(0) {
		arithmetic := p[0]*first[i] + p[1]*second[i]
		geometric := math.Pow(first[i], p[0]) * math.Pow(second[i], p[1])
		sum += a * a * arithmetic * math.Log(arithmetic/geometric)
		total += a * a * arithmetic
	}
	t.differenceIs(c, axis, sum/total/(p[0]*p[1]))
}

func (t *trial) corollary1() {
	p1 := 0.05 + 0.9*t.random.Float64()
	within := t.classes.Within()
	c := must(stats.NewClasses([]float64{p1, 1 - p1}, t.classes.Means().ToRows(), []*matrix.Dense{within, within}))
	t.differenceIs(c, t.randomAxis(), 0)
}

// corollary2 shows that δ, the mean gap in condition 10, is positive unless
// every λ is 1: the weighted arithmetic mean of 1 and λ exceeds their geometric
// mean by at least p₁p₂(λ - 1)²/(2·max(1, λ)).
func (t *trial) corollary2() {
	d := t.diagonal()
	ratios := must(eigen.Generalized(t.classes.Covariance(1), t.classes.Covariance(0)))
	least := 0.0
	for _, lambda := range ratios.Values {
		least += (lambda - 1) * (lambda - 1) / (2 * max(1, lambda)) / float64(len(ratios.Values))
	}
	for _, p1 := range []float64{0.1, 0.5, 0.9, t.classes.Shares()[0]} {
		t.atMost(p1*(1-p1)*least, d.Delta(p1))
	}
}

// corollary3 sets the first λ to 1 and leaves the last, and finds the criteria's
// difference along each from the left side of equation 13.
func (t *trial) corollary3() {
	d := t.diagonal()
	d.Variances[0] = 1
	c := t.diagonalClasses(d)
	p, n := c.Shares(), c.Dim()
	for _, i := range []int{0, n - 1} {
		lambda := d.Variances[i]
		geometric := math.Pow(lambda, p[1])
		want := math.Log1p(-(geometric-p[1]*lambda-p[0])/geometric) / (p[0] * p[1])
		t.differenceIs(c, matrix.Identity(n).View(i, 0, 1, n), want)
	}
}

// delta takes equation 15's traces from matrix functions of S₁^-½·S₂·S₁^-½.
func (t *trial) delta() {
	d := t.diagonal()
	inverseRoot := must(eigen.InvSqrt(t.classes.Covariance(0)))
	p := t.classes.Shares()
	ratio := matrix.Congruence(inverseRoot, t.classes.Covariance(1))
	power := must(eigen.Pow(ratio, p[1]))
	t.equal(d.Delta(p[0]), math.Abs((power.Trace()-p[1]*ratio.Trace())/float64(ratio.Rows())-p[0]))
}

func (t *trial) equalCovariances() {
	c := withCovariances(t.classes, func(int) *matrix.Dense { return t.classes.Within() })
	fd := must(t.fd(c, 0))
	ld := must(t.ld(c, len(fd.Values)))
	// Axes that reach FD's values are FD's, even where equal values leave a choice.
	root := c.Project(ld.Axes, nil).BetweenRoot()
	t.equalSums(matrix.TMul(root, root).Diag(), fd.Values)
	t.equalSums(ld.Values, fd.Values)
}
