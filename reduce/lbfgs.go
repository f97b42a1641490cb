package reduce

import (
	"context"
	"math"
	"slices"

	"github.com/discern/discern/matrix"
)

const (
	lbfgsIterations = 100
	lbfgsMemory     = 10    // steps that shape the search direction
	lbfgsTolerance  = 1e-10 // a relative decrease this small ends the search
)

// A step is a change in the position, with the change in the gradient over it.
type step struct {
	moved, turned []float64 // the s and y of L-BFGS
	curvature     float64   // moved·turned
}

// minimise moves x downhill on f by L-BFGS with a backtracking line search, and
// returns f there. f returns its value and writes its gradient. The value never
// rises, and x is assumed to be about unit length.
func minimise(ctx context.Context, f func(x, gradient []float64) float64, x []float64) (float64, error) {
	vector := func() []float64 { return make([]float64, len(x)) }
	gradient, direction, trial, trialGradient := vector(), vector(), vector(), vector()
	value := f(x, gradient)
	var history []step
	for range lbfgsIterations {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		descend(direction, gradient, history)
		slope := matrix.Dot(direction, gradient)
		trialValue := math.Inf(1)
		for length := 1.0; -length*slope > 1e-15*(1+math.Abs(value)); length /= 3 {
			copy(trial, x)
			matrix.Axpy(length, direction, trial)
			trialValue = f(trial, trialGradient)
			if trialValue <= value+1e-4*length*slope {
				break
			}
		}
		if !(trialValue < value) {
			break
		}
		s := step{moved: slices.Clone(trial), turned: slices.Clone(trialGradient)}
		matrix.Axpy(-1, x, s.moved)
		matrix.Axpy(-1, gradient, s.turned)
		s.curvature = matrix.Dot(s.moved, s.turned)
		if s.curvature > 0 {
			history = append(history[max(0, len(history)+1-lbfgsMemory):], s)
		} else {
			history = nil // f is not convex here, so the old steps mislead.
		}
		decrease := value - trialValue
		copy(x, trial)
		gradient, trialGradient = trialGradient, gradient
		value = trialValue
		if decrease <= lbfgsTolerance*(1+math.Abs(value)) {
			break
		}
	}
	return value, nil
}

// descend writes -H·gradient, by the two-loop recursion for the inverse Hessian
// H that the history implies.
func descend(direction, gradient []float64, history []step) {
	copy(direction, gradient)
	if len(history) == 0 {
		scale(direction, -0.25/math.Sqrt(matrix.Dot(gradient, gradient)))
		return
	}
	var alphas [lbfgsMemory]float64
	for i, s := range slices.Backward(history) {
		alphas[i] = matrix.Dot(s.moved, direction) / s.curvature
		matrix.Axpy(-alphas[i], s.turned, direction)
	}
	last := history[len(history)-1]
	scale(direction, last.curvature/matrix.Dot(last.turned, last.turned))
	for i, s := range history {
		matrix.Axpy(alphas[i]-matrix.Dot(s.turned, direction)/s.curvature, s.moved, direction)
	}
	scale(direction, -1)
}
