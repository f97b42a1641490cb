package report

import (
	"cmp"
	"fmt"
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

// A Comparison is what a report on one shows beside the result.
type Comparison struct {
	*experiment.Comparison
	FitCommand  string // fits the recommendation
	NextCommand string // uses it, if it was saved
	Pictures    []experiment.Picture
	Deciding    bool // whether the user has asked about the decision, so that the screen shows thresholds
}

// Compare describes a comparison. A search gets one screen, and the page has the rest.
func Compare(shown Comparison) *Document {
	c := shown.Comparison
	d := &Document{title: "Comparison of methods", notes: Sentences(c.Notes)}
	d.records = func() [][]string { return compareRecords(c) }
	d.offerTables(c.PerClass, c.Posteriors, c.Ranking)
	d.recommend(c)
	howToFit := func() {
		if shown.FitCommand != "" {
			d.say(sentence, "To fit the recommendation:")
			d.say(command, "%s", shown.FitCommand)
		}
	}
	d.only(onPage, howToFit)
	d.only(onPage, func() { d.showMembers(c.Best.Spec) })

	d.section("Ranking")
	detail := anywhere
	if c.Searched {
		detail = onPage
		d.only(onScreen, func() {
			d.show(fmt.Sprintf("The best of each method, of %s (* recommended)", count(len(c.Results))),
				rankingTable(c, 0))
		})
	}
	d.only(detail, func() { d.showCandidates(c) })
	d.drawLossByDim(c)
	d.only(onPage, func() {
		d.drawPictures(c, shown.Pictures)
		d.section("Which columns matter")
		d.showRanking(c.Ranking)
		if c.Confusion != nil {
			d.section("What the recommendation confuses")
			d.showConfusion("The recommendation's confusion matrix, on held-out rows.", c.Classes, c.Confusion)
			d.showEachClass(c.PerClass)
		}
	})
	d.showPosteriors(c.Posteriors, "On held-out rows", c.Plan.Metric == experiment.Cost, shown.Deciding)
	d.showFailures(c.Failures)
	d.only(onScreen, func() {
		if shown.NextCommand == "" {
			howToFit()
			return
		}
		d.say(sentence, "To use the saved model:")
		d.say(command, "%s", shown.NextCommand)
	})
	return d
}

func (d *Document) showCandidates(c *experiment.Comparison) {
	leaders := len(c.Results)
	if leaders > wholeRanking {
		leaders = shortRanking
	}
	d.show(fmt.Sprintf("Ranked by %s (* recommended)", metricName(c.Plan.Metric)), rankingTable(c, leaders))
	if leaders < len(c.Results) {
		d.say(aside, "Shown: the best of %s, and of each method; --format csv has all.",
			counted(len(c.Results), "candidate"))
	}
	if len(c.ByDim) > 1 {
		d.section("How many dimensions")
		t := resultTable(c)
		for _, r := range c.ByDim {
			addResult(t, c, "", r)
		}
		d.show("The best for each dimension", t.compact())
	}
}

// showMembers lists those of a blend.
func (d *Document) showMembers(spec model.Spec) {
	members, err := spec.Members()
	if spec.Blend == "" || err != nil {
		return
	}
	t, total := new(table).numbers("", "weight").prose("member"), 0
	for _, m := range members {
		total += m.Weight
	}
	for _, m := range members {
		name := methodName(experiment.Result{Spec: m.Spec, Dim: cmp.Or(m.Dim, m.Select)})
		t.add(fmt.Sprintf("%d/%d", m.Weight, total), name)
	}
	d.show("The blend averages these models' posteriors", t)
}

// methodName puts a candidate into words.
func methodName(r experiment.Result) string {
	if r.Blend != "" {
		members, _ := r.Members()
		return "a blend of " + counted(len(members), "model")
	}
	classifier, own, _ := strings.Cut(r.Classifier, ":")
	name := "the " + label(classifier) + " classifier"
	switch {
	case r.Reducer != reduce.None:
		name += " on " + counted(r.Dim, reducerName(r.Reducer)+" axis")
	case r.Select > 0:
		name += " on " + counted(r.Dim, "selected column")
	}
	if settings := settingsOf(r.Spec, own); settings != "" {
		name += " (" + settings + ")"
	}
	return name
}

// settingsOf names the classifier's own settings, and whatever else is not the default.
func settingsOf(spec model.Spec, own string) string {
	var settings []string
	if spec.Prepare == model.PrepareNormal {
		settings = append(settings, "normal scores")
	}
	if spec.Robust {
		settings = append(settings, "robust")
	}
	for setting := range strings.FieldsFuncSeq(own, func(r rune) bool { return r == ':' }) {
		settings = append(settings, label(strings.Replace(setting, "=", " ", 1)))
	}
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
	case experiment.Brier:
		return "Brier score"
	case experiment.AUC:
		return "1 − ROC area"
	case experiment.Cost:
		return "expected cost"
	}
	return "error"
}

