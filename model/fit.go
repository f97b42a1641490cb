package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/prepare"
	"github.com/discern/discern/reduce"
)

// Fit fits a model to a table. A plain fit of well-behaved data reads the rows once. It
// reads them again to fill in missing numbers, to hold some out, or for a method that needs them.
func Fit(ctx context.Context, data dataset.Rows, spec Spec) (*Model, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	source, err := dataset.From(ctx, data)
	if err != nil {
		return nil, err
	}
	var summary *Summary
	if spec.needsOnlyVariances() && source.InMemory() {
		summary, err = summarizeVariances(ctx, source)
	} else {
		summary, err = Summarize(ctx, source)
	}
	if err != nil {
		return nil, err
	}
	return summary.Fit(ctx, spec)
}

// Fit fits one model. A reducer or classifier that panics gives an error.
func (f *Fitter) Fit(ctx context.Context, spec Spec) (*Model, error) {
	members, err := spec.Members()
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	fitted := make([]*Model, len(members))
	for i, member := range members {
		fitted[i], err = f.fitMember(ctx, member.Spec)
		if err != nil {
			return nil, err
		}
		members[i].Spec = fitted[i].spec
	}
	m := fitted[0]
	if spec.Blend != "" {
		m = blendOf(members, fitted)
	}
	if m.members != nil {
		m.floor, m.calibratedFor = f.floor(), m.logPriors
	}
	if f.whole != nil {
		f.finish(m)
	}
	return m, nil
}

func (t *training) floor() float64 {
	if t.known != nil {
		return 1e-12
	}
	return crossval.Floor(t.moments.TotalCases())
}

// fitMember fits a spec that is no blend, for filled rows.
func (f *Fitter) fitMember(ctx context.Context, spec Spec) (*Model, error) {
	stages, p, notes, err := f.stagesFor(ctx, spec)
	if err != nil {
		return nil, err
	}
	m, err := stages.fitLine(ctx, p)
	if err != nil {
		return nil, err
	}
	m.notes = append(m.notes, notes...)
	switch {
	case p.Calibrate && p.Temperature == 0:
		m.spec.Temperature, err = f.temperature(ctx, p, false)
		m.notes = append(m.notes, note.New(note.Calibrated,
			"Calibrated the posteriors on held-out rows, with the temperature %v.", m.spec.Temperature))
	case !p.Calibrate && f.overconfident(m, spec):
		err = f.calibrateUnasked(ctx, m, p, stages)
	}
	m.spec.Shrink, m.spec.Pool = spec.Shrink, spec.Pool
	m.line.spec = m.spec
	if m.spec.Calibrate {
		m.members = []member{{line: m.line, weight: 1, temperature: m.spec.Temperature, logPriors: m.logPriors}}
	}
	return m, err
}

// blendOf joins calibrated models. The first is the lead.
func blendOf(members []Member, fitted []*Model) *Model {
	m, total := new(*fitted[0]), 0
	m.spec, m.members, m.categories = NewBlend(members...), nil, nil
	m.notes = slices.DeleteFunc(slices.Clone(m.notes), func(n note.Note) bool { return n.Kind == note.Calibrated })
	m.setPriors(m.shares)
	for _, member := range members {
		total += member.Weight
	}
	for i, one := range fitted {
		own := one.members[0]
		own.weight = float64(members[i].Weight) / float64(total)
		m.members = append(m.members, own)
		m.holdsRows = m.holdsRows || one.holdsRows
		m.categories = unionOfCategories(m.categories, one.categories)
		for _, n := range one.notes {
			if n.Kind == note.Sampled {
				m.notes = note.AppendNew(m.notes, n)
			}
		}
	}
	const format = "The model is a blend of %d. Its axes, and the notes on its fit, are those of the first, %s."
	m.notes = append(slices.Clip(m.notes), note.New(note.Calibrated, format, len(members), members[0].Classifier))
	return m
}

// finish makes a model of filled rows into one that takes rows as they come.
func (f *Fitter) finish(m *Model) {
	coding := f.coding()
	m.width -= len(f.table.gaps)
	if coding.gaps != nil {
		m.gaps = f.table.gaps
	}
	m.notes = slices.Concat(f.whole.notes, m.notes)
	if !slices.ContainsFunc(m.lines(), func(l *line) bool { return l.spec.Select == 0 }) {
		m.markUnused(f.features)
	}
	m.learned = f.whole.filling.learn(m.schema)
	if f.known != nil {
		m.learned = sync.OnceValue(m.centreFilling)
	}
	m.filling = m.learned
	if m.needsGuard() {
		m.categories = coding.categories
		m.far = f.guard(m.line.spec)
	}
	m.positive, m.together = rarer(m.shares), sync.OnceValue(f.training.together)
	t := f.training // The fitter's covariances are not to be kept.
	m.effects = sync.OnceValue(func() []float64 { return t.shuffleEffects(m) })
}

