package classify

import (
	"context"
	"slices"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// Linear is the name of linear discriminant analysis, the default classifier.
const Linear = "linear"

func init() {
	Register(Method{
		Name: Linear, Summary: "Gaussians with one shared covariance (LDA)",
		Traits: stats.Traits{Pooled: true}, FisherSuffices: true, Searched: true, Size: sizeOfMean,
		Train: trainLinear, Decode: decodeGaussian,
	})
}

func sizeOfMean(dim int) float64 { return float64(dim) }

func trainLinear(_ context.Context, t *Training) (Classifier, error) {
	whitener, err := t.Classes.WithinWhitener()
	if err != nil {
		return nil, err
	}
	return Form{t.Classes.Means(), make([]float64, t.Classes.Len()), []*matrix.Dense{whitener}}.classifier(), nil
}

// linear scores a Shared form by one product: the term in y·y is the same for
// every class, and is left out.
type linear struct {
	gaussian
	weights   *matrix.Dense // d×K
	constants []float64
	farApart  bool // the scores are so large that rounding would show
}

func newLinear(f Form) *linear {
	weights := f.Weights()
	l := &linear{gaussian: gaussian{f}, weights: weights.Transpose()}
	for k, offset := range f.Offsets {
		distance := matrix.Dot(weights.Row(k), f.Means.Row(k))
		l.constants = append(l.constants, distance/2-offset)
		l.farApart = l.farApart || distance > 1e5
	}
	return l
}

func (l *linear) Score(scores, rows *matrix.Dense) {
	matrix.Product(scores, 1, rows, matrix.Plain, l.weights, matrix.Plain, 0)
	matrix.Standardize(scores, scores, nil, l.constants, nil)
	if l.farApart {
		for i := range rows.Rows() {
			l.refine(scores.Row(i), rows.Row(i))
		}
	}
}

// refine scores a row again, relative to its best class. When one class is
// separated perfectly, every score is huge, and the small differences among the
// other classes survive only if they are formed before they are summed.
func (l *linear) refine(scores, y []float64) {
	best := max(0, slices.Index(scores, slices.Max(scores)))
	for k := range scores {
		scores[k] = l.form.Offsets[k]
		from, to := l.form.Means.Row(best), l.form.Means.Row(k)
		for j, value := range y {
			scores[k] += (value - (from[j]+to[j])/2) * (l.weights.At(j, k) - l.weights.At(j, best))
		}
	}
}
