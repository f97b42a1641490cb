package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/stats"
)

// The amounts that held-out rows choose among. Of equals, the first wins.
var (
	shrinkChoices = []float64{0.9, 0.6, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-5, 1e-6}
	poolChoices   = []float64{0, 0.03, 0.1, 0.2, 0.4, 0.6, 0.8, 1}
)

// maxTuning is about how many operations the choice of an amount may take.
const maxTuning = 2e11

// A tuning is the amounts that held-out rows chose, or else those that were asked for.
type tuning struct {
	shrink, pool stats.Amount
	temperature  float64 // of the linear classifier at that shrinkage, if it was chosen
	notes        []dataset.Note
}

func (t tuning) noting(option, format string, args ...any) tuning {
	n := note.New(note.Regularised, format, args...)
	n.Option = option
	t.notes = append(slices.Clip(t.notes), n)
	return t
}

// Tuned returns the spec with Shrink and Pool as a fit would choose them by held-out rows.
// They stay auto where it would not.
func (f *Fitter) Tuned(ctx context.Context, spec Spec) (Spec, error) {
	_, p, _, err := f.stagesFor(ctx, spec)
	if err != nil {
		return spec, err
	}
	return p.Spec, nil
}

// tune replaces the amounts that a formula would give for want of rows. Methods that work
// column by column hardly depend on them.
func (f *Fitter) tune(ctx context.Context, p *pipeline) (*pipeline, []dataset.Note, error) {
	rule := p.rule()
	if f.known != nil || rule.Columnwise {
		return p, nil, nil
	}
	t, err := f.tuning(ctx, p.gaussian(rule.Pooled))
	if err != nil {
		return nil, nil, err
	}
	tuned := *p
	tuned.Shrink = t.shrink
	if !rule.Pooled {
		tuned.Pool = t.pool
	}
	return &tuned, t.notes, nil
}

// tuning chooses the amounts of a plain linear or quadratic pipeline: first the shrinkage,
// by the linear one.
func (f *Fitter) tuning(ctx context.Context, p *pipeline) (tuning, error) {
	_, shrinks := p.Shrink.Value()
	_, pools := p.Pool.Value()
	pooled := p.rule().Pooled
	if shrinks && (pools || pooled) {
		return tuning{shrink: p.Shrink, pool: p.Pool}, nil
	}
	return f.tunings.Get(p.Spec, func() (t tuning, err error) {
		if pooled {
			return f.tuneShrink(ctx, p)
		}
		t, err = f.tuning(ctx, p.gaussian(true))
		t.pool = p.Pool
		if err != nil || pools {
			return t, err
		}
		shrunk := *p
		shrunk.Shrink = t.shrink
		return f.tunePool(ctx, &shrunk, t)
	})
}

func (f *Fitter) tuneShrink(ctx context.Context, p *pipeline) (t tuning, err error) {
	e, err := f.estimate(f.keyOf(p))
	if err != nil || !e.FewRows {
		return t, err
	}
	var specs []Spec
	for _, amount := range shrinkChoices {
		specs = append(specs, p.Spec)
		specs[len(specs)-1].Shrink = stats.Fixed(amount)
	}
	n, order := float64(len(e.Columns)), float64(e.Classes.Shape().Dim)
	work := 5 * (float64(f.moments.Rows())*n*order + float64(len(specs))*order*order*order)
	losses, temperatures, err := f.brierScores(ctx, specs, f.moments.Rows(), 2*work)
	if losses == nil {
		return f.formulaNote(t, "Spec.Shrink"), err
	}
	best := lowest(losses)
	t.shrink, t.temperature = specs[best].Shrink, temperatures[best]
	const format = "Shrank the covariances by %v, which held-out rows chose, since %.6g rows are few for %s."
	return t.noting("Spec.Shrink", format, t.shrink, e.Classes.Shape().Rows, phrase.Count(len(e.Columns), "column")),
		nil
}

