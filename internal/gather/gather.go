// Package gather reads a table into moments, whole or in parts.
package gather

import (
	"context"
	"errors"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/stats"
)

// A Splitter writes the part that each row of a batch belongs to.
type Splitter func(b *dataset.Batch, part []int32) error

// Moments reads the table and returns the moments of each part, in the order of
// the report's schema. newSplitter is called whenever the reading starts, or
// starts again; it may be nil if there is one part.
func Moments(ctx context.Context, data *dataset.Source, parts int, newSplitter func() Splitter) (*dataset.Report, []*stats.Moments, error) {
	for {
		cells, report, err := scan(ctx, data, parts, newSplitter)
		if errors.Is(err, dataset.ErrRescan) {
			continue
		} else if err != nil {
			return nil, nil, err
		}
		moments := make([]*stats.Moments, parts)
		for part := range moments {
			classes := make([]int, len(report.Order.Classes))
			for i, k := range report.Order.Classes {
				classes[i] = max(-1, k*parts+part)
			}
			moments[part] = cells.Select(classes, append([]int{}, report.Order.Features...))
		}
		return report, moments, nil
	}
}

// scan returns moments with one class for each pair of a class and a part.
func scan(ctx context.Context, data *dataset.Source, parts int, newSplitter func() Splitter) (*stats.Moments, *dataset.Report, error) {
	var (
		cells stats.Moments
		split Splitter
		cell  []int32
	)
	if newSplitter != nil {
		split = newSplitter()
	}
	add := func(b *dataset.Batch, class []int32) error { return cells.Add(b.Values, class, b.Weight) }
	report, err := data.Scan(ctx, func(b *dataset.Batch) error {
		if split == nil {
			return add(b, b.Class)
		}
		cell = slices.Grow(cell[:0], len(b.Class))[:len(b.Class)]
		if err := split(b, cell); err != nil {
			return err
		}
		for i, k := range b.Class {
			cell[i] += k * int32(parts)
		}
		return add(b, cell)
	})
	return &cells, report, err
}
