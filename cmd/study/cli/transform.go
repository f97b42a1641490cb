package cli

import (
	"context"
	"io"

	"github.com/discern/discern/model"
)

var transformCommand = command{
	name: "transform", args: "MODEL DATA", minArgs: 2, maxArgs: -1,
	summary:  "write each row's coordinates on the model's axes, as CSV",
	details:  "The label follows, if the data has one. A model with no reducer gives FD's axes.",
	examples: []string{"transform wine.model examples/data/wine.csv -o axes.csv"},
	setup: func(j *job) runner {
		output, verbatim, open := j.outputFlag("o", toFile), j.verbatimFlag(), j.applyFlags(nil, true)
		return func(ctx context.Context, args []string) error {
			m, data, err := open(ctx, args)
			if err != nil {
				return err
			}
			extras := model.Extras{Verbatim: *verbatim}
			return j.stream(*output, func(w io.Writer) ([]string, error) { return m.WriteAxes(ctx, w, data, extras) })
		}
	},
}