func (f *Fitter) tunePool(ctx context.Context, p *pipeline, t tuning) (tuning, error) {
	e, err := f.estimate(f.keyOf(p))
	if err != nil || !e.SmallClass {
		return t, err
	}
	var specs []Spec
	for _, amount := range poolChoices {
		if slices.Contains(e.Classes.Flags(), true) {
			amount = max(amount, 1e-6) // 0 would also give each class its own spread in the flags.
		}
		specs = append(specs, p.Spec)
		specs[len(specs)-1].Pool = stats.Fixed(amount)
	}
	shape := e.Classes.Shape()
	rows := min(f.moments.Rows(), int64(max(2000, 10*shape.Dim*shape.Classes)))
	dim := float64(shape.Dim)
	work := float64(len(specs)*shape.Classes) * dim * dim * (10*dim + float64(rows))
	losses, _, err := f.brierScores(ctx, specs, rows, work)
	smallest := slices.Min(e.Classes.Sizes())
	if losses == nil && f.rows != nil && smallest >= 2*dim && !e.SingularClass {
		t.pool = specs[0].Pool
		return t, err
	}
	if losses == nil {
		return f.formulaNote(t, "Spec.Pool"), err
	}
	if e.Shrink == 0 && smallest <= dim { // A class is singular unpooled, though a fold, by shrinking, may not show it.
		losses[0] = nil
	}
	best := lowest(losses)
	// The textbook's covariances stand, unless they are hopeless or another is clearly better.
	if losses[0] != nil && smallest > dim+1 && !e.SingularClass {
		if excess := losses[0].Excess(losses[best]); excess.Mean <= 2*excess.StandardError {
			best = 0
		}
	}
	t.pool = specs[best].Pool
	if best > 0 {
		effect := ""
		if poolChoices[best] == 1 {
			effect = "; so quadratic becomes linear, and LD becomes FD"
		}
		small := note.Classes{e.Classes.Name(slices.Index(e.Classes.Sizes(), smallest))}
		const format = "Pooled the class covariances by %v, which held-out rows chose, since class %s has few rows%s."
		t = t.noting("Spec.Pool", format, t.pool, small, effect)
	}
	return t, nil
}

// formulaNote explains why no rows were held out.
func (f *Fitter) formulaNote(t tuning, option string) tuning {
	if f.rows == nil {
		const format = "There are no rows to hold out, so a formula chose %s; a fit to the table itself chooses better."
		return t.noting(option, format, option)
	}
	return t
}

// lowest returns the place of the lowest of the losses that are not nil.
func lowest(losses []*crossval.Losses) (best int) {
	least := math.Inf(1)
	for i, l := range losses {
		if l == nil {
			continue
		}
		if _, loss := l.Result(); loss.Mean < least*(1-1e-6) {
			best, least = i, loss.Mean
		}
	}
	return best
}

// brierScores returns each spec's held-out Brier score at its best temperature, on at most so
// many rows. That of a spec that fails is nil. There are none if the rows are too few or out
// of reach, or if the work, in operations, is too much.
func (t *training) brierScores(
	ctx context.Context, specs []Spec, rows int64, work float64,
) (losses []*crossval.Losses, temperatures []float64, err error) {
	const fewest = 10
	values := float64(rows) * float64(len(t.classes)*len(specs))
	if t.rows == nil || t.moments.TotalCases() < fewest || work > maxTuning || values > maxKeptScores {
		return nil, nil, nil
	}
	plan := Plan{Folds: 10, Seed: specs[0].Seed}
	if work > maxTuning/1000 {
		plan.Folds = 5
	}
	sample, err := t.sample(ctx, int(rows), plan.Seed)
	if err != nil {
		return nil, nil, err
	}
	table, candidates, err := t.heldOut(ctx, specs, sample, plan, true)
	if err != nil {
		return nil, nil, ctx.Err() // Such as one group: the formula serves.
	}
	losses, temperatures = make([]*crossval.Losses, len(specs)), make([]float64, len(specs))
	for i, c := range candidates {
		if c.Err == nil {
			losses[i] = table.Losses([]crossval.Member{{Column: c.Column, Weight: 1}}, crossval.Brier)
			temperatures[i] = c.Column.Temperature
		}
	}
	if cmp.Or(losses...) == nil {
		return nil, nil, nil
	}
	return losses, temperatures, nil
}
