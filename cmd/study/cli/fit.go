package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

var fitCommand = command{
	name: "fit", args: "DATA -o MODEL", minArgs: 1, maxArgs: -1,
	summary: "fit a model and save it",
	details: "DATA may also be moments files or a Gaussians file; or a model, " +
		"to save it again with other priors, costs or rejection.",
	examples: []string{
		"fit examples/data/wine.csv -o wine.model",
		"fit examples/data/wine.csv --reducer ld --dim 2 --classifier quadratic --priors equal -o ld.model",
	},
	setup: func(j *job) runner {
		spec := specFlags(j, "none")
		j.flags.StringVar(&spec.Classifier, "classifier", "",
			"classify with `NAME`, or NAME:KEY=VALUE; see study list (linear)")
		j.flags.BoolVar(&spec.Calibrate, "calibrate", false,
			"make the posteriors as sure as held-out rows show them to be "+
				"(where rows are few; never with --calibrate=false)")
		one(j, &spec.Temperature, "temperature", asTemperature, "calibrate by multiplying the scores by `T`")
		j.flags.StringVar(&spec.Blend, "blend", "", "average the posteriors of these `MEMBERS`, as compare prints them")
		one(j, &spec.Seed, "seed", asWhole, "rows are held out, and random numbers drawn, from seed `N` (0)")
		output := j.outputFlag("o", "write the `MODEL` to this file")
		decide := j.decisionFlags()
		reading := j.trainingFlags()
		return func(ctx context.Context, paths []string) error {
			if spec.Reducer == reduce.None {
				spec.Reducer = "" // so that --dim is refused, not ignored
			}
			spec.Uncalibrated = !spec.Calibrate && len(j.given("calibrate")) > 0
			if err := spec.Check(); err != nil {
				return usageError{err}
			}
			if err := j.needsFile(*output, "-o MODEL"); err != nil {
				return err
			}
			m, err := j.fit(ctx, paths, reading, *spec)
			if err != nil {
				return err
			}
			m, err = decide(ctx, m)
			if err != nil {
				return err
			}
			return j.saveModel(*output, m)
		}
	},
}

// specFlags declares the flags that fit and describe share.
func specFlags(j *job, usualReducer string) *model.Spec {
	spec := new(model.Spec)
	j.flags.StringVar(&spec.Reducer, "reducer", "",
		"reduce with `NAME`: none, fd, ld, chernoff or pca ("+usualReducer+")")
	one(j, &spec.Dim, "dim", asPositive, "keep `N` axes (one fewer than the classes)")
	one(j, &spec.Shrink, "shrink", stats.ParseAmount,
		"move covariances toward the identity by `AMOUNT`, from 0 to 1 (auto)")
	one(j, &spec.Pool, "pool", stats.ParseAmount,
		"move class covariances toward the pooled one by `AMOUNT`, from 0 to 1 (auto)")
	one(j, &spec.Prepare, "prepare", asPrepare, "turn numbers into normal scores, or not: `none|normal` (none)")
	one(j, &spec.Select, "select", asPositive, "keep `N` columns")
	estimateFlags(j, &spec.Rank, &spec.Unbiased, &spec.Robust)
	return spec
}

var asPrepare = among(model.PrepareNone, model.PrepareNormal)

func asTemperature(text string) (float64, error) {
	temperature, err := strconv.ParseFloat(text, 64)
	if err != nil || !(temperature > 0) {
		return 0, fmt.Errorf("%s is not a positive number", phrase.Quote(text))
	}
	return temperature, nil
}

func estimateFlags(j *job, rank *string, unbiased, robust *bool) {
	one(j, rank, "rank", among(model.RankWilks, model.RankF),
		"select stepwise by Wilks' lambda, or each column by its own F statistic: `wilks|f` (wilks)")
	j.flags.BoolVar(unbiased, "unbiased", false, "divide covariances by n-1, as R's MASS does")
	j.flags.BoolVar(robust, "robust", false, "give outlying rows less weight, by Student's t")
}

// loadFitted loads a model in the place of data, and refuses flags that would
// need the data.
func (j *job) loadFitted(path string) (*model.Model, error) {
	set := j.given("reducer", "dim", "classifier", "shrink", "pool", "unbiased", "robust", "select", "rank", "prepare",
		"calibrate", "temperature", "blend", "seed")
	if len(set) > 0 {
		return nil, usagef("--%s needs data, but %s is a fitted model", set[0].Name, path)
	}
	return load(j, path, model.Load)
}

func (j *job) fit(
	ctx context.Context, paths []string, reading *dataset.Options, spec model.Spec,
) (*model.Model, error) {
	k, err := j.kindOfAll(paths, tableKind, momentsKind, gaussiansKind, modelKind)
	if err != nil {
		return nil, err
	}
	if k == modelKind {
		return j.loadFitted(paths[0])
	}
	summary, err := j.summarize(ctx, k, paths, reading)
	if err == nil {
		summary, err = summary.Settle()
	}
	if err != nil {
		return nil, err
	}
	read := summary.Notes()
	j.tell(read)
	m, err := summary.Fit(ctx, spec)
	if err != nil {
		return nil, err
	}
	j.tell(m.Notes()[len(read):])
	return m, nil
}

func (j *job) saveModel(path string, m *model.Model) error {
	if err := j.write(path, m.Save); err != nil {
		return err
	}
	if m.HoldsRows() {
		j.note("The model holds training rows. Guard it as you would the data.")
	}
	if path == "" || path == "-" {
		return nil
	}
	spec := m.Spec()
	if spec.Blend != "" {
		j.note(fmt.Sprintf("Saved %s: a blend.", path))
		return nil
	}
	on := phrase.Count(len(m.Used()), "column")
	if spec.Reducer != reduce.None {
		on = phrase.Count(spec.Dim, "axis") + " from " + spec.Reducer
	}
	j.note(fmt.Sprintf("Saved %s: the %s classifier on %s.", path, spec.Classifier, on))
	return nil
}
