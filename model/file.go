package model

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model/internal/matrixfile"
	"github.com/discern/discern/prepare"
)

var modelFormat = matrixfile.Format{Name: "discern-model", Version: 2}

type modelHeader struct {
	Spec      Spec            `json:"spec"`
	Schema    *dataset.Schema `json:"schema"`
	Sizes     []float64       `json:"sizes,omitempty"`
	Shares    []float64       `json:"shares"`
	Priors    []float64       `json:"priors"`
	Reject    float64         `json:"reject,omitempty"`
	Positive  string          `json:"positive,omitempty"`
	Threshold float64         `json:"threshold,omitempty"`
	Expected  *Expectation    `json:"expected,omitempty"`
	Together  [][]int         `json:"together,omitempty"`
	HoldsRows bool            `json:"holds_rows"`
	Gaps      []int           `json:"gaps,omitempty"`
	Filled    []int           `json:"filled,omitzero"` // the filling's columns; absent if there is none
	Scorer    *node           `json:"scorer"`
	Distances *node           `json:"distances,omitempty"` // absent if the lead measures them
	OfMetric  bool            `json:"metric_axes,omitempty"`
	Notes     []dataset.Note  `json:"notes,omitempty"`

	// Version 1 has these in place of the scorer.
	Columns []int `json:"columns,omitempty"`
	Wide    bool  `json:"wide,omitempty"`
}

// Save writes the model as versioned JSON that Load reads back to the same bits.
func (m *Model) Save(w io.Writer) (err error) {
	matrices := classify.State{"costs": denseOf(m.costs), "category shares": m.categoryShares()}
	if effects := m.effects(); effects != nil {
		matrices["effects"] = rowMatrix(effects)
	}
	h := modelHeader{
		Spec: m.spec, Schema: m.schema, Sizes: m.sizes, Shares: m.shares, Priors: m.priors,
		Reject: m.reject, HoldsRows: m.holdsRows, Gaps: m.gaps, Notes: m.notes,
		Expected: m.expected, Together: m.together(),
	}
	h.Positive, h.Threshold = m.Threshold()
	h.Scorer, err = m.storeScorer(matrices)
	if err != nil {
		return err
	}
	h.Distances, err = m.storeDistances(matrices)
	if err != nil {
		return err
	}
	v := m.view()
	for name, field := range v.matrices() {
		matrices[name] = *field
	}
	h.OfMetric = v.ofMetric
	if m.learned != nil {
		f := m.learned()
		h.Filled = f.Columns
		if len(f.Columns) > 0 {
			matrices["filling/means"], matrices["filling/deviations"] = rowMatrix(f.Means), rowMatrix(f.Deviations)
			matrices["filling/factors"] = f.Factors
		}
	}
	return modelFormat.Write(w, h, matrices)
}

func (v *view) matrices() map[string]**matrix.Dense {
	return map[string]**matrix.Dense{
		"means": &v.means, "deviations": &v.deviations, "axes": &v.axes, "values": &v.values,
		"loadings": &v.loadings, "decoder": &v.decoder, "importance": &v.importance,
	}
}

// Load reads and checks a model that Save wrote, which may be gzipped. Its
// classifiers must be registered; its reducers need not be.
func Load(r io.Reader) (*Model, error) {
	var h modelHeader
	matrices, version, err := modelFormat.Read(r, &h)
	if err != nil {
		return nil, err
	}
	if version == 1 {
		h.upgrade()
	}
	m, err := h.model(&loader{matrices: matrices})
	if unknown, ok := errors.AsType[unknownClassifier](err); ok {
		return nil, fmt.Errorf("the model has an %w", unknown.error)
	}
	if err == nil {
		m, err = m.WithRejection(h.Reject)
	}
	if err == nil {
		m, err = m.WithDecision(Decision{Positive: h.Positive, Threshold: h.Threshold})
	}
	if err != nil {
		return nil, fmt.Errorf("the model is damaged: %w", err)
	}
	m.expected = h.Expected
	return m, nil
}

// upgrade turns a header of version 1 into today's.
func (h *modelHeader) upgrade() {
	h.Scorer = &node{Kind: pipelineNode, Spec: &h.Spec, Columns: h.Columns, Wide: h.Wide}
	method, _ := classify.Lookup(h.Spec.Classifier)
	h.HoldsRows = method.HoldsRows || slices.Contains(h.Sizes, 1)
	if h.Schema != nil {
		h.Schema.UnknownIsMissing = true
	}
}

