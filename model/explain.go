package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// maxTerms is the most columns of a model that can be explained. Each takes two predictions a row.
const maxTerms = 25_000

// An Explanation says why a row got its class, and not the runner-up.
type Explanation struct {
	Class    int     // an index into Classes; if it is Missing or Rejected, there is no more
	RunnerUp int     // the most probable of the others
	LogOdds  float64 // of the one over the other
	Reasons  []Reason
}

// A Reason is what a column adds to the log odds, by being as it is and not halfway between
// the two classes. Columns that nearly repeat each other make one reason, such as "grade + rate".
type Reason struct {
	Column string  `json:"column"`
	Weight float64 `json:"weight"`
}

// Explain gives each row's reasons, those that most favour its class first. For a linear model
// they add up to the log odds, less that of the priors. For any other, each is the mean of what
// the column adds when it comes first and when it comes last, which for a quadratic model is its
// Shapley value.
func (m *Model) Explain(ctx context.Context, rows *matrix.Dense) ([]Explanation, error) {
	e := m.explainer()
	if len(e.terms) > maxTerms {
		return nil, fmt.Errorf("the model uses %d columns, and at most %d can be explained", len(e.terms), maxTerms)
	}
	out := Results{Class: make([]int, rows.Rows()), LogPosteriors: matrix.New(rows.Rows(), len(m.shares))}
	if err := m.PredictRows(ctx, out, rows); err != nil {
		return nil, err
	}
	filled, all := m.filledRows(rows), make([]Explanation, rows.Rows())
	return all, parallel.Try(ctx, len(all), func(i int) (err error) {
		x := &all[i]
		if x.Class = out.Class[i]; x.Class < 0 {
			return nil
		}
		logs := out.LogPosteriors.Row(i)
		x.RunnerUp = (x.Class + 1) % len(logs)
		for k, value := range logs {
			if k != x.Class && value > logs[x.RunnerUp] {
				x.RunnerUp = k
			}
		}
		x.LogOdds = logs[x.Class] - logs[x.RunnerUp]
		return e.explain(ctx, x, filled.Row(i))
	})
}

// filledRows returns rows as the model's lines take them.
func (m *Model) filledRows(rows *matrix.Dense) *matrix.Dense {
	out := matrix.New(rows.Rows(), m.width+len(m.gaps))
	for start := 0; start < rows.Rows(); start += m.blockRows() {
		b := m.load(rows, start)
		if !b.filled {
			m.fill(b, m.lacksNumbers(&b.rows))
		}
		out.View(start, 0, b.rows.Rows(), out.Cols()).CopyFrom(&b.rows)
		b.release()
	}
	return out
}

// onFilledRows returns the model for such rows. It decides by the posteriors alone.
func (m *Model) onFilledRows() *Model {
	out := *m
	out.width, out.gaps, out.categories, out.filling = m.width+len(m.gaps), nil, nil, nil
	out.decision = decision{priors: m.priors, logPriors: m.logPriors}
	return &out
}

type explainer struct {
	*Model
	scorer  *Model // on filled rows, with equal priors and, unless it is a blend, no calibration
	terms   []term
	names   []string
	typical *matrix.Dense // a filled row for each class
}

func (m *Model) explainer() *explainer {
	e := &explainer{Model: m, scorer: m.onFilledRows(), terms: m.terms(), typical: m.typicalRows()}
	e.scorer.setPriors(slices.Repeat([]float64{1}, len(m.shares)))
	if len(m.members) == 1 {
		e.scorer.members = nil
	}
	for _, t := range e.terms {
		e.names = append(e.names, m.termName(t))
	}
	return e
}

// typicalRows returns each class's mean as a filled row, in the lead's normal scores if it has any. Where a
// blend's lead has no such mean, it is the table's.
func (m *Model) typicalRows() *matrix.Dense {
	blank := rowMatrix(slices.Repeat([]float64{math.NaN()}, m.width))
	usual := m.WithMeanFill().filledRows(blank).Row(0)
	clear(usual[m.width:])
	means, known := m.Means(), union(m.columns, m.References())
	for k := range means.Rows() {
		row := slices.Clone(usual)
		for _, j := range known {
			row[j] = means.At(k, j)
		}
		copy(means.Row(k), row)
	}
	return means
}

