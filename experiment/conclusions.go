package experiment

import (
	"fmt"
	"strings"
)

var paperSizes = []int{10, 20, 30, 40, 50, 60, 70, 80, 90, 100}

// Published holds what Rueda and Herrera report for their one run: the means of
// their tables' columns, and the coefficients in their text.
type Published struct {
	Mean      map[string]float64 `json:"mean"`
	MeanDelta float64            `json:"mean_delta"`
	Spearman  map[string]float64 `json:"spearman"`
}

func published() *Published {
	return &Published{
		Mean: map[string]float64{
			"fd_quadratic": 0.275, "ld_quadratic": 0.133, "fd_linear": 0.282, "ld_linear": 0.335,
			ScaledKey("fd"): 1.07, ScaledKey("ld"): 5.77,
		},
		MeanDelta: 0.50,
		Spearman:  map[string]float64{"quadratic": 0.62, "linear": 0.32, "chernoff": 0.65},
	}
}

// paperWinners is the reducer that the paper finds better with each classifier.
var paperWinners = map[string]string{"quadratic": "ld", "linear": "fd"}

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
		if s.Mean[ErrorKey(winner, classifier)] > s.Mean[ErrorKey(loser, classifier)] {
			winner, loser = loser, winner
		}
		wins := 0
		for _, row := range s.Problems {
			if row.Figures[ErrorKey(winner, classifier)] < row.Figures[ErrorKey(loser, classifier)] {
				wins++
			}
		}
		add(winner == paperWinners[classifier], "%s beats %s with the %s classifier on average, and in %.0f%% of problems.",
			strings.ToUpper(winner), strings.ToUpper(loser), classifier, 100*float64(wins)/float64(len(s.Problems)))
	}
	quadratic, ok := s.Spearman["quadratic"]
	if !ok || len(r.Rows) < 5 { // The ranks of so few problems agree by chance.
		return sentences
	}
	distance := s.Spearman["chernoff"]
	add(min(quadratic.Mean, distance.Mean) >= 0.3, "δ %s the gap in quadratic error (mean ρ %.2f) and in distance (%.2f).",
		strength(min(quadratic.Mean, distance.Mean)), quadratic.Mean, distance.Mean)
	if linear, ok := s.Spearman["linear"]; ok {
		add(linear.Mean < 0.3, "δ %s the gap in linear error (%.2f).", strength(linear.Mean), linear.Mean)
	}
	if quadratic.Low < 0 {
		sentences = append(sentences, fmt.Sprintf("One run cannot show this: its ρ for quadratic error lies anywhere from %.2f to %.2f.", quadratic.Low, quadratic.High))
	}
	if better := s.SpearmanHMax["quadratic"].Mean; better > quadratic.Mean {
		sentences = append(sentences, fmt.Sprintf("h_max is a better guide than δ: mean ρ %.2f for quadratic error and %.2f for distance.",
			better, s.SpearmanHMax["chernoff"].Mean))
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
