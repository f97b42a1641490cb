package model

import (
	"context"
	"slices"
	"sync"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/prepare"
	"github.com/discern/discern/stats"
)

// A layout says what the columns of filled rows are: a schema's features, and then an
// indicator for each of those that has gaps.
type layout struct {
	schema *dataset.Schema
	gaps   []int
	scaled bool // whether they are to keep their scales
}

func (l layout) allFeatures() []dataset.Feature {
	features := l.schema.Features()
	for _, j := range l.gaps {
		features = append(features, dataset.Feature{Name: features[j].Name + "=(missing)", Input: features[j].Input})
	}
	return features
}

// numericFeatures returns the features that are numbers, and not optional.
func numericFeatures(schema *dataset.Schema) []int {
	numeric, feature := []int{}, 0
	for _, in := range schema.Inputs {
		if in.Categories == nil && !in.Optional {
			numeric = append(numeric, feature)
		}
		feature += max(1, len(in.Categories))
	}
	return numeric
}

// fill copies the rows into dst with the indicators of some gaps after them, and fills them.
// The filling may be nil.
func fill(dst, rows *matrix.Dense, gaps []int, filling *prepare.Filling) {
	width := rows.Cols()
	dst.View(0, 0, rows.Rows(), width).CopyFrom(rows)
	for i := range rows.Rows() {
		row := dst.Row(i)
		for place, j := range gaps {
			row[width+place] = kernel.OneIfNaN(row[j])
		}
	}
	if filling != nil {
		filling.Apply(dst)
	}
}

// A fillingSource is what a model learns its filling from.
type fillingSource struct {
	moments func() *stats.Moments // with means in the gaps, and no empty class; nil for known Gaussians
	// meansOnly is set if the model was trained on rows that were so filled. It must then
	// fill new rows in the same way.
	meansOnly bool
}

// learn returns the filling of a schema's numbers, which is learned when it is first needed.
func (s fillingSource) learn(schema *dataset.Schema) func() *prepare.Filling {
	return sync.OnceValue(func() *prepare.Filling {
		if s.meansOnly {
			return prepare.MeanFilling(s.moments(), numericFeatures(schema))
		}
		return prepare.NewFilling(s.moments(), numericFeatures(schema))
	})
}

// filled returns a settled summary's rows with their gaps filled, and what that was learned
// from. The rows are nil if they are out of reach.
func (s *Summary) filled() (scan, fillingSource) {
	source := fillingSource{meansOnly: s.rows == nil && s.moments.gaps != nil}
	if s.known != nil {
		return s.rows, source
	}
	m, correlated := s.moments.Moments, s.correlated // A later Add replaces the summary's.
	source.moments = sync.OnceValue(func() *stats.Moments {
		if correlated != nil {
			m = correlated()
		}
		return m.Select(presentClasses(m), nil)
	})
	if s.rows == nil || s.moments.gaps == nil {
		return s.rows, source
	}
	return s.withFilling(source, s.moments.gaps), source
}

// withFilling returns the rows, filled, with the indicators of some features' gaps.
func (s *Summary) withFilling(source fillingSource, gaps []int) scan {
	filling := source.learn(s.schema)
	return s.rows.rewritten(s.moments.features()+len(gaps), false, func(dst, rows *matrix.Dense) {
		fill(dst, rows, gaps, filling())
	})
}

// filledMoments returns those of the filled rows. All but some of the indicators count as 0, which saves time.
func (s *Summary) filledMoments(ctx context.Context, source fillingSource, indicators []int) (*stats.Moments, error) {
	gaps := seq.Pick(s.moments.gaps, indicators)
	moments, err := s.withFilling(source, gaps).moments(ctx, s.moments.Len())
	if err != nil {
		return nil, err
	}
	return gapped{moments, gaps}.withGaps(s.moments.gaps), nil
}

// presentClasses returns those that have rows.
func presentClasses(m *stats.Moments) []int {
	return slices.DeleteFunc(seq.UpTo(m.Len()), func(k int) bool { return m.Count(k) == 0 })
}

// gapNotes says which numbers are missing, and how they are filled.
func (s *Summary) gapNotes() []dataset.Note {
	if s.moments.gaps == nil {
		return nil
	}
	names := note.Columns(featureNames(seq.Pick(s.schema.Features(), s.moments.gaps)))
	if s.rows == nil {
		const format = "Filled in the missing numbers of %s with the columns' means; " +
			"a fit to the table itself would use each row's other numbers too."
		return []dataset.Note{note.New(note.Missing, format, names)}
	}
	const format = "Filled in the missing numbers of %s from each row's other numbers, and kept every row."
	return []dataset.Note{note.New(note.Missing, format, names)}
}

// tellingGaps returns the places of the indicators in which the classes differ, among so many
// that end some moments' columns. One that means nothing would only add noise.
func tellingGaps(m *stats.Moments, count int) (telling []int) {
	if count == 0 {
		return nil
	}
	present := presentClasses(m)
	sizes, means := make([]float64, len(present)), matrix.New(len(present), count)
	for i, k := range present {
		sizes[i] = m.Cases(k)
		copy(means.Row(i), m.Mean(k)[m.Columns()-count:])
	}
	for place, shares := range means.Transpose().ToRows() {
		const chance = 0.01
		if matrix.Dot(sizes, shares) > stats.FewCases-0.5 && stats.Association(sizes, shares).P < chance {
			telling = append(telling, place)
		}
	}
	return telling
}

// normalRows is about how many rows normal scores are learned from.
const normalRows = 4096

// normalised returns the same training in normal scores.
func (t *training) normalised(ctx context.Context) (*training, error) {
	return t.inNormalScores.Get(func() (*training, error) {
		if t.rows == nil || t.known != nil {
			return nil, note.Errorf("Spec.Prepare normal %w", errNeedsRows)
		}
		sample, err := t.sample(ctx, normalRows, 0)
		if err != nil {
			return nil, err
		}
		normal := prepare.NewNormal(sample.Values, sample.Weight, numericFeatures(t.schema))
		rows := t.rows.rewritten(len(t.features), false, func(dst, rows *matrix.Dense) {
			dst.CopyFrom(rows)
			normal.Apply(dst)
		})
		moments, err := rows.moments(ctx, len(t.table.schema.Classes))
		if err != nil {
			return nil, err
		}
		out := t.with(moments, rows)
		out.normal = normal
		return out, nil
	})
}

// Normalises reports whether normal scores would change any column.
func (f *Fitter) Normalises(ctx context.Context) bool {
	t, err := f.normalised(ctx)
	return err == nil && t.normal.Changes()
}
