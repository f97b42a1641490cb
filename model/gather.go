package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/stats"
)

// A partition writes the part that each row of a batch belongs to.
type partition func(b *dataset.Batch, part []int32) error

// A gathering sums up rows into the moments of some parts.
type gathering struct {
	parts     int
	partition partition // nil if there is one part

	variancesSuffice bool

	moments *stats.Moments // with a class for each pair of a class and a part
	coder   gapCoder
	pairs   []int32 // of the batch's rows
	finite  bool    // whether all its values were seen to be
}

func newGathering(parts int, partition partition) *gathering {
	return &gathering{parts: parts, partition: partition, moments: new(stats.Moments)}
}

func (g *gathering) add(b *dataset.Batch) error {
	if g.variancesSuffice {
		if err := g.leaveOutCovariances(b); err != nil {
			return err
		}
	}
	refills := g.coder.observe(b)
	if g.coder.gapped == 0 {
		return g.addFinite(b)
	}
	known := g.moments.Columns() // An indicator that is new has no rows to mend.
	g.moments = g.moments.Refilled(slices.DeleteFunc(refills,
		func(r stats.Refill) bool { return r.Indicator >= known }))
	return visitRewritten(b, g.coder.columns, g.coder.code, g.addFinite)
}

func (g *gathering) addFinite(b *dataset.Batch) (err error) {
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

// finish returns each part's moments, given where their features and classes were in the batches.
func (g *gathering) finish(order dataset.Order) []gapped {
	all, parts := g.coder.finish(g.moments), make([]gapped, g.parts)
	for part := range parts {
		own := dataset.Order{Features: order.Features}
		for _, k := range order.Classes {
			own.Classes = append(own.Classes, max(-1, k*g.parts+part))
		}
		parts[part] = all.inOrder(own)
	}
	return parts
}

// gather replays rows that are like the given moments', and returns the moments of each part.
func (g *gathering) gather(ctx context.Context, rows scan, features, classes int) ([]gapped, error) {
	if err := rows(ctx, g.add); err != nil {
		return nil, err
	}
	return g.finish(dataset.Order{Features: seq.UpTo(features), Classes: seq.UpTo(classes)}), nil
}

// A firstPass learns a table's schema while it gathers.
type firstPass struct {
	*gathering
	sample reservoir // in which to look for wild values
	report *dataset.Report
}

// readFirst makes the first pass. It calls start whenever the reading starts, or starts again.
func readFirst(ctx context.Context, data *dataset.Source, start func() *gathering) (*firstPass, error) {
	p, cautious := new(firstPass), !data.Streamed()
	pass := dataset.Pass{
		Restart: func() { *p = firstPass{gathering: start()} },
		Finite:  func() bool { return p.finite },
		Visit: func(b *dataset.Batch) error {
			if cautious && p.moments.Bytes() > largeBytes {
				return errLarge
			}
			p.sample.add(b)
			return p.add(b)
		},
	}
	pass.Restart()
	report, err := data.Read(ctx, pass)
	if errors.Is(err, errLarge) {
		if err := checkSize(ctx, data); err != nil {
			return nil, err
		}
		cautious = false
		pass.Restart()
		report, err = data.Read(ctx, pass)
	}
	p.report = report
	return p, err
}

// largeBytes is the size of moments past which the table is measured before any
// more memory is taken.
const largeBytes = 120e6

var errLarge = errors.New("the moments are large")

// checkSize counts the table's rows, keeping none, and refuses a table that is
// too large. Once that is certain it counts on only so far, to answer quickly.
func checkSize(ctx context.Context, data *dataset.Source) error {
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
