package classify

import (
	"errors"
	"math"
	"slices"

	"github.com/discern/discern/matrix"
)

// A Kernel is the closed form of the kernel discriminant. For the row vector y, let
//
//	fₖ(y) = Shares[k] + Σᵢ Coefficients[i][k] · exp(-distance(y·Map, Centres[i]))
//
// That estimates class k's posterior, though it may stray past 0 and 1. The score is the
// log of its odds over those of the share, times (K-1)/K; see [KernelSoftness].
type Kernel struct {
	Map          *matrix.Dense // d×r; or 1×d, to scale each dimension
	Manhattan    bool          // whether the distance is that, and not the Euclidean
	Centres      *matrix.Dense // N×r: the training rows, mapped
	Coefficients *matrix.Dense // N×K
	Shares       []float64
}

// KernelSoftness keeps a Kernel's odds f/(1-f) positive. For a class with the share p, the term
// f becomes f + √(f² + KernelSoftness·p), and 1-f the like with 1-p.
const KernelSoftness = 0.05

func softOdds(f, share float64) float64 {
	positive := func(x, bend float64) float64 {
		root := math.Sqrt(x*x + bend)
		if x < 0 {
			return bend / (root - x)
		}
		return root + x
	}
	return positive(f, KernelSoftness*share) / positive(1-f, KernelSoftness*(1-share))
}

// mapRows writes rows·m, for a Kernel's Map.
func mapRows(dst, rows, m *matrix.Dense) {
	if m.Rows() == 1 {
		matrix.Standardize(dst, rows, nil, nil, m.Row(0))
	} else {
		matrix.Product(dst, 1, rows, matrix.Plain, m, matrix.Plain, 0)
	}
}

// expansion scores by a Kernel.
type expansion struct {
	form    Kernel
	centres *centres
}

func newExpansion(form Kernel) *expansion {
	return &expansion{form, newCentres(form.Centres, form.Manhattan)}
}

func (e *expansion) Kernel() *Kernel { return &e.form }

func (e *expansion) Score(scores, rows *matrix.Dense) {
	const height, width = 96, 4 * aligned // of a block that stays in cache
	var mapped, similar block
	defer mapped.loan.Release()
	defer similar.loan.Release()
	f, classes := &e.form, len(e.form.Shares)
	scores.Zero()
	for top := 0; top < rows.Rows(); top += height {
		count := min(height, rows.Rows()-top)
		mapped.borrow(count, f.Map.Cols())
		mapRows(&mapped.Dense, rows.View(top, 0, count, rows.Cols()), f.Map)
		for first := 0; first < e.centres.count; first += width {
			similar.borrow(count, min(width, e.centres.count-first))
			e.centres.similarities(&similar, &mapped.Dense, first)
			coefficients := f.Coefficients.View(first, 0, similar.Cols(), classes)
			matrix.Product(scores.View(top, 0, count, classes), 1, &similar.Dense, matrix.Plain, coefficients,
				matrix.Plain, 1)
		}
	}
	for k, share := range f.Shares {
		usual := softOdds(share, share)
		for i := range rows.Rows() {
			odds := softOdds(share+scores.At(i, k), share)
			scores.Set(i, k, math.Log(odds/usual)*float64(classes-1)/float64(classes))
		}
	}
}

func (e *expansion) Encode() State {
	f, power := &e.form, 2.0
	if f.Manhattan {
		power = 1
	}
	return State{
		"map": f.Map, "norm": matrix.FromRows([][]float64{{power}}), "centres": f.Centres,
		"coefficients": f.Coefficients, "shares": matrix.FromRows([][]float64{f.Shares}),
	}
}

func decodeKernel(s State, classes, dim int) (Classifier, error) {
	if s["centres"] == nil || s["centres"].Rows() == 0 || s["centres"].Cols() == 0 {
		return nil, errors.New("it has no centres")
	}
	count, rank := s["centres"].Rows(), s["centres"].Cols()
	height := dim
	if s["map"] != nil && s["map"].Rows() == 1 && rank == dim {
		height = 1
	}
	m, errMap := s.Matrix("map", height, rank)
	norm, errNorm := s.Matrix("norm", 1, 1)
	coefficients, errCoefficients := s.Matrix("coefficients", count, classes)
	shares, errShares := s.Matrix("shares", 1, classes)
	switch err := errors.Join(errMap, errNorm, errCoefficients, errShares); {
	case err != nil:
		return nil, err
	case height == 1 && rank != dim:
		return nil, errors.New("its map of one dimension has more than one")
	case norm.At(0, 0) != 1 && norm.At(0, 0) != 2:
		return nil, errors.New("its norm is neither 1 nor 2")
	case slices.Min(shares.Row(0)) <= 0 || slices.Max(shares.Row(0)) >= 1:
		return nil, errors.New("a share is not between 0 and 1")
	}
	return newExpansion(Kernel{m, norm.At(0, 0) == 1, s["centres"], coefficients, shares.Row(0)}), nil
}
