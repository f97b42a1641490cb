package dataset

import (
	"context"

	"github.com/discern/discern/internal/note"
)

// ScanLabelled scans rows under a model's schema, to score the model on them, and returns
// the notes on reading them. It fails if they have no labels.
func ScanLabelled(ctx context.Context, rows Rows, schema *Schema, visit func(*Batch) error) ([]Note, error) {
	data, err := From(ctx, rows)
	if err != nil {
		return nil, err
	}
	data, err = data.Under(schema)
	if err != nil {
		return nil, err
	}
	report, err := data.Read(ctx, Pass{Visit: func(b *Batch) error {
		if b.Label == nil {
			return note.Errorf("the data has no label column; name one with Options.Label, or give a file of labels")
		}
		return visit(b)
	}})
	if err != nil {
		return nil, err
	}
	return report.Notes(), nil
}
