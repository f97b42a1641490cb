package model

// An Expectation is how well a model should do on new rows, as a comparison estimated it.
type Expectation struct {
	Metric string  `json:"metric"` // of the Loss
	Loss   float64 `json:"loss"`
	Low    float64 `json:"low"` // the ends of its 95% interval
	High   float64 `json:"high"`

	BaselineLoss float64 `json:"baseline_loss"` // of the best answer that ignores the row
	Rows         int64   `json:"rows"`          // that were cross-validated

	// Outdated reports that the priors, costs, threshold or rejection have changed since.
	Outdated bool `json:"outdated,omitzero"`
}

// WithExpectation returns a model that remembers one, and saves it.
func (m *Model) WithExpectation(e Expectation) *Model {
	out := *m
	out.expected = &e
	return &out
}

// Expectation returns the model's, or nil if it did not come from a comparison.
func (m *Model) Expectation() *Expectation {
	if m.expected == nil {
		return nil
	}
	return new(*m.expected)
}

// redecided returns a copy of the model, whose decision is about to change.
func (m *Model) redecided() *Model {
	out := *m
	if out.expected = m.Expectation(); out.expected != nil {
		out.expected.Outdated = true
	}
	return &out
}
