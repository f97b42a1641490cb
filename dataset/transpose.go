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
	problem, refused := errors.AsType[*Error](err)
	doomed := err == nil && f.indexFunc(func(c *column) bool { return c.Use == roleNumber && c.firstWord != nil }) >= 0
	if !refused && !doomed || !s.files().mayTranspose.Load() || f != nil && f.hasWordLabel() {
		return f, err
	}
	if s.files().size() <= maxTrial && (f == nil || f.Read <= maxTrialRows) {
		if turned := s.tryTransposed(ctx); turned != nil {
			return turned, nil
		}
	}
	if !refused || f == nil && s.options.Labels == "" || ctx.Err() != nil {
		return f, cmp.Or(ctx.Err(), err)
	}
	hinted := *problem
	hinted.Problem += "; if the samples are in columns, use Options.Transpose"
	return nil, &hinted
}

// tryTransposed returns the profile of the transposed table if that has a label, and then
// has the files read that way from now on. Otherwise it returns nil.
func (s *Source) tryTransposed(ctx context.Context) *profile {
	trial := &Source{options: s.options, origin: s.origin}
	trial.options.Transpose = true
	f, _, err := trial.survey(ctx, 0)
	if err != nil || f.choose(false) != nil || !f.hasClearLabel() {
		return nil
	}
	s.files().transposed.Store(true)
	return f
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
