package cli

import (
	"context"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
)

var summarizeCommand = command{
	name: "summarize", args: "DATA -o MOMENTS", minArgs: 1, maxArgs: -1,
	summary: "turn a shard of a table into a small moments file, or merge such files",
	details: "Fit and describe take a moments file as DATA. A shard keeps all its columns unless --features, --ignore or --schema " +
		"says otherwise; a merge is refused where one pass over all the rows would have chosen other columns.",
	examples: []string{"summarize examples/data/wine.csv -o a.moments", "summarize a.moments a.moments -o twice.moments"},
	setup: func(j *job) runner {
		output := j.outputFlag("o", "write the `MOMENTS` to this file")
		var schema string
		j.inputFlag(&schema, "schema", "take the columns from a model or moments `FILE`")
		partial := j.flags.Bool("partial", false, "more shards will be merged in later, so do not judge the columns yet")
		reading := j.tableFlags()
		j.reading = append(j.reading, "schema")
		return func(ctx context.Context, paths []string) error {
			if err := j.needsFile(*output, "-o MOMENTS"); err != nil {
				return err
			}
			k, err := j.kindOfAll(paths, tableKind, momentsKind)
			if err != nil {
				return err
			}
			if reading.Shard = true; schema != "" {
				if reading.Schema, err = j.loadSchema(schema); err != nil {
					return err
				}
			}
			summary, err := j.summarize(ctx, k, paths, reading)
			if err == nil && k == momentsKind && !*partial && len(summary.Schema().Classes) > 1 {
				err = summary.Check()
			}
			if err != nil {
				return err
			}
			j.note(summary.Notes()...)
			if summary.HoldsRows() {
				j.note("The moments hold the rows themselves, since there are fewer rows than columns. Guard the file as you would the data.")
			}
			return j.write(*output, summary.Save)
		}
	},
}

func (j *job) loadSchema(path string) (*dataset.Schema, error) {
	if j.kindOf(path) == momentsKind {
		summary, err := load(j, path, model.LoadSummary)
		if err != nil {
			return nil, err
		}
		return summary.Schema(), nil
	}
	m, err := load(j, path, model.Load)
	if err != nil {
		return nil, err
	}
	return m.Schema(), nil
}
