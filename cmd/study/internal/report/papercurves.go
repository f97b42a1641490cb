package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/discern/discern/cmd/study/internal/plot"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/phrase"
)

// curveOf returns one method's points, by training size.
func curveOf(r *experiment.PaperResult, dim int, classifier, reducer string) []experiment.CurvePoint {
	start := slices.IndexFunc(r.Curves, func(p experiment.CurvePoint) bool {
		return p.Dim == dim && p.Classifier == classifier && p.Reducer == reducer
	})
	return r.Curves[start:][:len(r.TrainSizes)]
}

// dimSuffix names a dimension, if the result has several.
func dimSuffix(r *experiment.PaperResult, dim int) string {
	if len(r.OtherDims) == 0 {
		return ""
	}
	return ", d = " + strconv.Itoa(dim)
}

func hasIntervals(r *experiment.PaperResult) bool {
	return slices.ContainsFunc(r.Curves, func(p experiment.CurvePoint) bool { return !math.IsNaN(float64(p.Low)) })
}

func (d *Document) showCurves(r *experiment.PaperResult) {
	if len(r.Curves) == 0 {
		return
	}
	d.section("Learning curves")
	for _, at := range r.ByDim() {
		d.show("Mean errors after fitting to so many rows, over "+problemCount(r)+dimSuffix(r, at.Dim),
			curveTable(r, at.Dim))
	}
	d.say(aside, "known: with the true parameters, on the same problems.")
	if hasIntervals(r) {
		d.say(aside, "±: the mean's 95%% confidence interval.")
	}
	if slices.ContainsFunc(r.Curves, func(p experiment.CurvePoint) bool { return 0 < p.Axes && p.Axes < p.Dim }) {
		d.say(aside, fewerAxesKey)
	}
	for _, text := range CurveFailures(r) {
		d.say(warning, "%s", text)
	}
	d.drawCurves(r)
	if t := crossingTable(r); len(t.Rows) > 0 {
		d.show("The reducer that wins with known parameters, and the training size from which it is clearly ahead", t)
	}
}

// CurveFailures says which fits failed, and so are missing from the means. It gives each method's first reason.
func CurveFailures(r *experiment.PaperResult) (sentences []string) {
	if len(r.Curves) == 0 {
		return nil
	}
	for curve := range slices.Chunk(r.Curves, len(r.TrainSizes)) {
		failed := slices.DeleteFunc(slices.Clone(curve), func(p experiment.CurvePoint) bool { return p.Failed == 0 })
		if len(failed) == 0 {
			continue
		}
		where := each(failed, func(p experiment.CurvePoint) string {
			return counted(p.Failed, "fit") + " to " + counted(p.TrainSize, "row")
		})
		p := failed[0]
		sentences = append(sentences, fmt.Sprintf("For %s with the %s classifier%s, the means leave out %s, "+
			"which failed: %s.", reducerName(p.Reducer), label(p.Classifier), dimSuffix(r, p.Dim),
			phrase.Join(where), p.Reason))
	}
	return sentences
}

func curveTable(r *experiment.PaperResult, dim int) *table {
	t := new(table).numbers("", "rows")
	rows := append(each(r.TrainSizes, func(size int) []string { return []string{count(size)} }), []string{"known"})
	for _, classifier := range r.Classifiers {
		for _, reducer := range r.Reducers {
			t.numbers(measureName(classifier), reducerName(reducer), "±")
			curve := curveOf(r, dim, classifier, reducer)
			for i, p := range curve {
				reach := max(p.High-p.Error, p.Error-p.Low) // One end may be cut off at 0 or 1.
				rows[i] = append(rows[i], withAxes(brief(p.Error), p.Axes, dim), brief(reach))
			}
			rows[len(curve)] = append(rows[len(curve)], brief(curve[0].KnownError), "")
		}
	}
	for i, cells := range rows {
		t.add(cells...).Ruled = i == len(r.TrainSizes)
	}
	return t.compact()
}

