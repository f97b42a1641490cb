package experiment

import (
	"errors"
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
func literalLD(c *stats.Classes) (*matrix.Dense, []float64, error) {
	root, err1 := eigen.Sqrt(c.Within())
	inverseRoot, err2 := eigen.InvSqrt(c.Within())
	if err := errors.Join(err1, err2); err != nil {
		return nil, nil, err
	}
	between, p := meanScatter(c), c.Shares()
	for k, share := range p {
		logarithm, err := eigen.Log(matrix.Congruence(inverseRoot, c.Covariance(k)))
		if err != nil {
			return nil, nil, err
		}
		between.AddScaled(-share/(p[0]*p[1]), matrix.Congruence(root, logarithm))
	}
	d, err := eigen.Generalized(between, c.Within())
	if err != nil {
		return nil, nil, err
	}
	return between, d.Values, nil
}

func (t *claimTrial) diagonal() (*stats.Diagonal, error) {
	first, second, err := t.classes.Pair(0, 1)
	if err != nil {
		return nil, err
	}
	return t.diagonalize(first, second)
}

// diagonalClasses returns N(ν, I) and N(0, diag(λ)), with the trial's shares.
func (t *claimTrial) diagonalClasses(d *stats.Diagonal) (*stats.Classes, error) {
	n := len(d.Variances)
	return stats.NewClasses(t.classes.Shares(), [][]float64{d.Difference, make([]float64, n)},
		[]*matrix.Dense{matrix.Identity(n), matrix.Diagonal(d.Variances)})
}

// diagonalFisher returns νᵀD_W⁻¹ν, the maximum of J_FD in the diagonalised space.
func (t *claimTrial) diagonalFisher(d *stats.Diagonal) (sum float64) {
	p := t.classes.Shares()
	for i, nu := range d.Difference {
		sum += nu * nu / (p[0] + p[1]*d.Variances[i])
	}
	return sum
}

func (t *claimTrial) lemma1() error {
	d, err1 := t.diagonal()
	original, err2 := eigen.Generalized(meanScatter(t.classes), t.classes.Within())
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	t.equal(original.Values[0], t.diagonalFisher(d))
	return nil
}

func (t *claimTrial) lemma2() error {
	d, err1 := t.diagonal()
	between, _, err2 := literalLD(t.classes)
	within, err3 := t.classes.WithinFactor()
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	gains := matrix.Diagonal(d.Gains(t.classes.Shares()[0]))
	t.equal(within.Solve(between).Trace(), t.diagonalFisher(d)+gains.Trace())
	return nil
}

// equalSums compares the sums of the first d values, for every d.
func (t *claimTrial) equalSums(left, right []float64) {
	var a, b float64
	for d := range left {
		a, b = a+left[d], b+right[d]
		t.equal(a, b)
	}
}

func (t *claimTrial) conjecture1() error {
	d, err := t.diagonal()
	if err != nil {
		return err
	}
	moved, err := t.diagonalClasses(d)
	if err != nil {
		return err
	}
	_, before, err1 := literalLD(t.classes)
	_, after, err2 := literalLD(moved)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	t.equalSums(before, after)
	return nil
}

// wayBack takes the library's axes, which it finds in the diagonalised space
// and carries back, and puts them into the paper's criterion.
func (t *claimTrial) wayBack() error {
	ld, err1 := t.ld(t.classes, t.classes.Dim())
	between, best, err2 := literalLD(t.classes)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	within, err := matrix.Factor(matrix.Congruence(ld.Axes, t.classes.Within()))
	if err != nil {
		return err
	}
	// The whitener is triangular, so the first d of these add up to J_LD of the
	// first d axes.
	t.equalSums(matrix.Congruence(matrix.Mul(within.InverseL(), ld.Axes), between).Diag(), best)
	return nil
}

// advantageIs compares J_LD with J_FD + want along one axis.
func (t *claimTrial) advantageIs(c *stats.Classes, axis *matrix.Dense, want float64) error {
	ld, err1 := t.criterionLD(c, axis)
	fd, err2 := reduce.CriterionFD(c, axis)
	scale := c.Shares()[0] * c.Shares()[1] // from the library's to the paper's
	t.equal(ld/scale, fd/scale+want)
	return errors.Join(err1, err2)
}

func (t *claimTrial) randomAxis() *matrix.Dense {
	return synthetic.Matrix(t.random, 1, t.classes.Dim())
}

// theorem1 is for diagonal covariances. Each gap is the logarithm of the ratio
// of condition 10's two sides, and is never negative: so the criteria agree for
// all axes just when every gap is zero.
func (t *claimTrial) theorem1() error {
	c, err := withCovariances(t.classes, func(k int) *matrix.Dense { return matrix.Diagonal(t.classes.Variances(k)) })
	if err != nil {
		return err
	}
	p, first, second, axis := c.Shares(), c.Variances(0), c.Variances(1), t.randomAxis()
	var sum, total float64
	for i, a := range axis.Row(0) {
		arithmetic := p[0]*first[i] + p[1]*second[i]
		geometric := math.Pow(first[i], p[0]) * math.Pow(second[i], p[1])
		sum += a * a * arithmetic * math.Log(arithmetic/geometric)
		total += a * a * arithmetic
	}
	return t.advantageIs(c, axis, sum/total/(p[0]*p[1]))
}

func (t *claimTrial) corollary1() error {
	p1, within := 0.05+0.9*t.random.Float64(), t.classes.Within()
	c, err := stats.NewClasses([]float64{p1, 1 - p1}, t.classes.Means().ToRows(), []*matrix.Dense{within, within})
	if err != nil {
		return err
	}
	return t.advantageIs(c, t.randomAxis(), 0)
}

// corollary2 shows that δ, the mean gap in condition 10, is positive unless
// every λ is 1: the weighted arithmetic mean of 1 and λ exceeds their geometric
// mean by at least p₁p₂(λ - 1)²/(2·max(1, λ)).
func (t *claimTrial) corollary2() error {
	d, err1 := t.diagonal()
	ratios, err2 := eigen.Generalized(t.classes.Covariance(1), t.classes.Covariance(0))
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	least := 0.0
	for _, lambda := range ratios.Values {
		least += (lambda - 1) * (lambda - 1) / (2 * max(1, lambda)) / float64(len(ratios.Values))
	}
	for _, p1 := range []float64{0.1, 0.5, 0.9, t.classes.Shares()[0]} {
		t.atMost(p1*(1-p1)*least, d.Delta(p1))
	}
	return nil
}

// corollary3 sets the first λ to 1 and leaves the last, and finds the criteria's
// difference along each from the left side of equation 13.
func (t *claimTrial) corollary3() error {
	d, err := t.diagonal()
	if err != nil {
		return err
	}
	d.Variances[0] = 1
	c, err := t.diagonalClasses(d)
	if err != nil {
		return err
	}
	p, n := c.Shares(), c.Dim()
	for _, i := range []int{0, n - 1} {
		lambda := d.Variances[i]
		geometric := math.Pow(lambda, p[1])
		want := math.Log1p(-(geometric-p[1]*lambda-p[0])/geometric) / (p[0] * p[1])
		if err := t.advantageIs(c, matrix.Identity(n).View(i, 0, 1, n), want); err != nil {
			return err
		}
	}
	return nil
}

// delta takes equation 15's traces from matrix functions of S₁^-½·S₂·S₁^-½.
func (t *claimTrial) delta() error {
	d, err1 := t.diagonal()
	inverseRoot, err2 := eigen.InvSqrt(t.classes.Covariance(0))
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	p, ratio := t.classes.Shares(), matrix.Congruence(inverseRoot, t.classes.Covariance(1))
	power, err := eigen.Pow(ratio, p[1])
	if err != nil {
		return err
	}
	t.equal(d.Delta(p[0]), math.Abs((power.Trace()-p[1]*ratio.Trace())/float64(ratio.Rows())-p[0]))
	return nil
}

func (t *claimTrial) equalSpread() error {
	c, err := withCovariances(t.classes, func(int) *matrix.Dense { return t.classes.Within() })
	if err != nil {
		return err
	}
	fd, err := t.fd(c, 0)
	if err != nil {
		return err
	}
	ld, err := t.ld(c, len(fd.Values))
	if err != nil {
		return err
	}
	// Axes that reach FD's values are FD's, even where equal values leave a choice.
	root := c.Project(ld.Axes, nil).BetweenRoot()
	t.equalSums(matrix.TMul(root, root).Diag(), fd.Values)
	t.equalSums(ld.Values, fd.Values)
	return nil
}
