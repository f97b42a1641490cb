package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
)

// What stands for the class of a row that gets none.
const (
	Missing  = -1 // a value that the model uses is infinite, or is NaN and the model does not fill it in
	Rejected = -2 // the row is far from every class; see Model.WithRejection
)

// The errors for a single row that gets no class.
var (
	ErrMissing  = errors.New("the row has a missing or infinite value")
	ErrRejected = errors.New("the row is far from every class")
)

// Predict returns the label for a row that follows Inputs. With the built-in
// Gaussian classifiers it does not allocate.
func (m *Model) Predict(row []float64) (string, error) {
	var class [1]int
	if err := m.predictRow(Results{Class: class[:]}, row); err != nil {
		return "", err
	}
	return m.label(class[0])
}

func (m *Model) label(class int) (string, error) {
	if class == Rejected {
		return "", ErrRejected
	}
	return m.schema.Classes[class], nil
}

// Posteriors returns the probability of each of the Classes for a row.
func (m *Model) Posteriors(row []float64) ([]float64, error) {
	posteriors := matrix.New(1, len(m.shares))
	if err := m.predictRow(Results{Class: []int{0}, Posteriors: posteriors}, row); err != nil {
		return nil, err
	}
	return posteriors.Row(0), nil
}

func (m *Model) predictRow(out Results, row []float64) error {
	if err := m.checkWidth(len(row)); err != nil {
		return err
	}
	if err := m.predictBlock(out, matrix.FromSlice(1, len(row), row), 0); err != nil {
		return err
	}
	if out.Class[0] == Missing {
		name := m.schema.Inputs[m.schema.Features()[m.unusable(row)].Input].Name
		return fmt.Errorf("%w in column %s", ErrMissing, phrase.Quote(name))
	}
	return nil
}

