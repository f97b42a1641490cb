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
	Shrink     stats.Amount `json:"shrink"`     // see stats.Rule; where rows are few, held-out ones choose for auto
	Pool       stats.Amount `json:"pool"`
	Unbiased   bool         `json:"unbiased,omitzero"` // divide by n-1, as R's MASS does
	Robust     bool         `json:"robust,omitzero"`   // give outlying rows less weight, by Student's t
	Select     int          `json:"select,omitzero"`   // keep this many columns; 0 means all
	Rank       string       `json:"rank,omitzero"`     // how Select chooses: RankWilks, the default, or RankF
	Prepare    string       `json:"prepare,omitzero"`  // PrepareNone, the default, or PrepareNormal
	Seed       uint64       `json:"seed,omitzero"`     // for held-out rows, and methods that draw random numbers

	// Calibrate multiplies the scores by a temperature that held-out rows choose, unless
	// Temperature gives it.
	Calibrate   bool    `json:"calibrate,omitzero"`
	Temperature float64 `json:"temperature,omitzero"`
	// Uncalibrated keeps the classifier's own posteriors. Otherwise they are calibrated unasked where
	// the columns are so many that chance would make them sure, unless Shrink or Pool is fixed.
	Uncalibrated bool `json:"uncalibrated,omitzero"`

	// Blend lists calibrated models whose posteriors are averaged; see [NewBlend]. They
	// take Unbiased, Robust and Seed from this spec, which must leave the rest to them.
	Blend string `json:"blend,omitzero"`
}

// The values of a Spec's Rank and Prepare.
const (
	RankWilks = "wilks" // stepwise, by Wilks' lambda
	RankF     = "f"     // each column by itself, by its F statistic

	PrepareNone   = "none"
	PrepareNormal = "normal" // numeric columns become normal scores
)

// Resolved returns the spec with its defaults filled in, and its methods' settings in
// one spelling. Specs that mean the same are then equal.
func (s Spec) Resolved() Spec {
	if s.Blend != "" {
		return s.resolvedBlend()
	}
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
	if s.Rank == RankWilks || s.Rank == RankF && s.Select == 0 {
		s.Rank = ""
	}
	if s.Prepare == PrepareNone {
		s.Prepare = ""
	}
	s.Calibrate = s.Calibrate || s.Temperature != 0
	s.Uncalibrated = s.Uncalibrated && !s.Calibrate
	return s
}

// Check reports what is wrong with the spec, whatever the data.
func (s Spec) Check() error {
	_, err := s.Members()
	return err
}

// A pipeline is a resolved spec that is no blend, with its methods looked up.
type pipeline struct {
	Spec
	reducer    *reduce.Method // nil for none
	classifier classify.Method
}

func (s Spec) pipeline() (p *pipeline, err error) {
	if s.Blend != "" {
		return nil, note.Errorf("this needs one model, and Spec.Blend gives several")
	}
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
	case p.Rank != "" && p.Rank != RankF:
		return nil, note.Errorf("Spec.Rank is %q; it must be wilks or f", p.Rank)
	case p.Prepare != "" && p.Prepare != PrepareNormal:
		return nil, note.Errorf("Spec.Prepare is %q; it must be none or normal", p.Prepare)
	case !(p.Temperature >= 0 && p.Temperature <= 1e6):
		return nil, note.Errorf("Spec.Temperature is %v; it must be positive, and at most a million", p.Temperature)
	}
	return p, stats.Rule{Shrink: p.Shrink, Pool: p.Pool}.Check()
}

// rule returns how the classes are estimated for the pipeline's methods.
func (p *pipeline) rule() stats.Rule {
	rule := stats.Rule{Shrink: p.Shrink, Traits: p.classifier.Traits}
	if p.reducer != nil { // The classifier then sees axes, not columns.
		rule.Pooled = rule.Pooled && p.reducer.Traits.Pooled
		rule.Columnwise, rule.Diagonal = p.reducer.Traits.Columnwise, false
	}
	if !rule.Pooled {
		rule.Pool = p.Pool
	}
	return rule
}

// gaussian returns the plain linear or quadratic pipeline on the same columns, with the same amounts.
func (p *pipeline) gaussian(pooled bool) *pipeline {
	s := Spec{Shrink: p.Shrink, Unbiased: p.Unbiased, Select: p.Select, Rank: p.Rank, Seed: p.Seed}
	if !pooled {
		s.Classifier, s.Pool = classify.Quadratic, p.Pool
	}
	plain, _ := s.pipeline() // Its parts have passed.
	return plain
}

// Pools reports whether Pool makes a difference to the spec's methods.
func (s Spec) Pools() bool {
	p, err := s.pipeline()
	return err == nil && !p.rule().Pooled
}
