package dataset

import (
	"slices"
	"strconv"
)

// Joining returns the same data as a shard whose report can be merged with the given
// one. It takes that one's columns, label, weights and counts, unless its own options
// name others. The report may be nil, or have no rows.
func (s *Source) Joining(r *Report) (*Source, error) {
	o := s.options
	o.Shard = true
	switch {
	case r == nil:
	case r.found == nil || r.applied:
		return nil, errNotTraining
	case r.found.Read == 0:
	case r.found.mayWiden():
		o.NA, o.MatchCase = union(o.NA, r.Schema.NA), r.Schema.MatchCase
	default:
		o.Schema, o.joins = r.Schema, r.found
	}
	return newSource(s.origin, o)
}

// mayWiden reports whether later rows may add features: those of a LIBSVM file may,
// unless options chose among its columns.
func (f *profile) mayWiden() bool {
	return f.Sparse && !slices.ContainsFunc(f.Columns, func(c column) bool {
		return c.Asked != undecided && c.Asked != roleLabel
	})
}

// judgeLike lets the inputs be judged by their values, as they still are in the rows
// that these will join. Their kinds stay those of the schema, unless they were blank.
func (f *profile) judgeLike(like *profile, inputs []int) {
	f.Columns[f.asked(roleLabel)].Codes = like.Columns[like.used(roleLabel)].Codes
	for i, in := range like.schema().Inputs {
		c, earlier := &f.Columns[inputs[i]], &like.Columns[in.Position-1]
		c.Asked, c.Codes = earlier.Asked, earlier.Codes
		if like.isBlank(earlier) {
			c.Type = ""
		}
	}
}

// columnFor returns the column that has a role, as an option would give it for a later
// table: by name, or by number if either table has no names. It returns "" if there is
// no such column, or f is nil.
func (f *profile) columnFor(r role, later *profile) string {
	if f == nil || f.asked(r) < 0 {
		return ""
	}
	j := f.asked(r)
	if !(f.Header && later.Header) && f.Fields == later.Fields && j < f.Fields {
		return strconv.Itoa(j + 1)
	}
	return f.Columns[j].Name
}
