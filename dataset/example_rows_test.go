package dataset_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
)

// simulation makes its rows as they are needed, so it never holds more than one batch.
type simulation struct{ batches int }

func (simulation) Schema(context.Context) (*dataset.Schema, error) {
	return &dataset.Schema{
		Inputs:  []dataset.Input{{Name: "pulse"}, {Name: "shift", Categories: []string{"day", "night"}}},
		Classes: []string{"calm", "stressed"},
	}, nil
}

func (s simulation) Scan(_ context.Context, visit func(*dataset.Batch) error) error {
	random := rand.New(rand.NewPCG(1, 2)) // Each scan must give the same rows.
	batch := &dataset.Batch{Values: matrix.New(100, 3), Class: make([]int32, 100)}
	for range s.batches {
		for i := range batch.Class {
			batch.Class[i] = random.Int32N(2)
			row := batch.Values.Row(i)
			clear(row)
			row[0] = 70 + 15*float64(batch.Class[i]) + 8*random.NormFloat64()
			row[1+random.IntN(2)] = 1 // the indicator of the day shift, or of the night shift
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	return nil
}

func ExampleRows() {
	ctx := context.Background()
	source, err := dataset.From(ctx, simulation{batches: 5})
	if err != nil {
		log.Fatal(err)
	}
	report, err := source.Read(ctx, dataset.Pass{Visit: discard})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Rows, report.Schema.Classes)
	for _, feature := range report.Schema.Features() {
		fmt.Println(feature.Name)
	}
	// Output:
	// 500 [calm stressed]
	// pulse
	// shift=day
	// shift=night
}
