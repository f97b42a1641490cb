package model

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/model/internal/export"
)

// ExportOptions say what Export writes.
type ExportOptions struct {
	Language string // "go" or "c"
	Name     string // the Go package, or the prefix of the C names; "" means "predictor"
	WithRows bool   // allows a model from which training rows can be read; see [Model.HoldsRows]
}

func (o ExportOptions) resolved() (language, name string) {
	return strings.ToLower(o.Language), cmp.Or(o.Name, "predictor")
}

// Check reports what is wrong with the options, whatever the model.
func (o ExportOptions) Check() error { return export.Check(o.resolved()) }

// Export writes one Go or C99 source file that predicts as the model does, with
// its priors, costs, rejection and treatment of missing values. The file needs
// only the math library, and allocates nothing. The classifier must be a
// [classify.Gaussian], a [classify.Expansion] or a [classify.Voter].
func (m *Model) Export(w io.Writer, o ExportOptions) error {
	if err := o.Check(); err != nil {
		return err
	}
	language, name := o.resolved()
	p, err := m.predictor(name)
	if err != nil {
		return err
	}
	if m.HoldsRows() && !o.WithRows {
		return note.Errorf("training rows can be read from this model, and so from its source; " +
			"give ExportOptions.WithRows to export it all the same")
	}
	return p.Write(w, language)
}

func (m *Model) predictor(name string) (*export.Predictor, error) {
	p := &export.Predictor{
		Name: name, Method: fmt.Sprintf("reducer %s, classifier %s", m.spec.Reducer, m.spec.Classifier),
		Inputs: m.Inputs(), Classes: m.schema.Classes, Gaps: m.gaps,
		Floor: m.floor, CalibratedFor: m.calibratedFor, LogPriors: m.logPriors, Costs: denseOf(m.rule),
		Cutoff: m.cutoff,
	}
	p.SetCategories(m.categories)
	if m.filling != nil {
		p.SetFilling(m.filling())
	}
	for i, l := range m.lines() {
		out := l.exported(p, "")
		if m.members != nil {
			member := m.members[i]
			out.ID = strconv.Itoa(i + 1)
			out.Weight, out.Temperature, out.OwnLogPriors = member.weight, member.temperature, member.logPriors
		}
		if err := out.SetClassifier(l.classifier, m.shares); err != nil {
			return nil, fmt.Errorf("cannot export the classifier %s: %w", l.spec.Classifier, err)
		}
		p.Lines = append(p.Lines, out)
	}
	if m.cutoff == 0 {
		return p, nil
	}
	gaussian, ok := m.measure.classifier.(classify.Gaussian)
	if !ok {
		return nil, fmt.Errorf("cannot export the distances of the classifier %s", m.measure.spec.Classifier)
	}
	p.Far = p.Lines[0]
	if m.measure != m.line {
		p.Far = m.measure.exported(p, "0")
	}
	p.Far.SetDistances(gaussian.Form())
	return p, nil
}

func (l *line) exported(p *export.Predictor, id string) *export.Line {
	out := &export.Line{
		Predictor: p, ID: id, Columns: l.columns, Knots: l.normal.Matrix(), Centre: l.centre, Scale: l.scale,
	}
	out.SetProjection(l.projection)
	return out
}
