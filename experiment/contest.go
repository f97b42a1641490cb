package experiment

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A contest fits candidates fold by fold and scores them on the rows held out.
// It queues as many fits as the memory budget allows, then makes one pass.
type contest struct {
	table      *table
	metric     Metric
	candidates []*candidate
	families   [][]*candidate // those that share decompositions

	// pass reads the rows to score, with their seats.
	pass func(ctx context.Context, visit func(*dataset.Batch, []seat) error) error

	queue []*heat
	bytes float64 // that the queue's models will take

	verdicts []verdict // room for score
}

// A heat is one family of candidates on one fold.
type heat struct {
	fold    int
	fitter  *model.Fitter
	present *presence
	family  []*candidate
	entries []entry
}

// A presence lists the classes that have training rows in a fold.
type presence struct {
	classes   []int
	logShares []float64
}

func presenceIn(training *stats.Moments) *presence {
	p, total := new(presence), training.TotalWeight()
	for k := range training.Len() {
		if training.Count(k) > 0 {
			p.classes, p.logShares = append(p.classes, k), append(p.logShares, math.Log(training.Weight(k)/total))
		}
	}
	return p
}

// guess predicts from the classes' shares alone.
func (p *presence) guess(out model.Results) {
	largest := slices.Index(p.logShares, slices.Max(p.logShares))
	for i := range out.Class {
		if out.Class[i] = largest; out.LogPosteriors != nil {
			copy(out.LogPosteriors.Row(i), p.logShares)
		}
	}
}

// An entry is a candidate's model for a fold. It has none, and guesses, if the
// training rows are of one class or all alike.
type entry struct {
	*candidate
	model   *model.Model
	present *presence
	err     error
	short   error // why the model has fewer axes than the candidate asks for
}

func newContest(t *table, specs []model.Spec, metric Metric) *contest {
	c := &contest{table: t, metric: metric}
	families := map[model.Spec]int{}
	for _, spec := range specs {
		one := &candidate{Spec: spec.Resolved(), Err: spec.Check()}
		if classes := t.total.Len(); classes <= maxConfusion {
			one.confusion = matrix.New(classes+1, classes) // The last row is for unknown labels.
		}
		c.candidates = append(c.candidates, one)
		key := one.Spec
		if key.Reducer != reduce.None {
			key.Reducer, key.Dim, key.Classifier = "", 0, ""
		}
		if _, known := families[key]; !known {
			families[key] = len(c.families)
			c.families = append(c.families, nil)
		}
		c.families[families[key]] = append(c.families[families[key]], one)
	}
	return c
}

// enter queues every family for a fold.
func (c *contest) enter(ctx context.Context, fold int, training *stats.Moments, rows model.RowSource) error {
	present := presenceIn(training)
	fitter := model.NewFitter(c.table.report.Schema, training, rows)
	n, classes := float64(training.Columns()), float64(len(present.classes))
	order := min(n, float64(training.Rows())) // of a covariance; wide data has them in the span of the rows
	for _, family := range c.families {
		if c.bytes > modelsBudget {
			if err := c.flush(ctx); err != nil {
				return err
			}
		}
		c.queue = append(c.queue, &heat{fold: fold, fitter: fitter, present: present, family: family})
		c.bytes += 8*classes*order*order + float64(len(family))*(2048+64*n)
	}
	c.bytes += 2 * training.Bytes() // The fitter's own, which no flush could have freed until now.
	return nil
}

// flush fits what is queued, and scores it in one pass.
func (c *contest) flush(ctx context.Context) error {
	queue := c.queue
	c.queue, c.bytes = nil, 0
	parallel.For(len(queue), func(i int) { queue[i].fit(ctx) })
	if err := ctx.Err(); err != nil {
		return err
	}
	var folds []*heldOut
	for _, h := range queue {
		for _, e := range h.entries {
			if e.Err = cmp.Or(e.Err, e.err); e.Err != nil {
				continue
			}
			e.noteFit(e.model, e.short)
			if len(folds) == 0 || folds[len(folds)-1].fold != h.fold {
				folds = append(folds, &heldOut{fold: h.fold})
			}
			folds[len(folds)-1].entries = append(folds[len(folds)-1].entries, e)
		}
	}
	if len(folds) == 0 {
		return nil
	}
	return c.scoreAll(ctx, folds)
}

func (h *heat) fit(ctx context.Context) {
	var specs []model.Spec
	for _, c := range h.family {
		if c.Err == nil {
			h.entries, specs = append(h.entries, entry{candidate: c, present: h.present}), append(specs, c.Spec)
		}
	}
	if len(h.present.classes) == 1 {
		return
	}
	models, errs := h.fitter.FitAll(ctx, specs)
	for i, spec := range specs {
		e := &h.entries[i]
		if errors.Is(errs[i], stats.ErrConstant) {
			e.short = errs[i]
			continue
		}
		e.model, e.err = models[i], errs[i]
		// A fold that lacks a small class has an axis fewer. It uses those it has.
		for tries := 0; errors.Is(e.err, reduce.ErrDimension) && spec.Dim > 1 && tries < 8; tries++ {
			e.short = errs[i]
			spec.Dim--
			if e.model, e.err = h.fitter.Fit(ctx, spec); e.err != nil {
				e.err = errs[i]
			}
		}
	}
}

// finish returns the candidates, failing those that never had all their axes.
func (c *contest) finish() []*candidate {
	for _, one := range c.candidates {
		switch {
		case one.Err == nil && one.Dim == 0:
			one.Err = cmp.Or(one.short, errors.New("no fold has two classes to train on"))
		case one.Err == nil && math.IsNaN(one.Error):
			one.Err = errors.New("no row could be scored")
		}
		if one.Err != nil {
			one.Result = Result{Spec: one.Spec, Dim: one.Spec.Dim, Err: one.Err}
		}
	}
	return c.candidates
}
