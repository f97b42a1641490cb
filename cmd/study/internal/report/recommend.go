package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/phrase"
)

// recommend says what to use, how good it is, and what to beware of.
func (d *Document) recommend(c *experiment.Comparison) {
	metric, verb := c.Plan.Metric, "Use"
	if d.warn(c.Warnings, true) {
		verb = "The choice fell on"
	}
	d.say(lead, "%s %s: its %s is %s.", verb, methodName(c.Best), metricName(metric), lossWithError(metric, c.Best))
	rows := counted(c.Rows, "row")
	if c.Sampled > 0 {
		rows = count(c.Sampled) + " of the " + rows
	}
	if c.Groups > 0 {
		rows += " (" + counted(c.Groups, "group") + ")"
	}
	d.say(sentence, "That is by %s of %s in %s.", planName(c.Plan), rows, counted(len(c.Classes), "class"))
	if len(c.Results) > 1 && !math.IsNaN(float64(c.Honest.Mean)) {
		d.say(sentence, "A choice among %s is flattered by luck: an honest estimate is %s (95%%: %s to %s).",
			count(len(c.Results)), loss(metric, c.Honest.Mean), loss(metric, c.Honest.Low), loss(metric, c.Honest.High))
	}
	d.sayBaseline(c)
	if c.Best.TestError != nil {
		d.say(sentence, "On the test data its error is %s.", percent(*c.Best.TestError))
	}
	if p := c.Permutation; p != nil {
		d.say(sentence, "Against %s of the labels, p = %s.", counted(p.Count, "shuffle"), digits(p.P, 2))
	}
	d.sayAlternatives(c)
	d.only(onScreen, func() { d.sayLeadingColumns(c.Ranking) })
	d.sayBlocks(c)
	d.warn(c.Warnings, false)
}

// warn gives the warning that a model is no better than chance, or else all the others. It
// reports whether there was any.
func (d *Document) warn(warnings []experiment.Warning, chance bool) (warned bool) {
	for _, w := range warnings {
		if chance == (w.Kind == experiment.ChanceWarning) {
			d.say(warning, "Warning: %s", Flags(w.Text))
			warned = true
		}
	}
	return warned
}

func (d *Document) sayBaseline(c *experiment.Comparison) {
	switch metric := c.Plan.Metric; {
	case metric == experiment.ErrorRate:
		d.say(sentence, "Always giving the largest class would get %s wrong.", percent(c.BaselineError))
	default:
		d.say(sentence, "Its error is %s, and that of always giving the largest class %s.",
			percent(c.Best.Error), percent(c.BaselineError))
		if !math.IsNaN(float64(c.BaselineLoss)) {
			d.say(sentence, "Ignoring the row would make the %s %s.", metricName(metric), loss(metric, c.BaselineLoss))
		}
	}
	const most = 3
	classes := c.RareClasses()
	if len(c.Classes) == 2 && c.PerClass != nil {
		classes = c.PerClass[slices.Index(c.Classes, c.Positive):][:1]
	}
	for _, r := range first(classes, most) {
		d.say(sentence, "It finds %s of the %s rows of %s, with an area under the ROC curve of %s.",
			count(int64(r.Rows*float64(r.Recall)+0.5)), count(int64(r.Rows+0.5)), phrase.Quote(r.Class),
			fixed(r.AUC, 3))
	}
}

// sayAlternatives explains the choice, and what a simpler one would cost.
func (d *Document) sayAlternatives(c *experiment.Comparison) {
	metric, by := c.Plan.Metric, ""
	if metric == experiment.ErrorRate && c.Best.Calibrate {
		by = " in its Brier score"
	}
	where := anywhere
	if c.Searched {
		where = onPage
	}
	d.only(where, func() {
		switch lowest := c.Results[0]; {
		case len(c.Results) == 1:
		case c.Best.Blend != "":
			d.say(sentence, "No one model is as good%s.", by)
		case lowest.Spec != c.Best.Spec:
			d.say(sentence, "It is the simplest within one standard error of the best%s; the lowest %s is %s.",
				by, metricName(metric), loss(metric, lowest.Loss))
		default:
			d.say(sentence, "It is the lowest, and nothing simpler comes within one standard error%s.", by)
		}
	})
	if c.Simple != nil {
		d.say(sentence, "With --simple you would get %s, at %s.", methodName(*c.Simple), loss(metric, c.Simple.Loss))
	}
}

func (d *Document) sayBlocks(c *experiment.Comparison) {
	if c.Blocks == nil {
		return
	}
	whose := "its"
	if c.Best.Blend != "" {
		whose = "its first member's"
	}
	result := fmt.Sprintf("%s %s is %s", whose, metricName(c.Plan.Metric), lossWithError(c.Plan.Metric, *c.Blocks))
	if c.Dependent {
		d.say(warning, "Warning: on contiguous blocks of each class %s, which is much worse. "+
			"Neighbouring rows are alike, so shuffled folds flatter every candidate. "+
			"Compare again with --group COLUMN, if a column says which rows belong together, or with --split blocks.",
			result)
		return
	}
	d.only(onPage, func() {
		d.say(sentence, "On contiguous blocks of each class, in place of shuffled folds, %s.", result)
	})
}

// Findings returns what a comparison's CSV has no place for.
func Findings(c *experiment.Comparison) []string {
	sentences := append(Warnings(c.Warnings), Failures(c.Failures)...)
	if p := c.Permutation; p != nil {
		sentences = append(sentences,
			fmt.Sprintf("Against %s of the labels, p = %s.", counted(p.Count, "shuffle"), exact(p.P)))
	}
	return sentences
}

// Warnings returns the text of each, in terms of flags.
func Warnings(warnings []experiment.Warning) []string {
	return each(warnings, func(w experiment.Warning) string { return "Warning: " + Flags(w.Text) })
}
