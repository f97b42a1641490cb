package experiment

import (
	"context"
	"math"

	"github.com/discern/discern/dataset"
)

// mostPieces is about how many pieces a table's cases are cut into. Up to that many
// cases, each is a piece of its own.
const mostPieces = 100_000

// cases is a table with counts, whose rows are cut into pieces so that each row's
// cases are dealt into all the folds.
type cases struct {
	*dataset.Source
	pieceSize float64 // the most cases in a piece
	folds     float64
}

// ScanVouched delivers each piece as a row.
func (c cases) ScanVouched(ctx context.Context, visit func(*dataset.Batch) error, _ func() bool) (*dataset.Report, error) {
	return c.Scan(ctx, func(b *dataset.Batch) error {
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
				if len(rows) > 0 && len(rows)*b.Values.Cols() >= cachedValues {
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
	})
}
