package cli

import (
	"context"

	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
)

var benchmarkCommand = command{
	name: "benchmark", args: "TABLES", minArgs: 1, maxArgs: -1,
	summary: "cross-validate the same methods on many tables, and test their differences",
	details: "Each file is a table of its own. The methods are the combinations of the lists: by default FD and LD " +
		"on one axis, as in the paper. It gives their errors and mean ranks, Friedman's test, and Wilcoxon's for " +
		"each pair. A table that fails is named, and the rest go on.",
	examples: []string{
		"benchmark examples/data/iris.csv examples/data/wine.csv examples/data/breast-cancer.csv",
		"benchmark examples/data/iris.csv examples/data/wine.csv --reducers none --format markdown",
	},
	setup: func(j *job) runner {
		var o experiment.CompareOptions
		o.Progress = j.bar.stage("benchmarking")
		candidateFlags(j, &o)
		planFlags(j, &o.Plan)
		for name, usage := range benchmarkUsages {
			j.flags.Lookup(name).Usage = usage
		}
		calibrate := j.flags.Bool("calibrate", false, "calibrate the posteriors, as compare does")
		out, reading := j.displayFlags(), j.trainingFlags()
		j.flags.StringVar(&reading.Group, "group", "", "rows with the same value in column `COL` stay in one fold")
		return func(ctx context.Context, paths []string) error {
			o.Uncalibrated, reading.Progress = !*calibrate, nil
			if _, err := o.BenchmarkSpecs(); err != nil {
				return usageError{err}
			}
			if err := reading.Check(); err != nil {
				return usageError{err}
			}
			var tables []experiment.BenchmarkTable
			for _, path := range paths {
				open := func() (dataset.Rows, error) { return j.openTable([]string{path}, new(*reading)) }
				tables = append(tables, experiment.BenchmarkTable{Name: path, Open: open})
			}
			result, err := experiment.Benchmark(ctx, tables, o)
			if err != nil {
				return err
			}
			for i, failure := range result.Failures {
				result.Failures[i].Reason = report.Flags(failure.Reason)
			}
			j.note(report.BenchmarkNotes(result)...)
			return out.show(result, report.Benchmark(result))
		}
	},
}

// benchmarkUsages are for the flags whose defaults differ from compare's, since nothing is searched.
var benchmarkUsages = map[string]string{
	"reducers": "try these `NAMES`, or none (fd,ld)",
	"dims":     "try these dimensions, as a `LIST` such as 1,2,5-8 (1)",
	"prepare":  "try this `LIST` of none and normal (none)",
	"folds":    "use this many folds, or leave one out: `N|loo` (10)",
}
