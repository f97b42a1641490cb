package model

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/prepare"
)

// A node is a part of the tree in which a file stores a model's scorer.
type node struct {
	Kind string `json:"kind"`

	// A pipeline's matrices have names that start with its Prefix.
	Prefix  string `json:"prefix,omitempty"`
	Spec    *Spec  `json:"spec,omitempty"`
	Columns []int  `json:"columns,omitempty"`
	Wide    bool   `json:"wide,omitempty"`

	// A calibrated node has one pipeline as its member, and a blend has calibrated nodes.
	Weight      float64   `json:"weight,omitempty"`
	Temperature float64   `json:"temperature,omitempty"`
	Floor       float64   `json:"floor,omitempty"`
	LogPriors   []float64 `json:"log_priors,omitempty"`
	Members     []*node   `json:"members,omitempty"`
}

// The kinds of node. The last two are only for distances.
const (
	pipelineNode   = "pipeline"
	calibratedNode = "calibrated"
	blendNode      = "blend"
	nothingFarNode = "none" // no row is far
	allFarNode     = "wide" // every row is
)

// statePrefix starts the names of a classifier's own matrices.
const statePrefix = "classifier/"

func (m *Model) storeScorer(matrices classify.State) (*node, error) {
	if m.members == nil {
		return m.line.store("", matrices)
	}
	blend := &node{Kind: blendNode, Floor: m.floor, LogPriors: m.calibratedFor}
	for i, member := range m.members {
		prefix := ""
		if i > 0 {
			prefix = fmt.Sprintf("member %d/", i+1)
		}
		pipeline, err := member.store(prefix, matrices)
		if err != nil {
			return nil, err
		}
		blend.Members = append(blend.Members, &node{
			Kind: calibratedNode, Weight: member.weight, Temperature: member.temperature,
			LogPriors: member.logPriors, Members: []*node{pipeline},
		})
	}
	if m.spec.Blend == "" {
		blend.Members[0].Floor = m.floor
		return blend.Members[0], nil
	}
	return blend, nil
}

func (m *Model) storeDistances(matrices classify.State) (*node, error) {
	switch far, err := m.far(); {
	case err != nil:
		return nil, err
	case far == m.line:
		return nil, nil
	case far == nil:
		return &node{Kind: nothingFarNode}, nil
	case far.wide:
		return &node{Kind: allFarNode}, nil
	default:
		return far.store("distances/", matrices)
	}
}

func (l *line) store(prefix string, matrices classify.State) (*node, error) {
	encoder, encodes := l.classifier.(classify.Encoder)
	if method, err := classify.Lookup(l.spec.Classifier); err != nil || !encodes || method.Decode == nil {
		return nil, fmt.Errorf("the classifier %s cannot be saved: it needs an Encode method and a Decode function",
			l.spec.Classifier)
	}
	for name, state := range encoder.Encode() {
		matrices[prefix+statePrefix+name] = state
	}
	matrices[prefix+"centre"], matrices[prefix+"scale"] = rowMatrix(l.centre), rowMatrix(l.scale)
	matrices[prefix+"projection"], matrices[prefix+"knots"] = l.projection, l.normal.Matrix()
	return &node{Kind: pipelineNode, Prefix: prefix, Spec: &l.spec, Columns: l.columns, Wide: l.wide}, nil
}

func (m *Model) loadScorer(top *node, from *loader) (err error) {
	members := top.Members
	switch top.Kind {
	case calibratedNode:
		members = []*node{top}
	case blendNode:
	default:
		m.line, err = m.loadLine(top, from)
		return err
	}
	if len(members) == 0 || len(members) > maxMembers || !(top.Floor > 0 && top.Floor < 1) ||
		!m.areLogPriors(top.LogPriors) {
		return errors.New("its scorer lacks members, a floor or priors")
	}
	m.floor, m.calibratedFor = top.Floor, top.LogPriors
	for _, n := range members {
		if n == nil || n.Kind != calibratedNode || len(n.Members) != 1 || !m.areLogPriors(n.LogPriors) ||
			!(n.Weight >= 1e-9 && n.Weight <= 1 && n.Temperature > 0 && n.Temperature <= 1e6) {
			return errors.New("a member is not one calibrated pipeline, with a weight, a temperature and priors")
		}
		l, err := m.loadLine(n.Members[0], from)
		if err != nil {
			return err
		}
		m.members = append(m.members, member{l, n.Weight, n.Temperature, n.LogPriors})
	}
	m.line = m.members[0].line
	return nil
}

func (m *Model) areLogPriors(values []float64) bool {
	return len(values) == len(m.shares) && slices.Max(values) <= 0 && slices.Min(values) >= math.Log(1e-300)
}

func (m *Model) loadDistances(n *node, from *loader) (err error) {
	far := m.line
	switch {
	case n == nil:
	case n.Kind == nothingFarNode:
		far = nil
	case n.Kind == allFarNode:
		far = &line{wide: true}
	default:
		far, err = m.loadLine(n, from)
	}
	m.far = func() (*line, error) { return far, nil }
	return err
}

// unknownClassifier is the error for one that is not registered. The file may well be sound.
type unknownClassifier struct{ error }

func (m *Model) loadLine(n *node, from *loader) (_ *line, err error) {
	if n == nil || n.Kind != pipelineNode || n.Spec == nil {
		return nil, errors.New("a part of its scorer is of an unknown kind, or has no spec")
	}
	method, err := classify.Lookup(n.Spec.Classifier)
	if err != nil {
		return nil, unknownClassifier{err}
	}
	count := len(n.Columns)
	if count == 0 || !increasing(n.Columns, m.width+len(m.gaps)) {
		return nil, errors.New("its columns are not increasing positions among its inputs")
	}
	l := &line{
		spec: n.Spec.Resolved(), wide: n.Wide, columns: n.Columns,
		centre: from.vector(n.Prefix+"centre", count), scale: from.vector(n.Prefix+"scale", count),
		projection: from.optional(n.Prefix+"projection", count, -1),
	}
	l.normal, err = prepare.NormalOf(from.optional(n.Prefix+"knots", count, 2*prepare.Knots))
	switch err := errors.Join(from.err, err); {
	case err != nil:
		return nil, err
	case slices.Min(l.scale) <= 0:
		return nil, errors.New("a column's scale is not positive")
	case method.Decode == nil:
		return nil, fmt.Errorf("the classifier %s has no Decode function", method.Name)
	}
	defer catch(&err, "loading", l.spec)
	l.classifier, err = method.Decode(withPrefix(from.matrices, n.Prefix+statePrefix), len(m.shares), l.dim())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method.Name, err)
	}
	return l, nil
}

// withPrefix returns the matrices whose names have a prefix, under the rest of their names.
func withPrefix(matrices map[string]*matrix.Dense, prefix string) classify.State {
	state := classify.State{}
	for name, found := range matrices {
		if own, ok := strings.CutPrefix(name, prefix); ok {
			state[own] = found
		}
	}
	return state
}
