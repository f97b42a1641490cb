// Package gather reads a table into moments, whole or in parts.
package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/stats"
)

// A Table can be scanned as a [dataset.Source] can.
type Table interface {
	ScanVouched(ctx context.Context, visit func(*dataset.Batch) error, finite func() bool) (*dataset.Report, error)
	Streamed() bool
}

// A Splitter writes the part that each row of a batch belongs to.
type Splitter func(b *dataset.Batch, part []int32) error

// Moments reads the table and returns the moments of each part, in the order of
// the report's schema. newSplitter is called whenever the reading starts, or
// starts again; it may be nil if there is one part.
func Moments(ctx context.Context, data Table, parts int, newSplitter func() Splitter) (*dataset.Report, []*stats.Moments, error) {
	cautious := !data.Streamed()
	for {
		cells, report, err := scan(ctx, data, parts, newSplitter, cautious)
		if errors.Is(err, errLarge) {
			if err = checkSize(ctx, data); err == nil {
				cautious = false
				continue
			}
		}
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

// scan returns moments with one class for each pair of a class and a part. If
// cautious, it gives up with errLarge when they pass largeBytes.
func scan(ctx context.Context, data Table, parts int, newSplitter func() Splitter, cautious bool) (*stats.Moments, *dataset.Report, error) {
	var (
		cells  stats.Moments
		split  Splitter
		room   []int32
		finite bool
	)
	if newSplitter != nil {
		split = newSplitter()
	}
	report, err := data.ScanVouched(ctx, func(b *dataset.Batch) (err error) {
		if cautious && cells.Bytes() > largeBytes {
			return errLarge
		}
		if split == nil {
			finite, err = cells.AddCases(b.Values, b.Class, b.Weight, b.Count)
			return err
		}
		room = slices.Grow(room[:0], len(b.Class))[:len(b.Class)]
		if err := split(b, room); err != nil {
			return err
		}
		for i, k := range b.Class {
			room[i] += k * int32(parts)
		}
		finite, err = cells.AddCases(b.Values, room, b.Weight, b.Count)
		return err
	}, func() bool { return finite })
	return &cells, report, err
}

// largeBytes is the size of moments past which the table is measured before any
// more memory is taken.
const largeBytes = 120e6

var errLarge = errors.New("the moments are large")

// checkSize counts the table's rows, keeping none, and refuses a table that is
// too large. Once that is certain it counts on only so far, to answer quickly.
func checkSize(ctx context.Context, data Table) error {
	const patience = 1e9 // values
	var counts []int64
	var verdict error
	values := 0.0
	_, err := data.ScanVouched(ctx, func(b *dataset.Batch) error {
		for _, k := range b.Class {
			counts = append(counts, make([]int64, max(0, int(k)+1-len(counts)))...)
			counts[k]++
		}
		values += float64(len(b.Class)) * float64(b.Values.Cols())
		if verdict = stats.CheckSize(counts, b.Values.Cols()); verdict != nil && values > patience {
			return fmt.Errorf("%w (and there are more rows than those)", verdict)
		}
		return nil
	}, nil)
	return cmp.Or(err, verdict)
}
