package experiment

import (
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// A Description holds the tables of classical discriminant analysis. Lists of
// numbers follow Columns.
type Description struct {
	Warnings []Warning `json:"warnings"`
	Columns  []string  `json:"columns"` // those in use, and the References
	// References are the categories against which the others are measured. Their coefficients are 0.
	References []string `json:"references,omitempty"`
	// Tolerance is the share of each column's variance within classes that the others do not explain.
	Tolerance []Number       `json:"tolerance,omitempty"`
	Ranking   []model.Rank   `json:"ranking"`
	HeldOut   *HeldOut       `json:"held_out,omitempty"`
	Classes   []ClassSummary `json:"classes"`
	Reducer   string         `json:"reducer"` // whose axes these are, or LearnedMetric
	Axes      []Axis         `json:"axes"`
	// Importance is each column's share of the metric that a model's classifier learned.
	Importance []float64 `json:"importance,omitempty"`

	BoxM   *stats.Test `json:"box_m,omitempty"`
	Pairs  []Pair      `json:"pairs,omitempty"`  // hardest to tell apart first
	Advice string      `json:"advice,omitempty"` // on whether LD is worth trying

	Channel *ChannelSummary `json:"channel,omitempty"`

	// Model is the spec of the model described, if one was.
	Model    *model.Spec        `json:"model,omitempty"`
	Rule     *Rule              `json:"decision,omitempty"` // the model's
	Expected *model.Expectation `json:"expected,omitempty"`
	Training *Training          `json:"training,omitempty"`
	Notes    []dataset.Note     `json:"notes"`
}

// A Rule is how a model decides, beside its classes' priors.
type Rule struct {
	Costs     map[string]map[string]float64 `json:"costs,omitempty"`
	Positive  string                        `json:"positive,omitempty"`
	Threshold float64                       `json:"threshold,omitempty"`
	Reject    float64                       `json:"reject,omitempty"`
}

// A Training is what a model was fitted to.
type Training struct {
	Rows      Number   `json:"rows"` // undefined for known Gaussians
	Label     string   `json:"label"`
	Inputs    []string `json:"inputs"`
	HoldsRows bool     `json:"holds_rows"`
}

// LearnedMetric stands for the reducer where the axes are those of a classifier's metric.
const LearnedMetric = "metric"

// A ClassSummary describes one class.
type ClassSummary struct {
	Name     string    `json:"name"`
	Size     Number    `json:"size"` // undefined for known Gaussians
	Prior    float64   `json:"prior"`
	Mean     []float64 `json:"mean"`
	Centroid []float64 `json:"centroid"`           // its mean on each of the Axes
	Function *Function `json:"function,omitempty"` // if the classifier is linear
}

// A Function is a class's classification function, Constant + Coefficients·x. A row's most probable
// class has the highest.
type Function struct {
	Constant     float64   `json:"constant"`
	Coefficients []float64 `json:"coefficients"`
}

// An Axis is Constant + Coefficients·x.
type Axis struct {
	Eigenvalue           float64     `json:"eigenvalue"`
	Share                float64     `json:"share"`                 // of the listed axes' eigenvalues
	CanonicalCorrelation Number      `json:"canonical_correlation"` // for FD only
	Wilks                *stats.Test `json:"wilks,omitempty"`       // of this axis and those after it
	Constant             float64     `json:"constant"`
	Coefficients         []float64   `json:"coefficients"`
	Standardized         []float64   `json:"standardized"`
	Loadings             []float64   `json:"loadings"`
}

// A ChannelSummary is what FD, as a decoder, would recover of the label if the classes were Gaussian.
// Where chance accounts for much of their separation, the Bits are those of held-out rows.
type ChannelSummary struct {
	Capacity Number  `json:"capacity_nats"` // undefined if the means fill fewer than K-1 dimensions
	Bits     float64 `json:"label_bits"`    // the true mutual information
	Entropy  float64 `json:"entropy_bits"`  // of the label: the most that Bits can be
	HeldOut  bool    `json:"held_out"`      // whether the Bits are
}
