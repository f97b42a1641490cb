package model

import (
	"bufio"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"go/token"
	"io"
	"regexp"
	"strings"
	"text/template"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
)

//go:embed export_go.tmpl export_c.tmpl
var exportTemplates embed.FS

// ExportOptions say what Export writes.
type ExportOptions struct {
	Language string // "go" or "c"
	Name     string // the Go package, or the prefix of the C names; "" means "predictor"
}

// Check reports what is wrong with the options, whatever the model.
func (o ExportOptions) Check() error {
	language := strings.ToLower(o.Language)
	switch _, known := languages[language]; {
	case !known:
		return fmt.Errorf("cannot export to %s; the languages are go and c", phrase.Quote(o.Language))
	case !regexp.MustCompile(`^([A-Za-z]\w*)?$`).MatchString(o.Name):
		return fmt.Errorf("the name %s must start with a letter, and hold only ASCII letters, digits and underscores", phrase.Quote(o.Name))
	case language == "go" && token.IsKeyword(o.Name):
		return fmt.Errorf("the name %s is a keyword in Go", phrase.Quote(o.Name))
	}
	return nil
}

// Export writes one Go or C99 source file that predicts as the model does, with
// its priors, costs, rejection and treatment of missing values. The file needs
// only the math library, and allocates nothing. The classifier must be a
// [classify.Gaussian].
func (m *Model) Export(w io.Writer, o ExportOptions) error {
	if err := o.Check(); err != nil {
		return err
	}
	p, err := m.predictor(cmp.Or(o.Name, "predictor"))
	if err != nil {
		return err
	}
	language := strings.ToLower(o.Language)
	file := "export_" + language + ".tmpl"
	source := template.Must(template.New(file).Funcs(languages[language].functions()).ParseFS(exportTemplates, file))
	buffered := bufio.NewWriter(w)
	if err := source.Execute(buffered, p); err != nil {
		return err
	}
	return buffered.Flush()
}

// A predictor is what the templates are given. A table that is nil is not needed.
type predictor struct {
	Name, Method    string
	Inputs, Classes []string
	Dim             int

	Columns       []int
	Centre, Scale []float64
	FillMissing   bool
	Axes          *matrix.Dense // d×len(Columns)

	Means     *matrix.Dense // K×d
	Offsets   []float64
	Weights   *matrix.Dense // K×d, if the classes share a covariance
	Whiteners *matrix.Dense // one packed into each row
	Diagonal  bool

	LogPriors []float64
	Costs     *matrix.Dense
	Cutoff    float64
}

func (m *Model) predictor(name string) (*predictor, error) {
	gaussian, ok := m.classifier.(classify.Gaussian)
	if !ok {
		return nil, fmt.Errorf("cannot export the classifier %s: only Gaussian ones, such as linear and quadratic, have a closed form", m.spec.Classifier)
	}
	form := gaussian.Form()
	p := &predictor{
		Name: name, Method: fmt.Sprintf("reducer %s, classifier %s", m.spec.Reducer, m.spec.Classifier),
		Inputs: m.Inputs(), Classes: m.schema.Classes, Dim: m.Dim(),
		Columns: m.columns, Centre: m.centre, Scale: m.scale, FillMissing: m.fillMissing,
		Means: form.Means, Offsets: form.Offsets, Diagonal: form.Diagonal(),
		LogPriors: m.logPriors, Costs: m.costs, Cutoff: m.cutoff,
	}
	if m.projection != nil {
		p.Axes = m.projection.Transpose()
	}
	if form.Shared() {
		p.Weights = form.Weights()
	}
	if !form.Shared() || m.cutoff > 0 {
		p.Whiteners = packWhiteners(form)
	}
	for _, table := range []*matrix.Dense{p.Means, rowMatrix(p.Offsets), p.Weights, p.Whiteners} {
		if table != nil && !table.Finite() {
			return nil, errors.New("cannot export the model: its classifier holds numbers that are not finite")
		}
	}
	return p, nil
}

// packWhiteners puts each whitener into one row: its diagonal, or else its
// upper triangle, column by column.
func packWhiteners(form *classify.Form) *matrix.Dense {
	var packed []float64
	for _, u := range form.Whiteners {
		for j := range u.Cols() {
			for i := range min(j+1, u.Rows()) {
				packed = append(packed, u.At(i, j))
			}
		}
	}
	return matrix.FromSlice(len(form.Whiteners), len(packed)/len(form.Whiteners), packed)
}
