package experiment

import (
	"context"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats/synthetic"
)

// pictures shows a sample of the given Gaussians as each reducer sees it.
func (o PaperOptions) pictures(ctx context.Context) (pictures []Picture, err error) {
	count := max(pictureRows/2, o.Classes)
	rows, labels, err := hold(ctx, synthetic.Stratified(o.Gaussians, count, o.Seed), count, o.Gaussians.Dim())
	if err != nil {
		return nil, err
	}
	summary := model.Known(o.Gaussians, nil)
	fitter, err := summary.Fitter(ctx)
	if err != nil {
		return nil, err
	}
	classes, painter := make([]int32, count), Comparison{Classes: summary.Schema().Classes}
	for i, k := range labels {
		classes[i] = int32(k)
	}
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
