package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
)

// A ranking of up to wholeRanking candidates is shown whole. Of a longer one,
// only the first shortRanking are.
const (
	wholeRanking = 24
	shortRanking = 10
	maxFailures  = 5
)

// Compare describes a comparison. fitCommand fits its recommendation. Without
// pictures, the figures leave out the data in each reducer's axes.
func Compare(c *experiment.Comparison, fitCommand string, pictures []experiment.Picture) *Document {
	d := &Document{title: "Comparison of methods", notes: Sentences(c.Notes)}
	d.records = func() [][]string { return compareRecords(c) }
	d.recommend(c)
	howToFit := func() {
		if fitCommand != "" {
			d.say(sentence, "To fit the recommendation:")
			d.say(command, "%s", fitCommand)
		}
	}
	d.only(onPage, howToFit)

	d.section("Ranking")
	d.show(fmt.Sprintf("Ranked by %s (* recommended)", metricName(c.Plan.Metric)), rankingTable(c))
	if len(c.Results) > wholeRanking {
		d.say(aside, "Shown: the best of %s; --format csv has all.", counted(len(c.Results), "candidate"))
	}
	if len(c.ByDim) > 1 {
		d.section("How many dimensions")
		t := resultTable(c)
		for _, r := range c.ByDim {
			addResult(t, c, "", r)
		}
		d.show("The best for each dimension", t.compact("auto"))
	}
	d.drawLossByDim(c)
	d.only(onPage, func() {
		d.drawPictures(c, pictures)
		if c.Confusion != nil {
			d.section("What the recommendation confuses")
			d.showConfusion("The recommendation's confusion matrix, on held-out rows.", c.Classes, c.Confusion)
		}
	})
	d.showFailures(c.Failures)
	d.only(onScreen, howToFit)
	return d
}

func (d *Document) recommend(c *experiment.Comparison) {
	metric := c.Plan.Metric
	d.say(lead, "Use %s: its %s is %s.", methodName(c.Best), metricName(metric), lossWithError(metric, c.Best))
	rows := counted(c.Rows, "row")
	if c.Groups > 0 {
		rows += " (" + counted(c.Groups, "group") + ")"
	}
	d.say(sentence, "That is by %s of %s in %s.", planName(c.Plan), rows, counted(len(c.Classes), "class"))
	if lowest := c.Results[0]; lowest.Spec != c.Best.Spec {
		d.say(sentence, "It is the simplest within one standard error of the lowest, which is %s.",
			loss(metric, lowest.Loss))
	} else if len(c.Results) > 1 {
		d.say(sentence, "It is the lowest, and nothing simpler comes within one standard error.")
	}
	if len(c.Results) > 1 && !math.IsNaN(float64(c.Honest.Mean)) {
		d.say(sentence, "A choice among %s is flattered by luck: an honest estimate is %s (95%%: %s to %s).",
			count(len(c.Results)), loss(metric, c.Honest.Mean), loss(metric, c.Honest.Low), loss(metric, c.Honest.High))
	}
	if c.Best.TestError != nil {
		d.say(sentence, "On the test data its error is %s.", percent(*c.Best.TestError))
	}
	if c.Blocks != nil && !c.Dependent {
		d.say(sentence, "On contiguous blocks of each class, in place of shuffled folds, its %s is %s.",
			metricName(metric), lossWithError(metric, *c.Blocks))
	}
	if c.Dependent {
		d.say(warning, "Warning: on contiguous blocks of each class its %s is %s, which is much worse. "+
			"Neighbouring rows are alike, so shuffled folds flatter every candidate. "+
			"Compare again with --group COLUMN, if a column says which rows belong together, or with --split blocks.",
			metricName(metric), lossWithError(metric, *c.Blocks))
	}
}

// methodName puts a candidate into words.
func methodName(r experiment.Result) string {
	name := "the " + label(r.Classifier) + " classifier"
	switch {
	case r.Reducer != reduce.None:
		name += " on " + counted(r.Dim, reducerName(r.Reducer)+" axis")
	case r.Select > 0:
		name += " on " + counted(r.Dim, "selected column")
	default:
		name += " with no reduction"
	}
	if settings := settingsOf(r.Spec); settings != "" {
		name += " (" + settings + ")"
	}
	return name
}

// settingsOf names the amounts that were not left to the rule.
func settingsOf(spec model.Spec) string {
	var settings []string
	if _, fixed := spec.Shrink.Value(); fixed {
		settings = append(settings, "shrink "+spec.Shrink.String())
	}
	if _, fixed := spec.Pool.Value(); fixed {
		settings = append(settings, "pool "+spec.Pool.String())
	}
	return strings.Join(settings, ", ")
}

