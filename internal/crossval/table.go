package crossval

import (
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/discern/discern/internal/kernel"
)

// A Table keeps held-out scores, for the jobs that come back to them: calibrating and
// blending. It has a row for each row of the data in each repeat, and a Column for each
// candidate.
type Table struct {
	*Objective
	rows  int // in one repeat
	floor float64

	mu      sync.Mutex
	places  []Place
	classes []int32
	weights []float64 // 0 for a row that no candidate scored
}

// NewTable returns a table for data with so many rows. Its calibrated posteriors get the given Floor.
func NewTable(rows, repeats int, o *Objective, floor float64) *Table {
	size := rows * repeats
	return &Table{
		Objective: o, rows: rows, floor: floor,
		places: make([]Place, size), classes: make([]int32, size), weights: make([]float64, size),
	}
}

// First returns the table of the first repeats. It takes the same columns.
func (t *Table) First(repeats int) *Table {
	size := t.rows * repeats
	return &Table{
		Objective: t.Objective, rows: t.rows, floor: t.floor,
		places: t.places[:size], classes: t.classes[:size], weights: t.weights[:size],
	}
}

// Floor returns the weight of the uniform distribution in the calibrated posteriors of a model
// of so many cases. It keeps the model from being surer than that many cases can make it.
func Floor(cases float64) float64 { return 1 / (cases + 2) }

// Temper replaces scores by posteriors in proportion to prior·exp(temperature·score), and
// mixes in the uniform distribution with the weight floor. The scores may be those of several rows.
func Temper(scores []float64, temperature float64, logPriors []float64, floor float64) {
	classes := len(logPriors)
	for first := 0; first < len(scores); first += classes {
		row, top := scores[first:][:classes], math.Inf(-1)
		for k, score := range row {
			row[k] = temperature*score + logPriors[k]
			if row[k] > top {
				top = row[k]
			}
		}
		for k, score := range row {
			row[k] = top - score
		}
	}
	kernel.Decay(scores, false)
	uniform := floor / float64(classes)
	for first := 0; first < len(scores); first += classes {
		row := scores[first:][:classes]
		factor := (1 - floor) / kernel.Sum(row)
		for k := range row {
			row[k] = row[k]*factor + uniform
		}
	}
}

// A Column is one candidate's part of a table.
type Column struct {
	Temperature float64 // 0 until Calibrate
	Raw         bool    // whether the posteriors are to stay the classifier's own

	table             *Table
	priors, logPriors []float64
	scores            []float32 // log densities, row after row
	posteriors        []float32 // calibrated
}

// NewColumn adds a candidate that has these priors.
func (t *Table) NewColumn(priors []float64) *Column {
	c := &Column{table: t, priors: priors, scores: make([]float32, len(t.weights)*len(priors))}
	for _, prior := range priors {
		c.logPriors = append(c.logPriors, math.Log(max(prior, 1e-300)))
	}
	return c
}

// Table returns the one that the column is part of.
func (c *Column) Table() *Table { return c.table }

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
	temperature, floor := 1.0, 0.0
	if c.Temperature == 0 && !c.Raw {
		rounded := strconv.FormatFloat(c.bestTemperature(nil, 1), 'g', 3, 64)
		c.Temperature, _ = strconv.ParseFloat(rounded, 64)
	}
	if !c.Raw {
		temperature, floor = c.Temperature, c.table.floor
	}
	c.posteriors = make([]float32, len(c.scores))
	c.temper(temperature, floor, func(first int, posteriors []float64) {
		for i, p := range posteriors {
			c.posteriors[first*len(c.logPriors)+i] = float32(p)
		}
	})
}

// temper visits the posteriors at a temperature, some rows at a time, from a first one on.
func (c *Column) temper(temperature, floor float64, visit func(first int, posteriors []float64)) {
	size, first := max(1, 512/len(c.logPriors)), 0
	room := make([]float64, size*len(c.logPriors))
	for scores := range slices.Chunk(c.scores, len(room)) {
		posteriors := room[:len(scores)]
		for i, score := range scores {
			posteriors[i] = float64(score)
		}
		Temper(posteriors, temperature, c.logPriors, floor)
		visit(first, posteriors)
		first += size
	}
}

// A Member is a column with its weight in a blend.
type Member struct {
	*Column
	Weight float64
}

// Baseline returns the candidate that knows only the classes' shares.
func (t *Table) Baseline() []Member {
	c := t.NewColumn(t.Shares)
	c.Raw = true
	c.Calibrate()
	return []Member{{c, 1}}
}

// An Answer is a held-out row's, by the table's decision.
type Answer struct {
	Class, Predicted int
	Weight           float64
	Posteriors       []float64
	Row              int // its place in the table
}

// Each visits the answers of the weighted mean of some calibrated columns, in every repeat.
func (t *Table) Each(members []Member, visit func(*Answer)) {
	under := t.Shares
	if len(members) == 1 {
		under = members[0].priors
	}
	a := &Answer{Posteriors: make([]float64, len(under))}
	for a.Row, a.Weight = range t.weights {
		if a.Weight == 0 {
			continue
		}
		clear(a.Posteriors)
		for _, m := range members {
			for k, p := range m.posteriors[a.Row*len(under):][:len(under)] {
				a.Posteriors[k] += m.Weight * float64(p)
			}
		}
		a.Class, a.Predicted = int(t.classes[a.Row]), t.decide(a.Posteriors, under)
		visit(a)
	}
}

// Losses adds up those answers' losses.
func (t *Table) Losses(members []Member, metric Metric) *Losses {
	l := NewLosses(metric, t.Objective)
	score := l.scoreOf
	if metric == AUC {
		misrankings := t.misrankings(members)
		score = func(a *Answer) float64 { return misrankings[a.Row] }
	}
	t.Each(members, func(a *Answer) {
		l.startRepeat(a.Row / t.rows)
		l.add(t.places[a.Row], a.Class, a.Predicted, score(a), a.Weight)
	})
	return l
}
