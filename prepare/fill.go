package prepare

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// A Filling replaces each missing number by its conditional mean, given the row's other numbers.
//
// It takes the standardised columns to be Gaussian with a precision in proportion to
// I - GGᵀ, for the Factors G. If z is a standardised row with 0 for what is missing, and
// Gₘ has the rows of G for the missing columns, those are (I - GₘGₘᵀ)⁻¹GₘGᵀz.
type Filling struct {
	Columns    []int     // the positions that it reads and fills, increasing
	Means      []float64 // of each
	Deviations []float64 // 0 for a constant column

	Factors *matrix.Dense // a row for each column; nil to fill in plain means

	multiplied sync.Once
	products   *matrix.Dense // GGᵀ, unless the columns are many
}

// Bounds on a filling's factors, which keep a model small and quick to save.
const (
	maxFactors      = 64
	maxFactorValues = 1 << 14
	maxOrder        = 1500 // of the matrix whose eigenvectors they are
)

// MeanFilling returns the filling that gives each of the columns its mean.
func MeanFilling(m *stats.Moments, columns []int) *Filling {
	f, centre := &Filling{Columns: columns, Deviations: make([]float64, len(columns))}, m.Centre()
	for _, j := range columns {
		f.Means = append(f.Means, centre[j])
	}
	return f
}

// NewFilling learns from the leading principal components of some columns. The moments are
// those of rows with means in place of their missing values, and have no empty class.
func NewFilling(m *stats.Moments, columns []int) *Filling {
	f := MeanFilling(m, columns)
	most := min(maxFactors, maxFactorValues/max(1, len(columns)))
	if len(columns) < 2 || most == 0 || min(m.Rows(), int64(len(columns))) > maxOrder {
		return f
	}
	estimator, err := stats.NewEstimator(m, stats.Options{Columns: columns})
	if err != nil { // No column varies, or the fit will fail and say why.
		return f
	}
	e, err := estimator.Estimate(stats.Rule{Shrink: stats.Fixed(0), Pooled: true, Columnwise: true})
	if err != nil {
		return f
	}
	variances, axesOf, err := e.Classes.Principal()
	if err != nil {
		return f
	}
	weights := factorWeights(variances, len(e.Columns), most, m.TotalCases())
	axes, deviations := axesOf(len(weights)), totalDeviations(e.Classes)
	axes.ScaleCols(deviations)
	f.Factors = matrix.New(len(columns), len(weights))
	for i := range weights {
		weights[i] /= axes.View(i, 0, 1, axes.Cols()).Norm()
	}
	for j, column := range e.Columns {
		place, _ := slices.BinarySearch(columns, column)
		f.Deviations[place] = deviations[j] / e.Scale[j]
		for i, weight := range weights {
			f.Factors.Set(place, i, axes.At(i, j)*weight)
		}
	}
	return f
}

// factorWeights returns the length of each factor, given the principal variances of n
// standardised columns. The components that are left out share one variance, as in
// probabilistic PCA, and all are shrunk toward 1.
func factorWeights(variances []float64, n, most int, cases float64) []float64 {
	count := min(most, len(variances), max(1, n-1))
	left := float64(n)
	for _, variance := range variances[:count] {
		left -= variance
	}
	shrink := min(max(float64(n)/(4*cases), 0.001), 0.5)
	shrunk := func(variance float64) float64 { return (1-shrink)*variance + shrink }
	noise := shrunk(max(left, 0) / float64(max(1, n-count)))
	weights := make([]float64, count)
	for i := range weights {
		weights[i] = math.Sqrt(max(0, 1-noise/shrunk(variances[i])))
	}
	return weights
}

// totalDeviations returns each dimension's deviation over all the classes together.
func totalDeviations(c *stats.Classes) []float64 {
	deviations, between := slices.Clone(c.WithinVariances()), c.BetweenRoot()
	for j, variance := range deviations {
		for k := range c.Len() {
			variance += between.At(k, j) * between.At(k, j)
		}
		deviations[j] = math.Sqrt(variance)
	}
	return deviations
}

// maxDeviations bounds a standardised value as a Filling reads it, so that no sum overflows.
const maxDeviations = 1e100

// Apply fills the rows in place. It allocates only on its first call, after which the
// filling must not change.
func (f *Filling) Apply(rows *matrix.Dense) {
	rank := 0
	if f.Factors != nil {
		rank = f.Factors.Cols()
	}
	var loans [3]kernel.Loan
	defer func() {
		for i := range loans {
			loans[i].Release()
		}
	}()
	sums := matrix.FromStrided(loans[0].Matrix(rows.Rows(), max(1, rank)))
	system := matrix.FromStrided(loans[1].Matrix(rank+1, rank+1))
	if rank > 0 {
		f.multiplied.Do(f.multiply)
		standardised := matrix.FromStrided(loans[2].Matrix(rows.Rows(), len(f.Columns)))
		f.standardise(&standardised, rows)
		matrix.Product(&sums, 1, &standardised, matrix.Plain, f.Factors, matrix.Plain, 0)
	}
	for i := range rows.Rows() {
		f.fillRow(rows.Row(i), sums.Row(i)[:rank], &system)
	}
}

