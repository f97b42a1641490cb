package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/phrase"
)

// The measures of a PaperResult that are not a classifier's error.
const distanceMeasure, scaledMeasure = "chernoff", "scaled chernoff"

// Paper describes Rueda and Herrera's experiment.
func Paper(r *experiment.PaperResult) *Document {
	d := &Document{title: "Rueda and Herrera's experiment", records: func() [][]string { return paperRecords(r) }}
	d.say(lead, "%s, reduced to %s and tested on %s (seed %d).",
		problemsName(r), dimsName(r), counted(r.Samples, "sample"), r.Seed)
	d.sayFewerAxes(r)
	// The eye lands on the top of a page, and on the bottom of a terminal.
	d.only(onPage, func() { d.conclude(r) })

	if len(r.OtherDims) == 0 {
		d.showDim(r, "")
	} else {
		d.showErrorsByDim(r)
		d.only(onPage, func() {
			for _, at := range r.ByDim() {
				d.showDim(at, ", with "+counted(at.Dim, "axis"))
			}
		})
	}
	d.drawGaussians(r)
	d.showCurves(r)
	d.only(onScreen, func() { d.conclude(r) })
	return d
}

func problemsName(r *experiment.PaperResult) string {
	name := counted(len(r.Rows), "Gaussian problem")
	if r.Classes > 2 {
		name += " of " + counted(r.Classes, "class")
	}
	if r.Shares != nil && r.Pictures == nil {
		name += " with the priors " + phrase.Join(each(r.Shares, func(p float64) string { return format(p, 'g', 3) }))
	}
	return name
}

func dimsName(r *experiment.PaperResult) string {
	if len(r.OtherDims) == 0 {
		return counted(r.Dim, "axis")
	}
	return phrase.Join(each(r.ByDim(), func(at *experiment.PaperResult) string { return count(at.Dim) })) + " axes"
}

// sayFewerAxes names the reducers that did not have all the axes that were asked for.
func (d *Document) sayFewerAxes(r *experiment.PaperResult) {
	last := r.ByDim()[len(r.OtherDims)]
	for _, reducer := range r.Reducers {
		if got := last.Axes[reducer]; got < last.Dim {
			d.say(warning, "%s got only %s, fewer than the %d asked for: it has no more to give here.",
				reducerName(reducer), counted(got, "axis"), last.Dim)
		}
	}
}

func (d *Document) conclude(r *experiment.PaperResult) {
	for _, at := range r.ByDim() {
		prefix, conclusions := "", at.Conclusions
		if len(r.OtherDims) > 0 { // Those on δ are left to each dimension's own table.
			prefix, conclusions = fmt.Sprintf("At d = %d: ", at.Dim), first(conclusions, len(r.Classifiers))
		}
		for _, conclusion := range conclusions {
			d.say(sentence, "%s%s", prefix, conclusion)
		}
	}
	d.sayCrossings(r)
}

// showDim shows the run at one dimension, which where names if there are several. Only the
// first has figures.
func (d *Document) showDim(r *experiment.PaperResult, where string) {
	withFigures := where == "" || len(r.OtherDims) > 0
	d.section("Errors and distances" + where)
	caption := "Errors"
	if _, ok := r.Rows[0].Figures[r.Keys(distanceMeasure)[0]]; ok {
		caption = "Errors (Table 1), and the Chernoff distance k that each reducer keeps (Table 2)"
	}
	d.show(caption, paperTable(r))
	if s := r.Replicates; s != nil {
		guides := ""
		if r.Classes == 2 {
			guides = " (median δ and h_max)"
		}
		d.say(aside, "repeats: the mean of %s%s; 95%% of runs' means lie from low to high.",
			counted(s.Count, "more run"), guides)
	}
	if r.Published != nil {
		d.say(aside, "paper: the means of its one run. Its Table 2 appears to show 2k/(p₁p₂), not k.")
	}
	if withFigures {
		d.drawErrorsBySize(r)
	}
	if len(r.Spearman) == 0 {
		return
	}
	d.section("What predicts the gap" + where)
	d.show("Spearman's ρ for the gap between "+contrast(r), spearmanTable(r))
	if withFigures {
		d.drawSpearman(r)
		d.drawGaps(r)
	}
}

