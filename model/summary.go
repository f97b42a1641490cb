package model

import (
	"context"
	"errors"
	"fmt"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/gather"
	"github.com/discern/discern/stats"
)

// A Summary is a table's moments, with the names of its columns and classes.
// It is all that the Gaussian classifiers need of the rows.
type Summary struct {
	report  *dataset.Report // nil if there was no table
	schema  *dataset.Schema
	moments *stats.Moments
	rows    RowSource // nil if the rows are out of reach
}

// Summarize reads a table once. For one shard of a larger table, open it with
// [dataset.Options.Shard].
func Summarize(ctx context.Context, data *dataset.Source) (*Summary, error) {
	report, moments, err := gather.Moments(ctx, data, 1, nil)
	if err != nil {
		return nil, err
	}
	rows := func(ctx context.Context, visit func(*dataset.Batch) error) error {
		_, err := data.Scan(ctx, visit)
		return err
	}
	return &Summary{report, report.Schema, moments[0], rows}, nil
}

// Merge returns the summary of all the parts' rows together. A part may lack
// classes or categories, or be empty, but the columns must be the same.
func Merge(parts ...*Summary) (*Summary, error) {
	reports := make([]*dataset.Report, len(parts))
	for i, part := range parts {
		if reports[i] = part.report; part.report == nil {
			return nil, errNoTable
		}
	}
	report, orders, err := dataset.Merge(reports...)
	if err != nil {
		return nil, err
	}
	moments := new(stats.Moments)
	for i, part := range parts {
		if err := moments.Merge(part.moments.Select(append([]int{}, orders[i].Classes...), append([]int{}, orders[i].Features...))); err != nil {
			return nil, err
		}
	}
	return &Summary{report: report, schema: report.Schema, moments: moments}, nil
}

var errNoTable = errors.New("known Gaussians are not the moments of a table, so they cannot be merged or saved")

// Schema returns the columns and classes. Do not change it.
func (s *Summary) Schema() *dataset.Schema { return s.schema }

// Notes says what was read, and what was left out and why.
func (s *Summary) Notes() []string {
	if s.report == nil {
		return nil
	}
	return s.report.Notes()
}

// Check refuses a summary of shards where one pass over all their rows would
// have chosen other columns, or refused the table.
func (s *Summary) Check() error {
	if s.report == nil {
		return nil
	}
	return s.report.Settled()
}

// Fitter returns a fitter for the summary, if it passes Check.
func (s *Summary) Fitter() (*Fitter, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	f := NewFitter(s.schema, s.moments, s.rows)
	f.known = s.report == nil
	return f, nil
}

// Fit fits a model to the summary.
func (s *Summary) Fit(ctx context.Context, spec Spec) (*Model, error) {
	fitter, err := s.Fitter()
	if err != nil {
		return nil, err
	}
	m, err := fitter.Fit(ctx, spec)
	if err != nil {
		return nil, err
	}
	m.read = s.Notes()
	return m, nil
}

// numericSchema returns the schema of a table of numbers.
func numericSchema(inputs, classes []string) *dataset.Schema {
	schema := &dataset.Schema{Classes: classes, Header: true, Fields: len(inputs)}
	for j, name := range inputs {
		schema.Inputs = append(schema.Inputs, dataset.Input{Name: name, Position: j + 1})
	}
	return schema
}

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i+1)
	}
	return names
}
