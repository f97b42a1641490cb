package experiment

import (
	"math"

	"github.com/discern/discern/internal/special"
	"github.com/discern/discern/stats"
)

// onLine calls test with the two classes on LD's first axis, for several β.
func (t *claimTrial) onLine(test func(line *stats.Classes, first, second *stats.Gaussian, beta, k float64)) error {
	ld, err := t.ld(t.classes, 1)
	if err != nil {
		return err
	}
	line := t.classes.Project(ld.Axes, ld.Centre)
	first, second, err := line.Pair(0, 1)
	if err != nil {
		return err
	}
	for _, beta := range []float64{0.1, 0.5, 0.9, line.Shares()[0]} {
		k, err := t.chernoff(first, second, beta)
		if err != nil {
			return err
		}
		test(line, first, second, beta, k)
	}
	return nil
}

// chernoffIntegral integrates by the trapezoid rule, on a grid that is laid
// over the integrand's peak.
func (t *claimTrial) chernoffIntegral() error {
	return t.onLine(func(line *stats.Classes, first, second *stats.Gaussian, beta, k float64) {
		a, b := (1-beta)/line.Variances(0)[0], beta/line.Variances(1)[0]
		peak, step := (a*line.Mean(0)[0]+b*line.Mean(1)[0])/(a+b), 0.5/math.Sqrt(a+b)
		var logs []float64
		for i := -20.0; i <= 20; i++ {
			y := []float64{peak + i*step}
			logs = append(logs, (1-beta)*first.LogDensity(y)+beta*second.LogDensity(y))
		}
		t.equal(k, -special.LogSumExp(logs)-math.Log(step))
	})
}

func (t *claimTrial) chernoffBound() error {
	return t.onLine(func(line *stats.Classes, _, _ *stats.Gaussian, beta, k float64) {
		var bayes stats.Boundary // log p₁f₁ - log p₂f₂
		p := line.Shares()
		for class, sign := range []float64{1, -1} {
			mean, variance := line.Mean(class)[0], line.Variances(class)[0]
			bayes.A -= sign / (2 * variance)
			bayes.B += sign * mean / variance
			bayes.C += sign * (math.Log(p[class]) - math.Log(variance)/2 - mean*mean/(2*variance))
		}
		t.atMost(stats.ExactError(line, bayes), stats.ErrorBound(p[0], p[1], beta, k))
	})
}
