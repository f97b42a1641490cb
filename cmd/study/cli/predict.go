package cli

import (
	"context"
	"io"

	"github.com/discern/discern/model"
)

var predictCommand = command{
	name: "predict", args: "MODEL DATA", minArgs: 2, maxArgs: -1,
	summary: "write each row's predicted class, as CSV",
	details: "There is one row for each input row, empty where there is no answer. Columns are matched by name or, with no header, by position.",
	examples: []string{
		"predict wine.model examples/data/wine.csv",
		"predict wine.model examples/data/wine.csv --proba --keep cultivar --reject 0.001 -o predictions.csv",
	},
	setup: func(j *job) runner {
		var extras model.Extras
		j.flags.BoolVar(&extras.Posteriors, "proba", false, "add each class's posterior, as p_<class>")
		j.flags.BoolVar(&extras.Likelihood, "likelihood", false, "add the label likelihood of a two-class model: -1 at the first class's mean, 1 at the second's")
		output, verbatim, open := j.outputFlag("o", toFile), j.verbatimFlag(), j.applyFlags(j.decisionFlags(), true)
		return func(ctx context.Context, args []string) error {
			m, data, err := open(ctx, args)
			if err != nil {
				return err
			}
			extras.Verbatim = *verbatim
			return j.stream(*output, func(w io.Writer) ([]string, error) { return m.WritePredictions(ctx, w, data, extras) })
		}
	},
}

// stream writes rows, and then prints the notes on them.
func (j *job) stream(path string, fill func(io.Writer) (notes []string, err error)) error {
	var notes []string
	err := j.write(path, func(w io.Writer) (err error) {
		if notes, err = fill(w); err != nil {
			notes = nil
		}
		return err
	})
	if err == nil {
		j.note(notes...)
	}
	return err
}
