package cli

import (
	"strings"

	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/experiment"
)

// tableFlag declares --table, and returns what applies it. The first table is the main one.
func (j *job) tableFlag(tables ...string) func(*report.Document) *report.Document {
	var chosen string
	one(j, &chosen, "table", among(tables...),
		"with --format csv, print table `NAME`: "+strings.Join(tables, ", ")+" ("+tables[0]+")")
	return func(d *report.Document) *report.Document {
		d.Choose(chosen)
		return d
	}
}

func (j *job) asksAboutThresholds() bool {
	return len(j.given("positive", "threshold", "costs", "table")) > 0
}

// inFlags rewords warnings in terms of flags.
func inFlags(warnings []experiment.Warning) {
	for i := range warnings {
		warnings[i].Text = report.Flags(warnings[i].Text)
	}
}
