package crossval

import (
	"math"
	"strconv"
	"sync"

	"github.com/discern/discern/internal/kernel"
)

// A Table keeps held-out scores, for the jobs that come back to them: calibrating and
// blending. It has a row for each row of the data in each repeat, and a Column for each
// candidate.
type Table struct {
	rows         int // in one repeat
	classWeights []float64
	floor        float64

	mu      sync.Mutex
	places  []Place
	classes []int32
	weights []float64 // 0 for a row that no candidate scored
}

// NewTable returns a table for data with so many rows, whose classes have these weights.
// Its candidates' posteriors get the given Floor.
func NewTable(rows, repeats int, classWeights []float64, floor float64) *Table {
	size := rows * repeats
	return &Table{
		rows: rows, classWeights: classWeights, floor: floor,
		places: make([]Place, size), classes: make([]int32, size), weights: make([]float64, size),
	}
}

// Floor returns the weight of the uniform distribution in the calibrated posteriors of a model
// of so many cases. It keeps the model from being surer than that many cases can make it.
func Floor(cases float64) float64 { return 1 / (cases + 2) }

// Temper replaces scores by posteriors in proportion to prior·exp(temperature·score), and
// mixes in the uniform distribution with the weight floor.
func Temper(scores []float64, temperature float64, logPriors []float64, floor float64) {
	top := math.Inf(-1)
	for k, score := range scores {
		scores[k] = temperature*score + logPriors[k]
		if scores[k] > top {
			top = scores[k]
		}
	}
	for k, score := range scores {
		scores[k] = top - score
	}
	kernel.Decay(scores, false)
	total := 0.0
	for _, odds := range scores {
		total += odds
	}
	factor, uniform := (1-floor)/total, floor/float64(len(scores))
	for k := range scores {
		scores[k] = scores[k]*factor + uniform
	}
}

// A Column is one candidate's part of a table.
type Column struct {
	Temperature float64 // 0 until Calibrate

	table      *Table
	logPriors  []float64
	scores     []float32 // log densities, row after row
	posteriors []float32 // calibrated
}

// NewColumn adds a candidate that has these priors.
func (t *Table) NewColumn(priors []float64) *Column {
	c := &Column{table: t, scores: make([]float32, len(t.weights)*len(priors))}
	for _, prior := range priors {
		c.logPriors = append(c.logPriors, math.Log(max(prior, 1e-300)))
	}
	return c
}

// absent is the score of a class that a fold lacks.
const absent = -1e30

// Add is the column's sink. The scores need their LogPosteriors.
func (c *Column) Add(s *Scores) {
	t, classes := c.table, len(c.logPriors)
	t.mu.Lock()
	for i, place := range s.Places {
		row := s.Repeat*t.rows + int(place.Row)
		t.places[row], t.classes[row], t.weights[row] = place, s.Class[i], s.Weight[i]
	}
	t.mu.Unlock()
	for i, place := range s.Places {
		scores := c.scores[(s.Repeat*t.rows+int(place.Row))*classes:][:classes]
		for k, logPosterior := range s.LogPosteriors[i*classes:][:classes] {
			scores[k] = float32(max(logPosterior-c.logPriors[k], absent))
		}
	}
}

// Calibrate finds the temperature of least log loss, unless the column has been given
// one, and with it the posteriors.
func (c *Column) Calibrate() {
	if c.Temperature == 0 {
		rounded := strconv.FormatFloat(c.bestTemperature(nil, 1), 'g', 3, 64)
		c.Temperature, _ = strconv.ParseFloat(rounded, 64)
	}
	c.posteriors = make([]float32, len(c.scores))
	posteriors := make([]float64, len(c.logPriors))
	for row := range c.table.weights {
		c.temper(posteriors, row, c.Temperature)
		for k, p := range posteriors {
			c.posteriors[row*len(posteriors)+k] = float32(p)
		}
	}
}

