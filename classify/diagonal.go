package classify

import (
	"context"
	"math"

	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

func init() {
	Register(Method{
		Name: "diagonal-linear", Summary: "linear, with the columns taken as independent",
		Traits: stats.Traits{Pooled: true, Columnwise: true, Diagonal: true},
		Train:  trainDiagonalLinear, Decode: decodeGaussian, Size: sizeOfMean,
	})
	Register(Method{
		Name: "diagonal-quadratic", Summary: "quadratic, with the columns taken as independent (naive Bayes)",
		Traits: stats.Traits{Columnwise: true, Diagonal: true},
		Train:  trainDiagonalQuadratic, Decode: decodeGaussian,
		Size: func(dim int) float64 { return 2 * float64(dim) },
	})
	Register(Method{
		Name: "nearest-mean", Summary: "the nearest class mean in scaled columns, whatever the class sizes",
		Traits:      stats.Traits{Pooled: true, Columnwise: true, Diagonal: true},
		EqualPriors: true, Size: sizeOfMean,
		Train: trainDiagonalLinear, Decode: decodeGaussian,
	})
}

func trainDiagonalLinear(_ context.Context, t *Training) (Classifier, error) {
	c := t.Classes
	whitener := inverseRoots(c.WithinVariances())
	if !whitener.Finite() {
		return nil, note.Errorf("a column does not vary within any class, so the covariance is %w; "+
			"leave Spec.Shrink at auto, or raise it", stats.ErrSingular)
	}
	return Form{c.Means(), make([]float64, c.Len()), []*matrix.Dense{whitener}}.classifier(), nil
}

func trainDiagonalQuadratic(_ context.Context, t *Training) (Classifier, error) {
	c := t.Classes
	form := Form{Means: c.Means()}
	for k := range c.Len() {
		whitener := inverseRoots(c.Variances(k))
		if !whitener.Finite() {
			return nil, note.Errorf("a column does not vary in class %s, so its covariance is %w; "+
				"leave Spec.Pool and Spec.Shrink at auto, or raise them", phrase.Quote(c.Name(k)), stats.ErrSingular)
		}
		form.Offsets = append(form.Offsets, sumOfLogs(whitener.Row(0)))
		form.Whiteners = append(form.Whiteners, whitener)
	}
	return form.classifier(), nil
}

// inverseRoots returns the diagonal whitener for the variances.
func inverseRoots(variances []float64) *matrix.Dense {
	whitener := matrix.New(1, len(variances))
	for j, variance := range variances {
		whitener.Set(0, j, 1/math.Sqrt(variance))
	}
	return whitener
}
