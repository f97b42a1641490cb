package cli

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/phrase"
)

// readCosts reads a table whose header names the predicted classes, and whose first
// column names the true ones:
//
//	true,no,yes
//	no,0,1
//	yes,10,0
func readCosts(ctx context.Context, path string, stdin io.Reader) (map[string]map[string]float64, error) {
	header, rows, err := dataset.ReadRecords(ctx, path, dataset.Options{Stdin: stdin})
	if err != nil {
		return nil, err
	}
	if len(header) < 2 {
		return nil, fmt.Errorf("%s: want a row for each true class, and a column for each predicted one", path)
	}
	costs := map[string]map[string]float64{}
	for _, row := range rows {
		truth := row[0]
		if costs[truth] != nil {
			return nil, fmt.Errorf("%s: class %s has two rows", path, phrase.Quote(truth))
		}
		costs[truth] = map[string]float64{}
		for j, predicted := range header[1:] {
			if _, twice := costs[truth][predicted]; twice {
				return nil, fmt.Errorf("%s: class %s has two columns", path, phrase.Quote(predicted))
			}
			costs[truth][predicted], err = strconv.ParseFloat(row[j+1], 64)
			if err != nil {
				return nil, fmt.Errorf("%s: row %s, column %s: %s is not a finite number",
					path, phrase.Quote(truth), phrase.Quote(predicted), phrase.Quote(row[j+1]))
			}
		}
	}
	return costs, nil
}

func isEqual(priors string) bool { return strings.EqualFold(strings.TrimSpace(priors), "equal") }

// parsePriors reads "yes=0.2,no=0.8" for WithPriors. A label may
// itself hold commas and equals signs.
func parsePriors(text string) (map[string]float64, error) {
	priors := map[string]float64{}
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
		return nil, fmt.Errorf("priors: cannot read %s; write them by name, as in yes=0.2,no=0.8, or write equal",
			phrase.Quote(text[start:]))
	}
	return priors, nil
}
