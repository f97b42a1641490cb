package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// heldOut is a fold's models, and its rows in the batch at hand.
type heldOut struct {
	fold int
	fits []*foldFit
	rows []int32
}

const (
	// cachedValues is about how many values are taken through all of a fold's
	// models at a time, to stay in cache.
	cachedValues = 1 << 14
	// maxAnswers bounds the predictions and posteriors that wait for their sinks.
	maxAnswers = 1 << 18
	// A batch holds few rows of longRow values or more, and a model's matrices are
	// then slow to read. So such rows are collected until they make bufferValues.
	longRow      = 1 << 10
	bufferValues = 1 << 21
)

// A scorer gives held-out rows to their folds' models.
type scorer struct {
	*validation
	folds  []*heldOut
	byFold []*heldOut // from the first of folds on; nil for one that has no models

	predicted     []int // room for the chunks' answers
	logPosteriors []float64
}

// score makes one pass, and scores each fold's models on its rows.
func (v *validation) score(ctx context.Context, folds []*heldOut) error {
	first := folds[0].fold
	s := &scorer{validation: v, folds: folds, byFold: make([]*heldOut, folds[len(folds)-1].fold-first+1)}
	for _, f := range folds {
		s.byFold[f.fold-first] = f
	}
	var buffer rowBuffer
	err := v.rows(ctx, func(b *dataset.Batch, places []crossval.Place) error {
		if b.Values.Cols() < longRow {
			return s.scoreBatch(ctx, b, places)
		}
		for i, place := range places {
			if s.foldOf(place, b.Class[i]) == nil {
				continue
			}
			buffer.add(b, i, place)
			if len(buffer.values)+b.Values.Cols() > bufferValues {
				if err := buffer.flush(ctx, s); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil || len(buffer.values) == 0 {
		return err
	}
	return buffer.flush(ctx, s)
}

// foldOf returns the fold that is to score a row, or nil.
func (s *scorer) foldOf(place crossval.Place, class int32) *heldOut {
	if at := int(place.Fold) - s.folds[0].fold; at >= 0 && at < len(s.byFold) && class >= 0 {
		return s.byFold[at]
	}
	return nil
}

// A rowBuffer is copies of rows that wait to be scored.
type rowBuffer struct {
	batch  dataset.Batch
	values []float64
	places []crossval.Place
}

func (r *rowBuffer) add(b *dataset.Batch, row int, place crossval.Place) {
	if r.values == nil {
		r.values = kernel.Zeros(min(bufferValues, (len(b.Class)-row)*b.Values.Cols()))[:0]
	}
	r.values = append(r.values, b.Values.Row(row)...)
	r.places = append(r.places, place)
	r.batch.Class = append(r.batch.Class, b.Class[row])
	r.batch.Weight = append(r.batch.Weight, b.WeightOf(row))
}

// flush empties the buffer into the scorer.
func (r *rowBuffer) flush(ctx context.Context, s *scorer) error {
	r.batch.Values = matrix.FromSlice(len(r.places), len(r.values)/len(r.places), r.values)
	err := s.scoreBatch(ctx, &r.batch, r.places)
	*r = rowBuffer{values: r.values[:0]}
	return err
}

// A chunk is a few of a fold's rows in a batch, and each of its models' answers.
type chunk struct {
	*heldOut
	rows   []int32
	scores []Scores
	errs   []error
}

func (s *scorer) scoreBatch(ctx context.Context, b *dataset.Batch, places []crossval.Place) error {
	for i, place := range places {
		if f := s.foldOf(place, b.Class[i]); f != nil {
			f.rows = append(f.rows, int32(i))
		}
	}
	var chunks []chunk
	size := max(96, cachedValues/b.Values.Cols()/24*24)
	for _, f := range s.folds {
		for rows := range slices.Chunk(f.rows, size) {
			chunks = append(chunks, s.newChunk(f, rows))
			if len(s.predicted)+len(s.logPosteriors) >= maxAnswers {
				s.scoreChunks(ctx, chunks, b, places)
				chunks = chunks[:0]
			}
		}
		f.rows = f.rows[:0]
	}
	s.scoreChunks(ctx, chunks, b, places)
	return ctx.Err()
}

func (s *scorer) newChunk(f *heldOut, rows []int32) chunk {
	c := chunk{f, rows, make([]Scores, len(f.fits)), make([]error, len(f.fits))}
	for j, fit := range f.fits {
		c.scores[j].Predicted = extend(&s.predicted, len(rows))
		if fit.Posteriors {
			c.scores[j].LogPosteriors = extend(&s.logPosteriors, len(rows)*len(s.schema.Classes))
		}
	}
	return c
}

// extend lengthens a slice, and returns the new part.
func extend[T any](room *[]T, count int) []T {
	*room = slices.Grow(*room, count)[:len(*room)+count]
	return (*room)[len(*room)-count:]
}

// scoreChunks predicts the chunks side by side. Each sink then gets them in order.
func (s *scorer) scoreChunks(ctx context.Context, chunks []chunk, b *dataset.Batch, places []crossval.Place) {
	parallel.For(len(chunks), func(i int) { chunks[i].predict(ctx, b, places, s.repeat) })
	for len(chunks) > 0 {
		fits, same := chunks[0].fits, 1 // chunks of the first fold
		for same < len(chunks) && chunks[same].heldOut == chunks[0].heldOut {
			same++
		}
		parallel.For(len(fits), func(j int) {
			for _, c := range chunks[:same] {
				fits[j].Err = cmp.Or(fits[j].Err, c.errs[j])
				if fits[j].Err == nil {
					fits[j].Sink(&c.scores[j])
				}
			}
		})
		chunks = chunks[same:]
	}
	s.predicted, s.logPosteriors = s.predicted[:0], s.logPosteriors[:0]
}

func (c *chunk) predict(ctx context.Context, b *dataset.Batch, places []crossval.Place, repeat int) {
	count := len(c.rows)
	ownPlaces, classes, weights := make([]crossval.Place, count), make([]int32, count), make([]float64, count)
	for i, row := range c.rows {
		ownPlaces[i], classes[i], weights[i] = places[row], b.Class[row], b.WeightOf(int(row))
	}
	var loan kernel.Loan
	defer loan.Release()
	rows := matrix.FromStrided(loan.Matrix(count, b.Values.Cols()))
	matrix.Standardize(&rows, b.Values, c.rows, nil, nil)
	parallel.For(len(c.fits), func(j int) {
		s := &c.scores[j]
		s.Repeat, s.Places, s.Class, s.Weight = repeat, ownPlaces, classes, weights
		if c.fits[j].Err == nil {
			c.errs[j] = c.fits[j].predict(ctx, s, &rows)
		}
	})
}

// predict writes the model's answers, in terms of the table's classes.
func (f *foldFit) predict(ctx context.Context, s *Scores, rows *matrix.Dense) error {
	out, classes := Results{Class: s.Predicted}, len(s.LogPosteriors)/rows.Rows()
	if f.Posteriors {
		out.LogPosteriors = matrix.FromSlice(rows.Rows(), classes, s.LogPosteriors).View(0, 0, rows.Rows(),
			len(f.classes))
	}
	if err := f.model.PredictRows(ctx, out, rows); err != nil {
		return err
	}
	for i, k := range s.Predicted {
		if k >= 0 {
			s.Predicted[i] = f.classes[k]
		}
	}
	if len(f.classes) >= classes {
		return nil
	}
	for row := range slices.Chunk(s.LogPosteriors, classes) { // The fold lacks some class.
		own := slices.Clone(row[:len(f.classes)])
		for k := range row {
			row[k] = math.Inf(-1)
		}
		for k, value := range own {
			row[f.classes[k]] = value
		}
	}
	return nil
}
