package cli

import (
	"context"

	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/experiment"
)

var evaluateCommand = command{
	name: "evaluate", args: "MODEL DATA", minArgs: 2, maxArgs: -1,
	summary: "score a model on labelled rows",
	details: "It gives the error with its 95% interval, the confusion matrix, figures for each class, " +
		"and the log loss.",
	examples: []string{"evaluate wine.model examples/data/wine.csv --report evaluation.html"},
	setup: func(j *job) runner {
		out, open := j.displayFlags(), j.applyFlags(j.decisionFlags(), false)
		table := j.tableFlag("classes", "thresholds", "reliability")
		return func(ctx context.Context, args []string) error {
			m, data, err := open(ctx, args)
			if err != nil {
				return err
			}
			result, err := experiment.Evaluate(ctx, m, data)
			if err != nil {
				return err
			}
			j.tell(result.Notes)
			return out.show(result, table(report.Evaluate(result, j.asksAboutThresholds())))
		}
	},
}
