package predictions

import (
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/safetext"
)

// HeldOut writes the held-out answers of a comparison's recommendation, and returns notes on the writing.
func HeldOut(ctx context.Context, out io.Writer, c *experiment.Comparison, verbatim bool) ([]dataset.Note, error) {
	p, started := piece{csv: safetext.CSV{Verbatim: verbatim}}, false
	flush := func() error {
		_, err := out.Write(p.text)
		p.text = p.text[:0]
		return err
	}
	line := func(texts []string) {
		for _, text := range texts {
			p.field(p.csv.Field(text))
		}
		p.text[len(p.text)-1] = '\n'
	}
	err := c.HeldOutRows(ctx, func(row *experiment.HeldOutRow) error {
		if !started {
			line(slices.Concat([]string{"row", "actual", "predicted"}, prefixed("p_", c.Classes), row.KeptNames))
			started = true
		}
		p.field(strconv.FormatInt(row.Number, 10))
		p.field(labelField(&p.csv, row.Actual))
		p.field(labelField(&p.csv, row.Predicted))
		p.values(row.Posteriors)
		line(row.Kept)
		if len(p.text) < 1<<16 {
			return nil
		}
		return flush()
	})
	if err != nil {
		return nil, err
	}
	return report.EscapeNotes(p.csv), flush()
}
