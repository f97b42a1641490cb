package reduce

import (
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// components are principal components, whose axes are formed only as needed.
type components struct {
	values []float64
	axes   func(count int) *matrix.Dense
}

// PCA returns the leading principal axes of the standardised columns. Their
// values are the eigenvalues of the correlation matrix. Unlike other reducers'
// axes, they may be correlated within classes.
func (p *Problem) PCA(dim int) (*Projection, error) {
	s, err := p.principal()
	if err != nil {
		return nil, err
	}
	dim, err = p.resolve("PCA", dim, len(s.values))
	if err != nil {
		return nil, err
	}
	axes := unitVariance(p.classes, s.axes(dim))
	if !axes.Finite() {
		return nil, note.Errorf("the pooled covariance is %w along a principal axis; leave Spec.Shrink at auto, "+
			"or raise it", stats.ErrSingular)
	}
	return p.signed(s.values[:dim], axes), nil
}
