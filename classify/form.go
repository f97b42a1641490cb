package classify

import (
	"errors"
	"fmt"
	"math"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
)

// A Form is the closed form of a Gaussian classifier's scores:
//
//	scoreₖ(y) = Offsets[k] - ½‖(y - mₖ)·Uₖ‖²
//
// for the row vector y, where Uₖ is upper triangular and UₖUₖᵀ = Sₖ⁻¹.
type Form struct {
	Means   *matrix.Dense // K×d
	Offsets []float64
	// Whiteners holds Uₖ for each class, or one U that all share. If the
	// covariances are diagonal, each is just its diagonal, as a 1×d matrix.
	Whiteners []*matrix.Dense
}

// Shared reports whether all classes have one covariance, which makes the
// differences between scores linear.
func (f *Form) Shared() bool { return len(f.Whiteners) == 1 }

// Diagonal reports whether the whiteners are stored as their diagonals.
func (f *Form) Diagonal() bool { return f.Whiteners[0].Rows() == 1 }

// Whitener returns Uₖ.
func (f *Form) Whitener(k int) *matrix.Dense { return f.Whiteners[k%len(f.Whiteners)] }

// Weights returns, for a Shared form, the K×d matrix whose rows are S⁻¹mₖ.
func (f *Form) Weights() *matrix.Dense {
	u := f.Whiteners[0]
	if !f.Diagonal() {
		return matrix.MulT(matrix.Mul(f.Means, u), u)
	}
	weights := f.Means.Clone()
	weights.ScaleCols(u.Row(0))
	weights.ScaleCols(u.Row(0))
	return weights
}

// gaussian is the part that all the built-in Gaussian classifiers share. By
// itself it scores by distance, as a quadratic classifier does.
type gaussian struct{ form Form }

// classifier returns the fastest way to score by the form.
func (f Form) classifier() Classifier {
	if f.Shared() {
		return newLinear(f)
	}
	return &gaussian{f}
}

func (g *gaussian) Form() *Form { return &g.form }

func (g *gaussian) Score(scores, rows *matrix.Dense) {
	g.Distances(scores, rows)
	for i := range scores.Rows() {
		row := scores.Row(i)
		for k, offset := range g.form.Offsets {
			row[k] = offset - row[k]/2
		}
	}
}

func (g *gaussian) Distances(distances, rows *matrix.Dense) {
	f, count, d := &g.form, rows.Rows(), rows.Cols()
	if !f.Diagonal() {
		matrix.Distances(distances, rows, f.Means, f.Whiteners)
		return
	}
	var loan kernel.Loan
	whitened := matrix.FromStrided(loan.Matrix(count, d))
	defer loan.Release()
	var more kernel.Loan
	line := matrix.FromStrided(more.Matrix(1, count))
	defer more.Release()
	squares := line.Row(0)
	for k := range f.Offsets {
		matrix.Standardize(&whitened, rows, nil, f.Means.Row(k), f.Whitener(k).Row(0))
		matrix.RowSquares(squares, &whitened)
		for i, square := range squares {
			distances.Set(i, k, square)
		}
	}
}

func (g *gaussian) Encode() State {
	state := State{"means": g.form.Means, "offsets": matrix.FromSlice(1, len(g.form.Offsets), g.form.Offsets)}
	for k, u := range g.form.Whiteners {
		state[whitenerName(k)] = u
	}
	return state
}

func whitenerName(k int) string { return fmt.Sprintf("whitener %d", k+1) }

func decodeGaussian(s State, classes, dim int) (Classifier, error) {
	means, err := s.Matrix("means", classes, dim)
	if err != nil {
		return nil, err
	}
	offsets, err := s.Matrix("offsets", 1, classes)
	if err != nil {
		return nil, err
	}
	count, rows := classes, dim
	if s[whitenerName(1)] == nil && s[whitenerName(classes-1)] == nil {
		count = 1
	}
	if first := s[whitenerName(0)]; first != nil && first.Rows() == 1 {
		rows = 1
	}
	form := Form{Means: means, Offsets: offsets.Row(0)}
	for k := range count {
		u, err := s.Matrix(whitenerName(k), rows, dim)
		if err != nil {
			return nil, err
		}
		for i := range rows {
			if u.View(i, 0, 1, i).Norm() != 0 {
				return nil, errors.New("a whitener is not upper triangular")
			}
		}
		form.Whiteners = append(form.Whiteners, u)
	}
	return form.classifier(), nil
}

// sumOfLogs returns the log determinant of a whitener, given its diagonal.
func sumOfLogs(diagonal []float64) (sum float64) {
	for _, value := range diagonal {
		sum += math.Log(value)
	}
	return sum
}
