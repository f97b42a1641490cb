package crossval

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A Place is a row's fold, its own number, and that of its independent unit: the row
// itself, or its group.
type Place struct{ Fold, Unit, Row int32 }

// A Splitter gives each row of one pass over the data its fold, which follows from
// the seed, the repeat and the row's position in its class. It knows classes only
// by the order in which they appear, so their names do not matter.
type Splitter struct {
	Plan   Plan
	Repeat int
	Rows   []int64 // of each class; only blocks need them
	Loose  bool    // spreads a group's rows over the folds, though they stay one unit

	// Rounds is, for each class, how many rounds of the folds are shuffled together; nil
	// means one. Where equal rows arrive in runs, one round at a time would give every
	// fold the same rows, and the folds would agree better than chance allows.
	Rounds []int

	strata  []*stratum // by class
	classes int        // seen so far
	rows    int32      // placed; it may wrap round
	units   int32      // rows placed, or groups; it may wrap round
	groups  map[uint64]Place
	load    []int // groups in each fold
}

// A stratum is the state of splitting one class.
type stratum struct {
	random   *rand.Rand
	order    []int32 // the folds, shuffled anew for each round
	upcoming []int32 // the folds of the next rows
	next     int     // in upcoming
	placed   int64
	groups   []int // of this class in each fold
}

// Classes returns how many classes have been given folds.
func (s *Splitter) Classes() int { return s.classes }

// Units returns how many rows have been placed, or groups.
func (s *Splitter) Units() int { return int(s.units & math.MaxInt32) }

// Split returns the places of the next rows, in the given room. groups may be nil.
func (s *Splitter) Split(room []Place, classes []int32, groups []uint64) []Place {
	places := slices.Grow(room[:0], len(classes))
	for i, k := range classes {
		place := Place{Fold: s.units, Unit: s.units}
		switch {
		case groups != nil && s.Plan.Split != Blocks:
			place = s.placeGroup(groups[i], k)
			if s.Loose {
				place.Fold = s.nextFold(k)
			}
		case s.Plan.Folds != LeaveOneOut:
			place.Fold = s.nextFold(k)
			fallthrough
		default:
			s.units++
		}
		place.Row = s.rows
		s.rows++
		places = append(places, place)
	}
	return places
}

func (s *Splitter) stratum(k int32) *stratum {
	for int(k) >= len(s.strata) {
		s.strata = append(s.strata, nil)
	}
	if s.strata[k] == nil {
		c := &stratum{random: rand.New(rand.NewPCG(s.Plan.Seed, uint64(s.Repeat)<<32|uint64(s.classes)))}
		for fold := range int32(s.Plan.Folds) {
			c.order = append(c.order, fold)
		}
		if s.Rounds != nil {
			c.order = slices.Repeat(c.order, s.Rounds[k])
		}
		s.strata[k] = c
		s.classes++
	}
	return s.strata[k]
}

func (s *Splitter) nextFold(k int32) int32 {
	c := s.stratum(k)
	if s.Plan.Split == Blocks {
		c.placed++
		return int32((2*c.placed - 1) * int64(s.Plan.Folds) / (2 * s.Rows[k]))
	}
	if c.next == len(c.upcoming) {
		c.shuffle()
	}
	c.next++
	return c.upcoming[c.next-1]
}

// shuffle draws the next few rounds by Fisher and Yates's method. That is faster than
// drawing row by row, where the classes come in no order that a processor can foresee.
func (c *stratum) shuffle() {
	c.upcoming, c.next = c.upcoming[:0], 0
	for len(c.upcoming) < 64 {
		for i := range c.order {
			j := i + c.random.IntN(len(c.order)-i)
			c.order[i], c.order[j] = c.order[j], c.order[i]
		}
		c.upcoming = append(c.upcoming, c.order...)
	}
}

// placeGroup puts a new group in the fold with the fewest groups that began in
// the same class, and then the fewest of all, so that few groups still fill
// the folds.
func (s *Splitter) placeGroup(group uint64, k int32) Place {
	place, seen := s.groups[group]
	if seen {
		return place
	}
	if s.groups == nil {
		s.groups = map[uint64]Place{}
		s.load = make([]int, max(0, s.Plan.Folds))
	}
	place = Place{Fold: s.units, Unit: s.units}
	if s.Plan.Folds != LeaveOneOut {
		c := s.stratum(k)
		if c.groups == nil {
			c.groups = make([]int, s.Plan.Folds)
		}
		c.random.Shuffle(len(c.order), func(i, j int) { c.order[i], c.order[j] = c.order[j], c.order[i] })
		place.Fold = slices.MinFunc(c.order, func(a, b int32) int {
			return cmp.Or(c.groups[a]-c.groups[b], s.load[a]-s.load[b])
		})
		c.groups[place.Fold]++
		s.load[place.Fold]++
	}
	s.groups[group] = place
	s.units++
	return place
}
