package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/phrase"
)

// An Unknown is a value that is none of its column's categories.
type Unknown struct {
	Column string `json:"column"`
	Value  string `json:"value"`
}

// Encode turns a record, one value for each input, into features, as a scan under the
// schema would. Values are as for [FromRecords]. It returns the categories that the
// schema lacks, and panics unless dst has one place for each feature.
func (s *Schema) Encode[V any](dst []float64, record []V) (unknown []Unknown, err error) {
	if len(dst) != s.width() {
		panic(fmt.Sprintf("dataset: Encode has room for %d features, and the schema has %d", len(dst), s.width()))
	}
	if len(record) != len(s.Inputs) {
		return nil, table.Errorf("", 0, "the record has %s for %s",
			phrase.Count(len(record), "field"), phrase.Count(len(s.Inputs), "input"))
	}
	markers := table.NewMarkers(s.NA)
	for i, in := range s.Inputs {
		features := dst[:in.width()]
		dst = dst[in.width():]
		setNaN(features)
		if in.Optional {
			continue
		}
		number, text, err := fieldOf(record[i])
		if !math.IsNaN(number) {
			text = strconv.FormatFloat(number, 'f', -1, 64)
		}
		w := markers.Read(text, table.Plain)
		value, isNumber := w.Measurement()
		switch {
		case err != nil:
			return nil, &Error{Column: title(in.Name, false), Problem: err.Error()}
		case in.Categories == nil && !isNumber:
			return nil, &Error{Column: title(in.Name, false), Problem: notNumber(w)}
		case in.Categories == nil && w.IsPercentage() && in.Percent == table.OfOne:
			features[0] = in.Percent.Convert(value)
		case in.Categories == nil:
			features[0] = value
		case !s.encodeCategory(features, in, w):
			unknown = append(unknown, Unknown{in.Name, w.Text})
		}
	}
	return unknown, nil
}

// encodeCategory sets an input's indicators, and reports whether the word is one of its categories.
func (s *Schema) encodeCategory(indicators []float64, in Input, w table.Word) (known bool) {
	k := slices.Index(in.Categories, w.Text)
	if k < 0 {
		k = s.index(in.Categories).category(w, s.UnknownIsMissing)
	}
	if k >= 0 || !s.UnknownIsMissing {
		clear(indicators)
	}
	if k < 0 {
		return false
	}
	indicators[k] = 1
	return in.Categories[k] != "" || w.Kind == table.Missing
}

// Record puts values that are keyed by column name into the order of the inputs. Names
// match as a file's do, and others are passed over. An input that a model uses must be
// there, though its value may be a missing one.
func (s *Schema) Record[V any](values map[string]V) ([]V, error) {
	names := slices.Sorted(maps.Keys(values))
	places, _ := locate(names, s.names())
	record := make([]V, len(places))
	var lacking []string
	for i, place := range places {
		if place >= 0 {
			record[i] = values[names[place]]
		} else if !s.Inputs[i].Optional {
			lacking = append(lacking, s.Inputs[i].Name)
		}
	}
	if lacking != nil {
		return nil, table.Errorf("", 0, "the record lacks %s; it has %s",
			phrase.List(lacking), cmp.Or(phrase.List(names), "nothing"))
	}
	return record, nil
}