// A loader hands out a file's matrices, and keeps the errors of those that are not as they should be.
type loader struct {
	matrices classify.State
	err      error
}

// need returns a matrix of the given shape, or else nil. A size of -1 stands for any but 0.
func (l *loader) need(name string, rows, cols int) *matrix.Dense {
	if m := l.matrices[name]; m != nil && rows < 0 {
		rows = max(1, m.Rows())
	} else if m != nil && cols < 0 {
		cols = max(1, m.Cols())
	}
	found, err := l.matrices.Matrix(name, rows, cols)
	l.err = errors.Join(l.err, err)
	return found
}

// optional is need for a matrix that may be absent.
func (l *loader) optional(name string, rows, cols int) *matrix.Dense {
	if l.matrices[name] == nil {
		return nil
	}
	return l.need(name, rows, cols)
}

// vector is need for one row.
func (l *loader) vector(name string, length int) []float64 {
	if m := l.need(name, 1, length); m != nil {
		return m.Row(0)
	}
	return nil
}

func (h *modelHeader) model(from *loader) (*Model, error) {
	if h.Schema == nil || h.Scorer == nil {
		return nil, errors.New("it has no schema, or no scorer")
	}
	if err := h.Schema.Check(); err != nil {
		return nil, err
	}
	if _, err := classify.Lookup(h.Spec.Classifier); err != nil && h.Spec.Blend == "" {
		return nil, unknownClassifier{err}
	}
	m := &Model{
		spec: h.Spec.Resolved(), schema: h.Schema, width: len(h.Schema.Features()), gaps: h.Gaps,
		sizes: h.Sizes, shares: h.Shares, holdsRows: h.HoldsRows, notes: h.Notes,
	}
	classes := len(h.Schema.Classes)
	if classes < 2 || h.Sizes != nil && len(h.Sizes) != classes || len(h.Shares) != classes ||
		len(h.Priors) != classes {
		return nil, errors.New("it needs at least two classes, each with a size, a share and a prior")
	}
	if err := errors.Join(checkPriors(m, h.Priors), checkPriors(m, h.Shares), checkGaps(h.Schema, h.Gaps)); err != nil {
		return nil, err
	}
	m.setPriors(h.Priors)
	if err := m.loadScorer(h.Scorer, from); err != nil {
		return nil, err
	}
	if err := errors.Join(m.loadDistances(h.Distances, from), m.loadFilling(h.Filled, from)); err != nil {
		return nil, err
	}
	if costs := from.optional("costs", classes, classes); costs != nil {
		m.costs, m.rule = costs.ToRows(), costs.ToRows()
	}
	m.positive = rarer(m.shares)
	if slices.ContainsFunc(h.Together, func(set []int) bool { return !increasing(set, len(m.schema.Inputs)) }) {
		return nil, errors.New("the inputs that go together are not increasing positions")
	}
	m.together, m.effects = func() [][]int { return h.Together }, func() []float64 { return nil }
	if effects := from.optional("effects", 1, -1); effects != nil {
		m.effects = func() []float64 { return effects.Row(0) }
	}
	if shares := from.optional("category shares", 1, m.width); shares != nil {
		m.categories = categoriesOf(m.schema, shares.Row(0))
	}
	v := loadView(from, classes, len(m.columns))
	v.ofMetric = h.OfMetric
	m.view = func() *view { return v }
	return m, from.err
}

func loadView(from *loader, classes, n int) *view {
	v := &view{
		means: from.need("means", classes, n), deviations: from.need("deviations", 1, n),
		axes:    from.optional("axes", -1, n),
		decoder: from.optional("decoder", 1, n), importance: from.optional("importance", 1, n),
	}
	if v.axes != nil {
		v.values, v.loadings = from.need("values", 1, v.axes.Rows()), from.need("loadings", v.axes.Rows(), n)
	}
	return v
}

func (m *Model) loadFilling(columns []int, from *loader) error {
	if columns == nil {
		return nil
	}
	f := &prepare.Filling{Columns: columns}
	if n := len(columns); n > 0 {
		f.Means, f.Deviations = from.vector("filling/means", n), from.vector("filling/deviations", n)
		f.Factors = from.optional("filling/factors", n, -1)
	}
	m.learned = func() *prepare.Filling { return f }
	m.filling = m.learned
	if !increasing(columns, m.width) {
		return errors.New("its filled columns are not increasing positions among its inputs")
	}
	return f.Check()
}
