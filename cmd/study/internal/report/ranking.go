package report

import (
	"fmt"
	"strings"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/cmd/study/internal/plot"
	"github.com/discern/discern/model"
)

// termWidth is the most room for the names of some columns that go together.
const termWidth = 60

// showRanking shows which columns matter: as a table on a terminal, and as a figure on the page.
func (d *Document) showRanking(ranking []model.Rank) {
	const caption = "Each column's share of what the model goes by"
	if len(ranking) == 0 {
		return
	}
	shown := first(ranking, shortList)
	t := new(table).words("column").numbers("", "share")
	for _, r := range shown {
		t.add(glyph.Label(r.Column, termWidth), percent(r.Share))
	}
	d.only(onScreen, func() { d.show(caption, t) })
	d.draw("ranking", caption+". Columns that nearly repeat each other count as one.", func() plot.Figure {
		bars := &plot.Bars{Axis: &plot.Axis{Label: "share", Zero: true, Percent: true}}
		for _, r := range shown {
			bars.Names, bars.Values = append(bars.Names, label(r.Column)), append(bars.Values, r.Share)
		}
		return alone(bars)
	})
	d.sayCut(len(shown), len(ranking), "columns")
}

func (d *Document) sayLeadingColumns(ranking []model.Rank) {
	if len(ranking) > 1 {
		named := each(first(ranking, 3), func(r model.Rank) string {
			return fmt.Sprintf("%s (%.0f%%)", glyph.Label(r.Column, termWidth), 100*r.Share)
		})
		d.say(sentence, "It goes most by %s.", strings.Join(named, ", "))
	}
}

func rankingRecords(ranking []model.Rank) [][]string {
	return withHeader([]string{"column", "share"}, ranking, func(r model.Rank) []string {
		return []string{r.Column, exact(r.Share)}
	})
}
