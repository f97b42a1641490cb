package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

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

	withheld bool     // whether all that would give a row away is gone
	withRows bool     // whether Save is to write it whole
	notes    []string // on what was withheld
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
	return &Summary{report: report, schema: report.Schema, moments: moments[0], rows: rows}, nil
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
	merged := &Summary{report: report, schema: report.Schema, moments: new(stats.Moments), withheld: true}
	for i, part := range parts {
		if err := merged.moments.Merge(inOrder(part.moments, orders[i])); err != nil {
			return nil, err
		}
		merged.withheld = merged.withheld && part.withheld
	}
	return merged, nil
}

// inOrder returns the classes and features that an order lists, even if those are none.
func inOrder(moments *stats.Moments, o dataset.Order) *stats.Moments {
	return moments.Select(append([]int{}, o.Classes...), append([]int{}, o.Features...))
}

var errNoTable = errors.New("known Gaussians are not the moments of a table, so they cannot be merged or saved")

// Schema returns the columns and classes. Do not change it.
func (s *Summary) Schema() *dataset.Schema { return s.schema }

// Notes says what was read, and what was left out and why.
func (s *Summary) Notes() []string {
	if s.report == nil {
		return nil
	}
	return slices.Concat(s.report.Notes(), s.notes)
}

// Settle returns the summary that one pass over all the rows of some shards would
// have given: without the columns that only all of them show to be ids, free text or
// empty. It fails where that pass would have refused the table, or needed what the
// shards did not keep. Fitting does this by itself.
func (s *Summary) Settle() (*Summary, error) {
	if s.report == nil {
		return s, nil
	}
	report, order, err := s.report.Settle()
	if err != nil || report == s.report {
		return s, err
	}
	out := *s
	out.report, out.schema, out.moments = report, report.Schema, inOrder(s.moments, order)
	if s.rows != nil {
		out.rows = s.rows.with(order.Features)
	}
	return &out, nil
}

// Fitter returns a fitter for the settled summary.
func (s *Summary) Fitter() (*Fitter, error) {
	s, err := s.Settle()
	if err != nil {
		return nil, err
	}
	return s.fitter(), nil
}

func (s *Summary) fitter() *Fitter {
	f := NewFitter(s.schema, s.moments, s.rows)
	f.known = s.report == nil
	return f
}

// Fit fits a model to the summary.
func (s *Summary) Fit(ctx context.Context, spec Spec) (*Model, error) {
	s, err := s.Settle()
	if err != nil {
		return nil, err
	}
	m, err := s.fitter().Fit(ctx, spec)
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
