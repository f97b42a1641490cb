package cli

import (
	"context"
	"io"

	"github.com/discern/discern/model"
)

var exportCommand = command{
	name: "export", args: "MODEL --lang go|c", minArgs: 1, maxArgs: 1,
	summary:  "write a model as one source file that predicts with no dependency",
	details:  "It needs only the math library, and does not allocate. Every built-in classifier can be exported.",
	examples: []string{"export wine.model --lang c --name wine -o wine.c"},
	setup: func(j *job) runner {
		var o model.ExportOptions
		one(j, &o.Language, "lang", among("go", "c"), "write this language: `go|c`")
		j.flags.StringVar(&o.Name, "name", "", "the Go package's `NAME`, or the prefix of the C names (predictor)")
		j.flags.BoolVar(&o.WithRows, "with-rows", false,
			"allow a model from which training rows can be read, such as knn")
		output, decide, fill := j.outputFlag("o", toFile), j.decisionFlags(), j.missingFlag()
		return func(ctx context.Context, args []string) error {
			if o.Language == "" {
				return usagef("export needs --lang go or --lang c")
			}
			if err := o.Check(); err != nil {
				return usageError{err}
			}
			m, err := load(j, args[0], model.Load)
			if err != nil {
				return err
			}
			m, err = decide(ctx, m)
			if err != nil {
				return err
			}
			return j.write(*output, func(w io.Writer) error { return fill(m).Export(w, o) })
		}
	},
}
