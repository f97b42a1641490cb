package dataset

import (
	"maps"
	"slices"

	"github.com/discern/discern/dataset/internal/table"
)

// A role is what a column is for.
type role string

const (
	undecided role = ""

	// Roles that options ask for.
	roleLabel    role = "label"
	roleWeight   role = "weight"
	roleCount    role = "count"
	roleGroup    role = "group"
	roleIgnored  role = "ignored"
	roleFeature  role = "feature"  // a number or a category, whichever it holds
	roleUnlisted role = "unlisted" // not among the features given, but perhaps the label

	// Roles that a column's name and values earn it.
	roleNumber   role = "number"
	roleCategory role = "category"
	roleID       role = "id"
	roleDate     role = "date"
	roleText     role = "text"
	roleEmpty    role = "empty"
)

func (r role) isInput() bool { return r == roleNumber || r == roleCategory }

// A profile is what is known of a table: enough to choose its columns, build
// its schema and say what happened, in a size that does not grow with its rows.
type profile struct {
	Header    bool     `json:"header,omitempty"`
	Commented bool     `json:"commented,omitempty"`
	Fields    int      `json:"fields"`
	Files     int      `json:"files"`
	Sparse    bool     `json:"sparse,omitempty"`
	ZeroBased bool     `json:"zero_based,omitempty"`
	LabelLast bool     `json:"label_last,omitempty"` // whether the last column is the label, other things being equal
	InMemory  bool     `json:"in_memory,omitempty"`  // whether a program chose the columns
	Shard     bool     `json:"shard,omitempty"`
	KeepsGaps bool     `json:"keeps_gaps,omitempty"` // whether rows that lack a number are delivered
	MatchCase bool     `json:"match_case,omitempty"`
	NA        []string `json:"na,omitempty"`
	Columns   []column `json:"columns"`

	// Rows: all, and those left out, each for the first reason that applies.
	Read       int64 `json:"read"`
	Unlabelled int64 `json:"unlabelled,omitempty"`
	Weightless int64 `json:"weightless,omitempty"`
	Incomplete int64 `json:"incomplete,omitempty"`

	// LabelRuns counts the runs of delivered rows that share a label. It is 0 until the label is known.
	LabelRuns int64 `json:"label_runs,omitempty"`

	empty   int64  // rows with nothing in them; only under a schema are they read
	file    string // for messages; empty if there are several
	remarks []Note // on what was assumed
	keep    []int  // the columns whose text is handed through
	later   role   // what is asked of the columns that a sparse table adds

	blankGroupsApart bool // whether each row with a blank group is a group of its own
}

type column struct {
	Name    string     `json:"name"`
	Unnamed bool       `json:"unnamed,omitempty"`
	Type    table.Type `json:"type,omitempty"`
	Asked   role       `json:"asked,omitempty"`
	Use     role       `json:"use"`

	// Codes marks labels or categories that are not all whole numbers, so that
	// 250 and 250.0 may be two of them.
	Codes   bool          `json:"codes,omitempty"`
	Percent table.Percent `json:"percent,omitempty"`
	tally
	Lost int64 `json:"lost,omitempty"` // incomplete rows that lack this column
	// Levels counts the delivered rows of each spelling of a label or category.
	// Under a schema it holds only those that the schema lacks.
	Levels map[string]int64 `json:"levels,omitempty"`

	blank     bool // whether a merge has found that this shard's blank column is numeric
	undressed bool // whether it has numbers such as "20%" or "$1,200"

	recurrence *recurrence // of a column that was watched as an id
}

func newProfile(layout *table.Layout, o *Options) *profile {
	f := &profile{
		Header: layout.Header, Commented: layout.Commented, Fields: layout.Fields,
		Files: layout.Files, Sparse: layout.Sparse, ZeroBased: layout.ZeroBased,
		LabelLast: layout.LabelLast || !layout.Header, InMemory: layout.File == "",
		Shard: o.Shard, KeepsGaps: !o.DropMissing,
		MatchCase: o.MatchCase || slices.ContainsFunc(layout.Distinct, needsCase), NA: o.markers(),
		Columns: make([]column, len(layout.Names)), remarks: slices.Clone(layout.Remarks),
	}
	if layout.Files == 1 {
		f.file = layout.File
	}
	for j, name := range uniqueNames(layout.Names) {
		c := &f.Columns[j]
		c.Name, c.Unnamed, c.Percent = name, layout.Names[j] == "", layout.Percent(j)
		if j < len(layout.Types) {
			c.Type = layout.Types[j]
			c.Codes = j < len(layout.Distinct) && needsDecimals(layout.Distinct[j])
		}
	}
	return f
}

