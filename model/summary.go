package model

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// A Summary is a table's moments, with the names of its columns and classes.
// It is all that the Gaussian classifiers need of the rows. The zero value has no
// rows, and is ready for Add.
type Summary struct {
	report  *dataset.Report // nil if there was no table
	schema  *dataset.Schema
	moments gapped
	known   *stats.Classes // in place of the moments
	rows    scan           // nil if the rows are out of reach
	noRows  error          // why they are, if they came through a pipe
	some    *matrix.Dense  // a few of the rows, if they were read in one pass
	subject string         // the id column by which the rows were grouped unasked
	wild    []dataset.Note // they name lines, so Save leaves them out

	correlated func() *stats.Moments // nil unless the moments have only variances

	holdsNoRows bool     // whether all that would give a row away is gone
	withRows    bool     // whether Save is to write it whole
	withheld    []string // the columns in which something was withheld
}

// Summarize reads a table once, and again only if it seems to hold wild values. For one
// shard of a larger table, open it with [dataset.Options.Shard].
func Summarize(ctx context.Context, rows dataset.Rows) (*Summary, error) {
	data, err := dataset.From(ctx, rows)
	if err != nil {
		return nil, err
	}
	s, _, err := summarize(ctx, data, func() *gathering { return newGathering(1, nil) })
	return s, err
}

// summarize also returns the moments of the gathering's parts, unless there are gaps.
func summarize(ctx context.Context, data *dataset.Source, start func() *gathering) (*Summary, []*stats.Moments, error) {
	pass, err := readFirst(ctx, data, start)
	if err != nil {
		return nil, nil, err
	}
	s := &Summary{report: pass.report, schema: pass.report.Schema, noRows: data.CheckReplay()}
	if grouped, column := data.GroupedByID(); grouped != nil {
		data, s.subject = grouped, column
	}
	if s.noRows == nil {
		s.rows = data.Scan
	}
	sample := pass.sample.batch(pass.report.Order)
	s.some = sample.Values
	if pass.parts > 1 || !s.schema.Sparse { // The rows that join a sparse table may make it wide.
		pass.moments.Compact()
	}
	all := pass.finish(pass.report.Order)
	s.moments = all[0]
	parts := momentsOf(all)
	if len(parts) > 1 {
		s.moments.Moments, err = merged(parts...)
		if err != nil {
			return nil, nil, err
		}
	}
	err = s.dropWild(ctx, sample)

	if s.moments.gaps != nil {
		parts = nil
	}
	return s, parts, err
}

func momentsOf(all []gapped) (parts []*stats.Moments) {
	for _, part := range all {
		parts = append(parts, part.Moments)
	}
	return parts
}

// Add takes in more rows with the same columns: any number, of any classes, and with any
// new categories. The summary then equals one of all the rows, though it no longer
// serves a method that needs the rows themselves. After an error it is unchanged.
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
	merged := &Summary{report: report, schema: report.Schema, holdsNoRows: true}
	moments := make([]gapped, len(parts))
	for i, part := range parts {
		moments[i] = part.moments.inOrder(orders[i])
		merged.holdsNoRows = merged.holdsNoRows && part.holdsNoRows
		merged.withheld = union(merged.withheld, part.withheld)
		merged.wild = append(merged.wild, part.wild...)
	}
	merged.moments, err = mergeGapped(moments)
	if err != nil {
		return nil, err
	}
	return merged, nil
}

func union[T cmp.Ordered](a, b []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

var errNoTable = errors.New("the summary is empty or of known Gaussians, so it has no moments to merge or save")

// Moments returns each class's moments, or nil for known Gaussians. Do not change them. A
// missing number counts as its column's mean, and each feature that has any adds a column
// at the end, which is 1 where it is missing.
func (s *Summary) Moments() *stats.Moments { return s.moments.Moments }

// Subject returns the id column that has several rows for one subject, if the table has one and
// no other groups. Those rows are held out together.
func (s *Summary) Subject() string { return s.subject }

// Schema returns the columns and classes. Do not change it.
func (s *Summary) Schema() *dataset.Schema { return s.schema }

// Notes says what was read, and what was left out and why.
func (s *Summary) Notes() []dataset.Note {
	if s.report == nil {
		return nil
	}
	return slices.Concat(s.report.Notes(), s.wild, s.withheldNotes())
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
	out.some = nil
	out.report, out.schema, out.moments = report, report.Schema, s.moments.inOrder(order)
	if s.rows != nil {
		out.rows = s.rows.rewritten(len(order.Features), true, func(dst, rows *matrix.Dense) {
			dst.CopyFrom(rows.Select(nil, order.Features))
		})
	}
	return &out, nil
}

// Fitter returns a fitter for the settled summary. If numbers are missing, it reads the
// rows again to fill them in.
func (s *Summary) Fitter(ctx context.Context) (*Fitter, error) {
	s, err := s.Settle()
	if err != nil {
		return nil, err
	}
	return s.fitter(ctx, seq.UpTo(len(s.moments.gaps)))
}

// fitter is Fitter for a summary that is settled. Only some of the indicators of gaps need moments; they
// are given by their places among all.
func (s *Summary) fitter(ctx context.Context, indicators []int) (_ *Fitter, err error) {
	rows, source := s.filled()
	moments := s.moments.Moments
	if s.moments.gaps != nil && rows != nil {
		moments, err = s.filledMoments(ctx, source, indicators)
		if err != nil {
			return nil, err
		}
	}
	return s.fitterOf(moments, rows, source), nil
}

// fitterOf takes the filled rows and their moments, which will not change.
func (s *Summary) fitterOf(moments *stats.Moments, rows scan, source fillingSource) *Fitter {
	t := newTraining(layout{schema: s.schema, gaps: s.moments.gaps}, moments, rows)
	t.known, t.noRows = s.known, s.noRows
	t.whole = &whole{source, s.gapNotes(), cmp.Or(s.some, matrix.New(0, 0)), s.correlated}
	return t.fitter()
}

// Fit fits a model to the summary.
func (s *Summary) Fit(ctx context.Context, spec Spec) (*Model, error) {
	s, err := s.Settle()
	if err != nil {
		return nil, err
	}
	var telling []int
	if s.known == nil {
		telling = tellingGaps(s.moments.Moments, len(s.moments.gaps))
	}
	fitter, err := s.fitter(ctx, telling)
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
