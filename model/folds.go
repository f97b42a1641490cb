package model

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/stats"
)

// Cross-validation takes more passes over the data rather than pass these
// budgets, in bytes, unless a single fold needs more.
const (
	momentsBudget = 64e6
	modelsBudget  = 32e6
	maxWindow     = 512 // folds gathered in one pass
)

// A Plan says how to cross-validate; package experiment has its constants.
type Plan = crossval.Plan

// Folds are a table that has been read for cross-validation. Package experiment ranks
// models by them; use them directly for each held-out row's scores.
type Folds struct {
	whole *Summary
	plan  Plan // that they were read for

	data   reader         // what is split into folds: the table, or its cases
	total  *stats.Moments // of that
	units  int            // rows, or groups
	rounds []int          // see crossval.Splitter

	first []*stats.Moments // the first repeat's folds, if that reading gathered them
	scans sync.Mutex       // one pass at a time
}

var errOverBudget = errors.New("the folds' moments do not fit the budget")

// NewFolds reads a table. Where the plan allows, that same pass gathers the moments of
// the first repeat's folds.
func NewFolds(ctx context.Context, rows dataset.Rows, plan Plan) (*Folds, error) {
	if err := plan.Check(); err != nil {
		return nil, err
	}
	data, err := dataset.From(ctx, rows)
	if err != nil {
		return nil, err
	}
	plan = plan.Resolved()
	if data.Grouped() && plan.Split == crossval.Blocks {
		return nil, note.Errorf("Options.Group and Plan.Split blocks each decide the folds; give only one")
	}
	f := &Folds{whole: new(Summary), plan: plan, data: data}
	if data.Counted() && !data.Grouped() {
		if err := f.cutIntoCases(ctx, data); err != nil {
			return nil, err
		}
	}
	err = errOverBudget
	if plan.Split == crossval.Shuffled && plan.Folds != crossval.LeaveOneOut && plan.Folds <= maxWindow {
		err = f.read(ctx, data, plan.Folds)
	}
	if errors.Is(err, errOverBudget) {
		err = f.read(ctx, data, 1)
	}
	if err != nil {
		return nil, err
	}
	if data.Grouped() && f.units < 2 {
		return nil, errors.New("all rows are in one group, so none can be held out")
	}
	f.whole.moments = cmp.Or(f.whole.moments, f.total)
	f.whole.rows = f.scanOf(data)
	return f, checkLeaveOneOut(plan, float64(f.units))
}

// read gathers the moments of the plan's folds or, for one part, of the whole.
func (f *Folds) read(ctx context.Context, source *dataset.Source, parts int) error {
	var splitter *crossval.Splitter
	report, moments, err := gather(ctx, f.data, parts, func() partition {
		splitter = &crossval.Splitter{Plan: f.plan, Rounds: f.rounds}
		if parts == 1 {
			splitter.Plan.Folds = crossval.LeaveOneOut // It only counts the units.
		}
		split, rows := byFold(splitter, 0, parts-1), int64(0)
		return func(b *dataset.Batch, part []int32) error {
			split(b, part)
			rows += int64(len(part))
			if parts > 1 && window(rows, splitter.Classes(), b.Values.Cols()) < parts {
				return errOverBudget
			}
			return source.CheckReplay()
		}
	})
	if err != nil {
		return err
	}
	f.whole.report, f.whole.schema = report, report.Schema
	f.units, f.total = splitter.Units(), moments[0]
	if parts > 1 {
		f.first = compacted(moments)
		f.total, err = merged(f.first...)
	}
	return err
}

func checkLeaveOneOut(plan Plan, units float64) error {
	if plan.Folds == crossval.LeaveOneOut && units > crossval.MaxFolds {
		return note.Errorf("leave-one-out would fit %.0f times, and the limit is %d; use Plan.Folds 10",
			units, crossval.MaxFolds)
	}
	return nil
}

// cutIntoCases reads a table with counts once, to learn how finely to cut its rows.
func (f *Folds) cutIntoCases(ctx context.Context, data *dataset.Source) (err error) {
	f.whole, err = Summarize(ctx, data)
	if err != nil {
		return err
	}
	moments := f.whole.moments
	size, folds := math.Ceil(moments.TotalCases()/mostPieces), float64(f.plan.Folds)
	f.data = cases{data, size, folds}
	for k := range moments.Len() {
		f.rounds = append(f.rounds, max(1, int(math.Ceil(moments.Cases(k)/size/folds))))
	}
	return checkLeaveOneOut(f.plan, moments.TotalCases())
}

// Summary returns the summary of the whole table.
func (f *Folds) Summary() *Summary { return f.whole }

// Scan replays the whole table's rows.
func (f *Folds) Scan(ctx context.Context, visit func(*dataset.Batch) error) error {
	return f.whole.rows(ctx, visit)
}

// Units returns how many things are given folds: rows, cases or groups.
func (f *Folds) Units() int { return f.units }

