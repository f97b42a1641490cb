package model

import (
	"encoding/json/v2"
	"fmt"
	"io"

	"github.com/discern/discern/internal/envelope"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// knownRows is the size of the sample that stands for known Gaussians: so large
// that the rule for degenerate data finds no class small.
const knownRows = 1e12

// Known returns the summary of classes whose means and covariances are known
// exactly. Its inputs are named x1, x2, … and its classes 1, 2, …. If rows is
// not nil, it serves the classifiers that need rows.
func Known(classes *stats.Classes, rows RowSource) *Summary {
	schema := numericSchema(numbered("x", classes.Dim()), numbered("", classes.Len()))
	return &Summary{schema: schema, moments: classes.Moments(knownRows), rows: rows}
}

// ReadGaussians reads JSON with the keys "shares", "means" and "covariances",
// each a list with an entry for each class. Other keys are refused.
func ReadGaussians(r io.Reader) (*stats.Classes, error) {
	var file struct {
		Shares      []float64
		Means       [][]float64
		Covariances [][][]float64
	}
	text, err := envelope.Text(r)
	if err == nil {
		err = json.UnmarshalRead(text, &file, envelope.NoNulls, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true))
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
