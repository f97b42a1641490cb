package model

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/fingerprint"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// heldOut cross-validates and calibrates specs, which differ only in their amounts, on a sample of the rows,
// which it uses up. Canonical folds, of rows that have no groups, depend neither on the rows' order nor on the
// columns' order and units. They also keep a row's copies together, which would otherwise favour too little smoothing.
func (t *training) heldOut(
	ctx context.Context, specs []Spec, sample *dataset.Batch, plan Plan, canonical bool,
) (*Table, []*Candidate, error) {
	p, err := specs[0].pipeline()
	if err != nil {
		return nil, nil, err
	}
	canonical = canonical && sample.Group == nil
	for i := 0; canonical && i < len(sample.Class); i++ {
		sample.Group = append(sample.Group, fingerprint.Row(sample.Class[i], sample.Values.Row(i)))
	}
	spanned := p.Select == 0 && p.Prepare == "" && !p.rule().Columnwise && isVeryWide(sample)
	if spanned {
		t, sample, err = t.inSpan(ctx, sample)
		if err != nil {
			return nil, nil, err
		}
	}
	if canonical {
		sample = byDistance(sample, spanned)
	}
	folds, err := t.foldsOf(ctx, sample, plan)
	if err != nil {
		return nil, nil, err
	}
	candidates := make([]*Candidate, len(specs))
	for i, spec := range specs {
		candidates[i] = &Candidate{Spec: spec}
	}
	table, err := folds.Calibrate(ctx, plan, candidates)
	return table, candidates, err
}

// byDistance sorts grouped rows by their distance from the centre, in standardised columns.
func byDistance(b *dataset.Batch, standardised bool) *dataset.Batch {
	distances, order, values := make([]float64, len(b.Class)), seq.UpTo(len(b.Class)), b.Values
	if !standardised {
		values = values.Clone()
		standardise(values, b.Weight)
	}
	matrix.RowSquares(distances, values)
	slices.SortStableFunc(order,
		func(i, j int) int { return cmp.Compare(float32(distances[i]), float32(distances[j])) })

	out := &dataset.Batch{Values: b.Values.Select(order, nil), Class: seq.Pick(b.Class, order)}
	out.Weight, out.Group = seq.Pick(b.Weight, order), seq.Pick(b.Group, order)
	if b.Count != nil {
		out.Count = seq.Pick(b.Count, order)
	}
	return out
}

// standardise puts each column's mean at 0, and its variance at 1 unless it has none.
func standardise(rows *matrix.Dense, weights []float64) {
	const strip = 256 // columns that stay in cache
	shares := rowMatrix(weights).Clone()
	shares.Scale(1 / kernel.Sum(weights))
	parallel.Ranges(rows.Cols(), strip, func(lo, hi int) {
		x, scale := rows.View(0, lo, rows.Rows(), hi-lo), make([]float64, hi-lo)
		matrix.Standardize(x, x, nil, slices.Clone(x.Row(0)), nil) // A constant column is then exactly 0.
		matrix.Standardize(x, x, nil, matrix.Mul(shares, x).Row(0), nil)
		for i, share := range shares.Row(0) {
			for j, value := range x.Row(i) {
				scale[j] += share * value * value
			}
		}
		for j, variance := range scale {
			if variance > 0 {
				scale[j] = 1 / math.Sqrt(variance)
			}
		}
		x.ScaleCols(scale)
	})
}

// isVeryWide reports whether rescaling so many columns in every fold would cost far more than a fit.
func isVeryWide(sample *dataset.Batch) bool {
	rows, columns := sample.Values.Rows(), sample.Values.Cols()
	return columns > 4*rows && rows*columns >= 500_000
}

// inSpan returns a sample's coordinates in an orthonormal basis of its standardised rows, and a
// training that takes those as they are. Shrinking toward the identity means the same there.
// The columns are scaled once, in place, by their total deviations, which owe nothing to the labels.
func (t *training) inSpan(ctx context.Context, sample *dataset.Batch) (*training, *dataset.Batch, error) {
	products := matrix.New(len(sample.Class), len(sample.Class))
	standardise(sample.Values, sample.Weight)
	matrix.RankUpdate(products, 1, sample.Values, matrix.Plain, 0)
	out := *sample
	out.Values, _ = matrix.FactorPivoted(products, 1e-13*products.Trace()/float64(products.Rows()))

	schema := &dataset.Schema{Classes: t.table.schema.Classes}
	for j := range out.Values.Cols() {
		schema.Inputs = append(schema.Inputs, dataset.Input{Name: strconv.Itoa(j)})
	}
	moments, err := scanOf(&out).moments(ctx, len(schema.Classes))
	if err != nil {
		return nil, nil, err
	}
	return newTraining(layout{schema: schema, scaled: true}, moments, scanOf(&out)), &out, nil
}
