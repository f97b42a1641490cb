package cli

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/discern/discern/cmd/study/internal/predictions"
	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
)

var compareCommand = command{
	name: "compare", args: "DATA", minArgs: 1, maxArgs: -1,
	summary: "cross-validate reducers, dimensions and classifiers, and recommend one",
	details: "With no list of candidates it searches: linear, quadratic and kernel classifiers, each reducer at " +
		"a ladder " +
		"of dimensions, normal scores, and blends of those. Given any list, it tries just the combinations of " +
		"the lists.",
	examples: []string{
		"compare examples/data/wine.csv --save wine.model",
		"compare examples/data/iris.csv --reducers fd,ld --dims 1-2 --folds loo --report iris.html",
	},
	setup: func(j *job) runner {
		var o experiment.CompareOptions
		var tests []string
		var testLabels string
		o.Progress = j.bar.stage("comparing")
		candidateFlags(j, &o)
		planFlags(j, &o.Plan)
		j.inputsFlag(&tests, "test", "also score every candidate on the labelled rows in these `FILES`")
		j.inputFlag(&testLabels, "test-labels", "the test rows' labels are in a `FILE` of their own")
		j.flags.BoolVar(&o.Simple, "simple", false, "recommend one linear or quadratic model")
		calibrate := j.flags.Bool("calibrate", true,
			"calibrate the posteriors; --calibrate=false keeps the classifiers' own")
		save := j.outputFlag("save", "write the recommended `MODEL`, fitted to all rows")
		answers := j.outputFlag("predictions", "write the recommendation's held-out answers to `FILE`, as CSV")
		one(j, &o.Permutations, "permutations", asPositive, "test against chance by shuffling the labels `N` times")
		rule, table := j.ruleFlags(), j.tableFlag("results", "classes", "thresholds", "reliability", "ranking")
		out, reading := j.displayFlags(), j.trainingFlags()
		list(j, &reading.Keep, "keep", asText, "copy these `COLS` into --predictions")
		j.flags.StringVar(&reading.Group, "group", "", "rows with the same value in column `COL` stay in one fold")
		return func(ctx context.Context, paths []string) error {
			o.Uncalibrated = !*calibrate
			if err := o.Check(); err != nil {
				return usageError{err}
			}
			if reading.Keep != nil && *answers == "" {
				return usagef("--keep needs --predictions")
			}
			data, err := j.openTable(paths, reading)
			if err == nil {
				o.Decision, err = rule(ctx)
			}
			if err != nil {
				return err
			}
			o.Test, err = openTest(j, tests, testLabels, *reading)
			if err != nil {
				return err
			}
			result, err := experiment.Compare(ctx, data, o)
			if err != nil {
				return err
			}
			j.tell(result.Notes)
			for i, failure := range result.Failures {
				result.Failures[i].Reason = report.Flags(failure.Reason)
			}
			if out.format == "csv" { // which has no place for them
				j.note(report.Findings(result)...)
			}
			inFlags(result.Warnings)
			if *save != "" {
				if err := j.saveModel(*save, result.Model); err != nil {
					return err
				}
			}
			if *answers != "" {
				if err := j.writeHeldOut(ctx, *answers, result, *out.verbatim); err != nil {
					return err
				}
			}
			shown := report.Comparison{
				Comparison: result, FitCommand: fitCommandLine(j, paths, reading.Group, result.Best.Spec),
				Deciding: j.asksAboutThresholds(),
			}
			if *save != "" && *save != "-" {
				shown.NextCommand = shellLine("study", "predict", *save, "NEW-DATA", "--proba")
			}
			if out.wantsFigures() {
				shown.Pictures, err = result.Pictures(ctx)
				if err != nil {
					return err
				}
			}
			return out.show(struct {
				*experiment.Comparison
				Command string `json:"command"`
			}{result, shown.FitCommand}, table(report.Compare(shown)))
		}
	},
}

func (j *job) writeHeldOut(ctx context.Context, path string, c *experiment.Comparison, verbatim bool) error {
	var notes []dataset.Note
	err := j.write(path, func(w io.Writer) (err error) {
		notes, err = predictions.HeldOut(ctx, w, c, verbatim)
		return err
	})
	j.tell(notes)
	return err
}

