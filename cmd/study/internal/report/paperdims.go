package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/discern/discern/cmd/study/internal/plot"
	"github.com/discern/discern/experiment"
)

// meanError returns the mean of one error over the replicates, or else over the single run.
func meanError(r *experiment.PaperResult, key string) (mean float64) {
	if r.Replicates != nil {
		return r.Replicates.Mean[key]
	}
	for _, row := range r.Rows {
		mean += row.Figures[key] / float64(len(r.Rows))
	}
	return mean
}

// problemCount returns how many problems a mean is over.
func problemCount(r *experiment.PaperResult) string {
	if r.Replicates == nil {
		return counted(len(r.Rows), "problem")
	} else if r.Pictures != nil {
		return counted(r.Replicates.Count, "repeat")
	}
	return counted(len(r.Replicates.Problems), "problem")
}

// withAxes follows a figure with its number of axes, if that is fewer than were asked for.
func withAxes(figure string, axes, dim int) string {
	if 0 < axes && axes < dim {
		return fmt.Sprintf("(%d) %s", axes, figure)
	}
	return figure
}

// reducerNames names each reducer for a figure, with its number of axes if that is too few.
func reducerNames(r *experiment.PaperResult) []string {
	return each(r.Reducers, func(reducer string) string {
		if axes := r.Axes[reducer]; axes < r.Dim {
			return reducerName(reducer) + " (only " + counted(axes, "axis") + ")"
		}
		return reducerName(reducer)
	})
}

const fewerAxesKey = "(n): the method got only n axes."

func (d *Document) showErrorsByDim(r *experiment.PaperResult) {
	t, fewer := new(table).numbers("", "axes"), false
	for _, classifier := range r.Classifiers {
		t.numbers(measureName(classifier), each(r.Reducers, reducerName)...)
	}
	for _, at := range r.ByDim() {
		cells := []string{strconv.Itoa(at.Dim)}
		for _, classifier := range r.Classifiers {
			for i, key := range r.Keys(classifier) {
				axes := at.Axes[r.Reducers[i]]
				cells, fewer = append(cells, withAxes(brief(meanError(at, key)), axes, at.Dim)), fewer || axes < at.Dim
			}
		}
		t.add(cells...)
	}
	d.section("How many axes")
	d.show("Mean errors over "+problemCount(r), t)
	if fewer {
		d.say(aside, fewerAxesKey)
	}
	d.only(onScreen, func() { d.say(aside, "--report and --format json have each dimension's own tables.") })

	caption := "Mean error against the number of axes asked for, over " + problemCount(r) + "."
	if fewer {
		caption += " A line goes on without markers where its reducer has no more axes."
	}
	d.draw("error-by-dimension", caption, func() (f plot.Figure) {
		x, y := &plot.Axis{Label: "axes", Whole: true}, &plot.Axis{Label: "error", Zero: true}
		for _, classifier := range r.Classifiers {
			p := &plot.Panel{Title: label(classifier) + " classifier", X: x, Y: y}
			for i, reducer := range r.Reducers {
				var line, reached []plot.Point
				for _, at := range r.ByDim() {
					line = append(line, plot.Point{float64(at.Dim), meanError(at, r.Keys(classifier)[i])})
					if at.Axes[reducer] >= at.Dim {
						reached = line
					}
				}
				p.Line(reducerStyle(reducer, r.Reducers), line)
				p.Markers(reducerStyle(reducer, r.Reducers), reached...)
			}
			f.Parts = append(f.Parts, p)
		}
		f.Legend = reducerKeys(r, false)
		return f
	})
}

// drawGaussians draws the errors on a given problem, and its classes in each reducer's axes.
func (d *Document) drawGaussians(r *experiment.PaperResult) {
	if len(r.Rows) == 1 && len(r.OtherDims) == 0 {
		d.draw("errors", "Each method's error.", func() (f plot.Figure) {
			axis, largest := &plot.Axis{Label: "error", Zero: true}, 0.0
			for _, classifier := range r.Classifiers {
				errors := each(r.Keys(classifier), func(key string) float64 { return meanError(r, key) })
				largest = max(largest, slices.Max(errors))
				f.Parts = append(f.Parts, &plot.Bars{
					Title: label(classifier) + " classifier", Axis: axis, Names: reducerNames(r), Values: errors,
				})
			}
			axis.Fix(0, 1.05*largest)
			return f
		})
	}
	drawn := slices.DeleteFunc(slices.Clone(r.Pictures), func(p experiment.Picture) bool { return p.Omitted != "" })
	if len(drawn) == 0 {
		return
	}
	caption := "A sample of the classes in each reducer's first axes. A unit is one standard deviation within classes."
	if drawn[0].Regions != nil {
		caption += " Tints show what the quadratic classifier would decide in these axes."
	}
	d.section("The classes as each reducer sees them")
	d.draw("projections", caption, func() (f plot.Figure) {
		var classes []string
		for k := 0; k < r.Classes && drawn[0].Regions != nil; k++ { // Past that, colours tell no class.
			classes = append(classes, strconv.Itoa(k+1))
			f.Legend = append(f.Legend, plot.Key{Name: classes[k], Style: plot.Series(k), Marker: true})
		}
		tags, _ := classTags(classes)
		f.LegendTitle = "class"
		f.Parts = each(drawn, func(p experiment.Picture) plot.Part { return picturePanel(p, tags) })
		return f
	})
}
