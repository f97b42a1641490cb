package claims

import (
	"math"

	"github.com/discern/discern/internal/special"
	"github.com/discern/discern/stats"
)

// onLine projects the two classes onto LD's first axis, and calls test with them
// for several β, each with its Chernoff distance k.
func (t *trial) onLine(test func(line *stats.Classes, beta, k float64)) {
	ld := must(t.ld(t.classes, 1))
	line := t.classes.Project(ld.Axes, ld.Centre)
	first, second := pair(line)
	for _, beta := range []float64{0.1, 0.5, 0.9, line.Shares()[0]} {
		test(line, beta, must(t.chernoff(first, second, beta)))
	}
}

// chernoffIntegral integrates by the trapezoid rule, on a grid that is laid
// over the integrand's peak.
func (t *trial) chernoffIntegral() {
	t.onLine(func(line *stats.Classes, beta, k float64) {
		first, second := pair(line)
		a, b := (1-beta)/line.Variances(0)[0], beta/line.Variances(1)[0]
		peak := (a*line.Mean(0)[0] + b*line.Mean(1)[0]) / (a + b)
		step := 0.5 / math.Sqrt(a+b)
		var logs []float64
		for i := -20.0; i <= 20; i++ {
			y := []float64{peak + i*step}
			logs = append(logs, (1-beta)*first.LogDensity(y)+beta*second.LogDensity(y))
		}
		t.equal(k, -special.LogSumExp(logs)-math.Log(step))
	})
}

// chernoffBound compares the exact error of the Bayes rule with the bound.
func (t *trial) chernoffBound() {
	t.onLine(func(line *stats.Classes, beta, k float64) {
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
