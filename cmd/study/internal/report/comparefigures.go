package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/cmd/study/internal/plot"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/reduce"
)

// drawLossByDim draws a panel for each classifier, and in it a line for each
// reducer.
func (d *Document) drawLossByDim(c *experiment.Comparison) {
	var reducers, classifiers []string
	most := 0
	for _, r := range c.Results {
		if r.Reducer != reduce.None {
			classifiers = append(classifiers, r.Classifier)
			reducers, most = append(reducers, r.Reducer), max(most, r.Dim)
		}
	}
	if most == 0 {
		return
	}
	reducers = slices.DeleteFunc(reducerOrder(slices.Sorted(slices.Values(reducers))), func(name string) bool {
		return !slices.Contains(reducers, name)
	})
	classifiers = slices.Compact(slices.Sorted(slices.Values(classifiers)))
	metric := metricName(c.Plan.Metric)
	caption := fmt.Sprintf("Cross-validated %s against the number of axes, with one standard error. "+
		"Each point is the best of its settings, set a little aside so that none hides another.", metric)
	d.draw("error-by-dimension", caption, func() (f plot.Figure) {
		x := &plot.Axis{Label: "axes", Whole: true}
		if most > 25 {
			x.Label, x.Log = "axes (log scale)", true
		}
		y := &plot.Axis{Label: metric, Zero: true, Percent: isRate(c.Plan.Metric)}
		unreduced := plot.Guide().Dashed()
		for _, classifier := range classifiers {
			p := &plot.Panel{Title: label(classifier) + " classifier", X: x, Y: y}
			if losses, _, _ := lossByDim(c, reduce.None, classifier); losses != nil {
				p.Rule(unreduced, losses[0], level)
			}
			for i, reducer := range reducers {
				style := reducerStyle(reducer, reducers)
				losses, low, high := lossByDim(c, reducer, classifier)
				p.Aside(16*((float64(i)+0.5)/float64(len(reducers))-0.5), func() {
					p.Whiskers(style, low, high)
					p.Line(style, losses)
					p.Markers(style, losses...)
				})
			}
			f.Parts = append(f.Parts, p)
		}
		for _, reducer := range reducers {
			f.Legend = append(f.Legend, plot.Key{Name: reducerName(reducer), Style: reducerStyle(reducer, reducers),
				Marker: true, Line: true})
		}
		if slices.ContainsFunc(c.Results, func(r experiment.Result) bool { return r.Reducer == reduce.None }) {
			f.Legend = append(f.Legend, plot.Key{Name: "no reduction", Style: unreduced, Line: true})
		}
		return f
	})
}

// lossByDim returns a method's best loss at each dimension, and one standard
// error to either side.
func lossByDim(c *experiment.Comparison, reducer, classifier string) (losses, low, high []plot.Point) {
	results := slices.DeleteFunc(slices.Clone(c.Results), func(r experiment.Result) bool {
		return r.Reducer != reducer || r.Classifier != classifier
	})
	slices.SortStableFunc(results, func(a, b experiment.Result) int { return a.Dim - b.Dim })
	for _, r := range slices.CompactFunc(results, func(a, b experiment.Result) bool { return a.Dim == b.Dim }) {
		dim := float64(r.Dim)
		losses = append(losses, plot.Point{dim, r.Loss})
		low = append(low, plot.Point{dim, max(0, r.Loss-r.LossStandardError)})
		high = append(high, plot.Point{dim, r.Loss + r.LossStandardError})
	}
	return losses, low, high
}

// Past manyClasses, colours repeat, so each class is also named where it lies.
const manyClasses = 8

func (d *Document) drawPictures(c *experiment.Comparison, pictures []experiment.Picture) {
	if len(pictures) > 0 {
		d.section("The data as each reducer sees it")
	}
	drawn := slices.DeleteFunc(slices.Clone(pictures), func(p experiment.Picture) bool { return p.Omitted != "" })
	if len(drawn) > 0 {
		d.draw("projections", pictureCaption(c, drawn), func() (f plot.Figure) {
			tags, names := classTags(c.Classes)
			f.LegendTitle = glyph.Label(cmp.Or(c.Model.Schema().Label, "class"), tickWidth)
			for _, picture := range drawn {
				f.Parts = append(f.Parts, picturePanel(picture, tags))
			}
			if drawn[0].Regions != nil {
				for k, name := range names {
					f.Legend = append(f.Legend, plot.Key{Name: name, Style: plot.Series(k), Marker: true})
				}
			}
			return f
		})
	}
	for _, p := range pictures {
		if p.Omitted != "" {
			d.say(aside, "%s is not drawn: %s.", reducerName(p.Reducer), Flags(p.Omitted))
		}
	}
}

