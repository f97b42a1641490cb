package model

import (
	"context"
	"math"
	"math/rand/v2"
	"sort"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// A scan replays training rows. It leaves a row out by giving it a negative class.
type scan func(ctx context.Context, visit func(*dataset.Batch) error) error

// scanOf returns the scan of rows that are in memory.
func scanOf(b *dataset.Batch) scan {
	return func(_ context.Context, visit func(*dataset.Batch) error) error { return visit(b) }
}

// A rewrite makes new rows in dst, which starts as zero.
type rewrite func(dst, rows *matrix.Dense)

// visitRewritten visits a batch's rows, some at a time, as rewritten to a new width.
func visitRewritten(b *dataset.Batch, width int, change rewrite, visit func(*dataset.Batch) error) error {
	var room kernel.Loan
	defer room.Release()
	size := max(32, (1<<19)/width)
	for lo := 0; lo < len(b.Class); lo += size {
		part := b.Slice(lo, min(lo+size, len(b.Class)))
		count, rows := len(part.Class), part.Values
		values := room.Values(count * width)
		part.Values = matrix.FromSlice(count, width, values)
		parallel.Ranges(count, max(1, cachedValues/width), func(lo, hi int) {
			clear(values[lo*width : hi*width])
			change(part.Values.View(lo, 0, hi-lo, width), rows.View(lo, 0, hi-lo, rows.Cols()))
		})
		if err := visit(part); err != nil {
			return err
		}
	}
	return nil
}

// rewritten returns the scan of the rows as rewritten. Incomplete says whether they may then hold NaN.
func (s scan) rewritten(width int, incomplete bool, change rewrite) scan {
	return func(ctx context.Context, visit func(*dataset.Batch) error) error {

		return s(ctx, func(b *dataset.Batch) error {
			return visitRewritten(b, width, change, func(part *dataset.Batch) error {
				part.Incomplete = incomplete
				return visit(part)
			})
		})
	}
}

// moments sums up finite rows, with room for so many classes.
func (s scan) moments(ctx context.Context, classes int) (*stats.Moments, error) {
	m := new(stats.Moments)
	err := s(ctx, func(b *dataset.Batch) error {
		_, err := m.AddCases(b.Values, b.Class, b.Weight, b.Count)
		return err
	})
	return m.Select(seq.UpTo(classes), nil), err
}

// quotas returns how many rows of each class go into a sample of at most so many: the same share
// of each, but no fewer than a quarter of an even split would give.
func quotas(m *stats.Moments, most int) []int64 {
	wanted, floor := make([]int64, m.Len()), int64(max(1, most/4/m.Len()))
	take := func(rate float64) (total int64) {
		for k := range wanted {
			wanted[k] = min(m.Count(k), max(floor, int64(rate*float64(m.Count(k)))))
			total += wanted[k]
		}
		return total
	}
	const steps = 1 << 30
	tooMany := sort.Search(steps+1, func(step int) bool { return take(float64(step)/steps) > int64(most) })
	take(float64(tooMany-1) / steps)
	return wanted
}

// sample copies all the rows or, if there are more, at most so many, in their order. It
// takes their moments. Each class gets its share, except that a rare one gets more, and
// the weights are scaled so that each class keeps its own.
func (s scan) sample(ctx context.Context, m *stats.Moments, most int, seed uint64) (*dataset.Batch, error) {
	left, wanted, factors := make([]int64, m.Len()), quotas(m, most), make([]float64, m.Len())
	count := 0
	for k := range left {
		left[k] = m.Count(k)
		factors[k] = float64(left[k]) / math.Max(1, float64(wanted[k]))
		count += int(wanted[k])
	}
	random, out := rand.New(rand.NewPCG(seed, 0)), &dataset.Batch{Values: matrix.New(count, m.Columns())}
	var chosen []int32
	err := s(ctx, func(b *dataset.Batch) error {
		chosen = chosen[:0]
		for i, k := range b.Class {
			if k < 0 || left[k] == 0 {
				continue
			}
			left[k]--
			if wanted[k] <= left[k] && random.Int64N(left[k]+1) >= wanted[k] {
				continue
			}
			wanted[k]--
			chosen = append(chosen, int32(i))
			out.Class = append(out.Class, k)
			out.Weight = append(out.Weight, b.WeightOf(i)*factors[k])
			if b.Count != nil {
				out.Count = append(out.Count, b.Count[i])
			}
			if b.Group != nil {
				out.Group = append(out.Group, b.Group[i])
			}
		}
		first := len(out.Class) - len(chosen)
		parallel.Ranges(len(chosen), 1+(1<<17)/m.Columns(), func(lo, hi int) {
			for at, i := range chosen[lo:hi] {
				copy(out.Values.Row(first+lo+at), b.Values.Row(int(i)))
			}
		})
		return nil
	})
	out.Values = out.Values.View(0, 0, len(out.Class), m.Columns())
	return out, err
}
