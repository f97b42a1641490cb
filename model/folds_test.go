package model

import (
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
)

func TestFirstPassGathersTheFoldsOfALargeBatch(t *testing.T) {
	const rows, columns = 220_000, 40 // one batch, of more than momentsBudget
	x, labels := matrix.New(rows, columns), make([]int, rows)
	for i := range labels {
		labels[i] = i % 2
	}
	data, err := dataset.FromMatrix(x, labels, dataset.Columns{})
	if err != nil {
		t.Fatal(err)
	}
	if read, err := NewFolds(t.Context(), data, Plan{}); err != nil || len(read.first) != 10 {
		t.Errorf("the folds need a pass of their own; error %v", err)
	}
}
