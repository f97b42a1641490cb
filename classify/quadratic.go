package classify

import (
	"context"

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
	form := Form{c.Means(), make([]float64, c.Len()), make([]*matrix.Dense, c.Len())}
	// One task takes enough classes to be worth a goroutine.
	each := 1 + (1<<20)/(1+min(c.Dim(), 1000)*c.Dim()*8)
	err := parallel.Try(ctx, (c.Len()+each-1)/each, func(task int) error {
		for k := task * each; k < min((task+1)*each, c.Len()); k++ {
			whitener, err := c.Whitener(k)
			if err != nil {
				return err
			}
			form.Offsets[k], form.Whiteners[k] = sumOfLogs(whitener.Diag()), whitener
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return form.classifier(), nil
}
