package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/matrix"
)

const maxSteps = 500

// logistic scores a row x as x·slopes + intercepts.
type logistic struct {
	weights *matrix.Dense // (d+1)×K: the slopes, then a row of intercepts
}

func (l logistic) Score(scores, rows *matrix.Dense) {
	d := rows.Cols()
	matrix.Product(scores, 1, rows, matrix.Plain, l.weights.View(0, 0, d, scores.Cols()), matrix.Plain, 0)
	for i := range scores.Rows() {
		matrix.Axpy(1, l.weights.Row(d), scores.Row(i))
	}
}

func (l logistic) Encode() classify.State { return classify.State{"weights": l.weights} }

func decode(state classify.State, classes, dim int) (classify.Classifier, error) {
	weights, err := state.Matrix("weights", dim+1, classes)
	return logistic{weights}, err
}

// train minimises the penalised log loss. It steps by Böhning's fixed bound on
// the Hessian, so one Cholesky factor serves throughout, and adds momentum.
func train(ctx context.Context, t *classify.Training) (classify.Classifier, error) {
	penalty, err := t.Settings.Float("penalty")
	if err != nil || penalty <= 0 {
		return nil, cmp.Or(err, errors.New("the penalty must be positive"))
	}
	rows, err := t.Rows()
	if err != nil {
		return nil, err
	}
	d, classes := t.Classes.Dim(), t.Classes.Len()
	design := matrix.New(len(rows.Class), d+1)
	for i := range rows.Class {
		copy(design.Row(i), rows.Values.Row(i))
		design.Set(i, d, 1)
	}
	weighted := design.Clone()
	weighted.ScaleRows(rows.Weight)
	bound := matrix.TMul(weighted, design)
	bound.Scale(0.5)
	bound.AddDiagonal(penalty)
	factor, err := matrix.Factor(bound)
	if err != nil {
		return nil, err
	}

	weights, ahead := matrix.New(d+1, classes), matrix.New(d+1, classes)
	for step := 1.0; step <= maxSteps && ctx.Err() == nil; step++ {
		gradient := matrix.TMul(weighted, residuals(matrix.Mul(design, ahead), rows.Class))
		gradient.View(0, 0, d, classes).AddScaled(penalty, ahead.View(0, 0, d, classes))
		move := factor.Solve(gradient)
		ahead.AddScaled(-1, move)
		previous, momentum := weights, (step-1)/(step+2)
		weights = ahead.Clone()
		if move.Norm() < 1e-7 {
			break
		}
		ahead.Scale(1 + momentum)
		ahead.AddScaled(-momentum, previous)
	}
	// The fit gives posteriors. Scores leave out the priors, which Discern adds.
	for k, share := range t.Classes.Shares() {
		weights.Row(d)[k] -= math.Log(share)
	}
	return logistic{weights}, ctx.Err()
}

// residuals turns each row of scores into its posteriors, less 1 at its class.
func residuals(scores *matrix.Dense, class []int32) *matrix.Dense {
	for i, own := range class {
		row := scores.Row(i)
		top, total := slices.Max(row), 0.0
		for k := range row {
			row[k] = math.Exp(row[k] - top)
			total += row[k]
		}
		for k := range row {
			row[k] /= total
		}
		row[own]--
	}
	return scores
}