// crossingTable has a row for each size of problem, if there are several.
func crossingTable(r *experiment.PaperResult) *table {
	t := new(table).numbers("", "n")
	var rows [][]string
	next := 0
	for _, c := range r.Crossings {
		if c.N == 0 { // That of all the sizes comes first.
			t.numbers(label(c.Classifier)+dimSuffix(r, c.Dim), reducerName(c.Winner))
			next = 0
			continue
		}
		if next == len(rows) {
			rows = append(rows, []string{strconv.Itoa(c.N)})
		}
		from := "not yet"
		if c.TrainSize > 0 {
			from = count(c.TrainSize)
		}
		rows[next] = append(rows[next], from)
		next++
	}
	for _, cells := range rows {
		t.add(cells...)
	}
	return t
}

// sayCrossings says where the reducer that wins with known parameters overtakes the other.
func (d *Document) sayCrossings(r *experiment.PaperResult) {
	for _, c := range r.Crossings {
		if c.N != 0 {
			continue
		}
		winner, loser := reducerName(c.Winner), reducerName(c.Loser)
		var finding string
		switch place := slices.Index(r.TrainSizes, c.TrainSize); {
		case place < 0:
			finding = fmt.Sprintf("%s is not clearly ahead of %s even at %s",
				winner, loser, counted(slices.Max(r.TrainSizes), "row"))
		case place == 0:
			finding = fmt.Sprintf("%s is ahead of %s at every size, from %s",
				winner, loser, counted(c.TrainSize, "row"))
		default:
			finding = fmt.Sprintf("%s overtakes %s after %s: it is clearly ahead, by %s, at %s",
				winner, loser, counted(r.TrainSizes[place-1], "row"), digits(c.Leads[place].Mean, 2),
				count(c.TrainSize))
		}
		d.say(sentence, "Fitted, with the %s classifier%s, %s.", label(c.Classifier), dimSuffix(r, c.Dim), finding)
	}
}

func (d *Document) drawCurves(r *experiment.PaperResult) {
	banded := hasIntervals(r)
	caption := "Mean error against the number of training rows, over " + problemCount(r) + ". "
	if banded {
		caption += "Bands are 95% confidence intervals. "
	}
	caption += "Broken lines are the errors with known parameters."
	for _, at := range r.ByDim() {
		name := "learning-curves"
		if len(r.OtherDims) > 0 {
			name += "-" + strconv.Itoa(at.Dim)
		}
		d.draw(name, caption, func() (f plot.Figure) {
			x, y := &plot.Axis{Label: "training rows (log scale)", Log: true}, &plot.Axis{Label: "error", Zero: true}
			for _, classifier := range r.Classifiers {
				p := &plot.Panel{Title: label(classifier) + " classifier" + dimSuffix(r, at.Dim), X: x, Y: y}
				for _, reducer := range r.Reducers {
					drawCurve(p, reducerStyle(reducer, r.Reducers), curveOf(r, at.Dim, classifier, reducer))
				}
				f.Parts = append(f.Parts, p)
			}
			f.Legend = append(reducerKeys(at, banded),
				plot.Key{Name: "known parameters", Style: plot.Guide().Dashed(), Line: true})
			return f
		})
	}
}

func drawCurve(p *plot.Panel, style plot.Style, curve []experiment.CurvePoint) {
	var mean, low, high []plot.Point
	for _, point := range curve {
		rows := float64(point.TrainSize)
		mean = append(mean, plot.Point{rows, float64(point.Error)})
		low = append(low, plot.Point{rows, float64(point.Low)})
		high = append(high, plot.Point{rows, float64(point.High)})
	}
	if len(curve) == 1 {
		p.Whiskers(style, low, high)
	}
	p.Band(style, low, high)
	// The limit has a marker too, so that a print in grey shows whose it is.
	limit := plot.Point{mean[len(mean)-1][0] * 1.5, curve[0].KnownError}
	p.Rule(style.Dashed(), limit, level)
	p.Line(style, mean)
	p.Markers(style, append(mean, limit)...)
}