// unusable returns a feature that leaves a row without an answer.
func (m *Model) unusable(row []float64) int {
	b := m.load(matrix.FromSlice(1, len(row), row), 0)
	defer b.release()
	for _, l := range m.lines() {
		m.scaleBlock(b, l)
		for _, j := range l.columns {
			if !b.rows.View(0, j, 1, 1).Finite() {
				return j
			}
		}
	}
	return slices.IndexFunc(row, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

// Results is where PredictRows writes, with an entry or a row for each row.
// The matrices have a column for each class, and may be nil.
type Results struct {
	Class         []int // an index into Classes, or Missing, or Rejected
	Posteriors    *matrix.Dense
	LogPosteriors *matrix.Dense // exact even where a posterior rounds to zero
}

// PredictRows predicts every row, on all cores. The posteriors of a Missing row
// are NaN.
func (m *Model) PredictRows(ctx context.Context, out Results, rows *matrix.Dense) error {
	if err := m.checkWidth(rows.Cols()); err != nil {
		return err
	}
	count, size := rows.Rows(), m.runRows(rows.Rows())
	fits := func(r *matrix.Dense) bool { return r == nil || r.Rows() == count && r.Cols() == len(m.shares) }
	if len(out.Class) != count || !fits(out.Posteriors) || !fits(out.LogPosteriors) {
		panic(fmt.Sprintf("model: the results do not have room for exactly %d rows and %d classes",
			count, len(m.shares)))
	}
	return parallel.Try(ctx, (count+size-1)/size, func(i int) error {
		run := rows.View(0, 0, min((i+1)*size, count), m.width)
		for start := i * size; start < run.Rows() && ctx.Err() == nil; start += m.blockRows() {
			if err := m.predictBlock(out, run, start); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}

// Reduce returns the rows in the space where the Classifier works. A row with no answer gives NaN.
func (m *Model) Reduce(rows *matrix.Dense) (*matrix.Dense, error) {
	if err := m.checkWidth(rows.Cols()); err != nil {
		return nil, err
	}
	return m.project(rows, m.line, m.projection), nil
}

// PredictReduced writes the class of each row that is already in the space where the
// Classifier works, by the model's priors and costs. It rejects none.
func (m *Model) PredictReduced(classes []int, rows *matrix.Dense) {
	scores := matrix.New(rows.Rows(), len(m.shares))
	m.classifier.Score(scores, rows)
	matrix.RowLargest(classes, scores, m.logPriors)
	for i := 0; i < len(classes) && m.rule != nil; i++ {
		classes[i] = m.decide(scores.Row(i), classes[i], nil, nil)
	}
}

// predictBlock writes the results of the block that starts at a row of run.
func (m *Model) predictBlock(out Results, run *matrix.Dense, start int) (err error) {
	defer catch(&err, "predicting", m.spec)
	b := m.load(run, start)
	defer b.release()
	classes := out.Class[start:][:b.rows.Rows()]
	if err := m.score(b, classes); err != nil {
		return err
	}
	weigh := out.Posteriors != nil || out.LogPosteriors != nil || m.rule != nil
	for i, missing := range b.missing {
		if missing {
			classes[i] = Missing
			blank(out.Posteriors, start+i)
			blank(out.LogPosteriors, start+i)
			continue
		}
		if weigh {
			classes[i] = m.decide(b.scores.Row(i), classes[i], rowOf(out.Posteriors, start+i),
				rowOf(out.LogPosteriors, start+i))
		}
		if m.cutoff > 0 && b.far[i] {
			classes[i] = Rejected
		}
	}
	return nil
}

func rowOf(m *matrix.Dense, i int) []float64 {
	if m == nil {
		return nil
	}
	return m.Row(i)
}

// score fills the block's scores, finds each row's most probable class and, if rows
// can be rejected, marks the far ones.
func (m *Model) score(b *block, best []int) error {
	b.scores = matrix.FromStrided(b.loans[2].Matrix(b.rows.Rows(), len(m.shares)))
	if m.cutoff > 0 {
		m.markFar(b)
	}
	if m.members == nil {
		return m.scoreLine(b, m.line, best, m.logPriors)
	}
	b.mixed = matrix.FromStrided(b.loans[4].Matrix(b.rows.Rows(), len(m.shares)))
	b.mixed.Zero()
	for _, member := range m.members {
		if err := m.scoreLine(b, member.line, best, member.logPriors); err != nil {
			return err
		}
		for i := range best {
			crossval.Temper(b.scores.Row(i), member.temperature, member.logPriors, m.floor)
		}
		b.mixed.AddScaled(member.weight, &b.scores)
	}
	for i := range best { // Scores leave out the priors.
		for k, logPrior := range m.calibratedFor {
			b.scores.Row(i)[k] = math.Log(b.mixed.At(i, k)) - logPrior
		}
	}
	matrix.RowLargest(best, &b.scores, m.logPriors)
	return nil
}

// scoreLine writes a line's scores, and each row's most probable class by those and some priors.
func (m *Model) scoreLine(b *block, l *line, best []int, logPriors []float64) error {
	m.scaleBlock(b, l)
	l.classifier.Score(&b.scores, b.reduce(l.projection))
	if finite := matrix.RowLargest(best, &b.scores, logPriors); finite {
		return nil
	}
	// Squares overflow for a row that is absurdly far out. Out there only its
	// direction matters, so draw it in.
	for i := range b.scaled.Rows() {
		row := b.scaled.View(i, 0, 1, b.scaled.Cols())
		if size := max(slices.Max(row.Row(0)), -slices.Min(row.Row(0))); size > 1e100 {
			row.Scale(1e100 / size)
		}
	}
	l.classifier.Score(&b.scores, b.reduce(l.projection))
	for i := range b.scores.Rows() {
		if top := slices.Max(b.scores.Row(i)); math.IsNaN(top) || math.IsInf(top, 0) {
			return fmt.Errorf("the classifier %s gave the score %v", l.spec.Classifier, top)
		}
	}
	matrix.RowLargest(best, &b.scores, logPriors)
	for i, k := range best {
		if math.IsInf(b.scores.At(i, k)+logPriors[k], -1) {
			return fmt.Errorf("the classifier %s gave the score -Inf to every class that has a prior",
				l.spec.Classifier)
		}
	}
	return nil
}
