package cli

import (
	"context"
	"io"

	"github.com/discern/discern/cmd/study/internal/predictions"
	"github.com/discern/discern/dataset"
)

var predictCommand = command{
	name: "predict", args: "MODEL DATA", minArgs: 2, maxArgs: -1,
	summary: "write each row's predicted class, as CSV",
	details: "There is one row for each input row, empty where there is no answer. " +
		"Columns are matched by name or, with no header, by position.",
	examples: []string{
		"predict wine.model examples/data/wine.csv",
		"predict wine.model examples/data/wine.csv --proba --keep cultivar --reject 0.001 -o predictions.csv",
	},
	setup: func(j *job) runner {
		var w predictions.Writer
		j.flags.BoolVar(&w.Posteriors, "proba", false, "add each class's posterior, as p_<class>")
		j.flags.BoolVar(&w.Likelihood, "likelihood", false,
			"add the label likelihood of a two-class model: -1 at the first class's mean, 1 at the second's")
		j.flags.BoolVar(&w.Distances, "distances", false,
			"add the squared Mahalanobis distance to each class, as d2_<class>")
		one(j, &w.Reasons, "explain", asPositive, "add the `N` columns that most favour the answer over the runner-up")
		return j.stream(&w, j.decisionFlags(), (*predictions.Writer).Classes)
	},
}

// A rowsFunc writes one kind of row for each of a table's.
type rowsFunc func(*predictions.Writer, context.Context, io.Writer) ([]dataset.Note, error)

// stream sets up a command that writes such rows, and then prints the notes on them.
func (j *job) stream(w *predictions.Writer, adjust adjuster, rows rowsFunc) runner {
	output, verbatim, open := j.outputFlag("o", toFile), j.verbatimFlag(), j.applyFlags(adjust, true)
	return func(ctx context.Context, args []string) (err error) {
		w.Verbatim = *verbatim
		w.Model, w.Data, err = open(ctx, args)
		if err != nil {
			return err
		}
		var notes []dataset.Note
		err = j.write(*output, func(out io.Writer) (err error) {
			notes, err = rows(w, ctx, out)
			return err
		})
		if err == nil {
			j.tell(notes)
		}
		return err
	}
}
