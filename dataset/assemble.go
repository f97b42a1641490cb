package dataset

import (
	"math"
	"slices"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/matrix"
)

// A purpose is what a scan is for.
type purpose int

const (
	learning  purpose = iota // the first for training: levels are numbered as they appear
	replaying                // a later one for training
	applying                 // for a model: every row is delivered
)

// An assembler turns blocks of cells into batches of features.
type assembler struct {
	*profile
	purpose purpose
	visit   func(*Batch) error

	width                int // features so far
	runs                 []run
	categories           []*coder
	blanks               []int                 // features that are always NaN
	converted            map[int]table.Percent // features whose percentages are put on another scale
	label                *coder
	classes              int
	lastClass            int32 // of the row last delivered
	weight, count, group int   // columns, or -1
	unknownIsMissing     bool  // as in the Schema
	watchers             []*idWatcher

	statuses []status // of each row of the block
	words    []place  // in its numeric columns
	rows     []int32  // those to deliver
	whole    Batch    // all of those, but for their values
	values   []float64
}

// A run is some adjacent numeric columns that are adjacent features.
type run struct{ column, feature, length int }

func (r run) endsAt(column, feature int) bool {
	return r.column+r.length == column && r.feature+r.length == feature
}

// newAssembler returns an assembler that has no features yet.
func newAssembler(f *profile, p purpose, visit func(*Batch) error) *assembler {
	a := &assembler{profile: f, purpose: p, visit: visit, converted: map[int]table.Percent{}}
	a.weight, a.count, a.group = f.asked(roleWeight), f.asked(roleCount), f.asked(roleGroup)
	if j := max(f.used(roleLabel), f.asked(roleLabel)); j >= 0 {
		a.label = newCoder(j, maxClasses, f.matching(&f.Columns[j]))
	}
	if p == learning {
		a.watchers = f.watchIDs()
	}
	a.whole.Kept = make([][]string, len(f.keep))
	for _, j := range f.keep {
		a.whole.KeptNames = append(a.whole.KeptNames, f.Columns[j].Name)
	}
	return a
}

// addColumns makes features of the columns from the given one on.
func (a *assembler) addColumns(from int) {
	for j := from; j < len(a.Columns); j++ {
		switch c := &a.Columns[j]; {
		case c.Use == roleNumber:
			a.addNumber(j)
		case c.Use == roleCategory && c.Asked == undecided && !a.InMemory:
			a.categories = append(a.categories, newCoder(j, 2*fewValues, a.matching(c)))
		case c.Use == roleCategory:
			a.categories = append(a.categories, newCoder(j, maxCategories, a.matching(c)))
		}
	}
}

// addSchema takes the features and classes of a schema, given each input's column or -1.
func (a *assembler) addSchema(s *Schema, inputs []int) {
	for i, in := range s.Inputs {
		switch j := inputs[i]; {
		case j < 0:
			for range in.width() {
				a.blanks = append(a.blanks, a.width)
				a.width++
			}
		case in.Categories == nil:
			if in.Percent.Differs(a.Columns[j].Percent) {
				a.converted[a.width] = in.Percent
			}
			a.addNumber(j)
		default:
			c, categories := newCoder(j, fewValues, matching{}), s.index(in.Categories)
			c.fix(func(w table.Word) int { return categories.category(w, s.UnknownIsMissing) }, a.width, in.width())
			a.categories = append(a.categories, c)
			a.width += in.width()
		}
	}
	a.classes, a.unknownIsMissing = len(s.Classes), s.UnknownIsMissing
	if a.label != nil {
		classes := s.index(s.Classes)
		a.label.fix(func(w table.Word) int {
			if s.UnknownIsMissing { // Such a schema may have a class named ".".
				return classes.find(w.Text)
			}
			return classes.find(spell(w))
		}, 0, a.classes)
	}
}

func (a *assembler) addNumber(column int) {
	if n := len(a.runs); n == 0 || !a.runs[n-1].endsAt(column, a.width) {
		a.runs = append(a.runs, run{column: column, feature: a.width})
	}
	a.runs[len(a.runs)-1].length++
	a.width++
}

// add delivers the rows of a block.
func (a *assembler) add(b *table.Block) error {
	if known := len(a.Columns); a.purpose == learning {
		a.observe(b)
		a.addColumns(known)
	}
	if err := a.checkBlock(b); err != nil {
		return err
	}
	a.collect(b)
	for _, w := range a.watchers {
		w.add(b, a.rows, a.whole.Class)
	}
	step := max(1, table.BlockCells/max(1, a.width))
	if a.inPlace(b) {
		step = b.Rows
	}
	for lo := 0; lo < len(a.rows); lo += step {
		hi := min(lo+step, len(a.rows))
		batch := a.whole.Slice(lo, hi)
		batch.Values = a.features(b, lo, hi)
		if err := a.visit(batch); err != nil {
			return err
		}
	}
	return nil
}

