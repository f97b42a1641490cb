package plot

import (
	"math"
	"strconv"
)

// A Ranking is Demšar's critical-difference diagram: methods hang from their mean ranks on
// a scale, and a bar joins each run of them that lie within the critical difference.
type Ranking struct {
	Names    []string
	Ranks    []float64 // ascending
	Count    int       // of the methods that were ranked, which is the worst rank; at least 2
	Critical float64
}

// runs returns the first and last method of each run that no longer one holds.
func (r *Ranking) runs() (runs [][2]int) {
	reached := 0
	for from, rank := range r.Ranks {
		to := from
		for to+1 < len(r.Ranks) && r.Ranks[to+1]-rank <= r.Critical {
			to++
		}
		if to > max(from, reached) {
			runs, reached = append(runs, [2]int{from, to}), to
		}
	}
	return runs
}

func (r *Ranking) draw(c *canvas) (width, height float64) {
	const (
		length   = 380 // of the scale
		top      = 58  // where the scale lies
		barPitch = 8
		rowPitch = 20
		overhang = 14 // of the lines that lead to the names
	)
	labels := make([]string, len(r.Names))
	for i, name := range r.Names {
		labels[i] = name + " (" + strconv.FormatFloat(r.Ranks[i], 'f', 2, 64) + ")"
	}
	half, runs := (len(labels)+1)/2, r.runs()
	left := math.Ceil(widest(labels[:half])) + overhang + 4
	s := (&Axis{Whole: true}).Fix(1, float64(r.Count)).along(length)
	namesTop := top + 20 + barPitch*float64(len(runs))
	line := Style{colour: ink}

	c.at(left, 0, func() {
		r.drawCritical(c, s)
		c.path(polyline(Point{0, top}, Point{length, top}), line.stroke(1.2))
		values, texts := s.ticks(30)
		for i, value := range values {
			c.rule(Point{s.place(value), top - tick - 1}, Point{s.place(value), top}, ink)
			c.text(s.place(value), top-15, texts[i], centred)
		}
		for i, label := range labels {
			// The better half go to the left and the rest to the right, so that no lines cross.
			row, end, gap, alignment := i, -float64(overhang), -4.0, rightAligned
			if i >= half {
				row, end, gap, alignment = len(labels)-1-i, length+overhang, 4, ""
			}
			x, y := s.place(r.Ranks[i]), namesTop+rowPitch*float64(row)
			c.path(polyline(Point{x, top}, Point{x, y}, Point{end, y}), line.stroke(1))
			c.text(end+gap, y, label, alignment)
		}
		for i, run := range runs {
			y := top + 11 + barPitch*float64(i)
			from, to := Point{s.place(r.Ranks[run[0]]) - 4, y}, Point{s.place(r.Ranks[run[1]]) + 4, y}
			c.path(polyline(from, to), line.stroke(4))
		}
	})
	return left + length + overhang + 4 + math.Ceil(widest(labels[half:])), namesTop + rowPitch*(float64(half)-0.5)
}

// drawCritical shows how long the critical difference is. With few tables it outruns the scale.
func (r *Ranking) drawCritical(c *canvas, s scale) {
	const y = 22
	text, end := "CD = "+strconv.FormatFloat(r.Critical, 'f', 2, 64), s.place(1+r.Critical)
	bar := polyline(Point{0, y - tick}, Point{0, y + tick}) + polyline(Point{0, y}, Point{min(end, s.length), y})
	if end <= s.length {
		bar += polyline(Point{end, y - tick}, Point{end, y + tick})
	} else {
		text += ", longer than the scale"
	}
	c.path(bar, Style{colour: ink}.stroke(1.2))
	c.text(min(end, s.length)/2, y-13, text, centred)
}
