package stats

import (
	"slices"
	"sync"

	"github.com/discern/discern/matrix"
)

// A lazyMatrix is a covariance S, with what is derived from it, each computed
// once and only on demand.
type lazyMatrix struct {
	compute  func() *matrix.Dense
	shortcut func() *matrix.Cholesky // a quicker way to the factor; may be nil
	diagonal *lazyMatrix             // S's variances as a row, if it has no covariances

	computed, factored, inverted sync.Once

	value    *matrix.Dense
	cholesky *matrix.Cholesky // nil if S is not definite
	upper    *matrix.Dense
}

func (m *lazyMatrix) get() *matrix.Dense {
	m.computed.Do(func() { m.value, m.compute = m.compute(), nil })
	return m.value
}

// factor returns nil if S is not definite.
func (m *lazyMatrix) factor() *matrix.Cholesky {
	m.factored.Do(func() {
		if m.shortcut != nil {
			m.cholesky = m.shortcut()
		} else {
			m.cholesky, _ = matrix.Factor(m.get())
		}
	})
	return m.cholesky
}

// whitener returns the upper triangular U with UUᵀ = S⁻¹, for a definite S.
func (m *lazyMatrix) whitener() *matrix.Dense {
	m.inverted.Do(func() { m.upper = m.factor().InverseL().Transpose() })
	return m.upper
}

// hasPivot reports whether the columns before some column leave it a variance
// of at most floor.
func (m *lazyMatrix) hasPivot(floor float64) bool {
	if m.diagonal != nil {
		return slices.Min(m.diagonal.get().Row(0)) <= floor
	}
	return m.factor() == nil || square(slices.Min(m.factor().L().Diag())) <= floor
}

// singular reports whether all the other columns leave some column a variance
// of at most floor. Unlike a pivot, that does not depend on their order.
func (m *lazyMatrix) singular(floor float64) bool {
	if small := m.hasPivot(floor); small || floor == 0 || m.diagonal != nil {
		return small
	}
	precisions := make([]float64, m.get().Rows())
	matrix.RowSquares(precisions, m.whitener())
	return slices.Max(precisions)*floor >= 1
}
