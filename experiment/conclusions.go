package experiment

import (
	"fmt"
	"strings"

	"github.com/discern/discern/experiment/internal/claims"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/reduce"
)

// conclude says what the replicates show and, for the paper's own experiment,
// whether that is what the paper found. They are of random problems, or all of the same one.
func (r *PaperResult) conclude(random bool) (sentences []string) {
	s := r.Replicates
	add := func(holds bool, format string, args ...any) {
		sentence := fmt.Sprintf(format, args...)
		switch {
		case r.Published == nil:
		case holds:
			sentence = "Holds: " + sentence
		default:
			sentence = "Does not hold: " + sentence
		}
		sentences = append(sentences, sentence)
	}
	for _, classifier := range r.Classifiers {
		winner, loser := r.inOrder(s.Problems, classifier)
		wins := 0
		for _, row := range s.Problems {
			if rounded(row.Figures[errorKey(loser, classifier)]-row.Figures[errorKey(winner, classifier)]) > 0 {
				wins++
			}
		}
		unit := "problems"
		if !random {
			unit = "repeats"
		}
		if wins == 0 {
			add(false, "%s and %s tie with the %s classifier.", r.withAxes(winner), r.withAxes(loser), classifier)
			continue
		}
		add(winner == claims.BetterReducer[classifier],
			"%s beats %s with the %s classifier on average, and in %.0f%% of %s.",
			r.withAxes(winner), r.withAxes(loser), classifier, 100*float64(wins)/float64(len(s.Problems)), unit)
	}
	quadratic, ok := s.Spearman["quadratic"]
	if !ok || len(r.Rows) < 5 { // The ranks of so few problems agree by chance.
		return sentences
	}
	distance := s.Spearman["chernoff"].Mean
	weaker := min(quadratic.Mean, distance)
	add(weaker >= 0.3, "δ %s the gap in quadratic error (mean ρ %.2f) and in distance (%.2f).",
		strength(weaker), quadratic.Mean, distance)
	if linear, ok := s.Spearman["linear"]; ok {
		add(linear.Mean < 0.3, "δ %s the gap in linear error (%.2f).", strength(linear.Mean), linear.Mean)
	}
	if quadratic.Low < 0 {
		sentences = append(sentences, fmt.Sprintf("One run cannot show this: "+
			"its ρ for quadratic error lies anywhere from %.2f to %.2f.", quadratic.Low, quadratic.High))
	}
	if better := s.SpearmanHMax["quadratic"].Mean; better > quadratic.Mean {
		sentences = append(sentences, fmt.Sprintf("h_max is a better guide than δ: "+
			"mean ρ %.2f for quadratic error and %.2f for distance.", better, s.SpearmanHMax["chernoff"].Mean))
	}
	return sentences
}

// withAxes names a reducer, and says how many axes it had if the first two differ in that.
func (r *PaperResult) withAxes(reducer string) string {
	if r.Axes[r.Reducers[0]] == r.Axes[r.Reducers[1]] || reducer == reduce.None {
		return strings.ToUpper(reducer)
	}
	return strings.ToUpper(reducer) + " on " + phrase.Count(r.Axes[reducer], "axis")
}

func strength(rho Number) string {
	switch {
	case rho >= 0.7:
		return "closely tracks"
	case rho >= 0.3:
		return "loosely tracks"
	}
	return "says little about"
}
