package stats

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// A Diagonal is two Gaussians in the coordinates y = Transform·x, in which the
// first has covariance I and the second diag(Variances).
type Diagonal struct {
	Transform  *matrix.Dense
	Variances  []float64 // λ, the generalised eigenvalues of (S₂, S₁), largest first
	Difference []float64 // Transform·(m₁ - m₂)
}

// Diagonalize diagonalises both covariances at once.
func Diagonalize(first, second *Gaussian) (*Diagonal, error) {
	if isDiagonal(first.covariance) && isDiagonal(second.covariance) {
		return sortedDiagonal(first, second), nil
	}
	whitener := first.factor.InverseL()
	d, err := eigen.Sym(matrix.Congruence(whitener, second.covariance))
	if err != nil {
		return nil, err
	}
	transform := matrix.Mul(d.Vectors, whitener)
	// Rounding can leave a tiny eigenvalue without a correct digit, or even a
	// sign. Through the second factor it is a sum of squares.
	for i, value := range d.Values {
		if value < 1e-8*d.Values[0] {
			root := matrix.Mul(rowMatrix(transform.Row(i)), second.factor.L())
			d.Values[i] = square(root.Norm())
		}
	}
	if slices.Min(d.Values) <= 0 {
		return nil, fmt.Errorf("one covariance is %w beside the other", ErrSingular)
	}
	return &Diagonal{transform, d.Values, transform.MulVec(difference(first.mean, second.mean))}, nil
}

func isDiagonal(s *matrix.Dense) bool {
	for i := range s.Rows() {
		for _, value := range s.Row(i)[:i] {
			if value != 0 {
				return false
			}
		}
	}
	return true
}

// sortedDiagonal only scales and orders the columns of diagonal Gaussians.
func sortedDiagonal(first, second *Gaussian) *Diagonal {
	scale, ratios := reciprocals(deviations(first.covariance.Diag())), second.covariance.Diag()
	gap := difference(first.mean, second.mean)
	for j, s := range scale {
		ratios[j], gap[j] = ratios[j]*s*s, gap[j]*s
	}
	order := seq.UpTo(len(scale))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(ratios[j], ratios[i]) })
	transform := matrix.New(len(order), len(order))
	for i, j := range order {
		transform.Set(i, j, scale[j])
	}
	return &Diagonal{transform, seq.Pick(ratios, order), seq.Pick(gap, order)}
}

// Delta returns Rueda and Herrera's δ, the mean of |λ^p₂ - p₂λ - p₁|, for the
// first class's share p1. It is zero when FD and LD have the same criterion.
func (d *Diagonal) Delta(p1 float64) float64 {
	p2, sum := 1-p1, 0.0
	for _, lambda := range d.Variances {
		sum += math.Abs(math.Pow(lambda, p2) - p2*lambda - p1)
	}
	return sum / float64(len(d.Variances))
}

// Gains returns hᵢ = (log(p₁ + p₂λᵢ) - p₂·log λᵢ) / (p₁p₂): what unequal spread
// adds to LD's criterion along each coordinate. None is negative.
func (d *Diagonal) Gains(p1 float64) []float64 {
	p2 := 1 - p1
	gains := make([]float64, len(d.Variances))
	for i, lambda := range d.Variances {
		gains[i] = max(0, (math.Log1p(p2*(lambda-1))-p2*math.Log(lambda))/(p1*p2))
	}
	return gains
}

// HMax returns the largest of the Gains. It tells better than δ when FD and LD
// part ways, and does not change when the classes are swapped.
func (d *Diagonal) HMax(p1 float64) float64 { return slices.Max(d.Gains(p1)) }
