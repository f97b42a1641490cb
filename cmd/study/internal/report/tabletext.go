package report

import (
	"slices"
	"strings"

	"github.com/discern/discern/cmd/study/internal/glyph"
)

// text sets the table within the screen. If it cannot be squeezed to fit, it
// goes on below, with its first column repeated.
func (t *table) text() string {
	for gap := 2; gap > 0; gap-- {
		if t.fits(gap) {
			return t.set(gap)
		}
	}
	return strings.Join(each(t.parts(), func(part *table) string { return part.set(2) }), "\n")
}

// parts cuts the table into some that fit the screen, each with the first column.
func (t *table) parts() (parts []*table) {
	columns := []int{0}
	for j := 1; j < len(t.Columns); j++ {
		// A group moves to the next part whole, if it can fit there.
		next := []int{j}
		for k := j + 1; k < len(t.Columns) && t.Columns[j].Group != "" &&
			t.Columns[k].Group == t.Columns[j].Group; k++ {
			next = append(next, k)
		}
		if t.Columns[j-1].Group == t.Columns[j].Group || !t.pick(append([]int{0}, next...)).fits(2) {
			next = next[:1]
		}
		if len(columns) > 1 && !t.pick(slices.Concat(columns, next)).fits(2) {
			parts, columns = append(parts, t.pick(columns)), columns[:1]
		}
		columns = append(columns, j)
	}
	return append(parts, t.pick(columns))
}

func (t *table) fits(gap int) bool { return extent(t.widths(gap), gap) <= screenWidth }

// extent returns the room that neighbouring columns take.
func extent(widths []int, gap int) int {
	total := -gap
	for _, width := range widths {
		total += width + gap
	}
	return total
}

func (t *table) widths(gap int) []int {
	widths := make([]int, len(t.Columns))
	for j, c := range t.Columns {
		widths[j] = glyph.Width(c.Name)
		for _, r := range t.Rows {
			widths[j] = max(widths[j], glyph.Width(r.Cells[j]))
		}
	}
	rest := widths
	for _, s := range t.Spans() {
		rest[0] += max(0, glyph.Width(s.Name)-extent(rest[:s.Count], gap))
		rest = rest[s.Count:]
	}
	if last := len(widths) - 1; t.Columns[last].Prose {
		const leastProse = 30
		widths[last] = min(widths[last], max(leastProse, screenWidth-extent(widths[:last], gap)-gap))
	}
	return widths
}

func (t *table) set(gap int) string {
	var out strings.Builder
	widths := t.widths(gap)
	line := func(cells []string) {
		out.WriteString(strings.TrimRight(strings.Join(cells, strings.Repeat(" ", gap)), " ") + "\n")
	}
	aligned := func(cells []string) {
		cells = slices.Clone(cells)
		for j, c := range t.Columns {
			switch padding := strings.Repeat(" ", max(0, widths[j]-glyph.Width(cells[j]))); {
			case c.Prose:
				margin := strings.Repeat(" ", extent(widths[:j], gap)+gap)
				cells[j] = strings.ReplaceAll(Wrap(cells[j], widths[j]), "\n", "\n"+margin)
			case c.Left:
				cells[j] += padding
			default:
				cells[j] = padding + cells[j]
			}
		}
		line(cells)
	}

	if spans := t.Spans(); spans != nil {
		var headings []string
		rest := widths
		for _, s := range spans {
			headings, rest = append(headings, centred(s.Name, extent(rest[:s.Count], gap))), rest[s.Count:]
		}
		line(headings)
	}
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	aligned(names)
	for i, r := range t.Rows {
		if i == 0 || r.Ruled {
			line([]string{strings.Repeat("─", extent(widths, gap))})
		}
		aligned(r.Cells)
	}
	return out.String()
}

// centred sets a group's heading in a rule that shows how far it reaches.
func centred(name string, width int) string {
	spare := width - glyph.Width(name)
	if name == "" || spare < 4 {
		return strings.Repeat(" ", spare) + name
	}
	return strings.Repeat("─", spare/2-1) + " " + name + " " + strings.Repeat("─", spare-spare/2-1)
}
