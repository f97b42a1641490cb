package model

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model/internal/matrixfile"
)

var modelFormat = matrixfile.Format{Name: "discern-model", Version: 2}

// The prefixes of the matrices that belong to the classifier, and to the one that
// measures distances given the flags.
const (
	statePrefix = "classifier/"
	givenPrefix = "given flags/"
)

type modelHeader struct {
	Spec      Spec            `json:"spec"`
	Schema    *dataset.Schema `json:"schema"`
	Columns   []int           `json:"columns"`
	Sizes     []float64       `json:"sizes,omitempty"`
	Shares    []float64       `json:"shares"`
	Priors    []float64       `json:"priors"`
	Reject    float64         `json:"reject,omitempty"`
	Wide      bool            `json:"wide,omitempty"`
	Flags     bool            `json:"flags,omitempty"`
	HoldsRows bool            `json:"holds_rows"`
	Notes     []dataset.Note  `json:"notes,omitempty"`
}

// Save writes the model as versioned JSON that Load reads back to the same bits.
func (m *Model) Save(w io.Writer) error {
	encoder, encodes := m.classifier.(classify.Encoder)
	if method, err := classify.Lookup(m.spec.Classifier); err != nil || !encodes || method.Decode == nil {
		return fmt.Errorf("the classifier %s cannot be saved: it needs an Encode method and a Decode function",
			m.spec.Classifier)
	}
	v := m.view()
	matrices := map[string]*matrix.Dense{
		"centre": rowMatrix(m.centre), "scale": rowMatrix(m.scale), "projection": m.projection, "costs": m.costs,
		"category shares": m.categoryShares(), "means": v.means, "deviations": v.deviations,
		"axes": v.axes, "values": v.values, "loadings": v.loadings, "decoder": v.decoder,
	}
	for name, state := range encoder.Encode() {
		matrices[statePrefix+name] = state
	}
	given, err := m.conditional()
	if err != nil {
		return err
	}
	if given != nil && given.projection != nil {
		matrices["residuals"] = given.projection
		for name, state := range given.classifier.(classify.Encoder).Encode() {
			matrices[givenPrefix+name] = state
		}
	}
	return modelFormat.Write(w, modelHeader{
		Spec: m.spec, Schema: m.schema, Columns: m.columns, Sizes: m.sizes, Shares: m.shares, Priors: m.priors,
		Reject: m.reject, Wide: m.wide, Flags: given != nil, HoldsRows: m.HoldsRows(), Notes: m.notes,
	}, matrices)
}

// Load reads and checks a model that Save wrote, which may be gzipped. Its
// classifier must be registered; its reducer need not be.
func Load(r io.Reader) (*Model, error) {
	var h modelHeader
	matrices, version, err := modelFormat.Read(r, &h)
	if err != nil {
		return nil, err
	}
	method, err := classify.Lookup(h.Spec.Classifier)
	if err != nil {
		return nil, fmt.Errorf("the model has an %w", err)
	}
	if version == 1 && h.Schema != nil {
		h.Schema.UnknownIsMissing = true
		h.HoldsRows = method.HoldsRows || slices.Contains(h.Sizes, 1)
	}
	m, err := h.model()
	if err == nil {
		err = m.restore(matrices)
	}
	if err == nil {
		err = m.restoreClassifiers(method, matrices, h.Flags)
	}
	if err == nil {
		m, err = m.WithRejection(h.Reject)
	}
	if err != nil {
		return nil, fmt.Errorf("the model is damaged: %w", err)
	}
	return m, nil
}

func (h *modelHeader) model() (*Model, error) {
	if h.Schema == nil {
		return nil, errors.New("it has no schema")
	}
	if err := h.Schema.Check(); err != nil {
		return nil, err
	}
	m := &Model{
		spec: h.Spec.Resolved(), schema: h.Schema, width: len(h.Schema.Features()),
		sizes: h.Sizes, shares: h.Shares, wide: h.Wide, holdsRows: h.HoldsRows, notes: h.Notes, columns: h.Columns,
	}
	classes := len(h.Schema.Classes)
	if classes < 2 || h.Sizes != nil && len(h.Sizes) != classes || len(h.Shares) != classes ||
		len(h.Priors) != classes {
		return nil, errors.New("it needs at least two classes, each with a size, a share and a prior")
	}
	if err := errors.Join(checkPriors(m, h.Priors), checkPriors(m, h.Shares)); err != nil {
		return nil, err
	}
	m.setPriors(h.Priors)
	n := len(h.Columns)
	if n == 0 || !slices.IsSorted(h.Columns) || len(slices.Compact(slices.Clone(h.Columns))) < n || h.Columns[0] < 0 ||
		h.Columns[n-1] >= m.width {
		return nil, errors.New("its columns are not increasing positions among its inputs")
	}
	return m, nil
}

// restore takes the model's own matrices, checking their shapes.
func (m *Model) restore(matrices classify.State) (err error) {
	need := func(name string, rows, cols int) *matrix.Dense {
		found, failure := matrices.Matrix(name, rows, cols)
		err = errors.Join(err, failure)
		return found
	}
	n, classes := len(m.columns), len(m.shares)
	centre, scale := need("centre", 1, n), need("scale", 1, n)
	v := &view{means: need("means", classes, n), deviations: need("deviations", 1, n)}
	if p := matrices["projection"]; p != nil {
		m.projection = need("projection", n, max(1, p.Cols()))
	}
	var shares *matrix.Dense
	if matrices["category shares"] != nil {
		shares = need("category shares", 1, m.width)
	}
	if r := matrices["residuals"]; r != nil {
		need("residuals", n, max(1, r.Cols()))
	}
	if matrices["costs"] != nil {
		m.costs = need("costs", classes, classes)
	}
	if axes := matrices["axes"]; axes != nil {
		d := max(1, axes.Rows())
		v.axes, v.values, v.loadings = need("axes", d, n), need("values", 1, d), need("loadings", d, n)
	}
	if matrices["decoder"] != nil {
		v.decoder = need("decoder", 1, n)
	}
	if err != nil {
		return err
	}
	m.centre, m.scale, m.view = centre.Row(0), scale.Row(0), func() *view { return v }
	if shares != nil {
		m.categories = categoriesOf(m.schema, shares.Row(0))
	}
	if slices.Min(m.scale) <= 0 {
		return errors.New("a column's scale is not positive")
	}
	return nil
}

func (m *Model) restoreClassifiers(method classify.Method, matrices map[string]*matrix.Dense, flags bool) (err error) {
	defer catch(&err, "loading", m.spec)
	if method.Decode == nil {
		return fmt.Errorf("the classifier %s has no Decode function", method.Name)
	}
	decode := func(prefix string, dim int) (classify.Classifier, error) {
		state := classify.State{}
		for name, found := range matrices {
			if own, ok := strings.CutPrefix(name, prefix); ok {
				state[own] = found
			}
		}
		return method.Decode(state, len(m.shares), dim)
	}
	m.classifier, err = decode(statePrefix, m.Dim())
	var given *conditional
	if flags {
		given = &conditional{projection: matrices["residuals"]}
	}
	if err == nil && flags && given.dim() > 0 {
		given.classifier, err = decode(givenPrefix, given.dim())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", method.Name, err)
	}
	m.conditional = func() (*conditional, error) { return given, nil }
	return nil
}
