package experiment

import (
	"context"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats/synthetic"
)

// pictures shows a sample of the given Gaussians as each reducer sees it.
func (o PaperOptions) pictures(ctx context.Context) (pictures []Picture, err error) {
	var values [][]float64
	var classes []int32
	sample := synthetic.Stratified(o.Gaussians, pictureRows/2, o.Seed)
	err = sample.Scan(ctx, func(b *dataset.Batch) error {
		values, classes = append(values, b.Values.ToRows()...), append(classes, b.Class...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	summary := model.Known(o.Gaussians, nil)
	fitter, err := summary.Fitter(ctx)
	if err != nil {
		return nil, err
	}
	rows, painter := matrix.FromRows(values), Comparison{Classes: summary.Schema().Classes}
	for _, reducer := range o.Reducers {
		spec := model.Spec{Reducer: reducer, Dim: min(2, slices.Max(o.Dims)), Classifier: classify.Quadratic}
		if spec.Resolved().Reducer == reduce.None {
			continue
		}
		var points *matrix.Dense
		m, err := fitAtMost(ctx, fitter, spec, o.Gaussians.Shape())
		if err == nil {
			points, err = m.Reduce(rows)
		}
		pictures = append(pictures, painter.picture(reducer, classes, m, points, err))
	}
	return pictures, ctx.Err()
}
