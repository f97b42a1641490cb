package predictions

import (
	"context"
	"math"
	"strconv"

	"github.com/discern/discern/matrix"
)

// An extra is some fields that follow the posteriors.
type extra struct {
	names []string
	// prepare works on some rows, and returns what writes each one's fields.
	prepare func(ctx context.Context, rows *matrix.Dense) (write func(p *piece, row int), err error)
}

// extras returns those that were asked for.
func (w Writer) extras() (extras []extra) {
	if w.Likelihood {
		extras = append(extras, numbers([]string{"likelihood"}, func(rows *matrix.Dense) (*matrix.Dense, error) {
			likelihoods, err := w.Model.Likelihoods(rows)
			return matrix.FromSlice(len(likelihoods), 1, likelihoods), err
		}))
	}
	if w.Distances {
		extras = append(extras, numbers(prefixed("d2_", w.Model.Classes()), w.Model.Distances))
	}
	if w.Reasons > 0 {
		extras = append(extras, w.explanations())
	}
	return extras
}

func prefixed(prefix string, classes []string) (names []string) {
	for _, class := range classes {
		names = append(names, prefix+class)
	}
	return names
}

func numbers(names []string, compute func(rows *matrix.Dense) (*matrix.Dense, error)) extra {
	return extra{names, func(_ context.Context, rows *matrix.Dense) (func(*piece, int), error) {
		values, err := compute(rows)
		return func(p *piece, row int) { p.values(values.Row(row)) }, err
	}}
}

// explanations has the leading reasons, and then the runner-up, and what else makes up the log odds over it.
func (w Writer) explanations() extra {
	var names []string
	count, classes := min(w.Reasons, len(w.Model.Ranking())), w.Model.Classes()
	for i := range count {
		names = append(names, "reason"+strconv.Itoa(i+1), "weight"+strconv.Itoa(i+1))
	}
	names = append(names, "runner_up", "rest")
	return extra{names, func(ctx context.Context, rows *matrix.Dense) (func(*piece, int), error) {
		all, err := w.Model.Explain(ctx, rows)
		return func(p *piece, row int) {
			x := all[row]
			if x.Class < 0 {
				p.blanks(len(names))
				return
			}
			rest := x.LogOdds
			for _, reason := range x.Reasons[:count] {
				p.field(p.csv.Field(reason.Column))
				p.values([]float64{reason.Weight})
				rest -= reason.Weight
			}
			p.field(labelField(&p.csv, classes[x.RunnerUp]))
			if math.IsInf(rest, 0) { // The runner-up's prior is 0.
				rest = math.NaN()
			}
			p.values([]float64{rest})
		}, err
	}}
}
