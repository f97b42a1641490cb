package cli

import (
	"context"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
)

var summarizeCommand = command{
	name: "summarize", args: "DATA -o MOMENTS", minArgs: 1, maxArgs: -1,
	summary: "turn a shard of a table into a small moments file, or merge such files",
	details: "Fit and describe take a moments file as DATA. No row can be read back from it: it holds no id or free text, " +
		"and counts a category with under five rows in a class as unknown there.",
	examples: []string{"summarize examples/data/wine.csv -o a.moments", "summarize a.moments a.moments -o twice.moments"},
	setup: func(j *job) runner {
		output := j.outputFlag("o", "write the `MOMENTS` to this file")
		var schema string
		j.inputFlag(&schema, "schema", "take the columns from a model or moments `FILE`")
		partial := j.flags.Bool("partial", false, "more shards will be merged in later, so do not judge the columns yet")
		withRows := j.flags.Bool("with-rows", false, "keep everything, though rows can then be read from the file")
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
				_, err = summary.Settle()
			}
			if err == nil && *withRows {
				summary = summary.WithRows()
			} else if err == nil {
				summary, err = summary.WithoutRows()
			}
			if err != nil {
				return err
			}
			j.note(summary.Notes()...)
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
