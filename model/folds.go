package model

import (
	"cmp"
	"context"
	"errors"
	"math"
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
	// TrialRows, if it is not 0, is the most rows that a classifier gets when it asks for a sample.
	TrialRows int
	// LooseFrom, if it is not 0, is the first repeat in which a group's rows need not share a fold.
	LooseFrom int

	whole  *Summary // nil for the folds inside a fit
	fitter *Fitter
	table  layout
	plan   Plan // that they were read for

	decision crossval.Decision
	held     *dataset.Batch // the rows, if they are a sample
	copies   int            // among those

	rows   scan           // what is split into folds: the filled rows, their cases, or a sample
	total  *stats.Moments // of that
	units  int            // rows, or groups
	rounds []int          // see crossval.Splitter

	first []*stats.Moments // the first repeat's folds, if that reading gathered them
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
	f := &Folds{plan: plan.Resolved()}
	if data.Grouped() && plan.Split == crossval.Blocks {
		return nil, note.Errorf("Options.Group and Plan.Split blocks each decide the folds; give only one")
	}
	cut := data.Counted() && !data.Grouped()
	err = f.read(cut, data.CheckReplay, func(start func() *gathering) (parts []*stats.Moments, err error) {
		f.whole, parts, err = summarize(ctx, data, start)
		return parts, cmp.Or(err, data.CheckReplay())
	})
	if err != nil {
		return nil, err
	}
	f.fitter, err = f.whole.Fitter(ctx)
	if err != nil {
		return nil, err
	}
	f.table, f.rows, f.total = f.fitter.table, f.fitter.rows.oneAtATime(), f.fitter.byClass
	if bySubject := f.whole.subject != ""; cut || bySubject {
		return f, f.readRows(ctx, !bySubject)
	}
	return f, f.checkUnits(data.Grouped())
}

// read counts the units and, if the plan allows and not whole, gathers each fold's moments.
// A pass returns those of the gathering that it starts. After each batch, check may end it.
func (f *Folds) read(
	whole bool, check func() error, pass func(start func() *gathering) ([]*stats.Moments, error),
) error {
	parts := f.plan.Folds
	if whole || f.plan.Split != crossval.Shuffled || parts == crossval.LeaveOneOut || parts > maxWindow {
		parts = 1
	}
	var splitter *crossval.Splitter
	moments, err := pass(func() *gathering {
		splitter = &crossval.Splitter{Plan: f.plan, Rounds: f.rounds}
		if parts == 1 {
			splitter.Plan.Folds = crossval.LeaveOneOut // It only counts the units.
		}
		split, rows := byFold(splitter, 0, parts-1), int64(0)
		return newGathering(parts, func(b *dataset.Batch, part []int32) error {
			split(b, part)
			rows += int64(len(part))
			if parts > 1 && window(rows, splitter.Classes(), b.Values.Cols()) < parts {
				return errOverBudget
			}
			return check()
		})
	})
	if errors.Is(err, errOverBudget) {
		return f.read(true, check, pass)
	}
	f.units, f.first = splitter.Units(), nil
	if parts > 1 {
		f.first = moments
	}
	return err
}

// readRows reads the folds' own rows. If those have counts, it first cuts them into cases,
// for which it needs their total.
func (f *Folds) readRows(ctx context.Context, counted bool) error {
	if counted {
		if err := checkLeaveOneOut(f.plan, f.total.TotalCases()); err != nil {
			return err
		}
		size, folds := pieceSize(f.total.TotalCases()), float64(f.plan.Folds)
		f.rows = f.rows.inPieces(size, folds)
		for k := range f.total.Len() {
			f.rounds = append(f.rounds, max(1, int(math.Ceil(f.total.Cases(k)/size/folds))))
		}
	}
	return f.read(false, ctx.Err, func(start func() *gathering) ([]*stats.Moments, error) {
		all, err := start().gather(ctx, f.rows, f.total.Columns(), f.total.Len())
		if err != nil {
			return nil, err
		}
		parts := compacted(momentsOf(all))
		f.total, err = merged(parts...)
		return parts, err
	})
}

func (f *Folds) checkUnits(grouped bool) error {
	if grouped && f.units < 2 {
		return errors.New("all rows are in one group, so none can be held out")
	}
	return checkLeaveOneOut(f.plan, float64(f.units))
}

func checkLeaveOneOut(plan Plan, units float64) error {
	if plan.Folds == crossval.LeaveOneOut && units > crossval.MaxFolds {
		return note.Errorf("leave-one-out would fit %.0f times, and the limit is %d; use Plan.Folds 10",
			units, crossval.MaxFolds)
	}
	return nil
}

// Fitter returns the whole table's.
func (f *Folds) Fitter() *Fitter { return f.fitter }

// Moments returns those of the rows that are split into folds. Do not change them.
func (f *Folds) Moments() *stats.Moments { return f.total }

// Summary returns the summary of the whole table.
func (f *Folds) Summary() *Summary { return f.whole }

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
	if err := all.Merge(parts...); err != nil {
		return nil, err
	}
	all.Compact()
	return all, nil
}

func (f *Folds) splitter(plan Plan, repeat int) *crossval.Splitter {
	s := &crossval.Splitter{
		Plan: plan, Repeat: repeat, Rounds: f.rounds, Loose: f.LooseFrom > 0 && repeat >= f.LooseFrom,
	}
	for k := range f.total.Len() {
		s.Rows = append(s.Rows, f.total.Count(k))
	}
	return s
}

// oneAtATime keeps folds that are fitted side by side from each reading the table at once.
func (s scan) oneAtATime() scan {
	var mu sync.Mutex
	return func(ctx context.Context, visit func(*dataset.Batch) error) error {
		mu.Lock()
		defer mu.Unlock()
		return s(ctx, visit)
	}
}
