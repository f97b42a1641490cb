package model

import (
	"context"
	"math"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// freedom is the degrees of freedom of the Student t that a robust fit takes each class to be.
const freedom = 5

// robust returns the training with each row weighted as Student's t would have it, for a
// plain linear or quadratic pipeline. It follows MASS's method "t": it weighs the rows by
// their distances and estimates again, until no weight moves by 0.01. Like MASS it scales a
// pooled scatter up to a covariance, and leaves a class's own as it is.
func (t *training) robust(ctx context.Context, p *pipeline) (*training, error) {
	return t.reweighted.Get(p.Spec, func() (*training, error) {
		if t.rows == nil || t.known != nil {
			return nil, note.Errorf("Spec.Robust %w", errNeedsRows)
		}
		inflation := 1.0
		if p.rule().Pooled {
			inflation = freedom / (freedom - 2.0)
		}
		current, before := t, (*weigher)(nil)
		for range 100 {
			w, err := newWeigher(ctx, current, p)
			if w == nil {
				return t, err
			}
			w.stretch = inflation
			if before == nil {
				w.stretch = 1 / w.usual()
			}
			moments, settled, err := w.gather(ctx, t, before, inflation)
			if err != nil {
				return nil, err
			}
			current, before = t.with(moments, t.rows), w
			current.unweighted, current.normal = t, t.normal
			if settled {
				break
			}
		}
		return current, nil
	})
}

// A weigher gives rows less weight the further they lie from their class, given their flags.
type weigher struct {
	model   *Model
	far     *line
	stretch float64 // takes its squared distances to those of the t's scatter
}

// newWeigher returns nil if the rows have nothing but flags.
func newWeigher(ctx context.Context, t *training, p *pipeline) (*weigher, error) {
	m, err := t.fitter().fitLine(ctx, p)
	if err != nil {
		return nil, err
	}
	if m.wide {
		return nil, note.Errorf("Spec.Robust needs more rows than columns; Spec.Select can keep fewer")
	}
	far, err := m.far()
	if far == nil {
		return nil, err
	}
	return &weigher{model: m, far: far}, nil
}

// usual returns the factor that makes the weights average 1.
func (w *weigher) usual() float64 { return 1 + float64(w.far.dim())/freedom }

// weights returns one for each row of a batch, from 0 to 1. A nil weigher gives 1.
func (w *weigher) weights(b *dataset.Batch, places map[int32]int) []float64 {
	weights := make([]float64, len(b.Class))
	var distances *matrix.Dense
	if w != nil {
		distances = w.model.distances(b.Values, w.far)
	}
	for i, class := range b.Class {
		weights[i] = 1
		if w != nil && class >= 0 {
			weights[i] = max(1/(1+distances.At(i, places[class])*w.stretch/freedom), 1e-300)
		}
	}
	return weights
}

// gather returns the moments of the weighted rows, and whether the weights are still those from before.
func (w *weigher) gather(
	ctx context.Context, t *training, before *weigher, inflation float64,
) (m *stats.Moments, settled bool, err error) {
	places := map[int32]int{}
	for k, class := range t.classes {
		places[int32(class)] = k
	}
	settled = true
	weighted := scan(func(ctx context.Context, visit func(*dataset.Batch) error) error {
		return t.rows(ctx, func(b *dataset.Batch) error {
			out, old := *b, before.weights(b, places)
			out.Weight = w.weights(b, places)
			for i, weight := range out.Weight {
				// A gross outlier's weight is tiny long before it has stopped mattering.
				settled = settled && math.Abs(weight-old[i]) < 0.01 && old[i] < 1.5*weight
				out.Weight[i] *= b.WeightOf(i) * w.usual() * inflation
			}
			return visit(&out)
		})
	})
	m, err = weighted.moments(ctx, len(t.table.schema.Classes))
	return m, settled, err
}
