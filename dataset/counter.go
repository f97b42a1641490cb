package dataset

import (
	"math"

	"github.com/discern/discern/dataset/internal/table"
)

// A progression is the evidence on whether a column only numbers the rows. Most
// columns rule themselves out within a few values, and then cost nothing.
type progression struct {
	RuledOut bool `json:"ruled_out,omitzero"`

	// How each value follows the one before: by +1, by more, or not upward.
	Steps int64 `json:"steps,omitzero"`
	Jumps int64 `json:"jumps,omitzero"`
	Falls int64 `json:"falls,omitzero"`

	// The values' moments tell how densely they fill their range. Unlike the
	// least and the greatest, they give no value away.
	Count   int64   `json:"count,omitzero"`
	Mean    float64 `json:"mean,omitzero"`
	Scatter float64 `json:"scatter,omitzero"`
	Repeats bool    `json:"repeats,omitzero"`

	last float64
	seen sample // until a value repeats
}

// add takes in a column of a block.
func (p *progression) add(b *table.Block, column int) {
	for i := 0; i < b.Rows && !p.RuledOut; i++ {
		switch w := b.Word(i, column); {
		case w.Kind == table.Missing:
		case w.Kind != table.Number || !isWhole(w.Value):
			*p = progression{RuledOut: true}
		default:
			p.addInteger(w.Value)
		}
	}
}

func (p *progression) addInteger(value float64) {
	switch step := value - p.last; {
	case p.Count == 0:
	case step == 1:
		p.Steps++
	case step > 1:
		p.Jumps++
	default:
		p.Falls++
	}
	p.last = value
	p.addMoments(1, value, 0)
	if !p.Repeats && p.seen.add(scramble(uint64(int64(value))), 1) > 1 {
		p.Repeats, p.seen = true, nil
	}
	if p.Repeats && p.Count >= 64 && p.Steps < p.Count/4 {
		*p = progression{RuledOut: true}
	}
}

func (p *progression) addMoments(count int64, mean, scatter float64) {
	share, shift := float64(count)/float64(max(1, p.Count+count)), mean-p.Mean
	p.Scatter += scatter + float64(p.Count)*share*shift*shift
	p.Mean += share * shift
	p.Count += count
}

func (p *progression) merge(q *progression) {
	if p.RuledOut || q.RuledOut {
		*p = progression{RuledOut: true}
		return
	}
	p.Steps += q.Steps
	p.Jumps += q.Jumps
	p.Falls += q.Falls
	p.Repeats = p.Repeats || q.Repeats
	p.addMoments(q.Count, q.Mean, q.Scatter)
}

// rises reports whether at least that share of the values are one more than the last.
func (p *progression) rises(share float64) bool {
	return p.Count >= enoughToJudge && float64(p.Steps) >= share*float64(max(1, p.Steps+p.Jumps+p.Falls))
}

// fillsItsRange reports whether the values are distinct integers that lie so close
// together that measurements would have repeated. Row numbers do, in any order and
// even when half of the rows are gone.
func (p *progression) fillsItsRange() bool {
	count := float64(p.Count)
	density := count / math.Sqrt(12*p.Scatter/count+1) // 1 for consecutive integers
	switch {
	case p.Repeats, p.Count < enoughToJudge, density > 1.001: // Shards repeat one another's values.
		return false
	case density > 0.999:
		return true
	}
	return density >= 0.45 && count*density >= 18 // Random draws would all differ once in e⁹ times.
}

// countsRows reports whether a column's values number the rows, starting again at
// most once for each class in each file. A sorted measurement has ties or wide
// gaps, and the hour of the day starts again too often.
func (f *findings) countsRows(c *column, classes float64) bool {
	p := &c.Progression
	counts := p.fillsItsRange() || p.rises(0.8) && float64(p.Falls) < classes*float64(f.Files)
	return counts && f.asked(roleCount) < 0 // A table of frequencies lists its values in order.
}
