package dataset

import (
	"cmp"
	"context"
	"errors"

	"github.com/discern/discern/dataset/internal/table"
)

// A larger table is transposed only on request, since merely trying would make an error slow.
const (
	maxTrial     = 64 << 20 // bytes
	maxTrialRows = 100_000
)

// guessEitherWay is guess, but takes the samples to be in columns if only that reading has a label.
func (s *Source) guessEitherWay(ctx context.Context) (*profile, error) {
	f, err := s.guess(ctx)
	problem, ok := errors.AsType[*Error](err)
	rows := s.files()
	if !ok || !rows.mayTranspose.Load() || f != nil && f.hasWordLabel() {
		return f, err
	}
	if rows.size() <= maxTrial && (f == nil || f.Read <= maxTrialRows) {
		trial := &Source{options: s.options, origin: rows}
		trial.options.Transpose = true
		turned, _, err := trial.survey(ctx, 0)
		if err == nil && turned.choose(false) == nil && turned.hasClearLabel() {
			rows.transposed.Store(true)
			return turned, nil
		}
	}
	if f == nil && s.options.Labels == "" || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	hinted := *problem
	hinted.Problem += "; if the samples are in columns, use Options.Transpose"
	return nil, &hinted
}

// hasWordLabel reports whether some column of words could be the label.
func (f *profile) hasWordLabel() bool {
	for j := range f.Columns {
		if c := &f.Columns[j]; !f.holdsNumbers(c) && f.looksLikeLabel(j) {
			return true
		}
	}
	return false
}

// hasClearLabel reports whether the label is more than some integers that happen to recur.
func (f *profile) hasClearLabel() bool {
	j := f.used(roleLabel)
	c := &f.Columns[j]
	if !f.Header {
		return j == 0 && c.Words > 0 && c.Asked == undecided
	}
	return c.Asked == roleLabel || c.Words > 0 || table.IsLabelName(c.Name) || isGroupName(c.Name)
}
