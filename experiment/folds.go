package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/dataset"
)

// LeaveOneOut, as a Plan's Folds, makes each row a fold, or each group.
const LeaveOneOut = -1

// Limits on a Plan.
const (
	maxFolds   = 100_000
	maxRepeats = 1000
)

// A Split says how rows are dealt to folds.
type Split string

// The splits. Both spread each class evenly over the folds.
const (
	Shuffled Split = "shuffled"
	Blocks   Split = "blocks" // each fold is a contiguous stretch of each class
)

// A Metric is the loss that ranks candidates.
type Metric string

// The metrics.
const (
	ErrorRate Metric = "error"
	Balanced  Metric = "balanced" // the mean of the classes' error rates
	LogLoss   Metric = "logloss"  // -log of the true class's posterior, floored at 1e-15
)

// A Plan says how to cross-validate. The zero value is ten shuffled folds,
// once, by error rate. If the data has groups, a group's rows share a fold.
type Plan struct {
	Folds    int      `json:"folds"`
	Repeats  int      `json:"repeats"`
	Split    Split    `json:"split"`
	Metric   Metric   `json:"metric"`
	Seed     uint64   `json:"seed"`
	Progress Progress `json:"-"`
}

// Check reports what is wrong with the plan, whatever the data.
func (p Plan) Check() error {
	switch p = p.resolved(); {
	case p.Folds != LeaveOneOut && (p.Folds < 2 || p.Folds > maxFolds):
		return fmt.Errorf("--folds is %d; it must be from 2 to %d, or loo", p.Folds, maxFolds)
	case p.Repeats < 1 || p.Repeats > maxRepeats:
		return fmt.Errorf("--repeats is %d; it must be from 1 to %d", p.Repeats, maxRepeats)
	case p.Split != Shuffled && p.Split != Blocks:
		return fmt.Errorf("--split is %q; it must be shuffled or blocks", p.Split)
	case p.Metric != ErrorRate && p.Metric != Balanced && p.Metric != LogLoss:
		return fmt.Errorf("--metric is %q; it must be error, balanced or logloss", p.Metric)
	case p.Repeats > 1 && (p.Folds == LeaveOneOut || p.Split == Blocks):
		return errors.New("--repeats needs shuffled folds: blocks and leave-one-out are the same every time")
	}
	return nil
}

func (p Plan) resolved() Plan {
	p.Folds, p.Repeats = cmp.Or(p.Folds, 10), cmp.Or(p.Repeats, 1)
	p.Split, p.Metric = cmp.Or(p.Split, Shuffled), cmp.Or(p.Metric, ErrorRate)
	return p
}

// A dealer gives each row of one pass over the data its fold, which follows
// from the seed, the repeat and the row's place in its class. It knows classes
// only by the order in which they appear, so their names do not matter.
type dealer struct {
	plan   Plan
	repeat int
	counts []int64 // of each class's rows; only blocks need them

	// rounds is, for each class, how many rounds of the folds are shuffled together; nil
	// means one. A row's cases arrive in a run, and one round at a time would give every
	// fold the same cases, so that the folds would agree better than chance allows.
	rounds []int

	hands   []*hand // by class
	arrived uint64  // classes seen
	units   int32   // rows dealt, or groups; it may wrap round
	groups  map[uint64]seat
	load    []int // groups in each fold
}

// A seat is a row's fold, and the number of the unit that is independent of
// others: the row itself, or its group.
type seat struct{ fold, unit int32 }

// A hand is the state of dealing one class.
type hand struct {
	random *rand.Rand
	order  []int32 // the folds, shuffled anew for each round
	rounds []int32 // some rounds, one after another
	next   int     // in rounds
	dealt  int64
	groups []int // of this class in each fold
}

// deal writes the batch's seats.
func (d *dealer) deal(b *dataset.Batch, seats []seat) []seat {
	seats = slices.Grow(seats[:0], len(b.Class))
	for i, k := range b.Class {
		if b.Group != nil {
			seats = append(seats, d.seatGroup(b.Group[i], k))
			continue
		}
		s := seat{d.units, d.units}
		if d.plan.Folds != LeaveOneOut {
			s.fold = d.nextFold(k)
		}
		seats = append(seats, s)
		d.units++
	}
	return seats
}

func (d *dealer) hand(k int32) *hand {
	for int(k) >= len(d.hands) {
		d.hands = append(d.hands, nil)
	}
	if d.hands[k] == nil {
		h := &hand{random: rand.New(rand.NewPCG(d.plan.Seed, uint64(d.repeat)<<32|d.arrived))}
		for fold := range int32(d.plan.Folds) {
			h.order = append(h.order, fold)
		}
		if d.rounds != nil {
			h.order = slices.Repeat(h.order, d.rounds[k])
		}
		d.hands[k] = h
		d.arrived++
	}
	return d.hands[k]
}

func (d *dealer) nextFold(k int32) int32 {
	h := d.hand(k)
	if d.plan.Split == Blocks {
		h.dealt++
		return int32((2*h.dealt - 1) * int64(d.plan.Folds) / (2 * d.counts[k]))
	}
	if h.next == len(h.rounds) {
		h.shuffle()
	}
	h.next++
	return h.rounds[h.next-1]
}

// shuffle draws the next few rounds by Fisher and Yates's method. Drawn one row at
// a time, with the classes in no order, its branches could not be predicted.
func (h *hand) shuffle() {
	for h.rounds, h.next = h.rounds[:0], 0; len(h.rounds) < 64; h.rounds = append(h.rounds, h.order...) {
		for i := range h.order {
			j := i + h.random.IntN(len(h.order)-i)
			h.order[i], h.order[j] = h.order[j], h.order[i]
		}
	}
}

// seatGroup puts a new group in the fold with the fewest groups that began in
// the same class, and then the fewest of all, so that few groups still fill
// the folds.
func (d *dealer) seatGroup(group uint64, k int32) seat {
	s, seen := d.groups[group]
	if seen {
		return s
	}
	if d.groups == nil {
		d.groups, d.load = map[uint64]seat{}, make([]int, max(0, d.plan.Folds))
	}
	s = seat{d.units, d.units}
	if d.plan.Folds != LeaveOneOut {
		h := d.hand(k)
		if h.groups == nil {
			h.groups = make([]int, d.plan.Folds)
		}
		h.random.Shuffle(len(h.order), func(i, j int) { h.order[i], h.order[j] = h.order[j], h.order[i] })
		s.fold = slices.MinFunc(h.order, func(a, b int32) int { return cmp.Or(h.groups[a]-h.groups[b], d.load[a]-d.load[b]) })
		h.groups[s.fold]++
		d.load[s.fold]++
	}
	d.groups[group] = s
	d.units++
	return s
}
