package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/model"
)

var paperCommand = command{
	name:    "paper",
	summary: "repeat Rueda and Herrera's comparison of FD and LD",
	details: "It draws the paper's ten random problems, and prints its two tables and three rank correlations. " +
		"One run is mostly noise, so it then repeats the run and says which conclusions hold. " +
		"Flags take it further: to more classes, more axes, and parameters that are estimated from rows.",
	examples: []string{
		"paper --seed 7 --replicates 50",
		"paper --train-sizes 20,50,100,200,500 --sizes 10,20 --replicates 20 --report curves.html",
		"paper --classes 4 --dims 1-4 --sizes 10,20 --replicates 10 --rows problems.csv",
		"paper --reducers ld,chernoff --classifiers quadratic,knn --dim 2 --sizes 10,20 --replicates 5",
	},
	setup: func(j *job) runner {
		o := experiment.PaperOptions{Progress: j.bar.stage("repeating")}
		var gaussians string
		one(j, &o.Seed, "seed", asWhole, "draw the problems from seed `N` (0)")
		one(j, &o.Replicates, "replicates", asReplicates, "repeat the run `N` times (200; with --train-sizes, "+
			"enough for 200 problems; otherwise 0 with --gaussians)")
		one(j, &o.Samples, "samples", asPositive, "test on `N` rows (10000)")
		list(j, &o.TrainSizes, "train-sizes", asRange, "also fit each method to this `LIST` of numbers of rows, "+
			"for learning curves")
		list(j, &o.Sizes, "sizes", asRange, "the problems' dimensions, as a `LIST` (10,20,…,100)")
		one(j, &o.Classes, "classes", asPositive, "the problems have `K` classes (2, or one for each prior)")
		priors := j.flags.String("priors", "", "the classes have these `PRIORS`, such as 0.9,0.1, or equal (random)")
		list(j, &o.Reducers, "reducers", asText, "compare these `NAMES` (fd,ld)")
		list(j, &o.Classifiers, "classifiers", asText, "classify with these `NAMES` (quadratic,linear)")
		one(j, &o.Dim, "dim", asPositive, "reduce to `N` dimensions; FD takes at most K-1 (1)")
		list(j, &o.Dims, "dims", asRange, "reduce to each of this `LIST` of dimensions, such as 1-3")
		j.inputFlag(&gaussians, "gaussians", "use the one problem in `FILE`: JSON with shares, means and covariances")
		rows := j.outputFlag("rows", "also write every problem of every replicate to `FILE`, as CSV")
		out := j.displayFlags()
		return func(ctx context.Context, _ []string) (err error) {
			if gaussians != "" {
				if set := j.given("sizes", "classes", "priors"); len(set) > 0 {
					return usagef("--gaussians gives the problem, so --%s cannot", set[0].Name)
				}
				o.Gaussians, err = load(j, gaussians, model.ReadGaussians)
				if err != nil {
					return err
				}
			}
			if err := o.Check(); err != nil { // This bounds the classes, which "equal" needs.
				return usageError{err}
			}
			if len(j.given("priors")) > 0 {
				o.Shares, err = parseShares(*priors, cmp.Or(o.Classes, 2))
			}
			if err := cmp.Or(err, o.Check()); err != nil {
				return usageError{err}
			}
			result, err := experiment.Paper(ctx, o)
			if err != nil {
				return err
			}
			for i, point := range result.Curves {
				result.Curves[i].Reason = report.Flags(point.Reason)
			}
			if out.format == "csv" { // which has no place for them
				j.note(report.CurveFailures(result)...)
			}
			if *rows != "" {
				if err := out.writeCSV(*rows, report.PaperProblems(result)); err != nil {
					return err
				}
			}
			return out.show(result, report.Paper(result))
		}
	},
}

func asReplicates(text string) (int, error) {
	n, err := asWhole[int](text)
	return cmp.Or(n, experiment.NoReplicates), err
}

// parseShares reads the priors of classes that are named 1, 2, …: as other commands take them,
// or just in order. "equal" is for so many classes.
func parseShares(text string, classes int) (shares []float64, err error) {
	items := strings.Split(text, ",")
	for _, item := range items {
		if share, err := strconv.ParseFloat(strings.TrimSpace(item), 64); err == nil {
			shares = append(shares, share)
		}
	}
	if len(shares) == len(items) {
		return shares, nil
	}
	var names []string
	for k := range max(classes, len(items)) {
		names = append(names, strconv.Itoa(k+1))
	}
	if isEqual(text) {
		return slices.Repeat([]float64{1}, len(names)), nil
	}
	byName, err := parsePriors(text)
	shares = nil
	for _, name := range names {
		share, named := byName[name]
		if err != nil || !named {
			return nil, fmt.Errorf("--priors: cannot read %s; give a number for each class, "+
				"as in 0.9,0.1, or write equal", phrase.Quote(text))
		}
		shares = append(shares, share)
	}
	return shares, nil
}
