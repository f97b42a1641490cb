package cli

import (
	"context"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/reduce"
)

var listCommand = command{
	name:     "list",
	summary:  "list the registered reducers and classifiers, with their settings",
	examples: []string{"list"},
	setup: func(j *job) runner {
		out := j.displayFlags()
		return func(context.Context, []string) error {
			all := report.Methods{Reducers: []report.Method{{Name: reduce.None, Summary: "no reduction"}}}
			for _, name := range reduce.Names() {
				m, _ := reduce.Lookup(name)
				all.Reducers = append(all.Reducers, report.Method{Name: name, Summary: m.Summary, Settings: m.Params})
			}
			for _, name := range classify.Names() {
				m, _ := classify.Lookup(name)
				all.Classifiers = append(all.Classifiers,
					report.Method{Name: name, Summary: m.Summary, Settings: m.Params})
			}
			return out.show(all, report.List(all))
		}
	},
}
