package model

import (
	"context"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/stats"
)

// A placedScan replays rows, with the fold of each.
type placedScan func(ctx context.Context, visit func(*dataset.Batch, []crossval.Place) error) error

func (f *Folds) placed(plan Plan, repeat int) placedScan {
	return func(ctx context.Context, visit func(*dataset.Batch, []crossval.Place) error) error {
		var places []crossval.Place
		splitter := f.splitter(plan, repeat)
		return f.rows(ctx, func(b *dataset.Batch) error {
			places = splitter.Split(places, b.Class, b.Group)
			return visit(b, places)
		})
	}
}

// outside replays the rows that are not in a fold.
func (rows placedScan) outside(fold int) scan {
	return func(ctx context.Context, visit func(*dataset.Batch) error) error {
		return rows(ctx, func(b *dataset.Batch, places []crossval.Place) error {
			rest := *b
			rest.Class = slices.Clone(b.Class)
			for i, place := range places {
				if int(place.Fold) == fold {
					rest.Class[i] = -1
				}
			}
			return visit(&rest)
		})
	}
}

// A foldVisitor is given the moments of the rows outside a fold.
type foldVisitor func(fold int, training *stats.Moments) error

// eachFold visits the folds that have rows.
func (f *Folds) eachFold(ctx context.Context, plan Plan, repeat int, visit foldVisitor) error {
	gathered := repeat == 0 && plan.Folds == f.plan.Folds && plan.Split == f.plan.Split && plan.Seed == f.plan.Seed
	if parts := f.first; parts != nil && gathered {
		f.first = nil
		return leaveEachOut(new(stats.Moments), parts, 0, visit)
	}
	folds, size := f.Count(plan), window(f.total.Rows(), f.total.Len(), f.total.Columns())
	for lo := 0; lo < folds; lo += size {
		hi := min(lo+size, folds)
		g := newGathering(hi-lo+1, byFold(f.splitter(plan, repeat), lo, hi))
		all, err := g.gather(ctx, f.rows, f.total.Columns(), f.total.Len())
		if err != nil {
			return err
		}
		parts := momentsOf(all)
		if err := leaveEachOut(compacted(parts)[hi-lo], parts[:hi-lo], lo, visit); err != nil {
			return err
		}
	}
	return nil
}

// leaveEachOut visits outside plus all parts but one, for each part in turn. By
// halving, it needs few merges and never subtracts.
func leaveEachOut(outside *stats.Moments, parts []*stats.Moments, first int, visit foldVisitor) error {
	if !slices.ContainsFunc(parts, func(part *stats.Moments) bool { return part.Rows() > 0 }) {
		return nil
	}
	if len(parts) == 1 {
		return visit(first, outside)
	}
	half := len(parts) / 2
	halves := [2][]*stats.Moments{parts[:half], parts[half:]}
	for side, own := range halves {
		others, err := merged(append([]*stats.Moments{outside}, halves[1-side]...)...)
		if err != nil {
			return err
		}
		if err := leaveEachOut(others, own, first+side*half, visit); err != nil {
			return err
		}
	}
	return nil
}
