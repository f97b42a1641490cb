package stats

import (
	"cmp"
	"slices"

	"github.com/discern/discern/matrix"
)

// A spread holds K class covariances, numbered from 0, and the pooled one,
// numbered K.
type spread interface {
	covariance(k int) *matrix.Dense
	variances(k int) []float64
	// times returns axes·S_W.
	times(axes *matrix.Dense) *matrix.Dense
	// project returns the spread of axes·x.
	project(axes *matrix.Dense) dense
}

// dense is a spread of whole matrices. Each is computed when it is first needed,
// so a method that uses only S_W never pays for the rest.
type dense []*lazyMatrix

func newDense(classes int, compute func(k int) *matrix.Dense) dense {
	d := make(dense, classes+1)
	for k := range d {
		d[k] = &lazyMatrix{compute: func() *matrix.Dense { return compute(k) }}
	}
	return d
}

func (d dense) pooled() *lazyMatrix            { return d[len(d)-1] }
func (d dense) covariance(k int) *matrix.Dense { return d[k].get() }
func (d dense) variances(k int) []float64      { return diagonalOf(cmp.Or(d[k].diagonal, d[k]).get()) }

func (d dense) times(axes *matrix.Dense) *matrix.Dense { return matrix.Mul(axes, d.pooled().get()) }

func (d dense) project(axes *matrix.Dense) dense {
	return newDense(len(d)-1, func(k int) *matrix.Dense { return matrix.Congruence(axes, d[k].get()) })
}

// keep returns the spread of some of the columns.
func (d dense) keep(index []int) dense {
	return newDense(len(d)-1, func(k int) *matrix.Dense { return d[k].get().Select(index, index) })
}

// regularised returns the spread with each Sₖ replaced by (1-αₖ)·Sₖ + αₖ·S_W,
// and then every S by (1-γ)·S + γ·I. What does not change is shared. Alphas may
// be nil for no pooling, and identity is what stands for I, if I does not.
func (d dense) regularised(gamma float64, alphas []float64, identity *matrix.Dense) dense {
	if d.isDiagonal() {
		ones := rowMatrix(slices.Repeat([]float64{1}, len(d.variances(0))))
		return newDiagonal(d.diagonals().regularised(gamma, alphas, ones))
	}
	out := append(dense(nil), d...)
	for k, own := range slices.Backward(d) {
		alpha := 0.0
		if k < len(alphas) {
			alpha = alphas[k]
		}
		switch {
		case alpha == 1:
			out[k] = out.pooled()
		case alpha > 0 || gamma > 0:
			out[k] = &lazyMatrix{compute: func() *matrix.Dense {
				s := own.get().Clone()
				s.Scale((1 - gamma) * (1 - alpha))
				if alpha > 0 {
					s.AddScaled((1-gamma)*alpha, d.pooled().get())
				}
				if identity == nil {
					s.AddDiagonal(gamma)
				} else {
					s.AddScaled(gamma, identity)
				}
				return s
			}}
		}
	}
	return out
}
