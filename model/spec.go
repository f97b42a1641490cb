package model

import (
	"cmp"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// A Spec says what to fit. The zero value is linear discriminant analysis. A method's
// name may be followed by settings of its own, as in "knn:k=7".
type Spec struct {
	Reducer    string       `json:"reducer"`    // a name in package reduce; "" means "none"
	Dim        int          `json:"dim"`        // how many axes; 0 means K-1, or all there are; "none" ignores it
	Classifier string       `json:"classifier"` // a name in package classify; "" means "linear"
	Shrink     stats.Amount `json:"shrink"`     // see stats.Rule
	Pool       stats.Amount `json:"pool"`
	Unbiased   bool         `json:"unbiased,omitzero"` // divide by n-1, as R's MASS does
	Select     int          `json:"select,omitzero"`   // keep this many columns; 0 means all
	Seed       uint64       `json:"seed,omitzero"`     // for methods that draw random numbers
}

// Resolved returns the spec with its defaults filled in, and its methods' settings in
// one spelling. Specs that mean the same are then equal.
func (s Spec) Resolved() Spec {
	if p, err := s.pipeline(); err == nil {
		return p.Spec
	}
	return s.withDefaults()
}

func (s Spec) withDefaults() Spec {
	if s.Reducer == reduce.None {
		s.Dim = min(s.Dim, 0)
	}
	s.Reducer = cmp.Or(s.Reducer, reduce.None)
	s.Classifier = cmp.Or(s.Classifier, classify.Linear)
	return s
}

// Check reports what is wrong with the spec, whatever the data.
func (s Spec) Check() error {
	_, err := s.pipeline()
	return err
}

// A pipeline is a resolved spec, with its methods looked up.
type pipeline struct {
	Spec
	reducer    *reduce.Method // nil for none
	classifier classify.Method
}

func (s Spec) pipeline() (p *pipeline, err error) {
	p = &pipeline{Spec: s.withDefaults()}
	p.classifier, err = classify.Lookup(p.Classifier)
	if err != nil {
		return nil, &note.OptionError{Option: "Spec.Classifier", Err: err}
	}
	p.Classifier = p.classifier.Settings().String()
	if p.Reducer != reduce.None {
		p.reducer = new(reduce.Method)
		*p.reducer, err = reduce.Lookup(p.Reducer)
		if err != nil {
			return nil, &note.OptionError{Option: "Spec.Reducer", Err: err}
		}
		p.Reducer = p.reducer.Settings().String()
	}
	switch {
	case p.Dim < 0:
		return nil, note.Errorf("Spec.Dim is %d; it cannot be negative", p.Dim)
	case p.Select < 0:
		return nil, note.Errorf("Spec.Select is %d; it cannot be negative", p.Select)
	case p.reducer == nil && p.Dim > 0:
		return nil, note.Errorf("a dimension of %d needs a reducer, such as Spec.Reducer fd", p.Dim)
	}
	return p, stats.Rule{Shrink: p.Shrink, Pool: p.Pool}.Check()
}

// rule returns how the classes are estimated for the pipeline's methods.
func (p *pipeline) rule() stats.Rule {
	rule := stats.Rule{Shrink: p.Shrink, Traits: p.classifier.Traits}
	if p.reducer != nil { // The classifier then sees axes, not columns.
		rule.Pooled = rule.Pooled && p.reducer.Traits.Pooled
		rule.Columnwise = p.reducer.Traits.Columnwise
	}
	if !rule.Pooled {
		rule.Pool = p.Pool
	}
	return rule
}

// Pools reports whether Pool makes a difference to the spec's methods.
func (s Spec) Pools() bool {
	p, err := s.pipeline()
	return err == nil && !p.rule().Pooled
}
