package model

import (
	"context"
	"errors"
	"fmt"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// A RowSource replays training rows, in the order of a schema's features and
// classes. It leaves a row out by giving it a negative class.
type RowSource func(ctx context.Context, visit func(*dataset.Batch) error) error

// with returns the same rows with only the given features.
func (rows RowSource) with(features []int) RowSource {
	return func(ctx context.Context, visit func(*dataset.Batch) error) error {
		return rows(ctx, func(b *dataset.Batch) error {
			narrow := *b
			narrow.Values = b.Values.Select(nil, features)
			return visit(&narrow)
		})
	}
}

// reducedRows reads the training rows into the space of m's classifier.
func (f *Fitter) reducedRows(ctx context.Context, m *Model) (*classify.Rows, error) {
	if f.rows == nil {
		return nil, errors.New("it needs the training rows, and moments do not hold them; fit it to the table itself")
	}
	// The weights are scaled to add up to the classes' sizes.
	count, size, weight := int64(0), 1.0, 1.0
	if !f.known {
		count, size, weight = f.moments.Rows(), 0, f.moments.TotalWeight()
		for _, s := range m.sizes {
			size += s
		}
	}
	if need := 8 * float64(count) * float64(m.Dim()); need > maxRowBytes {
		return nil, fmt.Errorf("%w: the training rows need %s of memory, and the limit is %s; use a reducer or fewer rows",
			stats.ErrTooLarge, phrase.Bytes(need), phrase.Bytes(maxRowBytes))
	}
	rows, values := new(classify.Rows), make([]float64, 0, int(count)*m.Dim())
	err := f.rows(ctx, func(b *dataset.Batch) error {
		reduced := m.project(b.Values, m.projection)
		for i, k := range b.Class {
			if k >= 0 {
				values = append(values, reduced.Row(i)...)
				rows.Class, rows.Weight = append(rows.Class, f.renumber[k]), append(rows.Weight, b.WeightOf(i)/weight*size)
			}
		}
		return nil
	})
	rows.Values = matrix.FromSlice(len(rows.Class), m.Dim(), values)
	return rows, err
}

// maxRowBytes bounds the rows that a classifier can ask for.
const maxRowBytes = 1e9