// contrast names the two reducers whose gaps are measured.
func contrast(r *experiment.PaperResult) string {
	return reducerName(r.Reducers[0]) + " and " + reducerName(r.Reducers[1])
}

func measures(r *experiment.PaperResult) []string {
	return append(slices.Clone(r.Classifiers), distanceMeasure)
}

func measureName(measure string) string {
	if measure == distanceMeasure {
		return "Chernoff distance"
	}
	return label(measure) + " error"
}

// lookup returns a figure, or NaN if there is none.
func lookup[F ~float64](figures map[string]F, key string) float64 {
	if value, ok := figures[key]; ok {
		return float64(value)
	}
	return math.NaN()
}

func paperTable(r *experiment.PaperResult) *table {
	t := new(table).numbers("", "n")
	all := append(measures(r), scaledMeasure)
	groups := map[string]string{distanceMeasure: "distance k", scaledMeasure: "2k/(p₁p₂)"}
	for _, measure := range all {
		group := cmp.Or(groups[measure], measureName(measure))
		t.numbers(group, each(r.Reducers, reducerName)...).numbers(group, "gap")
	}
	t.numbers("", "δ", "h_max")
	add := func(name string, values experiment.PaperRow, withGaps bool) *row {
		cells := []string{name}
		for _, measure := range all {
			for _, key := range r.Keys(measure) {
				cells = append(cells, brief(lookup(values.Figures, key)))
			}
			gap := ""
			if withGaps && len(r.Reducers) > 1 && measure != scaledMeasure && cells[len(cells)-1] != "" {
				gap = brief(r.Difference(values, measure))
			}
			cells = append(cells, gap)
		}
		return t.add(append(cells, brief(values.Delta), brief(values.HMax))...)
	}
	for _, problem := range r.Rows {
		add(strconv.Itoa(problem.N), problem, true)
	}
	none := math.NaN()
	if s := r.Replicates; s != nil {
		low, high := map[string]float64{}, map[string]float64{}
		for key, runs := range s.Runs {
			low[key], high[key] = float64(runs.Low), float64(runs.High)
		}
		add("repeats", experiment.PaperRow{Figures: s.Mean, Delta: float64(s.MedianDelta), HMax: float64(s.MedianHMax)},
			false).Ruled = true
		add("low", experiment.PaperRow{Figures: low, Delta: none, HMax: none}, false)
		add("high", experiment.PaperRow{Figures: high, Delta: none, HMax: none}, false)
	}
	if p := r.Published; p != nil {
		add("paper", experiment.PaperRow{Figures: p.Mean, Delta: p.MeanDelta, HMax: none},
			false).Ruled = r.Replicates == nil
	}
	return t.compact()
}

func spearmanTable(r *experiment.PaperResult) *table {
	t := new(table).words("gap in").
		numbers("with δ", "this run", "repeats", "95% of runs", "paper").
		numbers("with h_max", "this run", "repeats", "95% of runs")
	var repeats experiment.Replicates
	if r.Replicates != nil {
		repeats = *r.Replicates
	}
	for _, measure := range measures(r) {
		cells := func(run map[string]experiment.Number, runs map[string]experiment.Interval) []string {
			cells := []string{fixed(lookup(run, measure), 2), "", ""}
			if rho, ok := runs[measure]; ok && !math.IsNaN(float64(rho.Mean)) {
				cells[1], cells[2] = fixed(rho.Mean, 2), fixed(rho.Low, 2)+" to "+fixed(rho.High, 2)
			}
			return cells
		}
		published := ""
		if r.Published != nil {
			published = fixed(lookup(r.Published.Spearman, measure), 2)
		}
		t.add(slices.Concat([]string{measureName(measure)}, cells(r.Spearman, repeats.Spearman),
			[]string{published}, cells(r.SpearmanHMax, repeats.SpearmanHMax))...)
	}
	return t.compact()
}