// explain fills in the reasons for a filled row.
func (e *explainer) explain(ctx context.Context, x *Explanation, row []float64) error {
	middle := slices.Clone(e.typical.Row(x.Class))
	for j, value := range e.typical.Row(x.RunnerUp) {
		middle[j] = (middle[j] + value) / 2
	}
	for place, curve := range e.normal {
		if j := e.columns[place]; curve != nil {
			middle[j] = curve.Value(middle[j])
		}
	}
	own, without, err := e.swapEach(ctx, x, row, middle)
	if err != nil {
		return err
	}
	base, with, err := e.swapEach(ctx, x, middle, row)
	if err != nil {
		return err
	}
	factor := 1.0
	if len(e.members) == 1 { // Calibration scales the odds, and its floor then draws them in.
		temperature := e.members[0].temperature
		start := temperature*base + e.logPriors[x.Class] - e.logPriors[x.RunnerUp]
		factor = temperature
		if drawn := (x.LogOdds - start) / (own - base); drawn > 0 {
			factor = min(drawn, 2*temperature)
		}
	}
	x.Reasons = make([]Reason, len(e.names))
	for i, name := range e.names {
		x.Reasons[i] = Reason{name, factor * (own - without[i] + with[i] - base) / 2}
	}
	slices.SortStableFunc(x.Reasons, func(a, b Reason) int { return cmp.Compare(b.Weight, a.Weight) })
	return nil
}

// swapEach returns the scorer's log odds for a row, and for that row with each term in turn
// taken from another.
func (e *explainer) swapEach(
	ctx context.Context, x *Explanation, row, other []float64,
) (whole float64, swapped []float64, err error) {
	all, classes := len(e.terms)+1, len(e.shares) // The last is the row as it is.
	size := min(all, e.blockRows())
	var scratch kernel.Loan
	defer scratch.Release()
	room, predicted := matrix.FromStrided(scratch.Matrix(size, len(row)+classes)), make([]int, size)
	swapped = make([]float64, all)
	for first := 0; first < all; first += size {
		count := min(size, all-first)
		rows, logs := room.View(0, 0, count, len(row)), room.View(0, len(row), count, classes)
		for i := range count {
			copy(rows.Row(i), row)
		}
		for i, t := range e.terms[first:min(first+count, len(e.terms))] {
			for _, j := range t.features {
				rows.Set(i, j, other[j])
			}
		}
		if err := e.scorer.PredictRows(ctx, Results{Class: predicted[:count], LogPosteriors: logs}, rows); err != nil {
			return 0, nil, err
		}
		for i := range count {
			swapped[first+i] = logs.At(i, x.Class) - logs.At(i, x.RunnerUp)
		}
	}
	return swapped[all-1], swapped[:all-1], nil
}

// Distances returns each row's squared Mahalanobis distance to each class, in the space where the
// classifier works. For a blend, the kernel and normal scores, they are those that
// [Model.WithRejection] goes by. A row with no answer gives NaN.
func (m *Model) Distances(rows *matrix.Dense) (*matrix.Dense, error) {
	l, err := m.line, m.checkWidth(rows.Cols())
	if err == nil && m.needsGuard() {
		l, err = m.far()
	}
	if err != nil {
		return nil, err
	}
	if l == nil { // There are only flags.
		return matrix.New(rows.Rows(), len(m.shares)), nil
	}
	if _, measures := l.classifier.(classify.Distancer); !measures {
		return nil, cmp.Or(l.checkDistances(), errWide)
	}
	return m.distances(rows, l), nil
}

// distances takes a line whose classifier measures them.
func (m *Model) distances(rows *matrix.Dense, l *line) *matrix.Dense {
	distances := matrix.New(rows.Rows(), len(m.shares))
	parallel.Ranges(rows.Rows(), m.blockRows(), func(lo, hi int) {
		reduced := m.project(rows.View(lo, 0, hi-lo, rows.Cols()), l, l.projection)
		l.classifier.(classify.Distancer).Distances(distances.View(lo, 0, hi-lo, len(m.shares)), reduced)
	})
	return distances
}
