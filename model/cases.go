package model

import (
	"context"
	"math"

	"github.com/discern/discern/dataset"
)

// mostPieces is about how many pieces a table's cases are cut into. Up to that many
// cases, each is a piece of its own.
const mostPieces = 100_000

// cases is a table with counts, whose rows are cut into pieces so that each row's
// cases are spread over all the folds.
type cases struct {
	*dataset.Source
	pieceSize float64 // the most cases in a piece
	folds     float64
}

// Read delivers each piece as a row.
func (c cases) Read(ctx context.Context, p dataset.Pass) (*dataset.Report, error) {
	visit := func(b *dataset.Batch) error { return c.cut(b, p.Visit) }
	return c.Source.Read(ctx, dataset.Pass{Visit: visit, Restart: p.Restart})
}

func (c cases) cut(b *dataset.Batch, visit func(*dataset.Batch) error) error {
	var rows []int
	var pieces dataset.Batch
	flush := func() error {
		pieces.Values = b.Values.Select(rows, nil)
		err := visit(&pieces)
		rows, pieces = rows[:0], dataset.Batch{}
		return err
	}
	for i, left := range b.Count {
		for n := min(left, max(c.folds, math.Ceil(left/c.pieceSize))); n > 0; n-- {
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
