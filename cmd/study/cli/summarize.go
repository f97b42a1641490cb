package cli

import (
	"context"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
)

var summarizeCommand = command{
	name: "summarize", args: "DATA -o MOMENTS", minArgs: 1, maxArgs: -1,
	summary: "turn a shard of a table into a small moments file, or merge such files and tables",
	details: "Fit and describe take a moments file as DATA. It gives no row away: it holds no id or free text, " +
		"and counts a category with under five rows in a class as unknown there.",
	examples: []string{
		"summarize examples/data/wine.csv -o a.moments",
		"summarize a.moments examples/data/wine.csv -o twice.moments",
	},
	setup: func(j *job) runner {
		output := j.outputFlag("o", "write the `MOMENTS` to this file")
		var schema string
		j.inputFlag(&schema, "schema", "take the columns from a model or moments `FILE`")
		partial := j.flags.Bool("partial", false,
			"more shards will be merged in later, so do not judge the columns yet")
		withRows := j.flags.Bool("with-rows", false, "keep everything, though rows can then be read from the file")
		reading := j.trainingFlags()
		j.reading = append(j.reading, "schema")
		return func(ctx context.Context, paths []string) error {
			if err := j.needsFile(*output, "-o MOMENTS"); err != nil {
				return err
			}
			reading.Shard = true
			if schema != "" {
				var err error
				reading.Schema, err = j.loadSchema(schema)
				if err != nil {
					return err
				}
			}
			summary, merged, err := j.summarizeAll(ctx, paths, reading)
			if err == nil && merged && !*partial && len(summary.Schema().Classes) > 1 {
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
			j.tell(summary.Notes())
			return j.write(*output, summary.Save)
		}
	},
}

// summarizeAll returns the summary of tables, of moments files, or of both. It also
// reports whether there were any moments files.
func (j *job) summarizeAll(ctx context.Context, paths []string, o *dataset.Options) (*model.Summary, bool, error) {
	var moments, tables []string
	k := tableKind
	for i, path := range paths {
		// A pipe's writer may be waiting for the one before to be read.
		if i == 0 || !isPipe(path) || k == momentsKind {
			k = j.kindOf(path)
		}
		if k == momentsKind {
			moments = append(moments, path)
		} else {
			tables = append(tables, path)
		}
	}
	if moments == nil || tables == nil {
		k, err := j.kindOfAll(paths, tableKind, momentsKind)
		if err != nil {
			return nil, false, err
		}
		summary, err := j.summarize(ctx, k, paths, o)
		return summary, k == momentsKind, err
	}
	summary, err := j.mergeMoments(moments)
	if err != nil {
		return nil, true, err
	}
	data, err := j.openTable(tables, o)
	if err != nil {
		return nil, true, err
	}
	return summary, true, summary.Add(ctx, data)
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
