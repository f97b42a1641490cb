package classify

import (
	"cmp"
	"context"
	"math"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

func init() {
	Register(Method{
		Name: "quadratic", Summary: "Gaussians, each with its own covariance (QDA)",
		FisherSuffices: true,
		Train:          trainQuadratic, Decode: decodeGaussian,
	})
}

func trainQuadratic(ctx context.Context, t *Training) (Classifier, error) {
	c := t.Classes
	form, errs := Form{c.Means(), make([]float64, c.Len()), make([]*matrix.Dense, c.Len())}, make([]error, c.Len())
	parallel.IfWorth(c.Len(), float64(c.Len())*math.Pow(float64(c.Dim()), 3), func(k int) {
		if errs[k] = ctx.Err(); errs[k] == nil {
			form.Whiteners[k], errs[k] = c.Whitener(k)
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	for k, whitener := range form.Whiteners {
		form.Offsets[k] = sumOfLogs(whitener.Diag())
	}
	return form.classifier(), nil
}
