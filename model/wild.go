package model

import (
	"context"
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model/internal/wild"
)

// dropWild looks for wild values in a new summary, given the first pass's sample. If there are any, it
// takes them as missing, gathers the moments again, and says so.
func (s *Summary) dropWild(ctx context.Context, sample *dataset.Batch) error {
	if s.moments.Rows() == 0 {
		return nil
	}
	search := wild.NewSearch(sample, s.moments.Moments, numericFeatures(s.schema))
	if search == nil {
		return nil
	}
	features := s.schema.Features()
	if s.rows == nil {
		return s.warnOfWild(search, features)
	}
	if err := s.rows(ctx, search.Add); err != nil {
		return err
	}
	fences := search.Fences()
	if fences == nil {
		return nil
	}
	s.rows = s.rows.rewritten(len(features), true, func(dst, rows *matrix.Dense) {
		dst.CopyFrom(rows)
		for i := range dst.Rows() {
			for _, f := range fences {
				if x := dst.At(i, f.Feature); x < f.Low || x > f.High {
					dst.Set(i, f.Feature, math.NaN())
				}
			}
		}
	})
	parts, err := newGathering(1, nil).gather(ctx, s.rows, len(features), len(s.schema.Classes))
	if err != nil {
		return err
	}
	s.moments = parts[0]

	var columns note.Columns
	var places []string
	for _, f := range fences {
		columns = append(columns, features[f.Feature].Name)
		for _, place := range f.Places {
			if !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	const format = "Took wild values in %s as missing, on %s: they lie far beyond all the others, and would " +
		"spoil the fit."
	s.wild = append(s.wild, note.New(note.Wild, format, columns, phrase.Join(places)))
	return nil
}

// warnOfWild is all that can be done for a stream that is too long to read again.
func (s *Summary) warnOfWild(search *wild.Search, features []dataset.Feature) error {
	const format = "%s %s a wild value, such as 99999999, and the stream is too long to read again for it; " +
		"save the stream to a file, or give Options.NA or Options.Ignore"
	names := func(times float64) note.Columns { return featureNames(seq.Pick(features, search.Inflated(times))) }
	if sure := names(1e5); len(sure) > 0 {
		return note.Errorf(format, sure, "holds")
	}
	if likely := names(1); len(likely) > 0 {
		s.wild = append(s.wild, note.New(note.Wild, "Column "+format+".", likely, "may hold"))
	}
	return nil
}
