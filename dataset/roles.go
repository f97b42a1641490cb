package dataset

import (
	"cmp"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/note"
)

// optionFor names the option that asks for each role.
var optionFor = map[role]string{
	roleLabel: "Options.Label", roleWeight: "Options.Weight", roleCount: "Options.Count", roleGroup: "Options.Group",
	roleIgnored: "Options.Ignore", roleFeature: "Options.Features",
}

// ask gives a column a role, unless it has another.
func (f *profile) ask(j int, r role) error {
	c := &f.Columns[j]
	if c.Asked != undecided && c.Asked != r {
		return f.errorf("%s cannot serve both %s and %s", c.title(), optionFor[c.Asked], optionFor[r])
	}
	c.Asked = r
	return nil
}

// request returns a table's columns, marked with what the options ask of them.
// With a schema it also returns the column of each input, or -1.
func request(layout *table.Layout, o *Options) (f *profile, inputs []int, err error) {
	f = newProfile(layout, o)
	x := newIndex(f.file, f.names())
	f.keep, err = x.columns("Options.Keep", o.Keep)
	if err != nil {
		return nil, nil, err
	}
	if err := f.askSpecial(x, layout, o); err != nil {
		return nil, nil, err
	}
	if o.Schema != nil {
		inputs, err = f.match(o.Schema, layout, o.Ignore)
		if o.joins != nil && err == nil {
			f.judgeLike(o.joins, inputs)
		}
	} else {
		err = f.askFeatures(x, o)
		f.askUnused(layout.Unused)
	}
	for j := range f.Columns {
		c := &f.Columns[j]
		open := c.Asked == undecided && !f.InMemory && !f.Sparse
		named := open && !c.Unnamed
		switch {
		case c.Use == undecided && (open && j == layout.ID-1 || named && isIDName(c.Name)):
			c.Asked = roleID
		case named && (isIndexName(c.Name) || isSubjectName(c.Name) || isDateName(c.Name) || table.IsLabelName(c.Name)):
			c.Sampled = true
		default:
			c.Sampled = j == 0 && c.Unnamed || c.Asked == roleLabel || c.Type == table.Nominal
		}
	}
	return f, inputs, err
}

// askSpecial marks the label, the weight, the count and the group.
func (f *profile) askSpecial(x *index, layout *table.Layout, o *Options) error {
	label := o.Label
	if o.Labels != "" {
		label = "" // it names a column of that file
	}
	// An option gives the column, or else the format does by its number from 1.
	ask := func(r role, given string, number int, optional bool) error {
		j := number - 1
		if j < 0 && (r == roleWeight || r == roleCount) {
			given = cmp.Or(given, o.joins.columnFor(r, f))
		}
		var err error
		if given != "" {
			j, err = x.column(optionFor[r], given)
		}
		switch {
		case err == nil && j >= 0:
			return f.ask(j, r)
		case optional:
			return nil
		}
		return err
	}
	err := cmp.Or(
		ask(roleLabel, label, layout.Label, false),
		ask(roleWeight, o.Weight, layout.Weight, o.OptionalWeights),
		ask(roleCount, o.Count, layout.Count, o.OptionalWeights),
		ask(roleGroup, o.Group, layout.Group, false),
	)
	if j := layout.Weight - 1; j >= 0 && f.Columns[j].Asked == undecided {
		f.Columns[j].Asked = roleIgnored // Options.Weight has replaced the format's own
	}
	return err
}

// askFeatures marks the columns that are to be used, or not.
func (f *profile) askFeatures(x *index, o *Options) error {
	ignored, errIgnored := x.columns("Options.Ignore", o.Ignore)
	features, errFeatures := x.columns("Options.Features", o.Features)
	categorical, err := x.columns("Options.Categorical", o.Categorical)
	if err := cmp.Or(errIgnored, errFeatures, err); err != nil {
		return err
	}
	for _, j := range ignored {
		if f.Columns[j].Asked == roleLabel {
			return f.ask(j, roleIgnored)
		}
		f.Columns[j].Asked = cmp.Or(f.Columns[j].Asked, roleIgnored)
	}
	for _, j := range features {
		if f.Columns[j].Asked == roleIgnored {
			continue // as in Options.Features 1-9 Options.Ignore 4
		}
		if err := f.ask(j, roleFeature); err != nil {
			return err
		}
	}
	if len(features) > 0 {
		f.later = roleUnlisted
		f.askRest(roleUnlisted)
	}
	for _, j := range categorical {
		f.Columns[j].Type = table.Nominal
		f.Columns[j].Asked = cmp.Or(f.Columns[j].Asked, roleFeature)
	}
	return nil
}

// askUnused leaves out the columns that the file declares to be no features, unless options want them.
func (f *profile) askUnused(columns []int) {
	var names note.Columns
	for _, j := range columns {
		if c := &f.Columns[j]; c.Asked == undecided {
			c.Asked, names = roleIgnored, append(names, c.Name)
		}
	}
	if names != nil {
		const format = "Left out %s, as the file's header asks (Options.Features keeps a column)."
		f.remarks = append(f.remarks, note.New(note.LeftOut, format, names))
	}
}

func (f *profile) askRest(r role) {
	for j := range f.Columns {
		f.Columns[j].Asked = cmp.Or(f.Columns[j].Asked, r)
	}
}