// Count returns the number of folds in one repeat of a plan.
func (f *Folds) Count(plan Plan) int {
	if plan.Folds == crossval.LeaveOneOut {
		return f.units
	}
	return plan.Resolved().Folds
}

// window returns how many folds' moments can be gathered in one pass. A class
// of a fold takes the room of about columns+512 rows, or of its rows if fewer.
func window(rows int64, classes, columns int) int {
	one := 8 * float64(classes) * float64(columns+512) * float64(columns)
	budget := max(momentsBudget, 4*one)
	if 8*float64(rows)*float64(columns) <= budget {
		return maxWindow
	}
	return min(maxWindow, int(budget/one))
}

// byFold makes parts of the folds from lo up to hi, and one more of the rest.
func byFold(splitter *crossval.Splitter, lo, hi int) partition {
	var places []crossval.Place
	return func(b *dataset.Batch, part []int32) error {
		places = splitter.Split(places, b.Class, b.Group)
		for i, place := range places {
			part[i] = place.Fold - int32(lo)
			if part[i] < 0 || int(place.Fold) >= hi {
				part[i] = int32(hi - lo)
			}
		}
		return nil
	}
}

func compacted(parts []*stats.Moments) []*stats.Moments {
	for _, part := range parts {
		part.Compact()
	}
	return parts
}

func merged(parts ...*stats.Moments) (*stats.Moments, error) {
	all := new(stats.Moments)
	for _, part := range parts {
		if err := all.Merge(part); err != nil {
			return nil, err
		}
	}
	all.Compact()
	return all, nil
}

func (f *Folds) splitter(plan Plan, repeat int) *crossval.Splitter {
	s := &crossval.Splitter{Plan: plan, Repeat: repeat, Rounds: f.rounds}
	for k := range f.total.Len() {
		s.Rows = append(s.Rows, f.total.Count(k))
	}
	return s
}

func (f *Folds) scanOf(data reader) scan {
	return func(ctx context.Context, visit func(*dataset.Batch) error) error {
		f.scans.Lock()
		defer f.scans.Unlock()
		_, err := data.Read(ctx, dataset.Pass{Visit: visit})
		return err
	}
}

// A placedScan replays rows, with the fold of each.
type placedScan func(ctx context.Context, visit func(*dataset.Batch, []crossval.Place) error) error

func (f *Folds) placed(plan Plan, repeat int) placedScan {
	return func(ctx context.Context, visit func(*dataset.Batch, []crossval.Place) error) error {
		var places []crossval.Place
		splitter := f.splitter(plan, repeat)
		return f.scanOf(f.data)(ctx, func(b *dataset.Batch) error {
			places = splitter.Split(places, b.Class, b.Group)
			return visit(b, places)
		})
	}
}

// outside replays the rows that are not in a fold.
func (rows placedScan) outside(fold int) scan {
	return func(ctx context.Context, visit func(*dataset.Batch) error) error {
		return rows(ctx, func(b *dataset.Batch, places []crossval.Place) error {
			rest := *b
			rest.Class = slices.Clone(b.Class)
			for i, place := range places {
				if int(place.Fold) == fold {
					rest.Class[i] = -1
				}
			}
			return visit(&rest)
		})
	}
}

// A foldVisitor is given the moments of the rows outside a fold.
type foldVisitor func(fold int, training *stats.Moments) error

// eachFold visits the folds that have rows.
func (f *Folds) eachFold(ctx context.Context, plan Plan, repeat int, visit foldVisitor) error {
	gathered := repeat == 0 && plan.Folds == f.plan.Folds && plan.Split == f.plan.Split && plan.Seed == f.plan.Seed
	if parts := f.first; parts != nil && gathered {
		f.first = nil
		return leaveEachOut(new(stats.Moments), parts, 0, visit)
	}
	folds, size := f.Count(plan), window(f.total.Rows(), f.total.Len(), f.total.Columns())
	for lo := 0; lo < folds; lo += size {
		hi := min(lo+size, folds)
		_, parts, err := gather(ctx, f.data, hi-lo+1, func() partition {
			return byFold(f.splitter(plan, repeat), lo, hi)
		})
		if err != nil {
			return err
		}
		if err := leaveEachOut(compacted(parts)[hi-lo], parts[:hi-lo], lo, visit); err != nil {
			return err
		}
	}
	return nil
}

// leaveEachOut visits outside plus all parts but one, for each part in turn. By
// halving, it needs few merges and never subtracts.
func leaveEachOut(outside *stats.Moments, parts []*stats.Moments, first int, visit foldVisitor) error {
	if !slices.ContainsFunc(parts, func(part *stats.Moments) bool { return part.Rows() > 0 }) {
		return nil
	}
	if len(parts) == 1 {
		return visit(first, outside)
	}
	half := len(parts) / 2
	halves := [2][]*stats.Moments{parts[:half], parts[half:]}
	for side, own := range halves {
		others, err := merged(append([]*stats.Moments{outside}, halves[1-side]...)...)
		if err != nil {
			return err
		}
		if err := leaveEachOut(others, own, first+side*half, visit); err != nil {
			return err
		}
	}
	return nil
}
