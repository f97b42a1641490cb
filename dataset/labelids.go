package dataset

import (
	"cmp"
	"slices"

	"github.com/discern/discern/dataset/internal/table"
)

// The rules by which ids are compared. The loose one takes 003 for 3, and s1 for S1.
var (
	strictIDs = matching{matchCase: true, numbers: asWhole}
	looseIDs  = matching{numbers: byValue}
)

// An idColumn is the start of a column that may hold ids.
type idColumn struct {
	index    int
	name     string
	idLike   bool     // whether its name, or its lack of one, suits ids
	keys     []string // of its first values
	distinct int

	text, fractions bool
	counter         bool // whether each value is one more than the last
}

// idColumns returns the start of each of a file's columns.
func (open opener) idColumns(layout *table.Layout) ([]*idColumn, error) {
	const enough = 1000
	words := make([][]table.Word, len(layout.Names))
	_, err := open.eachRow(1, func(b *table.Block, row int) {
		for j := 0; j < len(words) && len(words[j]) < enough; j++ {
			words[j] = append(words[j], b.Word(row, j))
		}
	})
	var columns []*idColumn
	for j, name := range layout.Names {
		c := &idColumn{index: j, name: name, counter: true}
		c.idLike = isIDName(name) || isIndexName(name) || j == 0 && name == "" && layout.Header
		for i, w := range words[j] {
			c.keys = append(c.keys, looseIDs.key(spell(w)))
			c.text = c.text || w.Kind == table.Other
			c.fractions = c.fractions || w.IsFraction()
			c.counter = c.counter && w.Value == words[j][0].Value+float64(i)
		}
		c.distinct = len(union(c.keys, nil))
		columns = append(columns, c)
	}
	return columns, err
}

func (c *idColumn) title() string {
	return title(cmp.Or(c.name, numberedName(c.index)), c.name == "")
}

// An idEntry is what a file of labels has for one id.
type idEntry struct {
	label              string
	repeated, conflict bool // whether the id is on several rows, and with several labels
}

// entries looks the data's first values up in each of the file's columns.
func (l *labelFile) entries(labels, data []*idColumn) ([]map[string]idEntry, error) {
	wanted := map[string]bool{}
	for _, c := range data {
		for _, key := range c.keys {
			wanted[key] = key != ""
		}
	}
	entries := make([]map[string]idEntry, len(labels))
	for j := range entries {
		entries[j] = map[string]idEntry{}
	}
	var limit int64
	if l.input.IsStream() {
		limit = table.MaxKept / 2
	}
	_, err := l.open.eachRow(limit, func(b *table.Block, row int) {
		label := spell(b.Word(row, l.column))
		for j, seen := range entries {
			if key := looseIDs.key(spell(b.Word(row, j))); j != l.column && wanted[key] {
				earlier, repeated := seen[key]
				seen[key] = idEntry{label, repeated, earlier.conflict || repeated && earlier.label != label}
			}
		}
	})
	return entries, err
}

// An idPair is a column of the file of labels and one of the data, compared on the data's first rows.
type idPair struct {
	labels, data *idColumn
	sameName     bool
	inStep       bool     // whether the two have the same values in the same order
	found        int      // rows whose id the file of labels has
	joined       []string // the label of each row

	repeated, conflict bool // as for any of those ids
}

func newIDPair(labels, data *idColumn, entries map[string]idEntry) *idPair {
	n := min(len(labels.keys), len(data.keys))
	p := &idPair{labels: labels, data: data, inStep: slices.Equal(labels.keys[:n], data.keys[:n])}
	for _, key := range data.keys {
		entry, found := entries[key]
		p.joined = append(p.joined, entry.label)
		p.found += count(found)
		p.repeated = p.repeated || entry.repeated
		p.conflict = p.conflict || entry.conflict
	}
	return p
}

// sharesIDs reports whether the values show that two columns of different names hold the same ids.
func (p *idPair) sharesIDs() bool {
	rows := len(p.data.keys)
	most := 2*p.found > rows
	switch {
	case p.found == 0, p.data.fractions && !p.data.text, p.labels.counter && !most:
		return false
	case p.repeated:
		return most && (p.data.text && p.data.distinct >= enoughToJudge || p.data.idLike && p.labels.idLike)
	case p.data.text, p.data.idLike:
		return true
	}
	// Any feature of small integers is among the numbers of the rows, but its values would repeat.
	return p.data.distinct == rows && (p.found == rows || most && rows >= enoughToJudge)
}

// byPosition reports whether both columns only count their file's rows.
func (p *idPair) byPosition() bool { return p.inStep && p.labels.counter }

// compareIDPairs puts the pair first that is more likely to be the files' ids.
func compareIDPairs(a, b *idPair) int {
	merits := func(p *idPair) []int {
		return []int{
			count(!p.conflict), count(!p.repeated), count(!p.byPosition()), count(p.sameName),
			count(isIDName(p.labels.name), isIDName(p.data.name)), p.found, count(!p.labels.counter, !p.data.counter),
		}
	}
	return slices.Compare(merits(b), merits(a))
}

// count returns how many of the conditions hold.
func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

// idPairs returns the pairs of columns that may hold the same ids. A column whose
// name is in both files is paired only with its namesake.
func (l *labelFile) idPairs(labels, data []*idColumn, dataNames []string) (pairs []*idPair, err error) {
	entries, err := l.entries(labels, data)
	if err != nil {
		return nil, err
	}
	namesakes, _ := locate(dataNames, l.reader.Names)
	for j, ours := range labels {
		if ours.name == "" || j == l.column {
			namesakes[j] = -1
		}
	}
	for j, ours := range labels {
		if k := namesakes[j]; k >= 0 {
			p := newIDPair(ours, data[k], entries[j])
			p.sameName = true
			if ours.idLike || len(labels) == 2 || p.found > 0 && !data[k].fractions {
				pairs = append(pairs, p)
			}
			continue
		}
		for k, theirs := range data {
			if p := newIDPair(ours, theirs, entries[j]); p.sharesIDs() && !slices.Contains(namesakes, k) {
				pairs = append(pairs, p)
			}
		}
	}
	return pairs, nil
}

// chooseIDs returns the pairs to join on, the best first, or none to pair the rows in order.
func chooseIDs(file string, pairs []*idPair) ([]*idPair, error) {
	if slices.ContainsFunc(pairs, func(p *idPair) bool { return !p.inStep }) {
		pairs = slices.DeleteFunc(pairs, (*idPair).byPosition)
	}
	if len(pairs) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(pairs, compareIDPairs)
	best := pairs[0]
	if best.repeated && best.sameName { // No one column tells the rows apart, but together they may.
		return slices.DeleteFunc(pairs, func(p *idPair) bool { return !p.sameName || p.byPosition() }), nil
	}
	for _, p := range pairs[1:] {
		if compareIDPairs(best, p) == 0 && !slices.Equal(best.joined, p.joined) {
			return nil, table.Errorf(file, 0, "joining its %s to the data's %s gives other labels than joining its %s "+
				"to the data's %s; give only the true ids the same name in both files, such as \"id\"",
				best.labels.title(), best.data.title(), p.labels.title(), p.data.title())
		}
	}
	if ours := best.labels; ours.counter && ours.name == "" && ours.idLike && !best.inStep && !best.data.idLike {
		return nil, table.Errorf(file, 0, "its first column may number its rows, or be the ids in the data's %s; "+
			"give the two columns one name to join on them, or delete it to pair the rows in order", best.data.title())
	}
	return pairs[:1], nil
}