func planName(p experiment.Plan) string {
	switch name := fmt.Sprintf("%d-fold cross-validation", p.Folds); {
	case p.Folds == experiment.LeaveOneOut:
		return "leave-one-out cross-validation"
	case p.Split == experiment.Blocks:
		return name + " on contiguous blocks"
	case p.Repeats > 1:
		return fmt.Sprintf("%d repeats of %s", p.Repeats, name)
	default:
		return name
	}
}

func metricName(metric experiment.Metric) string {
	switch metric {
	case experiment.Balanced:
		return "balanced error"
	case experiment.LogLoss:
		return "log loss"
	}
	return "error"
}

func loss[F ~float64](metric experiment.Metric, x F) string {
	if metric == experiment.LogLoss {
		return fixed(x, 4)
	}
	return percent(x)
}

func lossWithError(metric experiment.Metric, r experiment.Result) string {
	return loss(metric, r.Loss) + " ± " + loss(metric, r.LossStandardError)
}

func resultTable(c *experiment.Comparison) *table {
	return new(table).numbers("", "rank").words("reducer").numbers("", "dim").words("classifier").
		numbers("", "shrink", "pool", metricName(c.Plan.Metric), "std. error", "error", "test error")
}

func addResult(t *table, c *experiment.Comparison, rank string, r experiment.Result) *row {
	plain, test := "", ""
	if c.Plan.Metric != experiment.ErrorRate {
		plain = percent(r.Error)
	}
	if r.TestError != nil {
		test = percent(*r.TestError)
	}
	added := t.add(rank, label(r.Reducer), strconv.Itoa(r.Dim), label(r.Classifier), r.Shrink.String(), r.Pool.String(),
		loss(c.Plan.Metric, r.Loss), loss(c.Plan.Metric, r.LossStandardError), plain, test)
	added.Marked = r.Spec == c.Best.Spec
	return added
}

// rankingTable lists the leaders, and the candidates that the sentences name.
func rankingTable(c *experiment.Comparison) *table {
	t, last := resultTable(c), -1
	for i, r := range c.Results {
		rank := strconv.Itoa(i + 1)
		if r.Spec == c.Best.Spec {
			rank = "* " + rank
		} else if len(c.Results) > wholeRanking && i >= shortRanking {
			continue
		}
		addResult(t, c, rank, r).Ruled = i > last+1
		last = i
	}
	return t.compact("auto")
}

// byReason gives each reason for a failure once, after the names of the first candidate
// that failed so and a count of the others.
func byReason(failures []experiment.Failure) (rows [][2]string) {
	var reasons []string
	specs := map[string][]model.Spec{}
	for _, f := range failures {
		if specs[f.Reason] == nil {
			reasons = append(reasons, f.Reason)
		}
		specs[f.Reason] = append(specs[f.Reason], f.Spec)
	}
	for _, reason := range reasons {
		first := specs[reason][0]
		name := first.Reducer
		if first.Dim > 0 {
			name += " " + strconv.Itoa(first.Dim)
		}
		name = label(name + ", " + first.Classifier)
		if others := len(specs[reason]) - 1; others > 0 {
			name += fmt.Sprintf(" and %d more", others)
		}
		rows = append(rows, [2]string{name, reason})
	}
	return rows
}

// Failures says in sentences which candidates could not be scored, and why.
func Failures(failures []experiment.Failure) (sentences []string) {
	for _, row := range byReason(failures) {
		sentences = append(sentences, fmt.Sprintf("Could not score %s: %s.", row[0], row[1]))
	}
	return sentences
}

func (d *Document) showFailures(failures []experiment.Failure) {
	if len(failures) == 0 {
		return
	}
	reasons := byReason(failures)
	t := new(table).words("candidate").prose("reason")
	for _, row := range reasons[:min(len(reasons), maxFailures)] {
		t.add(row[0], row[1])
	}
	d.section("Failures")
	d.show(counted(len(failures), "candidate")+" could not be scored", t)
	d.sayCut(len(t.Rows), len(reasons), "reasons")
}

func compareRecords(c *experiment.Comparison) [][]string {
	header := []string{"reducer", "dim", "classifier", "shrink", "pool", "error", "standard_error", "loss",
		"loss_standard_error"}
	tested := slices.ContainsFunc(c.Results, func(r experiment.Result) bool { return r.TestError != nil })
	if tested {
		header = append(header, "test_error")
	}
	records := [][]string{header}
	for _, r := range c.Results {
		record := []string{r.Reducer, strconv.Itoa(r.Dim), r.Classifier, r.Shrink.String(), r.Pool.String(),
			exact(r.Error), exact(r.StandardError), exact(r.Loss), exact(r.LossStandardError), ""}
		if r.TestError != nil {
			record[len(record)-1] = exact(*r.TestError)
		}
		records = append(records, record[:len(header)])
	}
	return records
}
