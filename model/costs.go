package model

import (
	"context"
	"fmt"
	"os"

	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/table"
)

// ReadCosts reads a cost matrix for [Model.WithCosts]. The file is a table whose
// header names the predicted classes, and whose first column names the true ones:
//
//	true,no,yes
//	no,0,1
//	yes,10,0
func ReadCosts(ctx context.Context, path string) (_ map[string]map[string]float64, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("costs: %w", err)
		}
	}()
	in, err := table.NewInput(path, os.Stdin)
	if err != nil {
		return nil, err
	}
	file, err := table.Open(ctx, in, table.Options{Header: true})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if len(file.Names) < 2 || file.Sparse {
		return nil, table.Errorf(in.Name, 0, "want a row for each true class, and a column for each predicted one")
	}
	modes := make([]table.Mode, len(file.Names))
	modes[0] = table.Text
	costs := map[string]map[string]float64{}
	for b, err := range file.Blocks(modes, 0) {
		for i := 0; err == nil && i < b.Rows; i++ {
			err = addCosts(costs, file.Names[1:], b, i)
		}
		if err != nil {
			return nil, err
		}
	}
	return costs, nil
}

// addCosts adds row i of a block, whose columns after the first are the predicted classes.
func addCosts(costs map[string]map[string]float64, predicted []string, b *table.Block, i int) error {
	truth := b.Word(i, 0).Text
	if costs[truth] != nil {
		return b.Errorf(i, "", "class %s has two rows", phrase.Quote(truth))
	}
	row := make(map[string]float64, len(predicted))
	for j, class := range predicted {
		cost := b.Word(i, j+1)
		if _, twice := row[class]; twice {
			return b.Errorf(i, "", "class %s has two columns", phrase.Quote(class))
		}
		if cost.Kind != table.Number && cost.Kind != table.Missing {
			return b.Errorf(i, "column "+phrase.Quote(class), "%s is not a finite number", phrase.Quote(cost.Text))
		}
		row[class] = cost.Value
	}
	costs[truth] = row
	return nil
}
