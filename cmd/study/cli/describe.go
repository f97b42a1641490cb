package cli

import (
	"context"

	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
)

var describeCommand = command{
	name: "describe", args: "DATA|MODEL", minArgs: 1, maxArgs: -1,
	summary: "give the tables of classical discriminant analysis",
	details: "Classes, eigenvalues, coefficients, loadings, Wilks' lambda, Box's M, " +
		"distances between classes and channel capacity. DATA may also be moments files or a Gaussians file. " +
		"A model gives all but the tests and distances, and says how it decides and what to expect of it.",
	examples: []string{"describe examples/data/iris.csv", "describe examples/data/wine.csv --select 4 --format json"},
	setup: func(j *job) runner {
		spec, out, reading := specFlags(j, "fd"), j.displayFlags(), j.trainingFlags()
		table := j.tableFlag("axes", "ranking", "centroids", "functions", "tolerance")
		return func(ctx context.Context, paths []string) error {
			result, err := j.describe(ctx, paths, reading, *spec)
			if err != nil {
				return err
			}
			j.tell(result.Notes)
			if out.format == "csv" { // which has no place for them
				j.note(report.Warnings(result.Warnings)...)
			}
			inFlags(result.Warnings)
			return out.show(result, table(report.Describe(result)))
		}
	},
}

func (j *job) describe(
	ctx context.Context, paths []string, reading *dataset.Options, spec model.Spec,
) (*experiment.Description, error) {
	if err := (model.Spec{Reducer: spec.Reducer}).Check(); err != nil {
		return nil, usageError{err}
	}
	k, err := j.kindOfAll(paths, tableKind, momentsKind, gaussiansKind, modelKind)
	if err != nil {
		return nil, err
	}
	if k == modelKind {
		m, err := j.loadFitted(paths[0])
		if err != nil {
			return nil, err
		}
		return experiment.DescribeModel(m)
	}
	summary, err := j.summarize(ctx, k, paths, reading)
	if err != nil {
		return nil, err
	}
	return experiment.Describe(ctx, summary, spec)
}