// temper writes a row's posteriors at a temperature.
func (c *Column) temper(posteriors []float64, row int, temperature float64) {
	for k, score := range c.scores[row*len(posteriors):][:len(posteriors)] {
		posteriors[k] = float64(score)
	}
	Temper(posteriors, temperature, c.logPriors, c.table.floor)
}

// The range of a temperature. At the least, the posteriors are the priors.
const (
	leastTemperature = 1e-9
	mostTemperature  = 100
)

// bestTemperature minimises the log loss of the rows in some buckets, or of all if that is
// nil. It takes Newton's steps in the logarithm of the temperature, within a bracket.
func (c *Column) bestTemperature(in *bucketSet, start float64) float64 {
	low, high := math.Log(leastTemperature), math.Log(mostTemperature)
	at, reach := math.Log(start), 1.0
	for range 40 {
		slope, curvature := c.derivatives(in, math.Exp(at))
		if slope > 0 {
			high = at
		} else {
			low = at
		}
		step := -slope / curvature
		if !(curvature > 0 && math.Abs(step) < reach) {
			step = -math.Copysign(reach, slope)
			reach *= 2
		}
		if math.Abs(step) < 0.02 {
			return math.Exp(min(max(at+step, low), high))
		}
		if high-low < 0.04 {
			break
		}
		at += step
		if at <= low || at >= high {
			at = (low + high) / 2
		}
	}
	return math.Exp(at)
}

// derivatives returns the first two of the log loss, by the logarithm of the temperature.
//
// They include a weak penalty on temperatures above 1. Without it, rows that all happen to
// be right would drive the temperature to its bound.
func (c *Column) derivatives(in *bucketSet, temperature float64) (slope, curvature float64) {
	t, classes := c.table, len(c.logPriors)
	uniform, posteriors := t.floor/float64(classes), make([]float64, classes)
	total := 0.0
	for row, weight := range t.weights {
		if weight == 0 || !in.has(t.places[row]) {
			continue
		}
		scores := c.scores[row*classes:][:classes]
		truth := scores[t.classes[row]]
		for k, score := range scores {
			posteriors[k] = float64(score - truth)
		}
		total += weight
		if truth <= absent {
			continue
		}
		Temper(posteriors, temperature, c.logPriors, 0)
		mean, squares := 0.0, 0.0 // of the tempered scores, less the true class's
		for k, p := range posteriors {
			lead := temperature * float64(scores[k]-truth)
			mean += p * lead
			squares += p * lead * lead
		}
		own := (1 - t.floor) * posteriors[t.classes[row]]
		share := own / (own + uniform) // of the row's posterior that the temperature moves
		slope += weight * share * mean
		curvature += weight * share * (mean + squares - mean*mean - (1-share)*mean*mean)
	}
	excess, penalty := max(0, math.Log(temperature)), total*t.floor // about one case's weight
	if excess > 0 {
		slope += penalty * excess
		curvature += penalty
	}
	return slope, curvature
}

// A Member is a column with its weight in a blend.
type Member struct {
	*Column
	Weight float64
}

// Losses adds up, for each metric, the losses of the weighted mean of some calibrated columns.
func (t *Table) Losses(members []Member, metrics ...Metric) []*Losses {
	var all []*Losses
	for _, metric := range metrics {
		all = append(all, NewLosses(metric, t.classWeights))
	}
	posteriors := make([]float64, len(t.classWeights))
	for row, weight := range t.weights {
		if weight == 0 {
			continue
		}
		t.mix(posteriors, row, members)
		for _, l := range all {
			l.startRepeat(row / t.rows)
			l.addPosteriors(t.places[row], int(t.classes[row]), posteriors, weight)
		}
	}
	return all
}

func (t *Table) mix(posteriors []float64, row int, members []Member) {
	clear(posteriors)
	for _, m := range members {
		for k, p := range m.posteriors[row*len(posteriors):][:len(posteriors)] {
			posteriors[k] += m.Weight * float64(p)
		}
	}
}
