package model

import (
	"sync"

	"github.com/discern/discern/prepare"
)

// WithFill returns a model that takes a missing number to be its expected value, given the
// row's other numbers. That is the default, except in a model of format 1, which knows only
// the means. Save keeps none of these three choices.
func (m *Model) WithFill() *Model {
	if m.learned == nil {
		return m.WithMeanFill()
	}
	out := *m
	out.filling = m.learned
	return &out
}

// WithMeanFill returns a model that takes a missing number to be its column's training mean.
func (m *Model) WithMeanFill() *Model {
	out := *m
	out.filling = sync.OnceValue(func() *prepare.Filling {
		if m.learned == nil {
			return m.centreFilling()
		}
		f := m.learned()
		return &prepare.Filling{Columns: f.Columns, Means: f.Means, Deviations: f.Deviations}
	})
	return &out
}

// WithoutFill returns a model that gives no answer for a row that lacks a number that it uses.
func (m *Model) WithoutFill() *Model {
	out := *m
	out.filling = nil
	return &out
}

// centreFilling gives each column that the model uses its centre.
func (m *Model) centreFilling() *prepare.Filling {
	return &prepare.Filling{Columns: m.columns, Means: m.centre, Deviations: make([]float64, len(m.columns))}
}