func loss[F ~float64](metric experiment.Metric, x F) string {
	if isRate(metric) {
		return percent(x)
	}
	return fixed(x, 4)
}

func isRate(metric experiment.Metric) bool {
	return metric == experiment.ErrorRate || metric == experiment.Balanced
}

func lossWithError(metric experiment.Metric, r experiment.Result) string {
	return loss(metric, r.Loss) + " ± " + loss(metric, r.LossStandardError)
}

func resultTable(c *experiment.Comparison) *table {
	return new(table).numbers("", "rank").words("reducer").numbers("", "dim").words("classifier").
		numbers("", metricName(c.Plan.Metric), "std. error", "error", "test error").prose("settings")
}

func addResult(t *table, c *experiment.Comparison, rank string, r experiment.Result) *row {
	plain, test := "", ""
	if c.Plan.Metric != experiment.ErrorRate {
		plain = percent(r.Error)
	}
	if r.TestError != nil {
		test = percent(*r.TestError)
	}
	classifier, own, _ := strings.Cut(r.Classifier, ":")
	if !c.Searched && label(r.Classifier) == r.Classifier {
		classifier, own = r.Classifier, ""
	}
	added := t.add(rank, label(r.Reducer), strconv.Itoa(r.Dim), label(classifier),
		loss(c.Plan.Metric, r.Loss), loss(c.Plan.Metric, r.LossStandardError), plain, test, settingsOf(r.Spec, own))
	added.Marked = r.Spec == c.Best.Spec
	return added
}

// rankingTable lists so many leaders, the best of each reducer and of each classifier alone, and
// the candidates that the sentences name.
func rankingTable(c *experiment.Comparison, leaders int) *table {
	t, last, shown := resultTable(c), -1, map[string]bool{}
	for i, r := range c.Results {
		rank, method := strconv.Itoa(i+1), r.Reducer
		if method == reduce.None {
			method, _, _ = strings.Cut(r.Classifier, ":")
		}
		wanted := !shown[method] || c.Simple != nil && r.Spec == c.Simple.Spec
		shown[method] = true
		if r.Spec == c.Best.Spec {
			rank = "* " + rank
		} else if i >= leaders && !wanted {
			continue
		}
		addResult(t, c, rank, r).Ruled = i > last+1 && last < leaders
		last = i
	}
	return t.compact()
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

// unlessZero leaves blank what JSON leaves out.
func unlessZero(x float64) string {
	if x == 0 {
		return ""
	}
	return exact(x)
}

func compareRecords(c *experiment.Comparison) [][]string {
	header := []string{"reducer", "dim", "classifier", "shrink", "pool", "error", "standard_error", "loss",
		"loss_standard_error"}
	tested := slices.ContainsFunc(c.Results, func(r experiment.Result) bool { return r.TestError != nil })
	if tested {
		header = append(header, "test_error")
	}
	records := [][]string{append(header, "prepare", "select", "rank", "temperature", "blend")}
	for _, r := range c.Results {
		record := []string{r.Reducer, strconv.Itoa(r.Dim), r.Classifier, r.Shrink.String(), r.Pool.String(),
			exact(r.Error), exact(r.StandardError), exact(r.Loss), exact(r.LossStandardError), ""}
		if r.TestError != nil {
			record[len(record)-1] = exact(*r.TestError)
		}
		records = append(records, append(record[:len(header)],
			r.Prepare, unlessZero(float64(r.Select)), r.Rank, unlessZero(r.Temperature), r.Blend))
	}
	return records
}
