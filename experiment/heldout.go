package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// A HeldOutRow is a training row, with the answer of a model that was not fitted to it.
type HeldOutRow struct {
	Number            int64 // among the table's rows, from 1
	Actual, Predicted string
	Posteriors        []float64 // of each of the Comparison's Classes

	Kept, KeptNames []string // see [dataset.Options.Keep]
}

// maxHeldValues bounds the rows and posteriors that HeldOutRows holds.
const maxHeldValues = 1 << 27

// HeldOutRows cross-validates the recommendation once more, on all the rows even if the comparison
// took a sample, and visits each in order. The row is valid until visit returns.
func (c *Comparison) HeldOutRows(ctx context.Context, visit func(*HeldOutRow) error) (err error) {
	folds, whole, plan := c.folds, c.folds.Summary().Moments(), c.asked
	if c.data.Counted() {
		return errors.New("a row with a count is held out case by case, so it has no one held-out answer")
	}
	if values := whole.Rows() * int64(whole.Columns()+len(c.Classes)); values > maxHeldValues {
		return fmt.Errorf("%w: held-out answers need its %d values in memory, and the limit is %d",
			stats.ErrTooLarge, values, maxHeldValues)
	}
	plan.Repeats = 1
	if c.Sampled > 0 {
		folds, err = folds.Sample(ctx, int(whole.Rows()), plan)
		if err != nil {
			return err
		}
	}
	posteriors, predicted := matrix.New(int(whole.Rows()), len(c.Classes)), make([]int, whole.Rows())
	best := &model.Candidate{Spec: c.Best.Spec, Posteriors: true, Sink: func(s *model.Scores) {
		for i, place := range s.Places {
			predicted[place.Row] = s.Predicted[i]
			for k := range c.Classes {
				posteriors.Set(int(place.Row), k, math.Exp(s.LogPosteriors[i*len(c.Classes)+k]))
			}
		}
	}}
	err = folds.Validate(ctx, plan, []*model.Candidate{best})
	if err := cmp.Or(err, best.Err); err != nil {
		return err
	}
	at, row := 0, new(HeldOutRow)
	return c.data.Scan(ctx, func(b *dataset.Batch) error {
		for i, class := range b.Class {
			row.Number, row.Actual, row.Predicted = b.Number(i), c.Classes[class], c.Classes[predicted[at]]
			row.Posteriors, row.Kept, row.KeptNames = posteriors.Row(at), row.Kept[:0], b.KeptNames
			for _, column := range b.Kept {
				row.Kept = append(row.Kept, column[i])
			}
			if err := visit(row); err != nil {
				return err
			}
			at++
		}
		return nil
	})
}
