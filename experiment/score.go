package experiment

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
)

// heldOut is a fold's models, and its rows in the batch at hand.
type heldOut struct {
	fold    int
	entries []entry
	index   []int32
}

const (
	// cachedValues is about how many values are taken through all of a fold's
	// models at a time, to stay in cache.
	cachedValues = 1 << 14
	// Lots wait to be scored until they would make maxVerdicts.
	maxVerdicts = 1 << 18
	// A batch holds few rows of longRow values or more, and a model's matrices are
	// then slow to read. So rows wait until there are backlogValues.
	longRow       = 1 << 10
	backlogValues = 1 << 21
)

// scoreAll makes one pass, and scores each fold's models on its rows.
func (c *contest) scoreAll(ctx context.Context, folds []*heldOut) error {
	first := folds[0].fold
	byFold := make([]*heldOut, folds[len(folds)-1].fold-first+1)
	for _, f := range folds {
		byFold[f.fold-first] = f
	}
	foldOf := func(s seat, class int32) *heldOut {
		if at := int(s.fold) - first; at >= 0 && at < len(byFold) && class >= 0 {
			return byFold[at]
		}
		return nil
	}
	scoreBatch := func(b *dataset.Batch, seats []seat) error {
		for i, s := range seats {
			if f := foldOf(s, b.Class[i]); f != nil {
				f.index = append(f.index, int32(i))
			}
		}
		var lots []lot
		size, verdicts := max(96, cachedValues/b.Values.Cols()/24*24), 0
		for _, f := range folds {
			for index := range slices.Chunk(f.index, size) {
				lots = append(lots, lot{heldOut: f, rows: index})
				if verdicts += len(f.entries) * len(index); verdicts >= maxVerdicts {
					c.score(ctx, lots, verdicts, b, seats)
					lots, verdicts = lots[:0], 0
				}
			}
			f.index = f.index[:0]
		}
		c.score(ctx, lots, verdicts, b, seats)
		return ctx.Err()
	}
	waiting := backlog{columns: c.table.total.Columns()}
	if waiting.columns < longRow {
		return c.pass(ctx, scoreBatch)
	}
	err := c.pass(ctx, func(b *dataset.Batch, seats []seat) error {
		for i, s := range seats {
			if foldOf(s, b.Class[i]) != nil {
				waiting.add(b, i, s)
			}
		}
		if len(waiting.values) < backlogValues {
			return nil
		}
		return scoreBatch(waiting.take())
	})
	if err != nil {
		return err
	}
	return scoreBatch(waiting.take())
}

// A backlog is copies of rows that wait to be scored.
type backlog struct {
	columns         int
	values, weights []float64
	classes         []int32
	seats           []seat
}

func (l *backlog) add(b *dataset.Batch, row int, s seat) {
	l.values, l.weights = append(l.values, b.Values.Row(row)...), append(l.weights, b.WeightOf(row))
	l.classes, l.seats = append(l.classes, b.Class[row]), append(l.seats, s)
}

// take empties the backlog into a batch, which lasts until the next row is added.
func (l *backlog) take() (*dataset.Batch, []seat) {
	b, seats := &dataset.Batch{Values: matrix.FromSlice(len(l.seats), l.columns, l.values), Class: l.classes, Weight: l.weights}, l.seats
	*l = backlog{columns: l.columns, values: l.values[:0]}
	return b, seats
}

// A verdict is a model's answer for a row.
type verdict struct {
	class    int     // in the whole table, or model.Missing
	surprise float64 // the log loss, if that is the metric
}

// A lot is a few of a fold's rows in a batch, and what its entries make of them.
type lot struct {
	*heldOut
	rows     []int32
	verdicts []verdict // entry by entry
	errs     []error
}

func (l *lot) verdictsOf(entry int) []verdict { return l.verdicts[entry*len(l.rows):][:len(l.rows)] }

// score records how the models do on the lots, which make that many verdicts. They
// predict side by side, but each candidate adds up its losses in the lots' order.
func (c *contest) score(ctx context.Context, lots []lot, verdicts int, b *dataset.Batch, seats []seat) {
	c.verdicts = slices.Grow(c.verdicts[:0], verdicts)
	room := c.verdicts[:verdicts]
	for i, l := range lots {
		lots[i].verdicts, room = room, room[len(l.entries)*len(l.rows):]
	}
	parallel.For(len(lots), func(i int) {
		l := &lots[i]
		var loan kernel.Loan
		rows := matrix.FromStrided(loan.Matrix(len(l.rows), b.Values.Cols()))
		defer loan.Release()
		matrix.Standardize(&rows, b.Values, l.rows, nil, nil)
		l.errs = make([]error, len(l.entries))
		parallel.For(len(l.entries), func(j int) {
			if e := l.entries[j]; e.Err == nil {
				l.errs[j] = c.judge(ctx, l.verdictsOf(j), e, &rows, b.Class, l.rows)
			}
		})
	})
	for len(lots) > 0 {
		same := 1 // lots of the first fold
		for same < len(lots) && lots[same].heldOut == lots[0].heldOut {
			same++
		}
		parallel.For(len(lots[0].entries), func(j int) {
			for _, l := range lots[:same] {
				e := l.entries[j]
				if e.Err = cmp.Or(e.Err, l.errs[j]); e.Err != nil {
					return
				}
				for i, v := range l.verdictsOf(j) {
					if row := int(l.rows[i]); v.class != model.Missing {
						c.record(e.candidate, seats[row], v, int(b.Class[row]), b.WeightOf(row))
					}
				}
			}
		})
		lots = lots[same:]
	}
}

// worstLogLoss is the loss for a posterior of 1e-15 or less.
const worstLogLoss = 15 * math.Ln10

// judge writes an entry's verdict on each of the rows, whose true class is
// truth[index[i]].
func (c *contest) judge(ctx context.Context, verdicts []verdict, e entry, rows *matrix.Dense, truth, index []int32) error {
	out := model.Results{Class: make([]int, len(index))}
	if c.metric == LogLoss {
		out.LogPosteriors = matrix.New(len(index), len(e.present.classes))
	}
	if e.model == nil {
		e.present.guess(out)
	} else if err := e.model.PredictRows(ctx, out, rows); err != nil {
		return err
	}
	for i, class := range out.Class {
		if verdicts[i] = (verdict{class, worstLogLoss}); class == model.Missing {
			continue
		}
		if verdicts[i].class = e.present.classes[class]; c.metric != LogLoss {
			continue
		}
		if k, trained := slices.BinarySearch(e.present.classes, int(truth[index[i]])); trained {
			verdicts[i].surprise = min(worstLogLoss, -out.LogPosteriors.At(i, k))
		}
	}
	return nil
}

// record adds a row's error, and its loss by the metric, to a candidate's.
func (c *contest) record(to *candidate, s seat, v verdict, truth int, weight float64) {
	wrong := 0.0
	if v.class != truth {
		wrong = 1
	}
	errors := mean{wrong * weight, weight}
	loss := errors
	switch c.metric {
	case Balanced:
		total := c.table.total.Weight(truth)
		loss = mean{errors.sum / total, weight / total}
	case LogLoss:
		loss.sum = v.surprise * weight
	}
	to.errors[uint32(s.fold)%buckets].add(errors)
	to.losses[uint32(s.fold)%buckets].add(loss)
	to.units[uint32(s.unit)%buckets].add(loss)
	if to.confusion != nil {
		to.confusion.Row(truth)[v.class] += weight
	}
}
