package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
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

// HeldOutRows visits each row in order, with the recommendation's answer in the first repeat. If the
// comparison took a sample, it cross-validates on all the rows. The row is valid until visit returns.
func (c *Comparison) HeldOutRows(ctx context.Context, visit func(*HeldOutRow) error) error {
	whole := c.folds.Summary().Moments()
	if c.data.Counted() {
		return errors.New("a row with a count is held out case by case, so it has no one held-out answer")
	}
	if values := whole.Rows() * int64(whole.Columns()+len(c.Classes)); values > maxHeldValues {
		return fmt.Errorf("%w: held-out answers need its %d values in memory, and the limit is %d",
			stats.ErrTooLarge, values, maxHeldValues)
	}
	posteriors, predicted := matrix.New(int(whole.Rows()), len(c.Classes)), make([]int, whole.Rows())
	if c.Sampled == 0 && c.Best.Calibrate {
		c.members[0].Table().First(1).Each(c.members, func(a *crossval.Answer) {
			predicted[a.Row] = a.Predicted
			total := 0.0 // It is 1 only to the seven digits that were kept.
			for _, p := range a.Posteriors {
				total += p
			}
			matrix.Axpy(1/total, a.Posteriors, posteriors.Row(a.Row))
		})
	} else if err := c.answerAll(ctx, posteriors, predicted); err != nil {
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

// answerAll cross-validates the recommendation once, on all the rows.
func (c *Comparison) answerAll(ctx context.Context, posteriors *matrix.Dense, predicted []int) (err error) {
	folds, plan := c.folds, c.asked
	plan.Repeats = 1
	if c.Sampled > 0 {
		folds, err = folds.Sample(ctx, len(predicted), plan)
		if err != nil {
			return err
		}
	}
	best := &model.Candidate{Spec: c.Best.Spec, Posteriors: true, Sink: func(s *model.Scores) {
		for i, place := range s.Places {
			predicted[place.Row] = s.Predicted[i]
			for k := range c.Classes {
				posteriors.Set(int(place.Row), k, math.Exp(s.LogPosteriors[i*len(c.Classes)+k]))
			}
		}
	}}
	err = folds.Validate(ctx, plan, []*model.Candidate{best})
	return cmp.Or(err, best.Err)
}
