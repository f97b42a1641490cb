package claims

// Sizes are the dimensions of the problems in Rueda and Herrera's experiment.
var Sizes = []int{10, 20, 30, 40, 50, 60, 70, 80, 90, 100}

// BetterReducer is the reducer that they find better with each classifier.
var BetterReducer = map[string]string{"quadratic": "ld", "linear": "fd"}

// Published holds what they report for their one run: the means of their
// tables' columns, and the coefficients in their text.
type Published struct {
	Mean      map[string]float64 `json:"mean"`
	MeanDelta float64            `json:"mean_delta"`
	Spearman  map[string]float64 `json:"spearman"`
}

// NewPublished returns their figures, keyed as package experiment keys its own.
func NewPublished() *Published {
	return &Published{
		Mean: map[string]float64{
			"fd_quadratic": 0.275, "ld_quadratic": 0.133, "fd_linear": 0.282, "ld_linear": 0.335,
			"scaled_chernoff_fd": 1.07, "scaled_chernoff_ld": 5.77,
		},
		MeanDelta: 0.50,
		Spearman:  map[string]float64{"quadratic": 0.62, "linear": 0.32, "chernoff": 0.65},
	}
}
