package model

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/model/internal/copies"
)

// Sample returns the folds of all the table's rows or, if there are more, of so many from all
// its classes. They are held in memory, and copies of a row share a fold.
func (f *Fitter) Sample(ctx context.Context, most int, plan Plan) (*Folds, error) {
	if f.rows == nil || f.known != nil {
		return nil, cmp.Or(f.noRows, note.Errorf("holding rows out %w", errNeedsRows))
	}
	sample, err := f.sample(ctx, most, plan.Seed)
	if err != nil {
		return nil, err
	}
	folds, err := f.foldsOf(ctx, sample, plan)
	if err != nil {
		return nil, err
	}
	folds.fitter = f
	return folds, nil
}

// Sample is that of the Fitter. The Summary and the decision stay the same.
func (f *Folds) Sample(ctx context.Context, most int, plan Plan) (*Folds, error) {
	out, err := f.fitter.Sample(ctx, most, plan)
	if err != nil {
		return nil, err
	}
	out.whole, out.decision, out.TrialRows = f.whole, f.decision, f.TrialRows
	return out, nil
}

// Subsample returns the folds of at most so many of the rows that are split into these.
func (f *Folds) Subsample(ctx context.Context, most int, plan Plan) (*Folds, error) {
	sample, err := f.rows.sample(ctx, f.total, most, plan.Seed)
	if err != nil {
		return nil, err
	}
	out := *f
	out.plan = plan.Resolved()
	return &out, out.hold(ctx, sample)
}

// foldsOf returns the folds of a sample of the training's rows, which it may give groups.
func (t *training) foldsOf(ctx context.Context, sample *dataset.Batch, plan Plan) (*Folds, error) {
	f := &Folds{TrialRows: TrialRows, table: t.table, plan: plan.Resolved(), total: t.byClass}
	if sample.Group == nil {
		sample.Group, f.copies = copies.Groups(sample, slices.Concat(indicators(t.schema)...))
	}
	return f, f.hold(ctx, sample)
}

// hold makes some rows the ones that are split into folds.
func (f *Folds) hold(ctx context.Context, b *dataset.Batch) (err error) {
	f.held, f.rows, f.rounds = b, scanOf(b), nil
	counted := b.Count != nil && b.Group == nil
	if counted {
		f.total, err = f.rows.moments(ctx, f.total.Len())
	}
	if err == nil {
		err = f.readRows(ctx, counted)
	}
	return cmp.Or(err, f.checkUnits(b.Group != nil))
}

// Held returns the filled rows of a Sample, and what their columns are. Do not change them.
func (f *Folds) Held() (*dataset.Batch, []dataset.Feature) { return f.held, f.table.allFeatures() }

// HeldFitter returns a fitter of a Sample's rows, which is the table's if those are all. Its models take filled rows.
func (f *Folds) HeldFitter() *Fitter {
	if int64(len(f.held.Class)) == f.fitter.moments.Rows() {
		return f.fitter
	}
	return newTraining(f.table, f.total, scanOf(f.held)).fitter()
}

// Grouped reports whether a Sample's rows are held out in groups.
func (f *Folds) Grouped() bool { return f.held != nil && f.held.Group != nil }

// Copies returns how many rows of a Sample repeat an earlier one, if that made groups of them.
func (f *Folds) Copies() int { return f.copies }

// Shuffled returns the folds of a Sample's rows without their weights, and with their labels
// shuffled, unless random is nil. Groups that are each of one class exchange their labels
// whole. In any other group, the labels move only within it.
func (f *Folds) Shuffled(ctx context.Context, random *rand.Rand) (*Folds, error) {
	b, out := *f.held, *f
	b.Class, b.Weight = slices.Clone(b.Class), b.Count
	switch {
	case random == nil:
	case b.Group != nil:
		shuffleGroups(b.Class, b.Group, random)
	case b.Count != nil:
		b = *shuffleCases(&b, random)
	default:
		shuffle(b.Class, random)
	}
	return &out, out.hold(ctx, &b)
}

func shuffle[T any](values []T, random *rand.Rand) {
	random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
}

func shuffleGroups(classes []int32, groups []uint64, random *rand.Rand) {
	var members [][]int
	places := map[uint64]int{}
	for i, group := range groups {
		if _, seen := places[group]; !seen {
			places[group], members = len(members), append(members, nil)
		}
		members[places[group]] = append(members[places[group]], i)
	}
	var pure [][]int
	var labels []int32 // of those
	for _, rows := range members {
		own := seq.Pick(classes, rows)
		if slices.Min(own) == slices.Max(own) {
			pure, labels = append(pure, rows), append(labels, own[0])
			continue
		}
		shuffle(own, random)
		for i, row := range rows {
			classes[row] = own[i]
		}
	}
	shuffle(labels, random)
	for i, rows := range pure {
		for _, row := range rows {
			classes[row] = labels[i]
		}
	}
}

// shuffleCases shuffles the labels of rows with counts, as if each case were a row. Past
// mostPieces cases, it moves them in pieces.
func shuffleCases(b *dataset.Batch, random *rand.Rand) *dataset.Batch {
	var rows []int
	out, size := new(dataset.Batch), pieceSize(kernel.Sum(b.Count))
	for i, left := range b.Count {
		for ; left > 0; left -= size {
			rows = append(rows, i)
			out.Class = append(out.Class, b.Class[i])
			out.Count = append(out.Count, min(left, size))
		}
	}
	shuffle(out.Class, random)
	out.Values, out.Weight = b.Values.Select(rows, nil), out.Count
	return out
}

// Rows returns a copy of all the table's rows as they were read or, if there are more, of so
// many from all its classes.
func (f *Folds) Rows(ctx context.Context, most int, seed uint64) (*dataset.Batch, error) {
	moments := f.whole.moments
	return f.whole.rows.sample(ctx, moments.Select(nil, seq.UpTo(moments.features())), most, seed)
}
