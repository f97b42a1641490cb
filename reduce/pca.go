package reduce

import (
	"fmt"

	"github.com/discern/discern/stats"
)

// PCA returns the leading principal axes of the standardised columns. Their
// values are the eigenvalues of the correlation matrix. Unlike other reducers'
// axes, they may be correlated within classes.
func (p *Problem) PCA(dim int) (*Projection, error) {
	s, err := p.principal()
	if err != nil {
		return nil, err
	}
	if dim, err = p.resolve("PCA", dim, len(s.values)); err != nil {
		return nil, err
	}
	s = s.first(dim)
	axes := unitVariance(p.classes, s.axes)
	if !axes.Finite() {
		return nil, fmt.Errorf("the pooled covariance is %w along a principal axis; leave --shrink at auto, or raise it", stats.ErrSingular)
	}
	return p.signed(s.values, axes), nil
}
