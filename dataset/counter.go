package dataset

import (
	"math"

	"github.com/discern/discern/dataset/internal/table"
)

// A sequence sums up a column of integers in row order, to tell a row counter from a
// measurement. Most columns are ruled out within a few values, and then cost nothing.
type sequence struct {
	RuledOut bool `json:"ruled_out,omitzero"`

	// How each value follows the one before: higher by 1, higher by more, lower, or equal.
	Steps int64 `json:"steps,omitzero"`
	Jumps int64 `json:"jumps,omitzero"`
	Falls int64 `json:"falls,omitzero"`
	Ties  int64 `json:"ties,omitzero"`
	// Regular counts the changes that equal the one before, and follow as many ties.
	Regular int64 `json:"regular,omitzero"`

	// The moments stand in for the least and the greatest value, which would give rows away.
	Count   int64   `json:"count,omitzero"`
	Mean    float64 `json:"mean,omitzero"`
	Scatter float64 `json:"scatter,omitzero"`
	Repeats bool    `json:"repeats,omitzero"`

	last           float64
	next, previous change // the one under way, and the one before
	seen           sample // until a value repeats
}

// A change is a move from one value to another, after some ties.
type change struct {
	ties int64
	size float64
}

// add takes in a column of a block.
func (s *sequence) add(b *table.Block, column int) {
	for i := 0; i < b.Rows && !s.RuledOut; i++ {
		switch w := b.Word(i, column); {
		case w.Kind == table.Missing:
		case w.Kind != table.Number || !isWhole(w.Value):
			*s = sequence{RuledOut: true}
		default:
			s.addInteger(w.Value)
		}
	}
}

func (s *sequence) addInteger(value float64) {
	if s.Count > 0 {
		s.addDifference(value - s.last)
	}
	s.last = value
	s.addMoments(1, value, 0)
	if !s.Repeats && (s.Ties > 0 || s.seen.add(scramble(uint64(int64(value))), 1) > 1) {
		s.Repeats, s.seen = true, nil
	}
	if !s.Repeats || s.Count < 64 || s.Steps >= s.Count/4 {
		return
	}
	// Of the columns with many repeats, only one that keeps moving one way can still be a counter.
	if s.changes() < s.Count/32 || s.reversals() > s.changes()/8 {
		*s = sequence{RuledOut: true}
	}
}

func (s *sequence) addDifference(difference float64) {
	switch {
	case difference == 0:
		s.Ties++
		s.next.ties++
		return
	case difference == 1:
		s.Steps++
	case difference > 1:
		s.Jumps++
	default:
		s.Falls++
	}
	s.next.size = difference
	if s.next == s.previous {
		s.Regular++
	}
	s.previous, s.next = s.next, change{}
}

func (s *sequence) addMoments(count int64, mean, scatter float64) {
	share := float64(count) / float64(max(1, s.Count+count))
	shift := mean - s.Mean
	s.Scatter += scatter + float64(s.Count)*share*shift*shift
	s.Mean += share * shift
	s.Count += count
}

func (s *sequence) merge(other *sequence) {
	if s.RuledOut || other.RuledOut {
		*s = sequence{RuledOut: true}
		return
	}
	s.Steps += other.Steps
	s.Jumps += other.Jumps
	s.Falls += other.Falls
	s.Ties += other.Ties
	s.Regular += other.Regular
	s.Repeats = s.Repeats || other.Repeats
	s.addMoments(other.Count, other.Mean, other.Scatter)
}

func (s *sequence) changes() int64 { return s.Steps + s.Jumps + s.Falls }

// reversals returns how many changes go against the main direction.
func (s *sequence) reversals() int64 { return min(s.Falls, s.Steps+s.Jumps) }

// shards returns how many sequences were merged into s.
func (s *sequence) shards() int64 { return max(1, s.Count-s.changes()-s.Ties) }

// span returns the first value and the length of the run of consecutive integers
// that has the same mean and variance.
func (s *sequence) span() (first, length float64) {
	length = math.Sqrt(12*s.Scatter/float64(s.Count) + 1)
	return s.Mean - (length-1)/2, length
}

