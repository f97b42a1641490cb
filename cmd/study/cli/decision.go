package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/model"
)

// An adjuster returns a model that decides as some flags ask.
type adjuster func(context.Context, *model.Model) (*model.Model, error)

// ruleFlags are the names of those that say how to decide.
var ruleFlags = []string{"priors", "costs", "positive", "threshold"}

// ruleFlags declares them, and returns what reads them.
func (j *job) ruleFlags() func(context.Context) (model.Decision, error) {
	var d model.Decision
	var costs string
	priors := j.flags.String("priors", "", "use these `PRIORS`, such as yes=0.2,no=0.8, or equal (the classes' shares)")
	j.inputFlag(&costs, "costs",
		"predict the class of least expected cost; `FILE` is a table of true by predicted class")
	j.flags.StringVar(&d.Positive, "positive", "", "of two classes, take `CLASS` as the positive one (the rarer)")
	one(j, &d.Threshold, "threshold", asThreshold, "predict the positive class where its posterior is above `P`")
	return func(ctx context.Context) (_ model.Decision, err error) {
		d.EqualPriors = isEqual(*priors)
		if len(j.given("priors")) > 0 && !d.EqualPriors {
			d.Priors, err = parsePriors(*priors)
			if err != nil {
				return d, usageError{err}
			}
		}
		if costs != "" {
			d.Costs, err = readCosts(ctx, costs, j.stdin)
			if err != nil {
				return d, fmt.Errorf("costs: %w", err)
			}
		}
		return d, nil
	}
}

func asThreshold(text string) (float64, error) {
	threshold, err := strconv.ParseFloat(text, 64)
	if err != nil || !(threshold > 0 && threshold < 1) {
		return 0, fmt.Errorf("%s is not a probability between 0 and 1", phrase.Quote(text))
	}
	return threshold, nil
}

// decisionFlags declares those and --reject.
func (j *job) decisionFlags() adjuster {
	var reject float64
	rule := j.ruleFlags()
	one(j, &reject, "reject", asTail, "give no class to a row in the outer fraction `P` of every class, such as 0.001")
	return func(ctx context.Context, m *model.Model) (*model.Model, error) {
		d, err := rule(ctx)
		if err != nil {
			return nil, err
		}
		flags := d
		flags.Costs = nil // What is wrong with a file is no matter of usage.
		if _, err := m.WithDecision(flags); err != nil {
			return nil, usageError{err}
		}
		m, err = m.WithDecision(d)
		if err != nil {
			return nil, err
		}
		if len(j.given("reject")) > 0 {
			return m.WithRejection(reject)
		}
		return m, nil
	}
}

func asTail(text string) (float64, error) {
	tail, err := strconv.ParseFloat(text, 64)
	if err != nil || !(tail >= 0 && tail < 1) {
		return 0, fmt.Errorf("%s is not a fraction from 0 up to 1", phrase.Quote(text))
	}
	return tail, nil
}

// missingFlag declares --missing, and returns what applies it.
func (j *job) missingFlag() func(*model.Model) *model.Model {
	var missing string
	one(j, &missing, "missing", among("fill", "blank", "mean"),
		"for a missing number, use the row's others, give no answer, or use the mean: `fill|blank|mean` (fill)")
	return func(m *model.Model) *model.Model {
		switch missing {
		case "fill":
			return m.WithFill()
		case "blank":
			return m.WithoutFill()
		case "mean":
			return m.WithMeanFill()
		}
		return m
	}
}

// An applier opens the arguments MODEL DATA.
type applier func(ctx context.Context, args []string) (*model.Model, *dataset.Source, error)

// applyFlags declares the flags of a command that applies a model to a table.
// adjust may be nil.
func (j *job) applyFlags(adjust adjuster, keeps bool) applier {
	var keep []string
	fill := j.missingFlag()
	if keeps {
		list(j, &keep, "keep", asText, "copy these `COLS` to the start of each row")
	}
	reading := j.tableFlags()
	return func(ctx context.Context, args []string) (*model.Model, *dataset.Source, error) {
		if j.kindOf(args[0]) != modelKind && j.kindOf(args[1]) == modelKind {
			return nil, nil, usagef("%s is the model, and goes before the data", args[1])
		}
		m, err := load(j, args[0], model.Load)
		if err == nil && adjust != nil {
			m, err = adjust(ctx, m)
		}
		if err != nil {
			return nil, nil, err
		}
		m = fill(m)
		reading.Keep, reading.Schema = keep, m.Schema()
		data, err := j.openTable(args[1:], reading)
		return m, data, err
	}
}
