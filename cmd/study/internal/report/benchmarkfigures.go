package report

import (
	"fmt"

	"github.com/discern/discern/cmd/study/internal/plot"
)

func (b benchmark) drawRanks(d *Document) {
	const mostDrawn = 40
	drawn := first(b.ranked, mostDrawn)
	caption := fmt.Sprintf("Mean ranks over %s; 1 is the best. A bar joins methods that lie within the critical "+
		"difference, CD, so that Nemenyi's test does not part them at the 5%% level.", counted(len(b.Tables), "table"))
	if len(drawn) < len(b.ranked) {
		caption += fmt.Sprintf(" These are the best %d of %d.", len(drawn), len(b.ranked))
	}
	d.draw("critical-difference", caption, func() plot.Figure {
		return alone(&plot.Ranking{
			Names: each(drawn, b.name), Ranks: each(drawn, func(m int) float64 { return b.MeanRanks[m] }),
			Count: len(b.Methods), Critical: float64(b.CriticalDifference),
		})
	})
}

func (b benchmark) drawGaps(d *Document) {
	const mostDrawn = 4
	metric := b.Plan.Metric
	caption := fmt.Sprintf("FD's %s less LD's on each two-class table, against δ and against h_max. LD wins above "+
		"the broken line. A table whose classes were given the same spread is left out.", metricName(metric))
	d.draw("gaps", caption, func() (f plot.Figure) {
		y := &plot.Axis{Label: "FD's " + metricName(metric) + " less LD's", Percent: !metric.NeedsPosteriors()}
		byDelta := &plot.Panel{X: &plot.Axis{Label: "δ (log scale)", Log: true}, Y: y}
		byHMax := &plot.Panel{X: &plot.Axis{Label: "h_max (log scale)", Log: true}, Y: y}
		byDelta.Rule(plot.Guide().Dashed(), plot.Point{1, 0}, level)
		byHMax.Rule(plot.Guide().Dashed(), plot.Point{1, 0}, level)
		for i, g := range first(b.Gaps, mostDrawn) {
			for table, gap := range b.Differences(g.FD, g.LD) {
				if details := b.Details[table]; details.HMax > 0 {
					byDelta.Markers(plot.Series(i), plot.Point{float64(details.Delta), gap})
					byHMax.Markers(plot.Series(i), plot.Point{float64(details.HMax), gap})
				}
			}
			f.Legend = append(f.Legend, plot.Key{Name: b.name(g.LD), Style: plot.Series(i), Marker: true})
		}
		f.Parts = []plot.Part{byDelta, byHMax}
		return f
	})
}
