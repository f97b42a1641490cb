package cli

import (
	"context"

	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
)

var paperCommand = command{
	name:    "paper",
	summary: "repeat Rueda and Herrera's comparison of FD and LD",
	details: "It draws the paper's ten random problems, and prints its two tables and three rank correlations. " +
		"One run is mostly noise, so it then repeats the run and says which conclusions hold.",
	examples: []string{
		"paper --seed 7 --replicates 50",
		"paper --reducers ld,chernoff --classifiers quadratic,knn --dim 2 --sizes 10,20 --replicates 5",
	},
	setup: func(j *job) runner {
		o := experiment.PaperOptions{Progress: j.bar.stage("repeating")}
		var gaussians string
		one(j, &o.Seed, "seed", asWhole, "draw the problems from seed `N` (0)")
		o.Replicates = 200
		one(j, &o.Replicates, "replicates", asWhole, "repeat the run `N` times (200)")
		one(j, &o.Samples, "samples", asPositive, "test on `N` rows (10000)")
		list(j, &o.Sizes, "sizes", asRange, "the problems' dimensions, as a `LIST` (10,20,…,100)")
		list(j, &o.Reducers, "reducers", asText, "compare these `NAMES` (fd,ld)")
		list(j, &o.Classifiers, "classifiers", asText, "classify with these `NAMES` (quadratic,linear)")
		one(j, &o.Dim, "dim", asPositive, "reduce to `N` dimensions; FD takes at most K-1 (1)")
		j.inputFlag(&gaussians, "gaussians", "use the one problem in `FILE`: JSON with shares, means and covariances")
		out := j.displayFlags()
		return func(ctx context.Context, _ []string) (err error) {
			o.Replicates = min(o.Replicates, 1<<30)
			if o.Replicates == 0 {
				o.Replicates = experiment.NoReplicates
			}
			if gaussians != "" {
				if len(o.Sizes) > 0 {
					return usagef("--gaussians gives the problem, so --sizes cannot")
				}
				o.Gaussians, err = load(j, gaussians, model.ReadGaussians)
				if err != nil {
					return err
				}
			}
			if err := o.Check(); err != nil {
				return usageError{err}
			}
			result, err := experiment.Paper(ctx, o)
			if err != nil {
				return err
			}
			return out.show(result, report.Paper(result))
		}
	},
}