// collect gathers all but the features of the rows to deliver.
func (a *assembler) collect(b *table.Block) {
	w := &a.whole
	w.block, w.rows = b, a.rows
	w.Weight, w.Count, w.Group, w.Label = w.Weight[:0], w.Count[:0], w.Group[:0], w.Label[:0]
	if a.label == nil {
		w.Class = slices.Repeat([]int32{-1}, len(a.rows))
	} else {
		w.Class = a.label.codes
	}
	amount := func(w table.Word) float64 {
		if w.Kind == table.Missing { // as in an empty row
			return 0
		}
		return w.Value
	}
	if a.weight >= 0 {
		w.Weight = gather(w.Weight, b, a.rows, a.weight, amount)
	}
	if a.count >= 0 {
		w.Count = gather(w.Count, b, a.rows, a.count, amount)
		w.Weight = timesCounts(w.Weight, w.Count)
	}
	w.Empty = nil
	if len(b.Empty) > 0 { // and so every row is delivered
		w.Empty = make([]bool, b.Rows)
		for _, i := range b.Empty {
			w.Empty[i] = true
		}
	}
	if a.group >= 0 {
		w.Group = gather(w.Group, b, a.rows, a.group, groupHashes{}.of)
		if a.blankGroupsApart {
			separateBlankGroups(w)
		}
	}
	text := func(w table.Word) string { return w.Text }
	if a.label != nil && a.purpose == applying {
		w.Label = gather(w.Label, b, a.rows, a.label.column, text)
	}
	for k, j := range a.keep {
		w.Kept[k] = gather(w.Kept[k][:0], b, a.rows, j, text)
	}
}

// timesCounts multiplies weights, in place, by the counts. No weights mean 1 for all.
func timesCounts(weights, counts []float64) []float64 {
	if len(weights) == 0 {
		return append(weights, counts...)
	}
	for i, count := range counts {
		weights[i] *= count
	}
	return weights
}

func gather[T any](dst []T, b *table.Block, rows []int32, column int, from func(table.Word) T) []T {
	for _, i := range rows {
		dst = append(dst, from(b.Word(int(i), column)))
	}
	return dst
}

// inPlace reports whether the features are a part of the block as it stands.
func (a *assembler) inPlace(b *table.Block) bool {
	if len(a.runs) != 1 || len(a.rows) != b.Rows || len(a.converted) > 0 {
		return false
	}
	r := a.runs[0]
	return r.length == a.width && r.column+r.length <= b.Width && !slices.Contains(b.Worded[r.column:][:r.length], true)
}

// features returns the values of some of the rows to deliver.
func (a *assembler) features(b *table.Block, lo, hi int) *matrix.Dense {
	if a.inPlace(b) {
		return matrix.FromSlice(b.Rows, b.Width, b.Cells).View(0, a.runs[0].column, b.Rows, a.width)
	}
	rows := a.rows[lo:hi]
	a.values = append(a.values[:0], make([]float64, len(rows)*a.width)...)
	x := matrix.FromSlice(len(rows), a.width, a.values)
	next, _ := slices.BinarySearchFunc(a.words, rows[0], func(at place, row int32) int { return int(at.row - row) })
	for k, i := range rows {
		dst, src := x.Row(k), b.Row(int(i))
		for _, r := range a.runs {
			copy(dst[r.feature:][:r.length], src[min(r.column, b.Width):])
		}
		for ; next < len(a.words) && a.words[next].row <= i; next++ {
			if at := a.words[next]; at.row == i {
				dst[at.feature] = b.WordOf(src[at.column]).Value
			}
		}
		for _, feature := range a.blanks {
			dst[feature] = math.NaN()
		}
		for _, c := range a.categories {
			if code := c.codes[lo+k]; code >= 0 {
				dst[code] = 1
			} else if a.unknownIsMissing {
				setNaN(dst[c.first:][:c.count])
			}
		}
	}
	for feature, scale := range a.converted {
		for k := range rows {
			x.Set(k, feature, scale.Convert(x.At(k, feature)))
		}
	}
	return x
}

func setNaN(values []float64) {
	for i := range values {
		values[i] = math.NaN()
	}
}

// finish records the levels that were met, and how the ids recur.
func (a *assembler) finish() {
	for _, w := range a.watchers {
		a.Columns[w.column].recurrence = w.finish()
	}
	for _, c := range append(slices.Clip(a.categories), a.label) {
		if c != nil && !c.overflowed {
			a.Columns[c.column].Levels = c.counts(a.purpose == applying)
		}
	}
}

// order says which numbers the schema's features and classes had in the batches.
func (a *assembler) order(s *Schema) (o Order) {
	features, coders := make([]int, len(a.Columns)), map[int]*coder{}
	for _, r := range a.runs {
		for k := range r.length {
			features[r.column+k] = r.feature + k
		}
	}
	for _, c := range a.categories {
		coders[c.column] = c
	}
	numbers := func(dst []int, c *coder, names []string) []int {
		for _, name := range names {
			dst = append(dst, int(c.number(c.key(name))))
		}
		return dst
	}
	for _, in := range s.Inputs {
		if in.Categories == nil {
			o.Features = append(o.Features, features[in.Position-1])
		} else {
			o.Features = numbers(o.Features, coders[in.Position-1], in.Categories)
		}
	}
	o.Classes = numbers(nil, a.label, s.Classes)
	return o
}