// classTags returns the classes' names for a legend and, if they are many, the
// short tags that stand for them in a panel.
func classTags(classes []string) (tags, names []string) {
	numbered := slices.ContainsFunc(classes, func(class string) bool { return glyph.Width(label(class)) > 3 })
	for k, class := range classes {
		switch name := label(class); {
		case len(classes) <= manyClasses:
			names = append(names, name)
		case numbered:
			tags, names = append(tags, strconv.Itoa(k+1)), append(names, strconv.Itoa(k+1)+": "+name)
		default:
			tags, names = append(tags, name), append(names, name)
		}
	}
	return tags, names
}

func pictureCaption(c *experiment.Comparison, pictures []experiment.Picture) string {
	rows, outside := 0, 0
	for _, class := range pictures[0].Classes {
		rows += len(class.Points)
	}
	for _, p := range pictures {
		outside = max(outside, p.Outside)
	}
	sentences := []string{"All " + counted(rows, "row")}
	if int64(rows) < c.Rows {
		sentences[0] = fmt.Sprintf("A random sample of %s of the %s", count(rows), counted(c.Rows, "row"))
	}
	fitted := "The axes were fitted to these rows, so new ones may overlap more."
	if pictures[0].HeldOut {
		fitted = "The axes were fitted to other rows, since with so many columns their own would always look separable."
	}
	sentences[0] += " in each reducer's first axes. " + fitted + " A unit is one standard deviation within classes."
	if pictures[0].Regions == nil {
		sentences = append(sentences, "With "+counted(len(c.Classes), "class")+", colours and shapes repeat.")
	} else {
		sentences = append(sentences, "Tints show what the quadratic classifier would decide in these axes.")
		if slices.ContainsFunc(pictures, func(p experiment.Picture) bool { return p.Dim == 2 }) {
			coverage := fixed(100*pictures[0].Coverage, 0)
			sentences = append(sentences, "Each ellipse holds "+coverage+"% of its class's Gaussian.")
		}
	}
	if slices.ContainsFunc(pictures, func(p experiment.Picture) bool { return p.Dim == 1 }) {
		sentences = append(sentences, "The marker over a histogram is its mean.")
	}
	if outside > 0 {
		sentences = append(sentences, "Each frame leaves out at most "+counted(outside, "far row")+".")
	}
	return strings.Join(sentences, " ")
}

func picturePanel(picture experiment.Picture, tags []string) *plot.Panel {
	p := &plot.Panel{Title: reducerName(picture.Reducer), Narrow: true, NoGrid: true}
	p.X = (&plot.Axis{Label: axisName(0)}).Fix(picture.Low[0], picture.High[0])
	p.Y = &plot.Axis{Label: "rows", Zero: true, Whole: true}
	if picture.Regions != nil {
		p.Regions(plot.Series, picture.Regions)
	}
	if picture.Dim == 1 {
		drawHistograms(p, picture)
		return p
	}
	p.Y = (&plot.Axis{Label: axisName(1)}).Fix(picture.Low[1], picture.High[1])
	var series [][]plot.Point
	for _, class := range picture.Classes {
		series = append(series, class.Points)
	}
	p.Scatter(plot.Series, series...)
	if picture.Regions == nil {
		return p
	}
	for k, class := range picture.Classes {
		p.Ellipse(plot.Series(k), class.Mean, class.Covariance, picture.Radius)
	}
	for k, tag := range tags {
		p.Label(picture.Classes[k].Mean, tag)
	}
	return p
}

// drawHistograms draws each class along the one axis, and its marker over its
// mean.
func drawHistograms(p *plot.Panel, picture experiment.Picture) {
	rows, tallest := 0, 0.0
	for _, class := range picture.Classes {
		rows += len(class.Points)
	}
	for k, class := range picture.Classes {
		var values []float64
		for _, point := range class.Points {
			values = append(values, point[0])
		}
		tallest = max(tallest, p.Histogram(plot.Series(k), values, min(48, 16+rows/20)))
	}
	for k, class := range picture.Classes {
		p.Markers(plot.Series(k), plot.Point{class.Mean[0], 1.06 * tallest})
	}
}
