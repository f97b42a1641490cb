package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/discern/discern/cmd/study/internal/plot"
	"github.com/discern/discern/experiment"
)

// maxProblems is the most problems that a scatter plot shows.
const maxProblems = 1000

// reducerOrder returns the built-in reducers, and then any others among all.
func reducerOrder(all []string) []string {
	order := []string{"fd", "ld", "chernoff", "pca"}
	for _, name := range all {
		if !slices.Contains(order, name) {
			order = append(order, name)
		}
	}
	return order
}

// reducerStyle gives each built-in reducer the same style in every figure.
func reducerStyle(reducer string, all []string) plot.Style {
	return plot.Series(slices.Index(reducerOrder(all), reducer))
}

// reducerKeys returns the legend for a line of each reducer, with or without a band.
func reducerKeys(r *experiment.PaperResult, banded bool) (keys []plot.Key) {
	for i, name := range reducerNames(r) {
		style := reducerStyle(r.Reducers[i], r.Reducers)
		keys = append(keys, plot.Key{Name: name, Style: style, Marker: true, Line: true, Area: banded})
	}
	return keys
}

func (d *Document) drawErrorsBySize(r *experiment.PaperResult) {
	if len(r.Rows) < 2 {
		return
	}
	caption := "Error against the problem's dimension, on " + counted(r.Samples, "sample") + "."
	if r.Replicates != nil {
		caption = fmt.Sprintf("Error against the problem's dimension. Lines are the means of %s; "+
			"bands hold 95%% of single problems.", counted(r.Replicates.Count, "run"))
	}
	d.draw("error-by-size", caption, func() (f plot.Figure) {
		x, y := &plot.Axis{Label: "dimension n", Whole: true}, &plot.Axis{Label: "error", Zero: true}
		for _, classifier := range r.Classifiers {
			p := &plot.Panel{Title: label(classifier) + " classifier", X: x, Y: y}
			for i, reducer := range r.Reducers {
				style := reducerStyle(reducer, r.Reducers)
				mean, low, high := errorsBySize(r, r.Keys(classifier)[i])
				p.Band(style, low, high)
				p.Line(style, mean)
				p.Markers(style, mean...)
			}
			f.Parts = append(f.Parts, p)
		}
		f.Legend = reducerKeys(r, r.Replicates != nil)
		return f
	})
}

func errorsBySize(r *experiment.PaperResult, key string) (mean, low, high []plot.Point) {
	for i, problem := range r.Rows {
		n := float64(problem.N)
		if r.Replicates == nil {
			mean = append(mean, plot.Point{n, problem.Figures[key]})
			continue
		}
		e := r.Replicates.BySize[key][i]
		mean = append(mean, plot.Point{n, float64(e.Mean)})
		low = append(low, plot.Point{n, float64(e.Low)})
		high = append(high, plot.Point{n, float64(e.High)})
	}
	for _, points := range [][]plot.Point{mean, low, high} {
		slices.SortStableFunc(points, leftToRight)
	}
	return mean, low, high
}

func leftToRight(a, b plot.Point) int { return cmp.Compare(a[0], b[0]) }

// drawGaps draws each measure's gap against δ and against h_max.
func (d *Document) drawGaps(r *experiment.PaperResult) {
	var others []experiment.PaperRow
	shown := "this run's problems"
	if r.Replicates != nil {
		others = first(r.Replicates.Problems, maxProblems)
		shown += fmt.Sprintf(" and %s of the repeats' %s", count(len(others)), count(len(r.Replicates.Problems)))
	}
	for i, measure := range measures(r) {
		caption := fmt.Sprintf("The gap between %s in %s, against δ and against h_max, for %s.",
			contrast(r), measureName(measure), shown)
		name := "gap-" + measure
		if strings.Trim(measure, "abcdefghijklmnopqrstuvwxyz-") != "" { // Not every name can be a file's.
			name = fmt.Sprintf("gap-%d", i+1)
		}
		d.draw(name, caption, func() (f plot.Figure) {
			y := &plot.Axis{Label: "gap in " + measureName(measure), Zero: true}
			for j, guide := range []string{"δ", "h_max"} {
				points := func(problems []experiment.PaperRow) (points []plot.Point) {
					for _, problem := range problems {
						points = append(points,
							plot.Point{[]float64{problem.Delta, problem.HMax}[j], r.Difference(problem, measure)})
					}
					return points
				}
				p := &plot.Panel{X: &plot.Axis{Label: guide + " (log scale)", Log: true}, Y: y}
				p.Scatter(func(int) plot.Style { return repeatStyle }, points(others))
				p.Markers(runStyle, points(first(r.Rows, maxProblems))...)
				f.Parts = append(f.Parts, p)
			}
			if others != nil {
				f.Legend = []plot.Key{{Name: "repeats", Style: repeatStyle, Marker: true},
					{Name: "this run", Style: runStyle, Marker: true}}
			}
			return f
		})
	}
}

var repeatStyle, runStyle, paperStyle = plot.Series(0), plot.Series(1), plot.Series(7).Dashed()

func (d *Document) drawSpearman(r *experiment.PaperResult) {
	if r.Replicates == nil {
		return
	}
	caption := fmt.Sprintf("Spearman's ρ between δ and each gap, over %s of %s.",
		counted(r.Replicates.Count, "run"), counted(len(r.Rows), "problem"))
	d.draw("spearman", caption, func() (f plot.Figure) {
		x, y := (&plot.Axis{Label: "Spearman's ρ"}).Fix(-1, 1), &plot.Axis{Label: "runs", Zero: true, Whole: true}
		for _, measure := range measures(r) {
			p := &plot.Panel{Title: measureName(measure), X: x, Y: y, Narrow: true}
			p.Histogram(repeatStyle, r.Replicates.Rho[measure], 20)
			if rho := lookup(r.Spearman, measure); !math.IsNaN(rho) {
				p.Rule(runStyle, plot.Point{rho, 0}, upright)
			}
			if r.Published != nil {
				p.Rule(paperStyle, plot.Point{r.Published.Spearman[measure], 0}, upright)
			}
			f.Parts = append(f.Parts, p)
		}
		f.Legend = []plot.Key{{Name: "repeats", Style: repeatStyle, Area: true},
			{Name: "this run", Style: runStyle, Line: true}}
		if r.Published != nil {
			f.Legend = append(f.Legend, plot.Key{Name: "the paper", Style: paperStyle, Line: true})
		}
		return f
	})
}

// The directions of rules.
var level, upright = plot.Point{1, 0}, plot.Point{0, 1}
