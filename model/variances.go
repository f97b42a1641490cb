package model

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/stats"
)

// A diagonal classifier needs only the variances. From so many columns on, whole covariances would be most
// of its fit. So for rows in memory, Fit leaves them until the model's axes, filling or explanations are needed.
const manyColumns = 200

var errNeedsCovariances = errors.New("the variances are not enough")

// needsOnlyVariances reports whether a valid spec's classifier can be trained on those of the raw rows.
func (s Spec) needsOnlyVariances() bool {
	p, err := s.pipeline()
	return err == nil && p.rule().Diagonal && p.Select == 0 && p.Prepare == "" && !p.Robust
}

// summarizeVariances is Summarize for such a spec. A table with gaps, or with few rows for
// its columns, needs whole covariances after all.
func summarizeVariances(ctx context.Context, data *dataset.Source) (*Summary, error) {
	s, _, err := summarize(ctx, data, func() *gathering {
		g := newGathering(1, nil)
		g.variancesSuffice = true
		return g
	})
	if errors.Is(err, errNeedsCovariances) {
		return Summarize(ctx, data)
	}
	if err != nil || !s.moments.Diagonal() {
		return s, err
	}
	estimator, err := stats.NewEstimator(s.moments.Moments, stats.Options{})
	if err != nil || kernel.Sum(estimator.Sizes()) < manyPerColumn*float64(s.moments.Columns()) {
		return Summarize(ctx, data)
	}
	s.correlated = sync.OnceValue(func() *stats.Moments { return withCovariances(s.moments.Moments, s.rows) })
	return s, nil
}

// leaveOutCovariances prepares a gathering, for which the variances suffice, for its next batch.
func (g *gathering) leaveOutCovariances(b *dataset.Batch) error {
	if g.moments.Rows() == 0 && b.Values.Cols() >= manyColumns && !b.Incomplete {
		g.moments = stats.NewVariances()
	}
	if g.moments.Diagonal() && b.Incomplete {
		return errNeedsCovariances
	}
	return nil
}

// withCovariances reads the rows again for their whole moments. If the program has changed them
// since the fit, it returns the variances, and the columns count as independent.
func withCovariances(variances *stats.Moments, rows scan) *stats.Moments {
	whole, err := rows.moments(context.Background(), variances.Len())
	if err != nil {
		return variances
	}
	whole.Compact()
	for k := range variances.Len() {
		if !slices.Equal(whole.Mean(k), variances.Mean(k)) { // The same rows give the same bits.
			return variances
		}
	}
	return whole
}

// correlatedKeyOf is keyOf for what needs the correlations that a diagonal classifier ignores.
func (t *training) correlatedKeyOf(p *pipeline) estimateKey {
	key := t.keyOf(p)
	if key.rule.Diagonal {
		key.rule.Columnwise, key.rule.Diagonal = true, false
	}
	return key
}

// correlated returns the training with whole covariances. That is itself, unless it has only variances.
func (t *training) correlated() *training {
	if t.moments == nil || !t.moments.Diagonal() {
		return t
	}
	return t.with(t.whole.correlated(), nil)
}
