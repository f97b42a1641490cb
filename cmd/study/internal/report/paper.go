package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/discern/discern/experiment"
)

// The measures of a PaperResult that are not a classifier's error.
const distanceMeasure, scaledMeasure = "chernoff", "scaled chernoff"

// Paper describes Rueda and Herrera's experiment.
func Paper(r *experiment.PaperResult) *Document {
	d := &Document{title: "Rueda and Herrera's experiment", records: func() [][]string { return paperRecords(r) }}
	d.say(lead, "%s, reduced to %s and tested on %s (seed %d).",
		counted(len(r.Rows), "Gaussian problem"), counted(r.Dim, "axis"), counted(r.Samples, "sample"), r.Seed)
	// The eye lands on the top of a page, and on the bottom of a terminal.
	conclude := func() {
		for _, conclusion := range r.Conclusions {
			d.say(sentence, "%s", conclusion)
		}
	}
	d.only(onPage, conclude)

	d.section("Errors and distances")
	caption := "Errors"
	if _, ok := r.Rows[0].Figures[r.Keys(distanceMeasure)[0]]; ok {
		caption = "Errors (Table 1), and the Chernoff distance k that each reducer keeps (Table 2)"
	}
	d.show(caption, paperTable(r))
	if s := r.Replicates; s != nil {
		d.say(aside, "repeats: the mean of %s (median δ and h_max); 95%% of runs' means lie from low to high.",
			counted(s.Count, "more run"))
	}
	if r.Published != nil {
		d.say(aside, "paper: the means of its one run. Its Table 2 appears to show 2k/(p₁p₂), not k.")
	}
	d.drawErrorsBySize(r)

	if len(r.Spearman) > 0 {
		d.section("What predicts the gap")
		d.show("Spearman's ρ for the gap between "+contrast(r), spearmanTable(r))
		d.drawSpearman(r)
		d.drawGaps(r)
	}
	d.only(onScreen, conclude)
	return d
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

func paperRecords(r *experiment.PaperResult) [][]string {
	var keys []string
	for _, measure := range append(measures(r), scaledMeasure) {
		if _, ok := r.Rows[0].Figures[r.Keys(measure)[0]]; ok {
			keys = append(keys, r.Keys(measure)...)
		}
	}
	records := [][]string{slices.Concat([]string{"n"}, keys, []string{"delta", "h_max"})}
	for _, problem := range r.Rows {
		record := []string{strconv.Itoa(problem.N)}
		for _, key := range keys {
			record = append(record, exact(problem.Figures[key]))
		}
		records = append(records, append(record, exact(problem.Delta), exact(problem.HMax)))
	}
	return records
}
