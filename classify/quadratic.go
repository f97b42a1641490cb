package classify

import (
	"cmp"
	"context"
	"math"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// Quadratic is the name of quadratic discriminant analysis.
const Quadratic = "quadratic"

func init() {
	Register(Method{
		Name: Quadratic, Summary: "Gaussians, each with its own covariance (QDA)",
		FisherSuffices: true, Searched: true,
		Size:  func(dim int) float64 { return float64(dim) * float64(dim+3) / 2 },
		Train: trainQuadratic, Decode: decodeGaussian,
	})
}

func trainQuadratic(ctx context.Context, t *Training) (Classifier, error) {
	c := t.Classes
	form := Form{c.Means(), make([]float64, c.Len()), make([]*matrix.Dense, c.Len())}
	errs := make([]error, c.Len())
	parallel.IfWorth(c.Len(), float64(c.Len())*math.Pow(float64(c.Dim()), 3), func(k int) {
		errs[k] = ctx.Err()
		if errs[k] == nil {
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
