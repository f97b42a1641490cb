package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/eigen"
	"github.com/discern/discern/internal/special"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A conditional measures a row's distances given its flags, so that a rare category
// does not make an outlier of its row.
type conditional struct {
	// projection takes a scaled row to what the flags leave of the space where the
	// classifier works. If they leave nothing it is nil, and no row is far.
	projection *matrix.Dense
	classifier classify.Classifier // of the model's kind, trained in that space
}

func (c *conditional) dim() int {
	if c.projection == nil {
		return 0
	}
	return c.projection.Cols()
}

// newConditional returns nil if there are no flags, so that the classifier's own
// distances serve. found holds the reducer's axes, if there are any.
func newConditional(e *stats.Estimate, found *reduce.Projection, p *pipeline) (*conditional, error) {
	axes, columns := e.Residuals()
	switch {
	case axes == nil:
		return nil, nil
	case len(columns) == 0:
		return &conditional{}, nil
	case found != nil:
		var err error
		axes, err = independentAxes(e.Classes, matrix.Mul(found.Axes.Select(nil, columns), axes))
		if axes == nil {
			return &conditional{}, err
		}
	}
	training := &classify.Training{Classes: e.Classes.Project(axes, nil), Settings: p.classifier.Settings(),
		Seed: p.Seed}
	classifier, err := p.classifier.Train(context.Background(), training)
	return &conditional{axes.Transpose(), classifier}, err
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
// space where the classifier works, given the row's categories and other flags.
// A tail of 0 rejects nothing.
func (m *Model) WithRejection(tail float64) (*Model, error) {
	out := *m
	out.reject, out.cutoff, out.given = tail, 0, nil
	_, measures := m.classifier.(classify.Distancer)
	switch {
	case tail == 0:
		return &out, nil
	case !(tail > 0 && tail < 1):
		return nil, fmt.Errorf("the rejection level is %v; it must lie between 0 and 1", tail)
	case m.wide:
		return nil, errors.New("cannot reject rows: the model has more columns than it had training rows, " +
			"so every new row lies far from all classes")
	case !measures:
		return nil, fmt.Errorf("cannot reject rows: the classifier %s gives no distances", m.spec.Classifier)
	}
	var err error
	out.given, err = m.conditional()
	if err != nil {
		return nil, fmt.Errorf("cannot reject rows: %w", err)
	}
	dim := m.Dim()
	if out.given != nil {
		dim = out.given.dim()
	}
	if dim > 0 {
		out.cutoff = special.ChiSquareCutoff(tail, float64(dim))
	}
	return &out, nil
}

// markFar marks the block's rows that are past the cutoff for every class. It
// overwrites the block's scores.
func (m *Model) markFar(b *block) {
	projection, classifier := m.projection, m.classifier
	if m.given != nil {
		projection, classifier = m.given.projection, m.given.classifier
	}
	classifier.(classify.Distancer).Distances(&b.scores, b.reduce(projection))
	for i := range b.scores.Rows() {
		b.far = append(b.far, !(slices.Min(b.scores.Row(i)) <= m.cutoff))
	}
}
