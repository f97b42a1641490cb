package model

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/phrase"
)

// ParsePriors reads "yes=0.2,no=0.8", or "equal", for WithPriors. A label may
// itself hold commas and equals signs.
func (m *Model) ParsePriors(text string) (map[string]float64, error) {
	priors := map[string]float64{}
	if strings.EqualFold(strings.TrimSpace(text), "equal") {
		for _, class := range m.schema.Classes {
			priors[class] = 1
		}
		return priors, nil
	}
	start, end := 0, 0 // of the entry being read
	for piece := range strings.SplitSeq(text, ",") {
		end += len(piece) + 1
		sign := strings.LastIndex(piece, "=")
		prior, err := strconv.ParseFloat(strings.TrimSpace(piece[sign+1:]), 64)
		if sign < 0 || err != nil {
			continue // The comma is part of a label.
		}
		label := strings.TrimSpace(text[start : end-1-len(piece)+sign])
		if _, twice := priors[label]; twice {
			return nil, fmt.Errorf("priors: class %s is given twice", phrase.Quote(label))
		}
		priors[label], start = prior, end
	}
	if start < len(text) || len(priors) == 0 {
		return nil, fmt.Errorf("priors: cannot read %s; write them by name, as in yes=0.2,no=0.8, or write equal", phrase.Quote(text[start:]))
	}
	return priors, nil
}

// ReadCosts reads a cost matrix for WithCosts. The file is a table whose header
// names the predicted classes, and whose first column names the true ones:
//
//	true,no,yes
//	no,0,1
//	yes,10,0
func (m *Model) ReadCosts(ctx context.Context, path string) (map[string]map[string]float64, error) {
	data, err := dataset.Open(path, dataset.Options{Label: "1", Header: dataset.HeaderYes, Schema: numericSchema(m.schema.Classes, m.schema.Classes)})
	if err != nil {
		return nil, fmt.Errorf("costs: %w", err)
	}
	costs := map[string]map[string]float64{}
	_, err = data.Scan(ctx, func(b *dataset.Batch) error {
		for i, label := range b.Label {
			if costs[label] != nil {
				return fmt.Errorf("class %s has two rows", phrase.Quote(label))
			}
			costs[label] = map[string]float64{}
			for k, class := range m.schema.Classes {
				costs[label][class] = b.Values.At(i, k)
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("costs: %w", err)
	}
	return costs, nil
}
