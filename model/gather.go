package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/stats"
)

// A reader makes passes over a table, as [dataset.Source.Read] does.
type reader interface {
	Read(context.Context, dataset.Pass) (*dataset.Report, error)
	Streamed() bool
}

// A partition writes the part that each row of a batch belongs to.
type partition func(b *dataset.Batch, part []int32) error

// gather reads a table and returns the moments of each part, in the order of the
// report's schema. newPartition is called whenever the reading starts, or starts
// again; it may be nil if there is one part.
func gather(
	ctx context.Context, data reader, parts int, newPartition func() partition,
) (*dataset.Report, []*stats.Moments, error) {
	g := &gathering{parts: parts, newPartition: newPartition, cautious: !data.Streamed()}
	report, err := g.read(ctx, data)
	if errors.Is(err, errLarge) {
		g.cautious = false
		err = checkSize(ctx, data)
		if err == nil {
			report, err = g.read(ctx, data)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	moments := make([]*stats.Moments, parts)
	for part := range moments {
		order := dataset.Order{Features: report.Order.Features}
		for _, k := range report.Order.Classes {
			order.Classes = append(order.Classes, max(-1, k*parts+part))
		}
		moments[part] = inOrder(g.moments, order)
	}
	return report, moments, nil
}

// inOrder returns the classes and features that an order lists, even if those are none.
func inOrder(moments *stats.Moments, o dataset.Order) *stats.Moments {
	return moments.Select(append([]int{}, o.Classes...), append([]int{}, o.Features...))
}

// A gathering is the state of gather.
type gathering struct {
	parts        int
	newPartition func() partition
	cautious     bool // whether to stop with errLarge past largeBytes

	moments   *stats.Moments // with a class for each pair of a class and a part
	partition partition
	pairs     []int32 // of the batch's rows
	finite    bool    // whether all of the batch's values were seen to be
}

func (g *gathering) read(ctx context.Context, data reader) (*dataset.Report, error) {
	g.restart()
	return data.Read(ctx, dataset.Pass{Visit: g.add, Restart: g.restart, Finite: func() bool { return g.finite }})
}

func (g *gathering) restart() {
	g.moments = new(stats.Moments)
	if g.newPartition != nil {
		g.partition = g.newPartition()
	}
}

func (g *gathering) add(b *dataset.Batch) (err error) {
	if g.cautious && g.moments.Bytes() > largeBytes {
		return errLarge
	}
	classes := b.Class
	if g.partition != nil {
		g.pairs = slices.Grow(g.pairs[:0], len(classes))[:len(classes)]
		if err := g.partition(b, g.pairs); err != nil {
			return err
		}
		for i, k := range classes {
			g.pairs[i] += k * int32(g.parts)
		}
		classes = g.pairs
	}
	g.finite, err = g.moments.AddCases(b.Values, classes, b.Weight, b.Count)
	return err
}

// largeBytes is the size of moments past which the table is measured before any
// more memory is taken.
const largeBytes = 120e6

var errLarge = errors.New("the moments are large")

// checkSize counts the table's rows, keeping none, and refuses a table that is
// too large. Once that is certain it counts on only so far, to answer quickly.
func checkSize(ctx context.Context, data reader) error {
	const mostValues = 1e9
	var counts []int64
	var tooLarge error
	values := 0.0
	visit := func(b *dataset.Batch) error {
		for _, k := range b.Class {
			counts = append(counts, make([]int64, max(0, int(k)+1-len(counts)))...)
			counts[k]++
		}
		values += float64(len(b.Class)) * float64(b.Values.Cols())
		tooLarge = stats.CheckSize(counts, b.Values.Cols())
		if tooLarge != nil && values > mostValues {
			return fmt.Errorf("%w (and there are more rows than those)", tooLarge)
		}
		return nil
	}
	_, err := data.Read(ctx, dataset.Pass{Visit: visit, Restart: func() { counts, values = nil, 0 }})
	return cmp.Or(err, tooLarge)
}
