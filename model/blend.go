package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// blendName stands for the classifier of a blend.
const blendName = "blend"

// maxMembers bounds a blend.
const maxMembers = 64

// A Member is one model of a blend. Only the ratios of the weights matter.
type Member struct {
	Weight int `json:"weight"`
	Spec
}

// NewBlend returns the spec of a blend. Its Blend is text such as
//
//	3 kernel:metric=full prepare=normal temperature=1.2 + 1 linear shrink=0.1
//
// Each member has a weight, a classifier, and any of reducer, dim, shrink, pool, select, rank,
// prepare and temperature. The heaviest is the lead, whose axes the blend has.
func NewBlend(members ...Member) Spec {
	members = slices.Clone(members)
	slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(b.Weight, a.Weight) })
	blend := Spec{Reducer: reduce.None, Classifier: blendName, Calibrate: true}
	var texts []string
	for _, m := range members {
		texts = append(texts, m.text())
		blend.Unbiased, blend.Robust, blend.Seed = m.Unbiased, m.Robust, m.Seed
	}
	blend.Blend = strings.Join(texts, " + ")
	return blend
}

func (m Member) text() string {
	s := m.Resolved()
	words := []string{strconv.Itoa(m.Weight), s.Classifier}
	for _, setting := range s.Settings() {
		words = append(words, setting[0]+"="+setting[1])
	}
	return strings.Join(words, " ")
}

// Settings returns the name and the value of each of those that a blend's member may
// have, where it is not the default.
func (s Spec) Settings() (settings [][2]string) {
	s = s.withDefaults()
	add := func(name string, value, usual any) {
		if value != usual {
			settings = append(settings, [2]string{name, fmt.Sprint(value)})
		}
	}
	add("reducer", s.Reducer, reduce.None)
	add("dim", s.Dim, 0)
	add("shrink", s.Shrink, stats.Amount{})
	add("pool", s.Pool, stats.Amount{})
	add("select", s.Select, 0)
	add("rank", s.Rank, "")
	add("prepare", s.Prepare, "")
	add("temperature", s.Temperature, 0.0)
	return settings
}

// set undoes one of Settings.
func (s *Spec) set(name, value string) (err error) {
	switch name {
	case "reducer":
		s.Reducer = value
	case "dim":
		s.Dim, err = strconv.Atoi(value)
	case "shrink":
		s.Shrink, err = stats.ParseAmount(value)
	case "pool":
		s.Pool, err = stats.ParseAmount(value)
	case "select":
		s.Select, err = strconv.Atoi(value)
	case "rank":
		s.Rank = value
	case "prepare":
		s.Prepare = value
	case "temperature":
		s.Temperature, err = strconv.ParseFloat(value, 64)
	default:
		err = errors.New("it is none of reducer, dim, shrink, pool, select, rank, prepare and temperature")
	}
	return err
}

// Members returns the resolved models of a blend, the lead first. A spec that is no blend
// is its own one member.
func (s Spec) Members() ([]Member, error) {
	if s.Blend == "" {
		p, err := s.pipeline()
		if err != nil {
			return nil, err
		}
		return []Member{{1, p.Spec}}, nil
	}
	own := s
	if own.Reducer == reduce.None {
		own.Dim = 0 // A result has its lead's.
	}
	if own.Settings() != nil || s.Classifier != "" && s.Classifier != blendName {
		return nil, note.Errorf("Spec.Blend gives each member's classifier and settings, so give none beside it")
	}
	var members []Member
	for text := range strings.SplitSeq(s.Blend, " + ") {
		m, err := s.parseMember(strings.Fields(text))
		if err != nil {
			return nil, note.Errorf("in Spec.Blend, %s: %w", phrase.Quote(text), err)
		}
		members = append(members, m)
	}
	if len(members) > maxMembers {
		return nil, note.Errorf("Spec.Blend has %d members, and the limit is %d", len(members), maxMembers)
	}
	slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(b.Weight, a.Weight) })
	return members, nil
}

func (s Spec) parseMember(words []string) (m Member, err error) {
	if len(words) >= 2 {
		m.Weight, _ = strconv.Atoi(words[0])
	}
	if m.Weight < 1 || m.Weight > 1e6 {
		return m, errors.New("a member starts with a whole weight and a classifier, as in \"2 linear\"")
	}
	m.Spec = Spec{Classifier: words[1], Unbiased: s.Unbiased, Robust: s.Robust, Seed: s.Seed, Calibrate: true}
	for _, word := range words[2:] {
		name, value, _ := strings.Cut(word, "=")
		if err := m.set(name, value); err != nil {
			return m, fmt.Errorf("%s: %w", phrase.Quote(word), err)
		}
	}
	err = m.Check()
	m.Spec = m.Resolved()
	return m, err
}

func (s Spec) resolvedBlend() Spec {
	if members, err := s.Members(); err == nil {
		return NewBlend(members...)
	}
	return s
}