// rises reports whether at least that share of the values are one more than the last.
func (s *sequence) rises(share float64) bool {
	return s.Count >= enoughToJudge && float64(s.Steps) >= share*float64(max(1, s.changes()+s.Ties))
}

// avoidsRepeats reports whether the values are distinct, though they fill that share
// of their range and as many measurements would have made so many equal pairs.
func (s *sequence) avoidsRepeats(share, pairs float64) bool {
	_, length := s.span()
	density := float64(s.Count) / length
	compared := float64(s.Count) / float64(s.shards()) // Repeats between shards go unseen.
	return !s.Repeats && density >= share && compared*density/2 >= pairs
}

// fillsItsRange reports whether the values are distinct and lie as close together as
// row numbers do, in any order and even when half of the rows are gone.
func (s *sequence) fillsItsRange() bool {
	_, length := s.span()
	density := float64(s.Count) / length
	if s.Repeats || density > 1.001 { // Shards repeat one another's values.
		return false
	}
	return density > 0.999 || s.avoidsRepeats(0.45, 9) // Measurements would, once in e⁹ times.
}

// isRegular reports whether most changes are alike, as in 10, 20, 30 or 0, 0, 1, 1, 2, 2.
func (s *sequence) isRegular() bool {
	return s.changes() >= enoughToJudge-1 && 5*s.Regular >= 3*s.changes()
}

// numbersGroups reports whether the values count up from about 0 with no gap, each for
// about as many rows, as in 1, 1, 1, 2, 3, 3.
func (s *sequence) numbersGroups() bool {
	first, length := s.span()
	even := math.Abs(float64(s.Steps+1)-length) <= 0.15*length
	return s.Jumps == 0 && s.Steps >= enoughToJudge && even && math.Abs(first) <= 1+length/10
}

// mayBeAges reports whether the values start well above 1 and end by 120, as row numbers seldom do.
func (s *sequence) mayBeAges() bool {
	first, length := s.span()
	return first > 1+length/10 && first+length <= 121
}

// isDesign reports whether each class has the same few values once, as with the doses of
// an experiment. It is given the number of runs of one label, or 0 if that is unknown.
func (s *sequence) isDesign(labelRuns int64) bool {
	first, length := s.span()
	runs := s.Falls + s.shards()
	equal := math.Abs(float64(s.Count)/float64(runs)-length) < 0.001
	return runs > 1 && equal && first > 0.5 && length < fewCodes+0.5 && (labelRuns == runs || labelRuns == 0)
}

// countsRows reports whether a column's values number the rows of a table of so many classes.
func (f *profile) countsRows(c *column, classes float64) bool {
	s := &c.Sequence
	ordered := s.reversals() < int64(f.Files) // Each file may start again.
	sorted := f.sortedByClass(classes)
	switch {
	case s.Count < enoughToJudge, s.isDesign(f.LabelRuns):
		return false
	case f.asked(roleCount) >= 0 && s.Repeats && (!ordered || s.Ties > 0):
		return false // A frequency table lists the same values again, for each class or category.
	case s.mayBeAges() && (s.Repeats || ordered && !sorted || isAgeName(c.Name)):
		return false
	case s.fillsItsRange():
		return true
	case s.rises(0.8) && float64(s.Falls+s.Ties) < classes*float64(f.Files):
		return true // It may start again in each class; the hour of the day does so more often.
	case !sorted:
		return false
	}
	// A column that follows the rows' order would give the class away, so weaker signs will do.
	if ordered && (s.numbersGroups() || s.avoidsRepeats(0.1, 2.5) || s.avoidsRepeats(0, 9)) {
		return true
	}
	return s.isRegular() && (ordered || !s.Repeats)
}

// sortedByClass reports whether the rows of each class stand together, but for a few.
func (f *profile) sortedByClass(classes float64) bool {
	most := max(2*classes*float64(f.Files), float64(f.Read)/100)
	return classes > 1 && f.LabelRuns > 0 && float64(f.LabelRuns) < most
}