// clone returns a profile whose columns and levels can be changed.
func (f *profile) clone() *profile {
	g := *f
	g.Columns = slices.Clone(f.Columns)
	for j := range g.Columns {
		g.Columns[j].Levels = maps.Clone(g.Columns[j].Levels)
	}
	return &g
}

// fresh returns the same columns and choices, with nothing counted.
func (f *profile) fresh() *profile {
	g := f.clone()
	g.Read, g.LabelRuns, g.Unlabelled, g.Weightless, g.Incomplete = 0, 0, 0, 0, 0
	for j := range g.Columns {
		c := &g.Columns[j]
		c.tally = tally{Sampled: c.Sampled, Many: c.Many}
		c.Lost, c.Levels, c.blank, c.recurrence = 0, nil, false, nil
	}
	return g
}

// widen adds the columns that a sparse table turns out to have.
func (f *profile) widen(width int) {
	for j := len(f.Columns); j < width; j++ {
		c := column{Name: table.SparseName(j, f.ZeroBased), Asked: f.later, Use: roleNumber}
		if f.later == roleUnlisted {
			c.Use = roleIgnored
		}
		f.Columns = append(f.Columns, c)
		f.Fields++
	}
}

// modes says how much of each column must be parsed.
func (f *profile) modes() []table.Mode {
	modes := make([]table.Mode, len(f.Columns))
	labelKnown := f.asked(roleLabel) >= 0
	for j := range f.Columns {
		switch c := &f.Columns[j]; {
		case c.Asked == roleLabel, c.Asked == roleGroup, c.Use == roleLabel, c.Use == roleCategory:
			modes[j] = table.Text
		case c.Asked == roleIgnored, c.Asked == roleUnlisted && labelKnown:
			modes[j] = table.Skip
		case c.Asked == roleID && (labelKnown || c.Use == roleID): // Until then it may be the label.
			modes[j] = table.Key
		}
	}
	for _, j := range f.keep {
		modes[j] = table.Text
	}
	return modes
}

// observe adds a block's values to the columns' tallies.
func (f *profile) observe(b *table.Block) {
	f.widen(b.Width)
	labelKnown := f.asked(roleLabel) >= 0
	for j, worded := range b.Worded {
		switch c := &f.Columns[j]; {
		case f.Sparse && !worded: // Its numbers are features, and there may be half a million such columns.
		case c.Asked == roleIgnored, c.Asked == roleUnlisted && labelKnown:
		case c.Asked == roleID && (labelKnown || c.Use == roleID):
		case c.Asked == roleGroup, c.Asked == roleWeight, c.Asked == roleCount:
		default:
			c.add(b, j, labelKnown && c.Use == roleNumber)
			if c.Asked == undecided && !f.InMemory && !f.Sparse {
				c.Sequence.add(b, j)
			}
		}
	}
}

// asked and used return the column with a role, or -1.
func (f *profile) asked(r role) int { return f.indexFunc(func(c *column) bool { return c.Asked == r }) }
func (f *profile) used(r role) int  { return f.indexFunc(func(c *column) bool { return c.Use == r }) }

func (f *profile) indexFunc(test func(*column) bool) int {
	for j := range f.Columns {
		if test(&f.Columns[j]) {
			return j
		}
	}
	return -1
}

// namesOf returns the names of the columns that pass a test.
func (f *profile) namesOf(test func(*column) bool) (names []string) {
	for j := range f.Columns {
		if c := &f.Columns[j]; test(c) {
			names = append(names, c.Name)
		}
	}
	return names
}

func (f *profile) namesUsed(r role) []string {
	return f.namesOf(func(c *column) bool { return c.Use == r })
}

func (f *profile) names() []string { return f.namesOf(func(*column) bool { return true }) }

func (f *profile) delivered() int64 { return f.Read - f.Unlabelled - f.Weightless - f.Incomplete }

func (f *profile) errorf(format string, args ...any) error {
	return table.Errorf(f.file, 0, format, args...)
}

// title returns the column as messages name it.
func (c *column) title() string { return title(c.Name, c.Unnamed) }
