package model

import (
	"context"
	"fmt"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/stats"
)

// A Table keeps the held-out scores of some candidates, and a Column those of one. A
// column's Temperature is the one that calibrates it.
type (
	Table  = crossval.Table
	Column = crossval.Column
)

// maxKeptScores is the most held-out scores that a table keeps, at eight bytes each.
const maxKeptScores = 1 << 26

// TrialRows is the usual limit on a sample for a classifier that is only being tried.
const TrialRows = 2000

// Calibrate is Validate for candidates that are no blends. In place of calling their sinks, it
// keeps their scores in a table, and gives each a Column at the best temperature, or as its
// spec says. It fails with [stats.ErrTooLarge] if the scores are too many; see [SampleRows].
func (f *Folds) Calibrate(ctx context.Context, plan Plan, candidates []*Candidate) (*Table, error) {
	plan = plan.Resolved()
	if float64(f.total.Rows())*float64(plan.Repeats)*float64(f.total.Len()*len(candidates)) > maxKeptScores {
		return nil, fmt.Errorf("%w: its held-out scores are too many to keep", stats.ErrTooLarge)
	}
	cases := f.total.TotalCases()
	if f.fitter != nil {
		cases = f.fitter.moments.TotalCases()
	}
	table := crossval.NewTable(int(f.total.Rows()), plan.Repeats, f.Objective(), crossval.Floor(cases))
	raw := make([]*Candidate, len(candidates))
	for i, c := range candidates {
		method, _ := classify.Lookup(c.Spec.Resolved().Classifier) // Validate refuses an unknown one.
		column := table.NewColumn(defaultPriors(method, table.Shares))
		column.Temperature, column.Raw = c.Spec.Temperature, c.Spec.Uncalibrated
		raw[i] = &Candidate{Spec: c.Spec, Sink: column.Add, Posteriors: true, Column: column}
		raw[i].Spec.Calibrate, raw[i].Spec.Temperature, raw[i].Spec.Uncalibrated = false, 0, true
	}
	if err := f.Validate(ctx, plan, raw); err != nil {
		return nil, err
	}
	return table, parallel.Try(ctx, len(raw), func(i int) error {
		c := candidates[i]
		c.Column, c.Sampled, c.Dim, c.Err = raw[i].Column, raw[i].Sampled, raw[i].Dim, raw[i].Err
		if c.Err == nil {
			c.Column.Calibrate()
		}
		return nil
	})
}

// SampleRows returns how many of a table's rows to calibrate on, for so many candidates times
// repeats: about the number wanted, but few enough to hold with their scores, and
// enough for the columns and classes.
func SampleRows(m *stats.Moments, candidates, wanted int) int {
	const values = 1 << 23
	held := min(values/m.Columns(), maxKeptScores/2/m.Len()/candidates)
	return max(min(wanted, held), 5000, 10*m.Len(), 5*m.Columns())
}

// DefaultFolds returns how many folds suit a search of a table: ten, or from a thousand cases or
// a million values on five, which take half the time.
func DefaultFolds(m *stats.Moments) int {
	if m.TotalCases() >= 1000 || m.Rows()*int64(m.Columns()) >= 1e6 {
		return 5
	}
	return 10
}
