package model

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// A Rank is a column's share of what a model goes by. A text column has one, and so do
// columns that nearly repeat each other.
type Rank struct {
	Column string  `json:"column"`
	Share  float64 `json:"share"`
}

// Ranking returns the columns that the model uses, those that matter most first. A column's share
// is how far the posteriors of some rows move when it is shuffled among them: training rows or, for a
// plain Gaussian model, draws from its classes. If that would be slow, it is its part in the model's axes.
func (m *Model) Ranking() (ranking []Rank) {
	terms, effects := m.terms(), m.effects()
	if len(effects) != len(terms) {
		effects = m.partsInAxes(terms)
	}
	total := cmp.Or(kernel.Sum(effects), 1)
	for i, t := range terms {
		ranking = append(ranking, Rank{m.termName(t), effects[i] / total})
	}
	slices.SortStableFunc(ranking, func(a, b Rank) int { return cmp.Compare(b.Share, a.Share) })
	return ranking
}

// partsInAxes returns each term's part of the learned metric or else, summed over the axes by
// their values, its standardised coefficients times its loadings.
func (m *Model) partsInAxes(terms []term) []float64 {
	byFeature := m.Importance()
	if byFeature == nil {
		byFeature = make([]float64, m.width+len(m.gaps))
		axes, err := m.Axes()
		for i := 0; err == nil && i < len(axes.Values); i++ {
			for j, loading := range axes.Loadings.Row(i) {
				byFeature[j] += axes.Values[i] * axes.Standardized.At(i, j) * loading
			}
		}
	}
	parts := make([]float64, len(terms))
	for i, t := range terms {
		parts[i] = math.Abs(kernel.Sum(seq.Pick(byFeature, t.features)))
	}
	return parts
}

// shuffleEffects returns, for each term of a model of the training, how far the posteriors of some
// rows move when each row takes it from the next. It returns nil if there is time for too few.
func (t *training) shuffleEffects(m *Model) []float64 {
	const work, fewest, most = 2e9, 16, 512
	terms, random := m.terms(), rand.New(rand.NewPCG(1, 1))
	count := int(min(most, work/float64(len(terms))/m.workPerRow()))
	if count < fewest {
		return nil
	}
	filled := t.draw(m, count, random)
	if some := t.whole.some; filled == nil && some.Rows() >= fewest {
		count = min(count, some.Rows())
		filled = m.filledRows(some.Select(random.Perm(some.Rows())[:count], nil))
	}
	if filled == nil {
		return nil
	}
	scorer := m.onFilledRows()
	posteriors := func(t term) (*matrix.Dense, error) {
		changed := filled.Clone()
		for i := range count {
			for _, j := range t.features {
				changed.Set(i, j, filled.At((i+1)%count, j))
			}
		}
		out := Results{Class: make([]int, count), Posteriors: matrix.New(count, len(m.shares))}
		return out.Posteriors, scorer.PredictRows(context.Background(), out, changed)
	}
	before, err := posteriors(term{})
	if err != nil {
		return nil
	}
	effects := make([]float64, len(terms))
	err = parallel.Try(context.Background(), len(terms), func(place int) error {
		after, err := posteriors(terms[place])
		for i := range count {
			for k, p := range after.Row(i) {
				effects[place] += math.Abs(p - before.At(i, k))
			}
		}
		return err
	})
	if err != nil || !(kernel.Sum(effects) > 0) {
		return nil
	}
	return effects
}

// draw returns filled rows from the classes of a plain Gaussian model, or else nil. So the ranking
// of such a model depends on its moments alone, as all the rest of it does.
func (t *training) draw(m *Model, count int, random *rand.Rand) *matrix.Dense {
	_, gaussian := m.classifier.(classify.Gaussian)
	if !gaussian || m.needsGuard() || m.wide || m.spec.Robust {
		return nil
	}
	p, _ := m.line.spec.pipeline() // It has been fitted.
	e, err := t.correlated().fitter().estimate(t.correlatedKeyOf(p))
	if err != nil || !slices.Equal(e.Columns, m.columns) {
		return nil
	}
	rows, noise, k, reach := matrix.New(count, len(t.features)), make([]float64, len(e.Columns)), 0, m.shares[0]

	for place, i := range random.Perm(count) {
		for ; (float64(place)+0.5)/float64(count) > reach+1e-9; reach += m.shares[k] {
			k++
		}
		factor, err := e.Classes.WithinFactor()
		if !p.rule().Pooled {
			factor, err = e.Classes.Factor(k)
		}
		if err != nil {
			return nil
		}
		for j := range noise {
			noise[j] = random.NormFloat64()
		}
		for j, deviation := range factor.L().MulVec(noise) {
			rows.Set(i, e.Columns[j], e.Centre[j]+(e.Classes.Means().At(k, j)+deviation)/e.Scale[j])
		}
	}
	return rows
}

// workPerRow returns about how many operations a prediction takes.
func (m *Model) workPerRow() (work float64) {
	const perValue, perClass = 100, 300 // that is copied; for its exponential
	for _, l := range m.lines() {
		n, dim, classes := float64(len(l.columns)), float64(l.dim()), float64(len(m.shares))
		work += perValue*float64(m.width) + perClass*classes
		if l.projection != nil {
			work += n * dim
		}
		switch c := l.classifier.(type) {
		case classify.Expansion:
			work += float64(c.Kernel().Centres.Rows()) * (dim + classes + 30)
		case classify.Voter:
			rows, _ := c.Votes()
			work += float64(len(rows.Class)) * (dim + 10)
		case classify.Gaussian:
			work += classes * dim
			if form := c.Form(); !form.Shared() && !form.Diagonal() {
				work += classes * dim * dim / 2
			}
		default:
			work += classes * dim * dim
		}
	}
	return work
}
