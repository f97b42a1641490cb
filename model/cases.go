package model

import (
	"context"
	"math"

	"github.com/discern/discern/dataset"
)

// mostPieces is about how many pieces a table's cases are cut into. Up to that many
// cases, each is a piece of its own.
const mostPieces = 100_000

func pieceSize(cases float64) float64 { return math.Ceil(cases / mostPieces) }

// inPieces cuts the rows of a table with counts, so that each row's cases can be spread over
// all the folds. It delivers each piece, of at most so many cases, as a row.
func (s scan) inPieces(size, folds float64) scan {
	return func(ctx context.Context, visit func(*dataset.Batch) error) error {
		return s(ctx, func(b *dataset.Batch) error { return cut(b, size, folds, visit) })
	}
}

func cut(b *dataset.Batch, size, folds float64, visit func(*dataset.Batch) error) error {
	var rows []int
	var pieces dataset.Batch
	flush := func() error {
		pieces.Values = b.Values.Select(rows, nil)
		err := visit(&pieces)
		rows, pieces = rows[:0], dataset.Batch{}
		return err
	}
	for i, left := range b.Count {
		for n := min(left, max(folds, math.Ceil(left/size))); n > 0; n-- {
			if len(rows)*b.Values.Cols() >= cachedValues {
				if err := flush(); err != nil {
					return err
				}
			}
			count := math.Floor(left / n)
			left -= count
			rows = append(rows, i)
			pieces.Class = append(pieces.Class, b.Class[i])
			pieces.Count = append(pieces.Count, count)
			pieces.Weight = append(pieces.Weight, b.Weight[i]/b.Count[i]*count)
		}
	}
	return flush()
}
