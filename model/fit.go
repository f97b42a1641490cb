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
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// Fit fits a model to a table. It reads the rows once, and once more if the
// classifier asks for them.
func Fit(ctx context.Context, data dataset.Rows, spec Spec) (*Model, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	summary, err := Summarize(ctx, data)
	if err != nil {
		return nil, err
	}
	return summary.Fit(ctx, spec)
}

// Fit fits one model. A reducer or classifier that panics gives an error.
func (f *Fitter) Fit(ctx context.Context, spec Spec) (_ *Model, err error) {
	p, err := spec.pipeline()
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	defer catch(&err, "fitting", p.Spec)
	r, err := f.reduction(ctx, p)
	if err != nil {
		return nil, err
	}
	m := f.newModel(p, r)
	var rowsGiven atomic.Int64
	m.classifier, err = p.classifier.Train(ctx, &classify.Training{
		Classes: r.classes, Settings: p.classifier.Settings(), Seed: p.Seed,
		Rows: func() (*classify.Rows, error) {
			rows, err := r.rows.Get(func() (*classify.Rows, error) { return f.reducedRows(ctx, m) })
			if err == nil {
				rowsGiven.Store(int64(len(rows.Class)))
			}
			return rows, err
		},
	})
	if err == nil && m.classifier == nil {
		err = errors.New("its Train returned neither a classifier nor an error")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Classifier, err)
	}
	given := int(rowsGiven.Load())
	m.holdsRows = p.classifier.HoldsRows || given > 0 && keepsRows(m.classifier, given) || f.hasClassOfOneRow()
	f.addLazyParts(m, p, r.axes, given > 0)
	return m, nil
}

// newModel returns a model that still lacks its classifier.
func (t *training) newModel(p *pipeline, r *reduction) *Model {
	m := &Model{
		spec: p.Spec, schema: t.schema, width: len(t.features),
		sizes: r.Classes.Sizes(), shares: r.Classes.Shares(), wide: r.Classes.Wide(),
		notes:      slices.Concat(t.coding().notes, r.Notes),
		categories: usedCategories(t.coding().categories, r.Columns),
		columns:    r.Columns, centre: r.Centre, scale: r.Scale, projection: r.projection,
	}
	classes := len(m.shares)
	m.setPriors(m.shares)
	if p.classifier.EqualPriors {
		m.setPriors(slices.Repeat([]float64{1 / float64(classes)}, classes))
	}
	if p.Select > 0 {
		m.markSelected(t.features)
	}
	if p.reducer != nil {
		m.spec.Dim = m.Dim()
	}
	if p.reducer != nil && p.Dim == 0 && m.Dim() < min(classes-1, len(m.columns)) {
		m.notes = append(m.notes, note.New(note.Reduced, "The reducer has only %s for these %d classes.",
			phrase.Count(m.Dim(), "axis"), classes))
	}
	return m
}

// markSelected makes every input optional but those that the model uses.
func (m *Model) markSelected(features []dataset.Feature) {
	m.schema = new(*m.schema)
	m.schema.Inputs = slices.Clone(m.schema.Inputs)
	for i := range m.schema.Inputs {
		m.schema.Inputs[i].Optional = true
	}
	var names note.Columns
	for _, j := range m.columns {
		m.schema.Inputs[features[j].Input].Optional = false
		names = append(names, features[j].Name)
	}
	count := phrase.Count(len(names), "column")
	m.notes = append(m.notes, note.New(note.Reduced, "Selected %s by Wilks' lambda: %s.", count, names))
}

// addLazyParts gives a model what prediction does not need. Each part estimates the
// classes anew when it is first used, so that the model keeps no covariances. That
// cannot fail, since it has succeeded once.
func (t *training) addLazyParts(m *Model, p *pipeline, axes *reduce.Projection, fromRows bool) {
	key := t.keyOf(p)
	m.view = sync.OnceValue(func() *view {
		pooled := key
		pooled.rule.Pooled = true
		e, _ := t.fitter().estimate(pooled)
		return newView(e.problem, axes)
	})
	m.conditional = sync.OnceValues(func() (*conditional, error) {
		if _, gaussian := m.classifier.(classify.Gaussian); !gaussian || fromRows || m.wide {
			return nil, nil
		}
		e, _ := t.fitter().estimate(key)
		return newConditional(e.Estimate, axes, p)
	})
}

// maxRowBytes bounds the rows that a classifier can ask for.
const maxRowBytes = 1e9

// reducedRows reads the training rows into the space of m's classifier. Their weights
// are scaled to add up to the classes' sizes.
func (t *training) reducedRows(ctx context.Context, m *Model) (*classify.Rows, error) {
	if t.rows == nil {
		return nil, errors.New("it needs the training rows, and moments do not hold them; fit it to the table itself")
	}
	count, size, weight := int64(0), 1.0, 1.0
	if t.known == nil {
		count, size, weight = t.moments.Rows(), 0, t.moments.TotalWeight()
		for _, s := range m.sizes {
			size += s
		}
	}
	if need := 8 * float64(count) * float64(m.Dim()); need > maxRowBytes {
		return nil, fmt.Errorf("%w: the training rows need %s of memory, and the limit is %s; "+
			"use a reducer or fewer rows",
			stats.ErrTooLarge, phrase.Bytes(need), phrase.Bytes(maxRowBytes))
	}
	rows := new(classify.Rows)
	values := make([]float64, 0, int(count)*m.Dim())
	err := t.rows(ctx, func(b *dataset.Batch) error {
		reduced := m.project(b.Values, m.projection)
		for i, class := range b.Class {
			if k, present := slices.BinarySearch(t.classes, int(class)); present {
				values = append(values, reduced.Row(i)...)
				rows.Class = append(rows.Class, int32(k))
				rows.Weight = append(rows.Weight, b.WeightOf(i)/weight*size)
			}
		}
		return nil
	})
	rows.Values = matrix.FromSlice(len(rows.Class), m.Dim(), values)
	return rows, err
}
