// Package crossval is the arithmetic of cross-validation: it assigns rows to folds,
// adds up the losses of held-out scores, and chooses among candidates. It knows
// nothing of tables or models.
package crossval

import (
	"cmp"

	"github.com/discern/discern/internal/note"
)

// LeaveOneOut, as a Plan's Folds, makes each row a fold, or each group.
const LeaveOneOut = -1

// Limits on a Plan.
const (
	MaxFolds   = 100_000
	maxRepeats = 1000
)

// A Split says how rows are assigned to folds.
type Split string

// The splits. Both spread each class evenly over the folds.
const (
	Shuffled Split = "shuffled"
	Blocks   Split = "blocks" // each fold is a contiguous stretch of each class
)

// A Metric is the loss that ranks candidates.
type Metric string

// The metrics.
const (
	ErrorRate Metric = "error"
	Balanced  Metric = "balanced" // the mean of the classes' error rates
	LogLoss   Metric = "logloss"  // -log of the true class's posterior, floored at 1e-15
	Brier     Metric = "brier"    // the squared distance from the posteriors to certainty of the true class
	AUC       Metric = "auc"      // 1 less the area under the ROC curve, averaged over the classes
	Cost      Metric = "cost"     // the expected cost, or else error, where the classes have the decision's priors
)

// NeedsPosteriors reports whether the metric looks at more than the predicted class.
func (m Metric) NeedsPosteriors() bool { return m == LogLoss || m == Brier || m == AUC }

// A Plan says how to cross-validate. The zero value is ten shuffled folds,
// once, by error rate. If the data has groups, a group's rows share a fold.
type Plan struct {
	Folds   int    `json:"folds"`
	Repeats int    `json:"repeats"`
	Split   Split  `json:"split"`
	Metric  Metric `json:"metric"`
	Seed    uint64 `json:"seed"`

	// Progress, if it is not nil, is told how many folds are done.
	Progress func(done, total int64) `json:"-"`
}

// Check reports what is wrong with the plan, whatever the data.
func (p Plan) Check() error {
	p = p.Resolved()
	switch {
	case p.Folds != LeaveOneOut && (p.Folds < 2 || p.Folds > MaxFolds):
		return note.Errorf("Plan.Folds is %d; it must be from 2 to %d, or leave one out", p.Folds, MaxFolds)
	case p.Repeats < 1 || p.Repeats > maxRepeats:
		return note.Errorf("Plan.Repeats is %d; it must be from 1 to %d", p.Repeats, maxRepeats)
	case p.Split != Shuffled && p.Split != Blocks:
		return note.Errorf("Plan.Split is %q; it must be shuffled or blocks", p.Split)
	case p.Metric != ErrorRate && p.Metric != Balanced && p.Metric != Cost && !p.Metric.NeedsPosteriors():
		return note.Errorf("Plan.Metric is %q; it must be error, balanced, logloss, brier, auc or cost", p.Metric)
	case p.Repeats > 1 && (p.Folds == LeaveOneOut || p.Split == Blocks):
		return note.Errorf("Plan.Repeats needs shuffled folds: blocks and leave-one-out are the same every time")
	}
	return nil
}

// Resolved returns the plan with its defaults filled in.
func (p Plan) Resolved() Plan {
	p.Folds = cmp.Or(p.Folds, 10)
	p.Repeats = cmp.Or(p.Repeats, 1)
	p.Split = cmp.Or(p.Split, Shuffled)
	p.Metric = cmp.Or(p.Metric, ErrorRate)
	return p
}
