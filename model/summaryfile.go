package model

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model/internal/matrixfile"
	"github.com/discern/discern/stats"
)

var momentsFormat = matrixfile.Format{Name: "discern-moments", Version: 2}

type momentsHeader struct {
	HoldsRows bool            `json:"holds_rows"`
	Withheld  []string        `json:"withheld,omitempty"`
	Gaps      []int           `json:"gaps,omitempty"`
	Table     *dataset.Report `json:"table"`
	Classes   []classTotals   `json:"classes"`
}

type classTotals struct {
	Count  int64   `json:"count"`
	Cases  float64 `json:"cases"`
	Size   float64 `json:"size"`
	Weight float64 `json:"weight"`

	SquaredWeights float64 `json:"squared_weights,omitzero"` // in version 1, in place of the cases and the size
}

// classMatrices names the matrices of class k. Only version 1 has rows and weights.
func classMatrices(k int, s *stats.Stored) map[string]**matrix.Dense {
	prefix := fmt.Sprintf("class %d/", k+1)
	return map[string]**matrix.Dense{
		prefix + "mean": &s.Mean, prefix + "scatter": &s.Scatter, prefix + "factor": &s.Factor,
		prefix + "modes": &s.Modes,
		prefix + "rows":  &s.Rows, prefix + "weights": &s.Weights,
	}
}

// Save writes the summary as a moments file: versioned JSON that LoadSummary reads.
// Unless the summary came from WithRows, it writes what WithoutRows returns.
func (s *Summary) Save(w io.Writer) (err error) {
	if !s.withRows || s.report == nil {
		s, err = s.WithoutRows()
		if err != nil {
			return err
		}
	}
	classes, err := s.moments.Store()
	if err != nil {
		return err
	}
	header := momentsHeader{HoldsRows: !s.holdsNoRows, Withheld: s.withheld, Gaps: s.moments.gaps, Table: s.report}
	matrices := map[string]*matrix.Dense{}
	for k, class := range classes {
		header.Classes = append(header.Classes,
			classTotals{Count: class.Count, Cases: class.Cases, Size: class.Size, Weight: class.Weight})
		for name, field := range classMatrices(k, &class) {
			matrices[name] = *field
		}
	}
	return momentsFormat.Write(w, header, matrices)
}

// LoadSummary reads and checks a moments file, which may be gzipped.
func LoadSummary(r io.Reader) (*Summary, error) {
	var header momentsHeader
	matrices, version, err := momentsFormat.Read(r, &header)
	if err != nil {
		return nil, err
	}
	if version == 1 {
		header.upgrade()
	}
	moments, err := header.moments(matrices)
	if err != nil {
		return nil, fmt.Errorf("the moments are damaged: %w", err)
	}
	return &Summary{
		report: header.Table, schema: header.Table.Schema, moments: gapped{moments, header.Gaps},
		holdsNoRows: !header.HoldsRows, withheld: header.Withheld,
	}, nil
}

// upgrade turns a header of version 1 into today's. That version withheld nothing,
// and took weights that sum to more than their rows for counts.
func (h *momentsHeader) upgrade() {
	h.HoldsRows = true
	for k, c := range h.Classes {
		h.Classes[k].Size = max(c.Weight, min(float64(c.Count), c.Weight*(c.Weight/c.SquaredWeights)))
	}
}

func (h *momentsHeader) moments(matrices map[string]*matrix.Dense) (*stats.Moments, error) {
	if h.Table == nil {
		return nil, errors.New("they describe no table")
	}
	if named := len(h.Table.Schema.Classes); named != len(h.Classes) {
		return nil, fmt.Errorf("they name %d classes, and hold %d", named, len(h.Classes))
	}
	if err := checkGaps(h.Table.Schema, h.Gaps); err != nil {
		return nil, err
	}
	classes := make([]stats.Stored, len(h.Classes))
	for k, totals := range h.Classes {
		classes[k] = stats.Stored{Count: totals.Count, Cases: totals.Cases, Size: totals.Size, Weight: totals.Weight}
		for name, field := range classMatrices(k, &classes[k]) {
			*field = matrices[name]
		}
	}
	return stats.FromStored(len(h.Table.Schema.Features())+len(h.Gaps), classes)
}

// checkGaps checks a stored list of the features that have gaps.
func checkGaps(schema *dataset.Schema, gaps []int) error {
	features := schema.Features()
	isText := func(j int) bool { return schema.Inputs[features[j].Input].Categories != nil }
	if !increasing(gaps, len(features)) || slices.ContainsFunc(gaps, isText) {
		return errors.New("the gaps are not increasing positions of numeric inputs")
	}
	return nil
}

// increasing reports whether the positions rise, from 0 on and below a limit.
func increasing(positions []int, limit int) bool {
	last := -1
	for _, j := range positions {
		if j <= last {
			return false
		}
		last = j
	}
	return last < limit
}
