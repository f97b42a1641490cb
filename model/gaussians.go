package model

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"strconv"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/input"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model/internal/matrixfile"
	"github.com/discern/discern/stats"
)

// Known returns the summary of classes whose means and covariances are known
// exactly. Its inputs are named x1, x2, … and its classes 1, 2, …. If rows is
// not nil, it serves the classifiers that need rows.
func Known(classes *stats.Classes, rows func(ctx context.Context, visit func(*dataset.Batch) error) error) *Summary {
	schema := &dataset.Schema{Header: true, Fields: classes.Dim()}
	for j := range classes.Dim() {
		schema.Inputs = append(schema.Inputs, dataset.Input{Name: "x" + strconv.Itoa(j+1), Position: j + 1})
	}
	for k := range classes.Len() {
		schema.Classes = append(schema.Classes, strconv.Itoa(k+1))
	}
	return &Summary{schema: schema, known: classes, rows: rows}
}

// ReadGaussians reads JSON with the keys "shares", "means" and "covariances",
// each a list with an entry for each class. Other keys are refused.
func ReadGaussians(r io.Reader) (*stats.Classes, error) {
	var file struct {
		Shares      []float64
		Means       [][]float64
		Covariances [][][]float64
	}
	text, err := input.Text(r)
	if err == nil {
		err = json.UnmarshalRead(text, &file, matrixfile.NoNulls, json.RejectUnknownMembers(true),
			json.MatchCaseInsensitiveNames(true))
	}
	if err != nil {
		return nil, fmt.Errorf("want JSON with shares, means and covariances: %w", err)
	}
	var covariances []*matrix.Dense
	for k, rows := range file.Covariances {
		for _, row := range rows {
			if len(row) != len(rows) {
				return nil, fmt.Errorf("class %d: its covariance is not square", k+1)
			}
		}
		covariances = append(covariances, matrix.FromRows(rows))
	}
	return stats.NewClasses(file.Shares, file.Means, covariances)
}
