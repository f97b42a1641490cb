package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/gather"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// Cross-validation takes more passes over the data rather than pass these
// budgets, in bytes, unless a single fold needs more.
const (
	momentsBudget = 64e6
	modelsBudget  = 32e6
	maxWindow     = 512 // folds gathered in one pass
)

// A table is data that has been read once.
type table struct {
	source *dataset.Source
	whole  *stats.Moments // of the source
	scans  sync.Mutex     // one pass at a time
	report *dataset.Report

	data   gather.Table   // what is dealt into folds: the source, or its cases
	total  *stats.Moments // of that
	units  int            // rows, or groups
	rounds []int          // for the dealer

	first []*stats.Moments // the first repeat's folds, if that reading gathered them
}

var errOverBudget = errors.New("the folds' moments do not fit the budget")

// readTable reads the data. Where the plan allows, that same pass gathers the
// moments of the first repeat's folds.
func readTable(ctx context.Context, data *dataset.Source, plan Plan) (*table, error) {
	if data.Grouped() && plan.Split == Blocks {
		return nil, errors.New("--group and --split blocks each decide the folds; give only one")
	}
	t := &table{source: data, data: data}
	if data.Counted() && !data.Grouped() {
		if err := t.cutIntoCases(ctx, plan); err != nil {
			return nil, err
		}
	}
	read := func(parts int) (err error) {
		var d *dealer
		t.report, t.first, err = gather.Moments(ctx, t.data, parts, func() gather.Splitter {
			if d = (&dealer{plan: plan, rounds: t.rounds}); parts == 1 {
				d.plan.Folds = LeaveOneOut // It only counts the units.
			}
			split, rows := splitter(d, 0, parts-1), int64(0)
			return func(b *dataset.Batch, part []int32) error {
				if err := split(b, part); err != nil {
					return err
				}
				if rows += int64(len(part)); parts > 1 && window(rows, len(d.hands), b.Values.Cols()) < parts {
					return errOverBudget
				}
				return data.CheckReplay()
			}
		})
		t.units = int(uint32(d.units) & (1<<31 - 1))
		return err
	}
	err := errOverBudget
	if plan.Split == Shuffled && plan.Folds != LeaveOneOut && plan.Folds <= maxWindow {
		err = read(plan.Folds)
	}
	if errors.Is(err, errOverBudget) {
		err = read(1)
	}
	if err != nil {
		return nil, err
	}
	if data.Grouped() && t.units < 2 {
		return nil, errors.New("all rows are in one group, so none can be held out")
	}
	if err := checkLeaveOneOut(plan, float64(t.units)); err != nil {
		return nil, err
	}
	if len(t.first) == 1 {
		t.total, t.first = t.first[0], nil
	} else {
		for _, fold := range t.first {
			fold.Compact()
		}
		t.total, err = merged(t.first...)
	}
	t.whole = cmp.Or(t.whole, t.total)
	return t, err
}

func checkLeaveOneOut(plan Plan, units float64) error {
	if plan.Folds == LeaveOneOut && units > maxFolds {
		return fmt.Errorf("leave-one-out would fit %.0f times, and the limit is %d; use --folds 10", units, maxFolds)
	}
	return nil
}

// cutIntoCases reads a table with counts once, to learn how finely to cut its rows.
func (t *table) cutIntoCases(ctx context.Context, plan Plan) error {
	_, moments, err := gather.Moments(ctx, t.source, 1, nil)
	if err != nil {
		return err
	}
	t.whole = moments[0]
	size, folds := math.Ceil(t.cases()/mostPieces), float64(plan.Folds)
	t.data = cases{t.source, size, folds}
	for k := range t.whole.Len() {
		t.rounds = append(t.rounds, max(1, int(math.Ceil(t.whole.Cases(k)/size/folds))))
	}
	return checkLeaveOneOut(plan, t.cases())
}

// cases returns the sum of the rows' counts.
func (t *table) cases() (sum float64) {
	for k := range t.whole.Len() {
		sum += t.whole.Cases(k)
	}
	return sum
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

// splitter makes parts of the folds from lo up to hi, and one more of the rest.
func splitter(d *dealer, lo, hi int) gather.Splitter {
	var seats []seat
	return func(b *dataset.Batch, part []int32) error {
		seats = d.deal(b, seats)
		for i, s := range seats {
			if part[i] = s.fold - int32(lo); part[i] < 0 || int(s.fold) >= hi {
				part[i] = int32(hi - lo)
			}
		}
		return nil
	}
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

func (t *table) folds(plan Plan) int {
	if plan.Folds == LeaveOneOut {
		return t.units
	}
	return plan.Folds
}

func (t *table) dealer(plan Plan, repeat int) *dealer {
	d := &dealer{plan: plan, repeat: repeat, rounds: t.rounds}
	for k := range t.total.Len() {
		d.counts = append(d.counts, t.total.Count(k))
	}
	return d
}

// scan replays the rows that are dealt into folds.
func (t *table) scan(ctx context.Context, visit func(*dataset.Batch) error) error {
	return t.rowsOf(t.data)(ctx, visit)
}

func (t *table) rowsOf(data gather.Table) model.RowSource {
	return func(ctx context.Context, visit func(*dataset.Batch) error) error {
		t.scans.Lock()
		defer t.scans.Unlock()
		_, err := data.ScanVouched(ctx, visit, nil)
		return err
	}
}

// eachFold calls visit with the moments of the rows outside each fold, for the
// folds that have rows.
func (t *table) eachFold(ctx context.Context, plan Plan, repeat int, visit func(fold int, training *stats.Moments) error) error {
	if parts := t.first; parts != nil {
		t.first = nil
		return leaveEachOut(new(stats.Moments), parts, 0, visit)
	}
	folds, size := t.folds(plan), window(t.total.Rows(), t.total.Len(), t.total.Columns())
	for lo := 0; lo < folds; lo += size {
		hi := min(lo+size, folds)
		_, parts, err := gather.Moments(ctx, t.data, hi-lo+1, func() gather.Splitter { return splitter(t.dealer(plan, repeat), lo, hi) })
		if err != nil {
			return err
		}
		for _, part := range parts {
			part.Compact()
		}
		if err := leaveEachOut(parts[hi-lo], parts[:hi-lo], lo, visit); err != nil {
			return err
		}
	}
	return nil
}

// leaveEachOut visits outside plus all parts but one, for each part in turn. By
// halving, it needs few merges and never subtracts.
func leaveEachOut(outside *stats.Moments, parts []*stats.Moments, first int, visit func(int, *stats.Moments) error) error {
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

// rowsOutside replays the rows that are not in the fold.
func (t *table) rowsOutside(plan Plan, repeat, fold int) model.RowSource {
	return func(ctx context.Context, visit func(*dataset.Batch) error) error {
		d := t.dealer(plan, repeat)
		return t.scan(ctx, func(b *dataset.Batch) error {
			rest := *b
			rest.Class = slices.Clone(b.Class)
			for i, s := range d.deal(b, nil) {
				if int(s.fold) == fold {
					rest.Class[i] = -1
				}
			}
			return visit(&rest)
		})
	}
}
