package report

import (
	"math"
	"slices"

	"github.com/discern/discern/cmd/study/internal/plot"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/model"
)

// offerTables lets CSV hold what an evaluation and a comparison have beside their main tables.
func (d *Document) offerTables(classes []experiment.ClassResult, p experiment.Posteriors, ranking []model.Rank) {
	d.others = map[string]func() [][]string{
		"classes": func() [][]string { return classRecords(classes) },
		"ranking": func() [][]string { return rankingRecords(ranking) },
		"thresholds": func() [][]string {
			header := []string{"threshold", "sensitivity", "specificity", "precision", "flagged", "cost"}
			return withHeader(header, p.Thresholds, func(t experiment.Threshold) []string {
				return []string{exact(t.Threshold), exact(t.Sensitivity), exact(t.Specificity), exact(t.Precision),
					exact(t.Flagged), exact(t.Cost)}
			})
		},
		"reliability": func() [][]string {
			header := []string{"posterior", "observed", "share"}
			return withHeader(header, p.Reliability, func(b experiment.ReliabilityBin) []string {
				return []string{exact(b.Posterior), exact(b.Observed), exact(b.Share)}
			})
		},
	}
}

func withHeader[T any](header []string, items []T, record func(T) []string) [][]string {
	return append([][]string{header}, each(items, record)...)
}

// showPosteriors shows the thresholds and the reliability, of rows that a phrase describes. The
// screen has only the former, and only if they are asked for.
func (d *Document) showPosteriors(p experiment.Posteriors, rows string, costs, asked bool) {
	where := onPage
	if asked {
		where = anywhere
	}
	if p.Thresholds != nil {
		d.section("Where to put the threshold")
		d.only(where, func() { d.showThresholds(p, rows, costs) })
	}
	if p.Reliability != nil {
		d.section("How far to trust the posteriors")
		d.drawReliability(p, rows)
	}
}

func (d *Document) showThresholds(p experiment.Posteriors, rows string, costs bool) {
	heading, cost := "error", percent[float64]
	if costs {
		heading, cost = "expected cost", func(x float64) string { return fixed(x, 4) }
	}
	least := slices.Min(each(p.Thresholds, func(t experiment.Threshold) float64 { return t.Cost }))
	t := new(table).numbers("", "threshold", "sensitivity", "specificity", "precision", "flagged", heading)
	for _, r := range p.Thresholds {
		t.add(exact(r.Threshold), percent(r.Sensitivity), percent(r.Specificity), percent(r.Precision),
			percent(r.Flagged), cost(r.Cost)).Marked = r.Cost == least
	}
	d.show(rows+", flagging "+phrase.Quote(p.Positive)+" where its posterior is above a threshold", t)
}

func (d *Document) drawReliability(p experiment.Posteriors, rows string) {
	posterior, observed := "highest posterior", "share that are right"
	if p.Positive != "" {
		posterior, observed = "posterior of "+label(p.Positive), "share that are "+label(p.Positive)
	}
	caption := rows + ", sorted into bins by their posterior. On the diagonal, a posterior can be taken at its word."
	d.draw("reliability", caption, func() plot.Figure {
		points, reach := []plot.Point(nil), 0.0
		for _, b := range p.Reliability {
			points, reach = append(points, plot.Point{b.Posterior, b.Observed}), max(reach, b.Posterior, b.Observed)
		}
		reach = min(1, math.Ceil(10*reach+0.01)/10)
		panel := &plot.Panel{
			X: (&plot.Axis{Label: posterior}).Fix(0, reach), Y: (&plot.Axis{Label: observed}).Fix(0, reach),
		}
		panel.Rule(plot.Guide().Dashed(), plot.Point{0, 0}, plot.Point{1, 1})
		panel.Line(plot.Series(0), points)
		panel.Markers(plot.Series(0), points...)
		return alone(panel)
	})
}
