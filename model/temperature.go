package model

import (
	"context"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// manyPerColumn is how many rows for each column leave little to chance.
const manyPerColumn = 20

// overconfident reports whether a model's own posteriors would owe much to chance, and rows can be
// held out to calibrate them. That is so if rows are few for the columns, or if they are not many and
// the classes' means do not clearly differ. The spec is as it was asked for.
func (f *Fitter) overconfident(m *Model, spec Spec) bool {
	_, gaussian := m.classifier.(classify.Gaussian)
	_, kernel := m.classifier.(classify.Expansion)
	_, shrinks := spec.Shrink.Value()
	_, pools := spec.Pool.Value()
	if spec.Uncalibrated || shrinks || pools || !gaussian && !kernel || f.rows == nil || f.known != nil {
		return false
	}
	const fewestColumns, fewestRows, chance = 10, 20, 0.01
	n, cases := float64(len(f.coding().columns)), f.moments.TotalCases()
	if n < fewestColumns || cases < fewestRows || cases >= manyPerColumn*n {
		return false
	}
	if cases-float64(len(f.classes)) < 2*n {
		return true
	}
	e, err := f.estimate(f.keyOf(new(pipeline).gaussian(true)))
	if err != nil {
		return false
	}
	fd, err := e.problem.FD(0)
	return err != nil || stats.Wilks(fd.Values, e.Classes.Shape().Rows, len(e.Columns), len(f.classes))[0].P > chance
}

// calibrateUnasked gives an overconfident model a temperature, if rows can be held out.
// The pipeline is tuned, and has been fitted by stages.
func (f *Fitter) calibrateUnasked(ctx context.Context, m *Model, p *pipeline, stages *Fitter) error {
	temperature := 0.0
	asked := p.Spec
	if p.reducer != nil && p.reducer.Canonical && p.Dim == 0 { // All FD's axes leave a linear model as it is.
		asked.Reducer = reduce.None
	}
	if plain := p.gaussian(true); asked == plain.Spec && stages == f { // Choosing its shrinkage has found it.
		plain.Shrink = stats.Amount{}
		t, _ := f.tuning(ctx, plain)
		temperature = t.temperature
	}
	if temperature == 0 {
		temperature, _ = f.temperature(ctx, p, true)
	}
	if temperature > 0 {
		const format = "Calibrated the posteriors on held-out rows, with the temperature %v, since with so many " +
			"columns chance alone would make them sure; Spec.Uncalibrated keeps the classifier's own."
		m.spec.Calibrate, m.spec.Temperature = true, temperature
		m.notes = append(m.notes, note.New(note.Calibrated, format, temperature))
	}
	return ctx.Err()
}

// temperature finds a pipeline's own, by ten folds of its rows or, if they are many, five of a
// sample. See heldOut for canonical.
func (t *training) temperature(ctx context.Context, p *pipeline, canonical bool) (float64, error) {
	if t.rows == nil || t.known != nil {
		return 0, note.Errorf("Spec.Calibrate %w", errNeedsRows)
	}
	sample, err := t.sample(ctx, SampleRows(t.moments, 1, 20_000), p.Seed)
	if err != nil {
		return 0, err
	}

	plan := Plan{Folds: DefaultFolds(t.moments), Seed: p.Seed}
	_, candidates, err := t.heldOut(ctx, []Spec{p.Spec}, sample, plan, canonical)
	if err == nil {
		err = candidates[0].Err
	}
	if err != nil {
		return 0, note.Errorf("Spec.Calibrate could not hold rows out: %w", err)
	}
	return candidates[0].Column.Temperature, nil
}
