package model

import (
	"context"
	"errors"
	"sync"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/stats"
)

// A diagonal classifier needs only the variances. From so many columns on, gathering whole
// covariances would be most of its fit, so Fit takes the correlations from a sample. They serve
// only the model's axes, its filling of gaps, its explanations and rejection.
const manyColumns = 200

// The sample has up to so many rows for each column, and values in all.
const (
	correlationRows   = 6
	correlationValues = 1 << 23
)

var errNeedsCovariances = errors.New("the variances are not enough")

// needsOnlyVariances reports whether a valid spec's classifier can be trained on those of the raw rows.
func (s Spec) needsOnlyVariances() bool {
	p, err := s.pipeline()
	return err == nil && p.rule().Diagonal && p.Select == 0 && p.Prepare == "" && !p.Robust
}

// summarizeVariances is Summarize for such a spec. A table with gaps, rare categories or few rows for
// its columns needs whole covariances after all.
func summarizeVariances(ctx context.Context, data *dataset.Source) (*Summary, error) {
	s, _, err := summarize(ctx, data, func() *gathering {
		g := newGathering(1, nil)
		g.correlations = new(reservoir)
		return g
	})
	if errors.Is(err, errNeedsCovariances) {
		return Summarize(ctx, data)
	}
	if err != nil || !s.moments.Diagonal() {
		return s, err
	}
	_, _, rare := s.moments.Categories(indicators(s.schema))
	if rare != nil || !s.isSettled() || s.moments.TotalCases() < manyPerColumn*float64(s.moments.Columns()) {
		return Summarize(ctx, data)
	}
	return s, nil
}

func (s *Summary) isSettled() bool {
	settled, _ := s.Settle()
	return settled == s
}

// keepVariances prepares a gathering that may leave out the correlations for its next batch.
func (g *gathering) keepVariances(b *dataset.Batch) error {
	n := b.Values.Cols()
	if g.moments.Rows() == 0 && n >= manyColumns && !b.Incomplete {
		g.moments = stats.NewVariances()
	}
	if !g.moments.Diagonal() {
		return nil
	}
	if b.Incomplete {
		return errNeedsCovariances
	}
	g.correlations.add(b, min(correlationRows*n, correlationValues/n))
	return nil
}

// withCorrelations returns what makes whole moments of a gathering's variances, when it is first called.
func withCorrelations(variances *stats.Moments, sample *reservoir, order dataset.Order) func() *stats.Moments {
	return sync.OnceValue(func() *stats.Moments {
		b := sample.batch(order)
		return variances.WithCorrelations(b.Values, b.Class, b.Weight)
	})
}

// correlatedKeyOf is keyOf for what needs the correlations that a diagonal classifier ignores.
func (t *training) correlatedKeyOf(p *pipeline) estimateKey {
	key := t.keyOf(p)
	key.rule.Columnwise, key.rule.Diagonal = key.rule.Columnwise || key.rule.Diagonal, false
	return key
}

// correlated returns the training with whole covariances. That is itself, unless it has only variances.
func (t *training) correlated() *training {
	if t.moments == nil || !t.moments.Diagonal() {
		return t
	}
	return t.with(t.whole.correlated(), nil)
}