func (f *Filling) multiply() {
	const mostColumns = 256
	if len(f.Columns) <= mostColumns {
		f.products = matrix.MulT(f.Factors, f.Factors)
	}
}

// product returns an element of GGᵀ.
func (f *Filling) product(i, j int) float64 {
	if f.products == nil {
		return matrix.Dot(f.Factors.Row(i), f.Factors.Row(j))
	}
	return f.products.Row(i)[j]
}

func (f *Filling) standardise(dst, rows *matrix.Dense) {
	means, deviations := f.Means[:len(f.Columns)], f.Deviations[:len(f.Columns)]
	for i := range rows.Rows() {
		row, out := rows.Row(i), dst.Row(i)[:len(f.Columns)]
		for j, column := range f.Columns {
			z := kernel.IfNaN((row[column]-means[j])/deviations[j], 0)
			switch {
			case math.Abs(z) <= maxDeviations:
			case deviations[j] == 0 || math.IsInf(row[column], 0):
				z = 0
			default:
				z = math.Copysign(maxDeviations, z)
			}
			out[j] = z
		}
	}
}

// fillRow fills a row, given Gᵀz as sums. It solves the smaller of two equivalent systems:
// one unknown for each missing value, or one for each factor.
func (f *Filling) fillRow(row, sums []float64, system *matrix.Dense) {
	var room [maxFactors + 1]int
	count, most := 0, min(len(sums), maxFactors)
	for j, column := range f.Columns {
		room[count] = j
		count += kernel.OneIf(math.IsNaN(row[column]))
		if count > most {
			f.fillByFactors(row, sums, system)
			return
		}
	}
	missing := room[:count]
	values := system.Row(len(sums))[:count]
	for a, i := range missing {
		equation := system.Row(a)
		for b, j := range missing[:a+1] {
			equation[b] = -f.product(i, j)
		}
		equation[a]++
		values[a] = matrix.Dot(f.Factors.Row(i), sums)
	}
	solve(system, values)
	for a, j := range missing {
		row[f.Columns[j]] = f.Means[j] + f.Deviations[j]*values[a]
	}
}

// fillByFactors uses the missing values' other form, Gₘ(I - GₘᵀGₘ)⁻¹Gᵀz.
func (f *Filling) fillByFactors(row, sums []float64, system *matrix.Dense) {
	system.Zero()
	system.AddDiagonal(1)
	for j, column := range f.Columns {
		for a := 0; a < len(sums) && math.IsNaN(row[column]); a++ {
			matrix.Axpy(-f.Factors.At(j, a), f.Factors.Row(j)[:a+1], system.Row(a)[:a+1])
		}
	}
	solve(system, sums)
	for j, column := range f.Columns {
		if !math.IsNaN(row[column]) {
			continue
		}
		row[column] = f.Means[j]
		if len(sums) > 0 {
			row[column] += f.Deviations[j] * matrix.Dot(f.Factors.Row(j), sums)
		}
	}
}

// solve replaces b by s⁻¹b, for the positive definite s whose lower triangle leads the
// system. It overwrites that with its Cholesky factor, whose diagonal it inverts. Package matrix
// would allocate, and take longer to start than this takes to finish.
func solve(system *matrix.Dense, b []float64) {
	for i := range b {
		row := system.Row(i)
		left, rest := row[i], b[i]
		for j := range i {
			other, sum := system.Row(j), row[j]
			for k, value := range other[:j] {
				sum -= value * row[k]
			}
			row[j] = sum * other[j]
			left -= row[j] * row[j]
			rest -= row[j] * b[j]
		}
		row[i] = 1 / math.Sqrt(left)
		b[i] = rest * row[i]
	}
	for i := len(b) - 1; i >= 0; i-- {
		row := system.Row(i)
		b[i] *= row[i]
		for j, value := range row[:i] {
			b[j] -= value * b[i]
		}
	}
}

// Check reports what is wrong with a filling whose parts have the right lengths, as one from a file.
func (f *Filling) Check() error {
	if f.Factors == nil {
		return nil
	}
	if f.Factors.Cols() > maxFactors {
		return fmt.Errorf("its filling has %d factors, and the limit is %d", f.Factors.Cols(), maxFactors)
	}
	precision := matrix.Identity(f.Factors.Cols())
	precision.AddScaled(-1, matrix.TMul(f.Factors, f.Factors))
	if _, err := matrix.Factor(precision); err != nil {
		return errors.New("its filling's factors are too long")
	}
	return nil
}
