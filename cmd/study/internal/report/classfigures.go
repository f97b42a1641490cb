package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/cmd/study/internal/plot"
	"github.com/discern/discern/experiment"
)

// tickWidth is the most room that a user's name takes beside a figure.
const tickWidth = 20

func tickLabels(names []string) (labels []string) {
	for _, name := range names {
		labels = append(labels, glyph.Label(name, tickWidth))
	}
	return labels
}

func alone(part plot.Part) plot.Figure { return plot.Figure{Parts: []plot.Part{part}} }

func (d *Document) drawConfusion(caption string, classes []string, confusion [][]float64) {
	d.draw("confusion", caption+" Darker cells hold more of their true class.", func() plot.Figure {
		return alone(&plot.Heatmap{Names: tickLabels(classes), Across: "predicted", Down: "true class",
			Cell: func(i, j int) (string, float64) {
				if confusion[i][j] == 0 {
					return "", 0
				}
				total := 0.0
				for _, rows := range confusion[i] {
					total += rows
				}
				return weight(confusion[i][j]), math.Sqrt(confusion[i][j] / total)
			}})
	})
}

func (d *Document) drawROC(all []experiment.ClassResult) {
	classes, caption := all, "The ROC curve of each class against the rest, with the area under it."
	if len(classes) == 2 { // One curve mirrors the other.
		classes = classes[1:]
		if all[0].Rows < all[1].Rows {
			classes = all[:1]
		}
		caption = "The ROC curve, taking " + label(classes[0].Class) + " as positive, with the area under it."
	}
	if !slices.ContainsFunc(classes, func(c experiment.ClassResult) bool { return c.ROC != nil }) {
		return
	}
	d.draw("roc", caption+" The diagonal is chance.", func() (f plot.Figure) {
		x := (&plot.Axis{Label: "false positive rate"}).Fix(0, 1)
		y := (&plot.Axis{Label: "true positive rate"}).Fix(0, 1)
		// No panel has two curves of one colour.
		panels := (len(classes) + manyClasses - 1) / manyClasses
		k := slices.IndexFunc(all, func(c experiment.ClassResult) bool { return c.Class == classes[0].Class })
		for some := range slices.Chunk(classes, (len(classes)+panels-1)/panels) {
			p := &plot.Panel{X: x, Y: y, Narrow: panels > 2}
			if panels > 1 {
				first, last := some[0].Class, some[len(some)-1].Class
				p.Title = glyph.Label(first, tickWidth*2/3) + " to " + glyph.Label(last, tickWidth*2/3)
			}
			p.Rule(plot.Guide().Dashed(), plot.Point{0, 0}, plot.Point{1, 1})
			for i, c := range some {
				if style := plot.Series(k + i); c.ROC != nil {
					p.Line(style, c.ROC)
					p.Markers(style, staggered(c.ROC, (float64(i)+0.5)/float64(len(some)))...)
					f.Legend = append(f.Legend, plot.Key{Name: label(c.Class) + ": area " + fixed(c.AUC, 3),
						Style: style, Marker: true, Line: true})
				}
			}
			f.Parts, k = append(f.Parts, p), k+len(some)
		}
		return f
	})
}

// staggered picks a few points along a ROC curve. Curves of different phase,
// from 0 to 1, get theirs in different places.
func staggered(curve []plot.Point, phase float64) (points []plot.Point) {
	const spacing = 0.5
	next := phase * spacing
	for _, point := range curve {
		if along := point[0] + point[1]; along >= next {
			points, next = append(points, point), next+spacing*(1+math.Floor((along-next)/spacing))
		}
	}
	return points
}

func (d *Document) drawShares(r *experiment.Description) {
	if len(r.Axes) < 2 {
		return
	}
	d.draw("shares", "Each axis's share of the eigenvalues.", func() plot.Figure {
		bars := &plot.Bars{Axis: &plot.Axis{Label: "share", Zero: true, Percent: true}}
		for i, axis := range first(r.Axes, maxAxes) {
			bars.Names, bars.Values = append(bars.Names, axisName(i)), append(bars.Values, axis.Share)
		}
		return alone(bars)
	})
}

func (d *Document) drawLoadings(r *experiment.Description, columns []int) {
	caption := "Loadings: each column's correlation with the axis, within classes."
	if len(columns) < len(r.Columns) {
		caption += fmt.Sprintf(" These are the %d largest of %s.", len(columns), count(len(r.Columns)))
	}
	d.draw("loadings", caption, func() (f plot.Figure) {
		scale, reach := &plot.Axis{Label: "loading"}, 0.0
		for i, axis := range first(r.Axes, maxDetailed) {
			bars := &plot.Bars{Title: fmt.Sprintf("%s (%s)", axisName(i), percent(axis.Share)), Axis: scale}
			for _, j := range columns {
				bars.Names, bars.Values = append(bars.Names, r.Columns[j]), append(bars.Values, axis.Loadings[j])
				reach = max(reach, min(1, 1.5*math.Abs(axis.Loadings[j])))
			}
			bars.Names = tickLabels(bars.Names)
			f.Parts = append(f.Parts, bars)
		}
		scale.Fix(-reach, reach)
		return f
	})
}

func (d *Document) drawDistances(r *experiment.Description) {
	if len(r.Classes) < 3 || len(r.Classes) > maxClasses {
		return
	}
	d.draw("distances", "The Mahalanobis distance between each pair of means. Darker pairs are closer.",
		func() plot.Figure {
			var names []string
			for _, class := range r.Classes {
				names = append(names, class.Name)
			}
			distances, farthest := map[[2]string]float64{}, 0.0
			for _, p := range r.Pairs {
				distances[[2]string{p.First, p.Second}] = p.Mahalanobis
				distances[[2]string{p.Second, p.First}] = p.Mahalanobis
				farthest = max(farthest, p.Mahalanobis)
			}
			return alone(&plot.Heatmap{Names: tickLabels(names), Across: "class", Down: "class",
				Cell: func(i, j int) (string, float64) {
					distance, ok := distances[[2]string{names[i], names[j]}]
					if !ok {
						return "", 0
					}
					return digits(distance, 2), math.Pow(1-distance/(1.05*farthest), 2)
				}})
		})
}
