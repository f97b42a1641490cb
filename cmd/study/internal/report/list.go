package report

import (
	"strings"

	"github.com/discern/discern/classify"
)

// Methods are the registered reducers and classifiers.
type Methods struct {
	Classifiers []Method `json:"classifiers"`
	Reducers    []Method `json:"reducers"`
}

// A Method is one of those.
type Method struct {
	Name     string           `json:"name"`
	Summary  string           `json:"summary"`
	Settings []classify.Param `json:"settings,omitempty"`
}

// List describes the methods.
func List(m Methods) *Document {
	d := &Document{title: "Methods"}
	d.show("Reducers", methodTable(m.Reducers))
	d.show("Classifiers", methodTable(m.Classifiers))
	d.records = func() [][]string {
		records := [][]string{{"kind", "name", "summary"}}
		for _, method := range m.Reducers {
			records = append(records, []string{"reducer", method.Name, method.Summary})
		}
		for _, method := range m.Classifiers {
			records = append(records, []string{"classifier", method.Name, method.Summary})
		}
		return records
	}
	return d
}

func methodTable(methods []Method) *table {
	t := new(table).words("name").prose("summary")
	for _, method := range methods {
		t.add(method.Name, method.Summary)
		for _, p := range method.Settings {
			summary := p.Summary
			if p.Grid != nil {
				summary += "; compare tries " + strings.Join(p.Grid, ", ")
			}
			t.add("  :"+p.Name+"="+p.Default, summary)
		}
	}
	return t
}
