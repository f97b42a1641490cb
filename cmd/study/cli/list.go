package cli

import (
	"context"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/reduce"
)

var listCommand = command{
	name:     "list",
	summary:  "list the registered reducers and classifiers",
	examples: []string{"list"},
	setup: func(j *job) runner {
		out := j.displayFlags()
		return func(context.Context, []string) error {
			reducers := [][2]string{{reduce.None, "no reduction"}}
			for _, name := range reduce.Names() {
				method, _ := reduce.Lookup(name)
				reducers = append(reducers, [2]string{name, method.Summary})
			}
			var classifiers [][2]string
			for _, name := range classify.Names() {
				method, _ := classify.Lookup(name)
				classifiers = append(classifiers, [2]string{name, method.Summary})
			}
			result := map[string]any{"reducers": asObjects(reducers), "classifiers": asObjects(classifiers)}
			return out.show(result, report.List(reducers, classifiers))
		}
	},
}

func asObjects(methods [][2]string) (objects []map[string]string) {
	for _, method := range methods {
		objects = append(objects, map[string]string{"name": method[0], "summary": method[1]})
	}
	return objects
}
