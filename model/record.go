package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// A Prediction is a model's answer for one record.
type Prediction struct {
	Label      string             `json:"label"`
	Posteriors map[string]float64 `json:"posteriors"`
	// Unknown lists the record's categories that the model does not know, or saw too
	// seldom to learn from. They favour no class.
	Unknown []dataset.Unknown `json:"unknown,omitempty"`
}

// Classify answers for a record with one value for each of the Schema's Inputs. Values
// are text or numbers, as for [dataset.FromRecords]. With ErrRejected, the prediction
// has all but its Label.
func (m *Model) Classify[V any](record []V) (Prediction, error) {
	row := make([]float64, m.width)
	unknown, err := m.schema.Encode(row, record)
	if err != nil {
		return Prediction{}, err
	}
	out := Results{Class: []int{0}, Posteriors: matrix.New(1, len(m.shares))}
	if err := m.predictRow(out, row); err != nil {
		return Prediction{}, err
	}
	if !slices.ContainsFunc(record, isFilled) {
		return Prediction{}, fmt.Errorf("%w in every column", ErrMissing)
	}
	p := Prediction{Posteriors: map[string]float64{}, Unknown: m.addRare(unknown, row)}
	for k, class := range m.schema.Classes {
		p.Posteriors[class] = out.Posteriors.At(0, k)
	}
	p.Label, err = m.label(out.Class[0])
	return p, err
}

func isFilled[V any](value V) bool {
	if text, ok := any(value).(string); ok {
		return strings.TrimSpace(text) != ""
	}
	return any(value) != nil
}

// addRare lists the categories of a row that the schema has, and the model takes as unknown.
func (m *Model) addRare(unknown []dataset.Unknown, row []float64) []dataset.Unknown {
	first := 0 // of the input's features
	for _, in := range m.schema.Inputs {
		end := first + max(1, len(in.Categories))
		k := slices.Index(row[first:end], 1)
		isRare := func(c stats.Category) bool {
			return c.Indicators[0] >= first && c.Indicators[0] < end && !c.Known(row)
		}
		isListed := func(u dataset.Unknown) bool { return u.Column == in.Name }
		if k >= 0 && slices.ContainsFunc(m.categories, isRare) && !slices.ContainsFunc(unknown, isListed) {
			unknown = append(unknown, dataset.Unknown{Column: in.Name, Value: in.Categories[k]})
		}
		first = end
	}
	return unknown
}

// ClassifyNamed is Classify for values by column name. Other names are passed over.
func (m *Model) ClassifyNamed[V any](values map[string]V) (Prediction, error) {
	record, err := m.schema.Record(values)
	if err != nil {
		return Prediction{}, err
	}
	return m.Classify(record)
}

// PredictRecord returns the label that Classify gives a record of text.
func (m *Model) PredictRecord(record []string) (string, error) {
	p, err := m.Classify(record)
	return p.Label, err
}
