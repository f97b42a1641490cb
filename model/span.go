package model

import (
	"context"
	"strconv"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
)

// isVeryWide reports whether rescaling so many columns in every fold would cost far more than a fit.
func isVeryWide(sample *dataset.Batch) bool {
	rows, columns := sample.Values.Rows(), sample.Values.Cols()
	return columns > 4*rows && rows*columns >= 500_000
}

// inSpan returns a sample's coordinates in an orthonormal basis of its standardised rows, and a
// training that takes those as they are. Shrinking toward the identity means the same there.
// The columns are scaled once, by their total deviations, which owe nothing to the labels.
func (t *training) inSpan(ctx context.Context, sample *dataset.Batch) (*training, *dataset.Batch, error) {
	products := matrix.New(len(sample.Class), len(sample.Class))
	matrix.RankUpdate(products, 1, standardised(sample), matrix.Plain, 0)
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
