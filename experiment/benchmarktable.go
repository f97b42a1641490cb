package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A benchmarkRun is a result to which tables are being added.
type benchmarkRun struct {
	*BenchmarkResult
	calibrated bool
	sources    []*dataset.Source // of the tables so far
}

// add scores every method on a table, or else adds nothing.
func (b *benchmarkRun) add(ctx context.Context, table BenchmarkTable) error {
	rows, err := table.Open()
	if err != nil {
		return err
	}
	data, err := dataset.From(ctx, rows)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(b.sources, func(earlier *dataset.Source) bool { return data.Overlap(earlier) != "" }) {
		return errors.New("it was given twice, and counts once")
	}
	folds, err := model.NewFolds(ctx, data, b.Plan)
	if err == nil {
		most := model.SampleRows(folds.Moments(), len(b.Specs)*b.Plan.Repeats, listRows)
		folds, err = folds.Sample(ctx, most, b.Plan)
	}
	if err != nil {
		return err
	}
	results, err := b.score(ctx, folds)
	if err != nil {
		return err
	}
	var rates, losses []float64
	var axes []int
	for i, result := range results {
		if result.Err != nil {
			return fmt.Errorf("%s: %w", b.Methods[i], result.Err)
		}
		rates, losses, axes = append(rates, result.Error), append(losses, result.Loss), append(axes, result.Dim)
	}
	b.Tables, b.Details = append(b.Tables, table.Name), append(b.Details, detailsOf(ctx, folds))
	b.Errors, b.Losses, b.Axes = append(b.Errors, rates), append(b.Losses, losses), append(b.Axes, axes)
	if data.Overlap(data) != "" { // It is in files. A table in memory is not kept.
		b.sources = append(b.sources, data)
	}
	return nil
}

// score cross-validates each method, with as many of its axes as the table allows.
func (b *benchmarkRun) score(ctx context.Context, folds *model.Folds) ([]Result, error) {
	// A fixed amount spares this probe the choice of one.
	probe, _, err := folds.Fitter().Estimate(ctx, model.Spec{Shrink: stats.Fixed(0)})
	if err != nil {
		return nil, err
	}
	run := validate
	if b.calibrated {
		run = calibrate
	}
	specs, results := slices.Clone(b.Specs), make([]Result, len(b.Specs))
	var pending []int
	for i, spec := range specs {
		specs[i].Dim, specs[i].Uncalibrated = mostAxes(spec, probe.Classes.Shape()), !b.calibrated
		pending = append(pending, i)
	}
	for len(pending) > 0 {
		var wanted []model.Spec
		for _, i := range pending {
			wanted = append(wanted, specs[i])
		}
		scored, err := run(ctx, folds, wanted, b.Plan)
		if err != nil {
			return nil, err
		}
		for j, i := range pending {
			results[i] = scored[j].Result
			specs[i].Dim--
		}
		// Only a fit shows some limits, as when the class means lie on a line.
		pending = slices.DeleteFunc(pending, func(i int) bool {
			return specs[i].Dim < 1 || !errors.Is(results[i].Err, reduce.ErrDimension)
		})
	}
	return results, nil
}

// detailsOf describes a table. It leaves δ and h_max undefined if the classes cannot be estimated.
func detailsOf(ctx context.Context, folds *model.Folds) TableDetails {
	summary, undefined := folds.Summary(), Number(math.NaN())
	d := TableDetails{
		Rows: int64(summary.Moments().TotalCases()), Columns: len(summary.Schema().Inputs),
		Classes: len(summary.Schema().Classes), Label: summary.Schema().Label,
		Delta: undefined, HMax: undefined, Notes: append(summary.Notes(), groupingNotes(summary, folds)...),
	}
	if d.Classes != 2 {
		return d
	}
	estimate, _, err := folds.Fitter().Estimate(ctx, model.Spec{Classifier: classify.Quadratic})
	if err != nil {
		return d
	}
	inside, _ := estimate.Classes.Span()
	if pairs, err := closestPairs(ctx, inside, len(estimate.Columns)); err == nil {
		d.Delta, d.HMax = Number(rounded(pairs[0].Delta)), Number(rounded(pairs[0].HMax)) // 0 if pooled fully
	}
	return d
}
