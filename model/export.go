package model

import (
	"cmp"
	"fmt"
	"io"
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
// [classify.Gaussian] or a [classify.Voter].
func (m *Model) Export(w io.Writer, o ExportOptions) error {
	if err := o.Check(); err != nil {
		return err
	}
	language, name := o.resolved()
	p := &export.Predictor{
		Name: name, Method: fmt.Sprintf("reducer %s, classifier %s", m.spec.Reducer, m.spec.Classifier),
		Inputs: m.Inputs(), Classes: m.schema.Classes,
		Columns: m.columns, Centre: m.centre, Scale: m.scale, FillMissing: m.fillMissing,
		LogPriors: m.logPriors, Costs: m.costs, Cutoff: m.cutoff,
	}
	p.SetCategories(m.categories)
	if m.cutoff > 0 && m.given != nil {
		p.SetFar(m.given.classifier.(classify.Gaussian).Form(), m.given.projection)
	}
	if err := p.SetClassifier(m.classifier, m.projection, m.shares); err != nil {
		return fmt.Errorf("cannot export the classifier %s: %w", m.spec.Classifier, err)
	}
	if m.HoldsRows() && !o.WithRows {
		return note.Errorf("training rows can be read from this model, and so from its source; " +
			"give ExportOptions.WithRows to export it all the same")
	}
	return p.Write(w, language)
}
