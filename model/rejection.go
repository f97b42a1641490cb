package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/eigen"
	"github.com/discern/discern/internal/special"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// givenFlags returns the line that measures a row's distances given its flags, so that a rare
// category does not make an outlier of its row. That is l itself if there are no flags, and nil
// if they leave nothing of the classifier's space. found holds the reducer's axes, if there are any.
func (l *line) givenFlags(e *stats.Estimate, found *reduce.Projection, p *pipeline) (_ *line, err error) {
	axes, columns := e.Residuals()
	switch {
	case axes == nil:
		return l, nil
	case len(columns) == 0:
		return nil, nil
	case found != nil:
		axes, err = independentAxes(e.Classes, matrix.Mul(found.Axes.Select(nil, columns), axes))
		if axes == nil {
			return nil, err
		}
	}
	given := *l
	given.projection = axes.Transpose()
	training := &classify.Training{
		Classes: e.Classes.Project(axes, nil), Settings: p.classifier.Settings(), Seed: p.Seed,
	}
	given.classifier, err = p.classifier.Train(context.Background(), training)
	return &given, err
}

// needsGuard reports whether rejection needs a line of its own. A kernel has no distances to a
// class, a blend has several, and in normal scores no value is far out.
func (m *Model) needsGuard() bool {
	_, isKernel := m.classifier.(classify.Expansion)
	return isKernel || m.normal != nil || len(m.members) > 1
}

// guard returns what fits that line, when it is first needed: the quadratic classifier on the
// raw columns that a spec selects or, if its covariances would be large, the linear one.
func (t *training) guard(spec Spec) func() (*line, error) {
	return sync.OnceValues(func() (*line, error) {
		const mostValues = 1 << 18
		n := float64(cmp.Or(spec.Select, len(t.features)))
		p := (&pipeline{Select: spec.Select, Rank: spec.Rank}).gaussian(float64(len(t.classes))*n*n > mostValues)
		m, err := t.fitter().fitLine(context.Background(), p)
		if err != nil {
			return nil, err
		}
		return m.far()
	})
}

// independentAxes returns axes that span the same space and are uncorrelated within
// classes, or nil if nothing varies in it.
func independentAxes(c *stats.Classes, axes *matrix.Dense) (*matrix.Dense, error) {
	d, err := eigen.Sym(c.Project(axes, nil).Within())
	if err != nil {
		return nil, err
	}
	const negligible = 1e-8 // of a reducer's axis, whose variance is 1
	rank := 0
	for rank < len(d.Values) && d.Values[rank] > negligible {
		rank++
	}
	if rank == 0 {
		return nil, nil
	}
	return matrix.Mul(d.Vectors.View(0, 0, rank, axes.Rows()), axes), nil
}

// WithRejection returns a model that rejects a row whose squared Mahalanobis
// distance to every class is past the χ² quantile 1-tail. The distance is in the
// space where the classifier works, given the row's categories and other flags. For a
// blend, the kernel and normal scores, it is that of Gaussian classes in the raw columns.
// A tail of 0 rejects nothing.
func (m *Model) WithRejection(tail float64) (*Model, error) {
	out := *m
	if tail != m.reject {
		out = *m.redecided()
	}
	out.reject, out.cutoff, out.measure = tail, 0, nil
	switch {
	case tail == 0:
		return &out, nil
	case !(tail > 0 && tail < 1):
		return nil, fmt.Errorf("the rejection level is %v; it must lie between 0 and 1", tail)
	}
	far, err := m.far()
	if err == nil && far != nil {
		err = far.checkDistances()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reject rows: %w", err)
	}
	if far != nil {
		out.measure, out.cutoff = far, special.ChiSquareCutoff(tail, float64(far.dim()))
	}
	return &out, nil
}

var errWide = errors.New("the model has more columns than it had training rows, " +
	"so every new row lies far from all classes")

func (l *line) checkDistances() error {
	if l.wide {
		return errWide
	}
	if _, measures := l.classifier.(classify.Distancer); !measures {
		return fmt.Errorf("the classifier %s gives no distances", l.spec.Classifier)
	}
	return nil
}

// markFar marks the block's rows that are past the cutoff for every class. It
// overwrites the block's scores.
func (m *Model) markFar(b *block) {
	m.scaleBlock(b, m.measure)
	m.measure.classifier.(classify.Distancer).Distances(&b.scores, b.reduce(m.measure.projection))
	for i := range b.scores.Rows() {
		b.far = append(b.far, !(slices.Min(b.scores.Row(i)) <= m.cutoff))
	}
}
