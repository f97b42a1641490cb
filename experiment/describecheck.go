package experiment

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A HeldOut is how the calibrated linear classifier does on rows that it was not fitted to.
type HeldOut struct {
	Error         float64 `json:"error"`
	BaselineError float64 `json:"baseline_error"` // of always giving the largest class
	Bits          float64 `json:"bits"`           // that its posteriors recover of the label
	Entropy       float64 `json:"entropy_bits"`   // of the label
}

// A check tests a description's claims on held-out rows. The zero value has no rows.
type check struct {
	folds  *model.Folds
	plan   Plan
	linear *candidate

	result   *HeldOut
	warnings []Warning
	notes    []dataset.Note
}

// newCheck cross-validates a spec on a sample of the rows, if they are within reach.
func newCheck(ctx context.Context, summary *model.Summary, fitter *model.Fitter, spec model.Spec) (*check, error) {
	const fewest = 20
	if summary.Moments() == nil || summary.Moments().TotalCases() < fewest {
		return new(check), nil
	}
	plan := Plan{Folds: 5, Metric: LogLoss}.Resolved()
	folds, err := fitter.Sample(ctx, model.SampleRows(summary.Moments(), 1, 0), plan)
	if err != nil {
		return new(check), ctx.Err()
	}
	spec, err = fitter.Tuned(ctx, spec)
	if err != nil {
		return nil, err
	}
	spec.Uncalibrated = false
	scored, err := calibrate(ctx, folds, []model.Spec{spec}, plan)
	if err != nil || scored[0].Err != nil {
		return new(check), ctx.Err()
	}
	c := &check{folds: folds, plan: plan, linear: scored[0]}
	c.warnings, c.notes = leakWarnings(summary.Schema(), folds), groupingNotes(summary, folds)
	table := c.linear.column.Table()
	baseline := table.Losses(table.Baseline(), LogLoss)
	_, entropy := baseline.Result()
	excess := c.linear.losses.Excess(baseline)
	c.result = &HeldOut{c.linear.Error, 1 - slices.Max(table.Shares), max(0, -excess.Mean) / math.Ln2,
		entropy.Mean / math.Ln2}
	if !clearlyBelow(excess) {
		c.warnings = slices.Insert(c.warnings, 0,
			newWarning(ChanceWarning, "On held-out rows these axes do no better than "+
				"chance, so the tables below may describe noise. A comparison shows whether another method does "+
				"better."))
	}
	return c, nil
}

// whyFlattered says why the model's own rows would overstate how far its classes lie apart, or returns "".
func (c *check) whyFlattered(m *model.Model) string {
	rows := 0.0
	for _, size := range m.Sizes() {
		rows += size
	}
	switch lead := m.Lead(); {
	case m.Sizes() == nil:
		return ""
	case lead.Select > 0 && lead.Select < len(m.Inputs()):
		return "the columns were selected on the same rows"
	case isFew(rows, len(m.Used())):
		return "with so few rows for the columns, even noise would look separable"
	case c.folds != nil && c.folds.Grouped():
		return "they take the rows to be independent, and these come in groups or copies"
	}
	return ""
}

// isFew reports whether axes that are fitted to so many rows owe much to chance.
func isFew(rows float64, columns int) bool { return rows < 3*float64(columns) }

// mostlyChance reports whether noise would give a tenth of FD's eigenvalues, or more.
func (d *Description) mostlyChance() bool {
	rows, total := 0.0, 0.0
	for _, class := range d.Classes {
		rows += float64(class.Size)
	}
	for _, axis := range d.Axes {
		total += axis.Eigenvalue
	}
	return d.canonical() && float64((len(d.Columns)-len(d.References))*(len(d.Classes)-1))/rows > total/10
}

func (c *check) report(d *Description) {
	d.HeldOut, d.Warnings, d.Notes = c.result, append(d.Warnings, c.warnings...), append(d.Notes, c.notes...)
}

// replaceClaims leaves in a description only what held-out rows show.
func (c *check) replaceClaims(d *Description) {
	c.report(d)
	for i := range d.Axes {
		d.Axes[i].CanonicalCorrelation = Number(math.NaN())
	}
	c.replaceBits(d)
}

func (c *check) replaceBits(d *Description) {
	d.Channel = nil
	if c.result != nil {
		d.Channel = &ChannelSummary{Number(math.NaN()), c.result.Bits, c.result.Entropy, true}
	}
}

// verifyClaims withdraws those that held-out rows contradict.
func (c *check) verifyClaims(ctx context.Context, d *Description, shape stats.Shape, ldWorthTrying bool) error {
	c.report(d)
	if d.mostlyChance() {
		c.replaceBits(d)
	}
	ld, _ := reduce.Lookup(reduce.LoogDuin)
	if c.folds == nil || tooSlow(ld.Cost, shape, float64(c.plan.Folds)) {
		return nil
	}
	quadratic := c.linear.Spec
	quadratic.Reducer, quadratic.Dim, quadratic.Classifier, quadratic.Temperature = "", 0, classify.Quadratic, 0
	quadratic, err := c.folds.Fitter().Tuned(ctx, quadratic)
	if err != nil {
		return err
	}
	specs := []model.Spec{quadratic}
	if ldWorthTrying {
		reduced := quadratic
		reduced.Reducer = reduce.Fisher
		specs = append(specs, reduced)
		reduced.Reducer = reduce.LoogDuin
		for _, reduced.Dim = range ld.Ladder(shape) {
			specs = append(specs, reduced)
		}
	}
	scored, err := calibrate(ctx, c.folds, specs, c.plan)
	if err != nil {
		return ctx.Err()
	}
	if scored[0].Err == nil {
		d.withdrawBounds(scored[0].Result)
	}
	if ldWorthTrying && scored[1].Err == nil && !anyBeats(scored[2:], scored[1], c.linear) {
		d.Advice = "LD is unlikely to help: the classes' spreads differ, but on held-out rows it does no better " +
			"than FD."
	}
	return nil
}

// anyBeats reports whether some candidate is better than every rival, by a standard error.
func anyBeats(candidates []*candidate, rivals ...*candidate) bool {
	return slices.ContainsFunc(candidates, func(c *candidate) bool {
		return c.Err == nil && !slices.ContainsFunc(rivals, func(rival *candidate) bool {
			excess := c.losses.Excess(rival.losses)
			return excess.Mean+excess.StandardError >= 0
		})
	})
}

// withdrawBounds leaves out the bounds on the error, if the quadratic classifier does worse than they allow.
func (d *Description) withdrawBounds(quadratic Result) {
	bound := 0.0
	for _, p := range d.Pairs {
		bound += float64(p.Bound) * (d.Classes[p.first].Prior + d.Classes[p.second].Prior)
	}
	if quadratic.Error-quadratic.StandardError <= bound {
		return
	}
	for i := range d.Pairs {
		d.Pairs[i].Bound = Number(math.NaN())
	}
	d.leaveOut(fmt.Sprintf("The bounds on the error are left out: they hold for Gaussian classes that are known "+
		"exactly, "+
		"and on held-out rows the quadratic classifier gets %.2f%% wrong, which is more.", 100*quadratic.Error))
}