func candidateFlags(j *job, o *experiment.CompareOptions) {
	list(j, &o.Reducers, "reducers", asText, "try these `NAMES` (none,fd,ld,chernoff,pca)")
	list(j, &o.Dims, "dims", asRange, "try these dimensions, as a `LIST` such as 1,2,5-8")
	list(j, &o.Classifiers, "classifiers", asText,
		"try these `NAMES`, each over the settings that it is not given (linear,quadratic)")
	list(j, &o.Shrinks, "shrink", asAmounts(experiment.ShrinkGrid()),
		"try this `LIST` of amounts from 0 to 1, auto or grid (auto)")
	list(j, &o.Pools, "pool", asAmounts(experiment.PoolGrid()),
		"try this `LIST` of amounts from 0 to 1, auto or grid (auto)")
	list(j, &o.Prepares, "prepare", func(item string) ([]string, error) {
		name, err := asPrepare(item)
		return []string{name}, err
	}, "try this `LIST` of none and normal (both in a search, and otherwise none)")
	list(j, &o.Selects, "select", asRange, "keep each of this `LIST` of numbers of columns")
	estimateFlags(j, &o.Rank, &o.Unbiased, &o.Robust)
}

func planFlags(j *job, p *experiment.Plan) {
	one(j, &p.Folds, "folds", asFolds,
		"use this many folds, or leave one out: `N|loo` (10; 5 in a search of 1,000 rows or more)")
	one(j, &p.Repeats, "repeats", asPositive, "shuffle and cross-validate `N` times (1)")
	one(j, &p.Split, "split", among(experiment.Shuffled, experiment.Blocks),
		"assign rows to folds as `shuffled|blocks` (shuffled)")
	one(j, &p.Metric, "metric", among(experiment.ErrorRate, experiment.Balanced, experiment.LogLoss, experiment.Brier,
		experiment.AUC, experiment.Cost),
		"rank by `NAME`: error, balanced, logloss, brier, auc or cost (error; cost if a decision is given)")
	one(j, &p.Seed, "seed", asWhole, "shuffle from seed `N` (0)")
}

func asFolds(text string) (int, error) {
	if strings.EqualFold(text, "loo") {
		return experiment.LeaveOneOut, nil
	}
	return asPositive(text)
}

// openTest opens the test files, if there are any, as the training table is read.
func openTest(j *job, paths []string, labels string, reading dataset.Options) (dataset.Rows, error) {
	if paths == nil {
		if labels != "" {
			return nil, usagef("--test-labels needs --test")
		}
		return nil, nil
	}
	if (labels == "") != (reading.Labels == "") {
		reading.Label = "" // It names a column of the other kind of file.
	}
	reading.Labels, reading.Group, reading.Keep, reading.OptionalWeights = labels, "", nil, true
	return j.open(paths, &reading)
}

// fitCommandLine returns the command that fits the spec to the same data.
func fitCommandLine(j *job, paths []string, group string, spec model.Spec) string {
	words := append([]string{"study", "fit"}, paths...)
	for _, f := range j.given(slices.Concat(j.reading, ruleFlags)...) {
		if isSwitch(f) {
			words = append(words, "--"+f.Name+"="+f.Value.String())
		} else {
			words = append(words, "--"+f.Name, f.Value.String())
		}
	}
	add := func(wanted bool, name string, value any) {
		if wanted {
			words = append(words, name, fmt.Sprint(value))
		}
	}
	add(group != "", "--ignore", csvItem(group))
	add(spec.Blend != "", "--blend", spec.Blend)
	add(spec.Blend == "", "--classifier", spec.Classifier)
	for _, setting := range spec.Settings() {
		add(true, "--"+setting[0], setting[1])
	}
	add(spec.Seed != 0, "--seed", spec.Seed)
	if spec.Unbiased {
		words = append(words, "--unbiased")
	}
	if spec.Robust {
		words = append(words, "--robust")
	}
	if spec.Uncalibrated {
		words = append(words, "--calibrate=false")
	}
	return shellLine(append(words, "-o", "model.json")...)
}

func shellLine(words ...string) string {
	for i, word := range words {
		if !shellSafe.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

var shellSafe = regexp.MustCompile(`^[\pL\pN_./,:=+@%-]+$`)

// csvItem quotes a name for a comma list.
func csvItem(name string) string {
	if strings.ContainsAny(name, `,"`) {
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return name
}
