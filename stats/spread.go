package stats

import (
	"sync"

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
func (d dense) variances(k int) []float64      { return d[k].get().Diag() }

func (d dense) times(axes *matrix.Dense) *matrix.Dense { return matrix.Mul(axes, d.pooled().get()) }

func (d dense) project(axes *matrix.Dense) dense {
	return newDense(len(d)-1, func(k int) *matrix.Dense { return matrix.Congruence(axes, d[k].get()) })
}

// shrunk returns the spread with each S replaced by (1-γ)·S + γ·identity.
func (d dense) shrunk(gamma float64, identity func() *matrix.Dense) dense {
	if gamma == 0 {
		return d
	}
	identity = sync.OnceValue(identity)
	return newDense(len(d)-1, func(k int) *matrix.Dense { return blend(d[k].get(), identity(), gamma) })
}

// pooledBy returns the spread with each Sₖ replaced by (1-αₖ)·Sₖ + αₖ·S_W.
func (d dense) pooledBy(alphas []float64) dense {
	out := append(dense(nil), d...)
	for k, alpha := range alphas {
		switch {
		case alpha == 1:
			out[k] = d.pooled()
		case alpha > 0:
			out[k] = &lazyMatrix{compute: func() *matrix.Dense { return blend(d[k].get(), d.pooled().get(), alpha) }}
		}
	}
	return out
}
