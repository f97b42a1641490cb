package model

import (
	"errors"
	"fmt"
	"io"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/envelope"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

var momentsFormat = envelope.Format{Name: "discern-moments", Version: 1}

type momentsHeader struct {
	HoldsRows bool            `json:"holds_rows"`
	Table     *dataset.Report `json:"table"`
	Classes   []classTotals   `json:"classes"`
}

type classTotals struct {
	Count          int64   `json:"count"`
	Weight         float64 `json:"weight"`
	SquaredWeights float64 `json:"squared_weights"`
}

// classMatrices names the matrices of class k.
func classMatrices(k int, s *stats.Stored) map[string]**matrix.Dense {
	prefix := fmt.Sprintf("class %d/", k+1)
	return map[string]**matrix.Dense{prefix + "mean": &s.Mean, prefix + "scatter": &s.Scatter, prefix + "rows": &s.Rows, prefix + "weights": &s.Weights}
}

// HoldsRows reports whether Save writes the rows themselves, as it must when
// there are fewer of them than columns.
func (s *Summary) HoldsRows() bool { return s.moments.Rows() > 0 && s.moments.Wide() }

// Save writes the summary as a moments file: versioned JSON that LoadSummary
// reads.
func (s *Summary) Save(w io.Writer) error {
	if s.report == nil {
		return errNoTable
	}
	classes, err := s.moments.Store()
	if err != nil {
		return err
	}
	header := momentsHeader{HoldsRows: s.HoldsRows(), Table: s.report}
	matrices := map[string]*matrix.Dense{}
	for k, class := range classes {
		header.Classes = append(header.Classes, classTotals{class.Count, class.Weight, class.SquaredWeights})
		for name, field := range classMatrices(k, &class) {
			matrices[name] = *field
		}
	}
	return momentsFormat.Write(w, header, matrices)
}

// LoadSummary reads and checks a moments file.
func LoadSummary(r io.Reader) (*Summary, error) {
	var header momentsHeader
	matrices, _, err := momentsFormat.Read(r, &header)
	if err != nil {
		return nil, err
	}
	moments, err := header.moments(matrices)
	if err != nil {
		return nil, fmt.Errorf("the moments are damaged: %w", err)
	}
	return &Summary{report: header.Table, schema: header.Table.Schema, moments: moments}, nil
}

func (h *momentsHeader) moments(matrices map[string]*matrix.Dense) (*stats.Moments, error) {
	if h.Table == nil {
		return nil, errors.New("they describe no table")
	}
	if named := len(h.Table.Schema.Classes); named != len(h.Classes) {
		return nil, fmt.Errorf("they name %d classes, and hold %d", named, len(h.Classes))
	}
	classes := make([]stats.Stored, len(h.Classes))
	for k, totals := range h.Classes {
		classes[k] = stats.Stored{Count: totals.Count, Weight: totals.Weight, SquaredWeights: totals.SquaredWeights}
		for name, field := range classMatrices(k, &classes[k]) {
			*field = matrices[name]
		}
	}
	return stats.Restore(len(h.Table.Schema.Features()), classes)
}
