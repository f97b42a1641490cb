package model

import (
	"context"
	"errors"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/stats"
)

// A Summary is a table's moments, with the names of its columns and classes.
// It is all that the Gaussian classifiers need of the rows. The zero value has no
// rows, and is ready for Add.
type Summary struct {
	report  *dataset.Report // nil if there was no table
	schema  *dataset.Schema
	moments *stats.Moments
	known   *stats.Classes // in place of the moments
	rows    scan           // nil if the rows are out of reach

	holdsNoRows bool     // whether all that would give a row away is gone
	withRows    bool     // whether Save is to write it whole
	withheld    []string // the columns in which something was withheld
}

// Summarize reads a table once. For one shard of a larger table, open it with
// [dataset.Options.Shard].
func Summarize(ctx context.Context, rows dataset.Rows) (*Summary, error) {
	data, err := dataset.From(ctx, rows)
	if err != nil {
		return nil, err
	}
	report, moments, err := gather(ctx, data, 1, nil)
	if err != nil {
		return nil, err
	}
	return &Summary{report: report, schema: report.Schema, moments: moments[0], rows: data.Scan}, nil
}

// Add takes in more rows with the same columns: any number, of any classes, and with any
// new categories. The summary then equals one of all the rows, though it no longer
// serves a classifier that needs the rows themselves. After an error it is unchanged.
// Add must not run beside another use of the summary; models from before stay as they are.
func (s *Summary) Add(ctx context.Context, rows dataset.Rows) error {
	if s.known != nil {
		return errNoTable
	}
	data, err := dataset.From(ctx, rows)
	if err != nil {
		return err
	}
	data, err = data.Joining(s.report)
	if err != nil {
		return err
	}
	all, err := Summarize(ctx, data)
	if err == nil && s.report != nil {
		all, err = Merge(s, all)
	}
	if err != nil {
		return err
	}
	all.rows, all.withRows = nil, s.withRows
	*s = *all
	return nil
}

// Merge returns the summary of all the parts' rows together. A part may lack
// classes or categories, or be empty, but the columns must be the same.
func Merge(parts ...*Summary) (*Summary, error) {
	reports := make([]*dataset.Report, len(parts))
	for i, part := range parts {
		if part.report == nil {
			return nil, errNoTable
		}
		reports[i] = part.report
	}
	report, orders, err := dataset.Merge(reports...)
	if err != nil {
		return nil, err
	}
	merged := &Summary{report: report, schema: report.Schema, moments: new(stats.Moments), holdsNoRows: true}
	for i, part := range parts {
		if err := merged.moments.Merge(inOrder(part.moments, orders[i])); err != nil {
			return nil, err
		}
		merged.holdsNoRows = merged.holdsNoRows && part.holdsNoRows
		merged.withheld = union(merged.withheld, part.withheld)
	}
	return merged, nil
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

var errNoTable = errors.New("the summary is empty or of known Gaussians, so it has no moments to merge or save")

// Moments returns each class's moments, or nil for known Gaussians. Do not change them.
func (s *Summary) Moments() *stats.Moments { return s.moments }

// Schema returns the columns and classes. Do not change it.
func (s *Summary) Schema() *dataset.Schema { return s.schema }

// Notes says what was read, and what was left out and why.
func (s *Summary) Notes() []dataset.Note {
	if s.report == nil {
		return nil
	}
	return append(s.report.Notes(), s.withheldNotes()...)
}

// Settle returns the summary that one pass over all the rows of some shards would
// have given: without the columns that only all of them show to be ids, free text or
// empty. It fails where that pass would have refused the table, or needed what the
// shards did not keep. Fitting does this by itself.
func (s *Summary) Settle() (*Summary, error) {
	if s.known != nil {
		return s, nil
	}
	if s.report == nil {
		return nil, errors.New("the summary has no rows")
	}
	report, order, err := s.report.Settle()
	if err != nil || report == s.report {
		return s, err
	}
	out := *s
	out.report, out.schema, out.moments = report, report.Schema, inOrder(s.moments, order)
	if s.rows != nil {
		rows := s.rows
		out.rows = func(ctx context.Context, visit func(*dataset.Batch) error) error {
			return rows(ctx, func(b *dataset.Batch) error {
				narrow := *b
				narrow.Values = b.Values.Select(nil, order.Features)
				return visit(&narrow)
			})
		}
	}
	return &out, nil
}

// Fitter returns a fitter for the settled summary.
func (s *Summary) Fitter() (*Fitter, error) {
	s, err := s.Settle()
	if err != nil {
		return nil, err
	}
	return newFitter(s), nil
}

// Fit fits a model to the summary.
func (s *Summary) Fit(ctx context.Context, spec Spec) (*Model, error) {
	s, err := s.Settle()
	if err != nil {
		return nil, err
	}
	m, err := newFitter(s).Fit(ctx, spec)
	if err != nil {
		return nil, err
	}
	m.read = s.Notes()
	return m, nil
}
