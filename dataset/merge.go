package dataset

import (
	"errors"
	"maps"
	"slices"

	"github.com/discern/discern/internal/spelling"
)

// Merge returns the report of several shards together, which may be merged
// again, and for each shard the [Order] of the merged schema in that shard's.
// It refuses shards whose columns differ. See also [Report.Settled].
func Merge(reports ...*Report) (merged *Report, orders []Order, err error) {
	var widest *findings
	for _, r := range reports {
		if err := r.check(); err != nil {
			return nil, nil, err
		}
		if f := r.found; widest == nil || widest.Read == 0 && (f.Read > 0 || widest.Columns == nil) || f.Read > 0 && f.ZeroBased && !widest.ZeroBased {
			widest = f
		}
	}
	if widest == nil {
		return nil, nil, errors.New("there is nothing to merge")
	}
	sum := widest.fresh()
	sum.Shard, sum.Files, sum.file, sum.remarks = true, 0, "", nil
	for _, r := range reports {
		if err := sum.merge(r.found); err != nil {
			return nil, nil, err
		}
	}
	merged = sum.report()
	if err := merged.check(); err != nil {
		return nil, nil, err
	}
	for _, r := range reports {
		orders = append(orders, orderIn(r.Schema, merged.Schema))
	}
	return merged, orders, nil
}

// matters reports whether shards must agree on a column.
func (c *column) matters() bool {
	return c.Asked == undecided || c.Asked == roleFeature || c.Use == roleLabel || c.Asked == roleLabel
}

// merge adds a shard's findings to the sum.
func (f *findings) merge(part *findings) error {
	if part.Columns == nil {
		return nil
	}
	if part.Read > 0 {
		if err := f.agree(part); err != nil {
			return err
		}
	}
	if f.Sparse && part.Sparse {
		if f.asked(roleUnlisted) >= 0 || f.asked(roleFeature) >= 0 {
			f.later = roleUnlisted
		}
		if f.ZeroBased == part.ZeroBased {
			f.widen(len(part.Columns))
		} else {
			f.widen(len(part.Columns) + 1)
		}
	}
	places, spare := locate(f.names(), part.names())
	for j, place := range places {
		if place < 0 && part.Columns[j].matters() {
			return f.differ("only some have %s", &part.Columns[j])
		}
	}
	x := newIndex("", f.names())
	for _, name := range spare {
		if c := &f.Columns[x.find(name)]; c.matters() && (!f.Sparse || c.Use != roleNumber) {
			return f.differ("only some have %s", c)
		}
	}
	if part.Read == 0 {
		return nil
	}
	for j, place := range places {
		if place >= 0 {
			if err := f.mergeColumn(&f.Columns[place], &part.Columns[j]); err != nil {
				return err
			}
		}
	}
	f.Files, f.Read = f.Files+part.Files, f.Read+part.Read
	f.Unlabelled, f.Weightless, f.Incomplete = f.Unlabelled+part.Unlabelled, f.Weightless+part.Weightless, f.Incomplete+part.Incomplete
	return nil
}

// agree checks that a shard was read with the same options.
func (f *findings) agree(part *findings) error {
	ours, theirs := &f.Columns[f.used(roleLabel)], &part.Columns[part.used(roleLabel)]
	flag := ""
	switch {
	case spelling.Name(ours.Name) != spelling.Name(theirs.Name):
		return f.errorf("the shards have different labels, %s and %s; give each the same --label, or --schema", ours.title(), theirs.title())
	case f.Sparse != part.Sparse:
		return f.errorf("only some of the shards are LIBSVM files")
	case (f.asked(roleWeight) < 0) != (part.asked(roleWeight) < 0):
		flag = "--weight"
	case !slices.Equal(union(f.NA, nil), union(part.NA, nil)):
		flag = "--na"
	case f.MatchCase != part.MatchCase:
		flag = "--match-case"
	default:
		return nil
	}
	return f.errorf("the shards were read with different %s", flag)
}

func (f *findings) differ(format string, c *column) error {
	return f.errorf("the shards' columns differ: "+format+"; summarize each with the same --features, or with --schema", c.title())
}

func (f *findings) mergeColumn(sum, c *column) error {
	switch {
	case sum.Use == c.Use:
	case sum.Use.isInput() && c.Use.isInput():
		return f.errorf("the shards' columns differ: %s holds numbers in some and categories in others; summarize each with --categorical, --ignore or --schema", c.title())
	case sum.Use.isInput() || c.Use.isInput() || sum.Use == roleLabel || c.Use == roleLabel:
		return f.differ("only some use %s", c)
	}
	if sum.Asked == undecided {
		sum.Asked, sum.Type = c.Asked, c.Type
	}
	sum.tally.merge(&c.tally)
	sum.Lost += c.Lost
	if sum.Levels == nil {
		sum.Levels = maps.Clone(c.Levels)
		return nil
	}
	for name, rows := range c.Levels {
		sum.Levels[name] += rows
	}
	return nil
}

// orderIn returns the place in part of each feature and class of whole.
func orderIn(part, whole *Schema) (o Order) {
	numbers := func(dst []int, theirs, ours []string, first int) []int {
		c := newCoder(0, 0, whole.MatchCase)
		c.fix(theirs, first)
		for _, name := range ours {
			dst = append(dst, int(c.number(levelKey(name, whole.MatchCase))))
		}
		return dst
	}
	starts := make([]int, len(part.Inputs)+1)
	for i, in := range part.Inputs {
		starts[i+1] = starts[i] + in.width()
	}
	places, _ := locate(part.names(), whole.names())
	for i, in := range whole.Inputs {
		switch place := places[i]; {
		case place < 0:
			o.Features = append(o.Features, slices.Repeat([]int{-1}, in.width())...)
		case in.Categories == nil:
			o.Features = append(o.Features, starts[place])
		default:
			o.Features = numbers(o.Features, part.Inputs[place].Categories, in.Categories, starts[place])
		}
	}
	o.Classes = numbers(nil, part.Classes, whole.Classes, 0)
	return o
}
