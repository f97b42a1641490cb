package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/memo"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/prepare"
	"github.com/discern/discern/stats"
)

// A training is some filled rows with their moments: what all the fits to a table, or to
// one of its folds, start from.
type training struct {
	table    layout
	schema   *dataset.Schema // without empty classes
	features []dataset.Feature
	classes  []int // the place of each of schema's classes among the table's

	byClass *stats.Moments // of each of the table's classes; nil for known Gaussians
	moments *stats.Moments // of those that are not empty
	known   *stats.Classes
	rows    scan  // nil if the rows are out of reach
	noRows  error // why they are, if they came through a pipe

	whole      *whole         // nil in a fold, whose models are given filled rows
	normal     prepare.Normal // what the rows have been through, if anything
	unweighted *training      // the same rows, if these moments give outliers less weight
	trialRows  int            // the most that a classifier gets as a sample, if not 0

	coding         func() *coding
	estimators     memo.Map[estimatorKey, *stats.Estimator]
	tunings        memo.Map[Spec, tuning]
	inNormalScores memo.Value[*training]
	reweighted     memo.Map[Spec, *training]
}

// whole is what the models of a whole table need in order to take rows as they come.
type whole struct {
	filling fillingSource
	notes   []dataset.Note
	some    *matrix.Dense // a few of the rows as they were read, or none

	correlated func() *stats.Moments // as in Summary
}

// newTraining takes moments that will not change, or nil for known Gaussians.
func newTraining(table layout, moments *stats.Moments, rows scan) *training {
	t := &training{
		table: table, schema: new(*table.schema), features: table.allFeatures(), byClass: moments, rows: rows,
	}
	t.classes = seq.UpTo(len(table.schema.Classes))
	if moments != nil {
		t.classes = presentClasses(moments)
		t.moments = moments.Select(t.classes, nil)
	}
	t.schema.Classes = seq.Pick(table.schema.Classes, t.classes)
	t.coding = sync.OnceValue(t.newCoding)
	return t
}

// with returns the training of the same rows after some change.
func (t *training) with(moments *stats.Moments, rows scan) *training {
	out := newTraining(t.table, moments, rows)
	out.trialRows = t.trialRows
	return out
}

type estimatorKey struct {
	unbiased bool
	selected int
	rank     string
}

func (t *training) estimator(key estimatorKey) (*stats.Estimator, error) {
	return t.estimators.Get(key, func() (*stats.Estimator, error) {
		coding := t.coding()
		options := stats.Options{
			Columns: coding.columns, Flags: coding.gaps, Unbiased: key.unbiased, Scaled: t.table.scaled,
			ColumnNames: featureNames(t.features), ClassNames: t.schema.Classes,
		}
		if t.unweighted != nil {
			options.Unweighted, options.Unbiased = t.unweighted.coding().moments, false
		}
		for _, c := range coding.categories {
			options.Categories = append(options.Categories, c.Indicators)
		}
		if key.selected > 0 {
			all, err := cmp.Or(t.unweighted, t).estimator(estimatorKey{})
			if err != nil {
				return nil, err
			}
			choose := all.SelectForward
			if key.rank == RankF {
				choose = all.SelectEach
			}
			options.Columns = slices.Sorted(slices.Values(choose(key.selected)))
		}
		if t.known != nil {
			return stats.KnownEstimator(t.known, options)
		}
		return stats.NewEstimator(coding.moments, options)
	})
}

var errNeedsRows = errors.New("needs the training rows, which moments and long streams do not keep; " +
	"fit it to a file of the table itself")

// sample copies all the rows, or at most so many.
func (t *training) sample(ctx context.Context, most int, seed uint64) (*dataset.Batch, error) {
	return t.rows.sample(ctx, t.byClass, most, seed)
}

// maxRowBytes bounds the rows that a classifier can ask for.
const maxRowBytes = 1e9

// reducedRows reads the training rows into the space of m's classifier: all of them if most
// is 0, or else a sample. Their weights add up to the classes' sizes, or to the sample's part of those.
func (t *training) reducedRows(ctx context.Context, m *Model, most int) (*classify.Rows, error) {
	if t.rows == nil {
		return nil, cmp.Or(t.noRows, fmt.Errorf("it %w", errNeedsRows))
	}
	count, factor, from := int64(0), 1.0, t.rows
	if t.known == nil {
		count, factor = t.moments.Rows(), kernel.Sum(m.sizes)/cmp.Or(t.unweighted, t).moments.TotalWeight()
	}
	if most > 0 {
		factor *= float64(most) / float64(count)
		count = int64(most)
	}
	if need := 8 * float64(count) * float64(m.Dim()); need > maxRowBytes {
		return nil,
			fmt.Errorf("%w: the training rows need %s of memory, and the limit is %s; use a reducer or fewer rows",
				stats.ErrTooLarge, phrase.Bytes(need), phrase.Bytes(maxRowBytes))
	}
	if most > 0 {
		sample, err := t.sample(ctx, most, m.spec.Seed)
		if err != nil {
			return nil, err
		}
		from = scanOf(sample)
	}
	rows := new(classify.Rows)
	values := make([]float64, 0, int(count)*m.Dim())
	err := from(ctx, func(b *dataset.Batch) error {
		reduced := m.project(b.Values, m.line, m.projection)
		for i, class := range b.Class {
			if k, present := slices.BinarySearch(t.classes, int(class)); present {
				values = append(values, reduced.Row(i)...)
				rows.Class = append(rows.Class, int32(k))
				rows.Weight = append(rows.Weight, b.WeightOf(i)*factor)
			}
		}
		return nil
	})
	rows.Values = matrix.FromSlice(len(rows.Class), m.Dim(), values)
	return rows, err
}
