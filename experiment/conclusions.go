package experiment

import (
	"fmt"
	"strings"

	"github.com/discern/discern/experiment/internal/claims"
)

// conclude says what the replicates show and, for the paper's own experiment,
// whether that is what the paper found.
func (r *PaperResult) conclude() (sentences []string) {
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
		winner, loser := r.Reducers[0], r.Reducers[1]
		if s.Mean[errorKey(winner, classifier)] > s.Mean[errorKey(loser, classifier)] {
			winner, loser = loser, winner
		}
		wins := 0
		for _, row := range s.Problems {
			if row.Figures[errorKey(winner, classifier)] < row.Figures[errorKey(loser, classifier)] {
				wins++
			}
		}
		add(winner == claims.BetterReducer[classifier],
			"%s beats %s with the %s classifier on average, and in %.0f%% of problems.",
			strings.ToUpper(winner), strings.ToUpper(loser), classifier, 100*float64(wins)/float64(len(s.Problems)))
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

func strength(rho Number) string {
	switch {
	case rho >= 0.7:
		return "closely tracks"
	case rho >= 0.3:
		return "loosely tracks"
	}
	return "says little about"
}