// fitLine fits a pipeline's reducer and classifier. The model takes filled rows, from before
// any normal scores.
func (f *Fitter) fitLine(ctx context.Context, p *pipeline) (_ *Model, err error) {
	defer catch(&err, "fitting", p.Spec)
	r, err := f.reduction(ctx, p)
	if err != nil {
		return nil, err
	}
	m := f.newModel(p, r)
	var given atomic.Int64 // the most rows
	sample := func(most int) (*classify.Rows, error) {
		if f.trialRows > 0 && most > 0 {
			most = min(most, f.trialRows)
		}
		if f.moments == nil || int64(most) >= f.moments.Rows() {
			most = 0
		}
		rows, err := r.rows.Get(most, func() (*classify.Rows, error) { return f.reducedRows(ctx, m, most) })
		if err == nil {
			given.Store(max(given.Load(), int64(len(rows.Class))))
		}
		return rows, err
	}
	classifier, err := p.classifier.Train(ctx, &classify.Training{
		Classes: r.classes, Settings: p.classifier.Settings(), Seed: p.Seed,
		Rows:   func() (*classify.Rows, error) { return sample(0) },
		Sample: func(most int) (*classify.Rows, error) { return sample(max(most, 1)) },
	})
	if err == nil && classifier == nil {
		err = errors.New("its Train returned neither a classifier nor an error")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Classifier, err)
	}
	m.classifier = classifier
	rows := given.Load()
	m.holdsRows = p.classifier.HoldsRows || rows > 0 && keepsRows(classifier, int(rows)) || f.hasClassOfOneRow()
	if rows > 0 && f.moments != nil && rows < f.moments.Rows() {
		m.sampled = int(rows)
		m.notes = append(m.notes,
			note.New(note.Sampled, "The %s classifier used %d of the %d rows, to stay within its budget.",
				p.classifier.Name, rows, f.moments.Rows()))
	}
	if f.normal != nil {
		m.normal = prepare.Normal(seq.Pick(f.normal, m.columns))
	}
	f.addLazyParts(m, p, r.axes, rows > 0)
	return m, nil
}

// newModel returns a model that still lacks its classifier.
func (t *training) newModel(p *pipeline, r *reduction) *Model {
	m := &Model{
		spec: p.Spec, schema: t.schema, width: len(t.features),
		sizes: r.Classes.Sizes(), shares: r.Classes.Shares(),
		notes:      slices.Concat(t.coding().notes, r.Notes),
		categories: usedCategories(t.coding().categories, r.Columns),
		line: &line{
			columns: r.Columns, centre: r.Centre, scale: r.Scale, projection: r.projection, wide: r.Classes.Wide(),
		},
	}
	classes := len(m.shares)
	m.setPriors(defaultPriors(p.classifier, m.shares))
	if p.Select > 0 {
		by := map[string]string{"": "Wilks' lambda", RankF: "their F statistics"}[p.Rank]
		names := note.Columns(featureNames(seq.Pick(t.features, m.columns)))
		m.notes = append(m.notes,
			note.New(note.Reduced, "Selected %s by %s: %s.", phrase.Count(len(names), "column"), by, names))
	}
	if p.reducer != nil {
		m.spec.Dim = m.Dim()
	}
	if p.reducer != nil && p.Dim == 0 && m.Dim() < min(classes-1, len(m.columns)) {
		m.notes = append(m.notes, note.New(note.Reduced, "The reducer has only %s for these %d classes.",
			phrase.Count(m.Dim(), "axis"), classes))
	}
	m.line.spec = m.spec
	return m
}

func defaultPriors(method classify.Method, shares []float64) []float64 {
	if method.EqualPriors {
		return slices.Repeat([]float64{1 / float64(len(shares))}, len(shares))
	}
	return shares
}

// markUnused makes every input optional but those that the model uses.
func (m *Model) markUnused(features []dataset.Feature) {
	m.schema = new(*m.schema)
	m.schema.Inputs = slices.Clone(m.schema.Inputs)
	for i := range m.schema.Inputs {
		m.schema.Inputs[i].Optional = true
	}
	for _, l := range m.lines() {
		for _, j := range l.columns {
			m.schema.Inputs[features[j].Input].Optional = false
		}
	}
}

// addLazyParts gives a model what prediction does not need. Each part estimates the
// classes anew when it is first used, so that the model keeps no covariances. That
// cannot fail, since it has succeeded once.
func (t *training) addLazyParts(m *Model, p *pipeline, axes *reduce.Projection, fromRows bool) {
	l := m.line
	m.view = sync.OnceValue(func() *view {
		pooled := t.correlatedKeyOf(p)
		pooled.rule.Pooled = true
		e, _ := t.correlated().fitter().estimate(pooled)
		return newView(e.problem, axes, l)
	})
	m.far = sync.OnceValues(func() (*line, error) {
		if _, gaussian := l.classifier.(classify.Gaussian); !gaussian || fromRows || l.wide {
			return l, nil
		}
		e, _ := t.fitter().estimate(t.keyOf(p))
		return l.givenFlags(e.Estimate, axes, p)
	})
}
