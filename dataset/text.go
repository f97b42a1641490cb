package dataset

import (
	"cmp"
	"context"
	"slices"

	"github.com/discern/discern/dataset/internal/table"
)

// ReadRecords returns the header and rows of a small file as text, with a point as
// the decimal mark. It is for a table that is not one of features, such as of costs.
func ReadRecords(ctx context.Context, path string, o Options) (header []string, rows [][]string, err error) {
	o.Header = HeaderYes
	in, err := o.input(path)
	if err := cmp.Or(o.Check(), err); err != nil {
		return nil, nil, err
	}
	header, err = openerOf(ctx, in, o.reading()).eachRow(0, func(b *table.Block, i int) {
		row := make([]string, b.Width)
		for j := range row {
			row[j] = cmp.Or(spell(b.Word(i, j)), b.Word(i, j).Text)
		}
		rows = append(rows, row)
	})
	return header, rows, err
}

// NeedsQuotes reports whether a label, such as NA, would be read back from a file as a
// missing value unless it stands in quotes.
func NeedsQuotes(label string) bool { return table.MeansMissing(label) }

// An opener opens a file afresh.
type opener func() (*table.Reader, error)

func openerOf(ctx context.Context, in *table.Input, o table.Options) opener {
	return func() (*table.Reader, error) { return table.Open(ctx, in, o) }
}

// eachRow visits the rows that are not empty, as text, in about limit bytes or in all if
// limit is 0. It returns the columns' names.
func (open opener) eachRow(limit int64, visit func(b *table.Block, row int)) ([]string, error) {
	reader, err := open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	for b, err := range reader.Blocks(slices.Repeat([]table.Mode{table.Text}, len(reader.Names)), limit) {
		if err == table.ErrLimit {
			break
		}
		if err != nil {
			return nil, err
		}
		b.DropEmpty()
		for i := range b.Rows {
			visit(b, i)
		}
	}
	return reader.Names, nil
}
