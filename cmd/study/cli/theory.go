package cli

import (
	"context"
	"errors"

	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
)

var theoryCommand = command{
	name: "theory", args: "[GAUSSIANS]", maxArgs: 1,
	summary: "check each claim of both papers numerically",
	details: "Each check computes its two sides by different routes, and prints the largest residual. " +
		"The exit status is 1 if one fails.",
	examples: []string{"theory", "theory examples/data/gaussians.json --report theory.html"},
	setup: func(j *job) runner {
		var o experiment.TheoryOptions
		var gaussians string
		one(j, &o.Seed, "seed", asWhole, "draw the problems from seed `N` (0)")
		one(j, &o.Problems, "problems", asPositive, "check each claim on `N` random problems")
		j.inputFlag(&gaussians, "gaussians", "check on the classes in `FILE`: JSON with shares, means and covariances")
		out := j.displayFlags()
		return func(ctx context.Context, args []string) (err error) {
			if gaussians != "" {
				args = append(args, gaussians)
			}
			if len(args) > 1 {
				return usagef("give one Gaussians file")
			}
			if len(args) == 1 {
				o.Gaussians, err = load(j, args[0], model.ReadGaussians)
				if err != nil {
					return err
				}
			}
			result, err := experiment.Theory(ctx, o)
			if err != nil {
				return err
			}
			err = out.show(result, report.Theory(result))
			if !result.Passed() {
				return errors.New("a check failed")
			}
			return err
		}
	},
}
