package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/phrase"
)

func (d *Document) showCentroids(r *experiment.Description) {
	const mostAxes = 6
	t, classes := new(table).words("class"), first(r.Classes, maxClasses)
	for i := range first(r.Axes, mostAxes) {
		t.numbers("", axisName(i))
	}
	for _, c := range classes {
		t.add(append([]string{label(c.Name)},
			each(first(c.Centroid, mostAxes), func(x float64) string { return fixed(x, 4) })...)...)
	}
	d.show("Centroids: each class's mean on the axes", t)
	d.sayCut(len(classes), len(r.Classes), "classes")
}

func (d *Document) sayWhatSignsFavour(r *experiment.Description) {
	for i := range first(r.Axes, maxDetailed) {
		along := func(a, b experiment.ClassSummary) int { return cmp.Compare(a.Centroid[i], b.Centroid[i]) }
		low, high := slices.MinFunc(r.Classes, along), slices.MaxFunc(r.Classes, along)
		if high.Centroid[i]-low.Centroid[i] > 0.1 {
			d.say(aside, "On %s, a positive coefficient favours %s, and a negative one %s.",
				axisName(i), phrase.Quote(high.Name), phrase.Quote(low.Name))
		}
	}
}

func (d *Document) showFunctions(r *experiment.Description, columns []int) {
	if r.Classes[0].Function == nil {
		return
	}
	t, classes, constants := new(table).words("column"), first(r.Classes, maxMeans), []string{"(constant)"}
	for _, c := range classes {
		t.numbers("", glyph.Label(c.Name, maxMeanHeading))
		constants = append(constants, digits(c.Function.Constant, 5))
	}
	for _, j := range columns {
		coefficients := each(classes, func(c experiment.ClassSummary) float64 { return c.Function.Coefficients[j] })
		t.add(append([]string{label(r.Columns[j])}, alike(coefficients)...)...)
	}
	t.add(constants...).Ruled = true
	d.section("Classification functions")
	d.show("Classification functions: a row's most probable class has the highest value", t)
	d.sayCut(len(classes), len(r.Classes), "classes")
	d.sayCut(len(columns), len(r.Columns), "columns")
}

func centroidRecords(r *experiment.Description) [][]string {
	records := [][]string{{"class", "axis", "centroid"}}
	for _, c := range r.Classes {
		for i, x := range c.Centroid {
			records = append(records, []string{c.Name, strconv.Itoa(i + 1), exact(x)})
		}
	}
	return records
}

func functionRecords(r *experiment.Description) [][]string {
	records := [][]string{{"class", "constant", "column", "coefficients"}}
	for _, c := range r.Classes {
		for j := 0; c.Function != nil && j < len(r.Columns); j++ {
			records = append(records,
				[]string{c.Name, exact(c.Function.Constant), r.Columns[j], exact(c.Function.Coefficients[j])})
		}
	}
	return records
}

func toleranceRecords(r *experiment.Description) [][]string {
	records := [][]string{{"column", "tolerance"}}
	for j, tolerance := range r.Tolerance {
		records = append(records, []string{r.Columns[j], exact(tolerance)})
	}
	return records
}

// showModel says what a model was trained on, how it decides, and what to expect of it.
func (d *Document) showModel(r *experiment.Description) {
	used := experiment.Result{Spec: *r.Model, Dim: cmp.Or(r.Model.Dim, len(r.Columns)-len(r.References))}
	d.say(sentence, "The model uses %s.", methodName(used))
	if t := r.Training; t != nil && !math.IsNaN(float64(t.Rows)) {
		d.say(sentence, "It was trained to predict %s on %s rows of %s: %s.",
			phrase.Quote(cmp.Or(t.Label, "the label")), weight(t.Rows), counted(len(t.Inputs), "column"),
			phrase.List(t.Inputs))
		if t.HoldsRows {
			d.say(sentence, "Training rows can be read from it.")
		}
	}
	if e := r.Expected; e != nil {
		metric, since := experiment.Metric(e.Metric), ""
		if e.Outdated {
			since = " That was under another decision rule than it has now."
		}
		d.say(sentence,
			"On new rows, compare put its %s at %s (95%%: %s to %s), against %s for ignoring the row.%s",
			metricName(metric), loss(metric, e.Loss), loss(metric, e.Low), loss(metric, e.High),
			loss(metric, e.BaselineLoss), since)
	}
	if r.Rule != nil {
		d.showRule(r)
	}
	d.showMembers(*r.Model)
}

func (d *Document) showRule(r *experiment.Description) {
	switch rule := r.Rule; {
	case rule.Threshold > 0:
		d.say(sentence, "It gives %s where its posterior is above the threshold %s.", phrase.Quote(rule.Positive),
			exact(rule.Threshold))
	case rule.Costs != nil:
		d.say(sentence, "It gives the class of least expected cost, under the priors below.")
	default:
		d.say(sentence, "It gives the most probable class, under the priors below.")
	}
	if r.Rule.Reject > 0 {
		d.say(sentence, "It rejects a row in the outer fraction %s of every class.", exact(r.Rule.Reject))
	}
	if r.Rule.Costs == nil || len(r.Classes) > maxMeans {
		return
	}
	t := new(table).words("true class")
	for _, truth := range r.Classes {
		costs := each(r.Classes, func(c experiment.ClassSummary) string {
			return exact(r.Rule.Costs[truth.Name][c.Name])
		})
		t.numbers("predicted",
			glyph.Label(truth.Name, maxMeanHeading)).add(append([]string{label(truth.Name)}, costs...)...)
	}
	d.show("Costs", t)
}
