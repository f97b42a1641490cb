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
	WithRows bool   // allows a model from which training rows can be read; see [Model.HoldsRows]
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
// [classify.Gaussian] or a [classify.Voter].
func (m *Model) Export(w io.Writer, o ExportOptions) error {
	if err := o.Check(); err != nil {
		return err
	}
	p, err := m.predictor(cmp.Or(o.Name, "predictor"))
	if err == nil && m.HoldsRows() && !o.WithRows {
		err = errors.New("training rows can be read from this model, and so from its source; give --with-rows to export it all the same")
	}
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

	Columns       []int
	Centre, Scale []float64
	FillMissing   bool

	// For each input, the number from 1 of its text column, or 0 for a number or a
	// rare category; and its share there.
	Texts  int
	TextOf []int
	Shares []float64

	Space *space // the classifier's
	Far   *space // where distances are measured for rejection; it may be the same

	Offsets []float64
	Weights *matrix.Dense // K×d, if the classes share a covariance
	Voters  *voters

	LogPriors []float64
	Costs     *matrix.Dense
	Cutoff    float64
}

// A space is a projection of the scaled row, with Gaussian classes in it.
type space struct {
	*predictor
	GivenFlags bool
	Dim        int
	Axes       *matrix.Dense // d×len(Columns)
	Means      *matrix.Dense // K×d
	Whiteners  *matrix.Dense // one packed into each row
	Diagonal   bool
}

// voters are the training rows of a nearest-neighbour classifier.
type voters struct {
	Neighbours      int
	Rows            *matrix.Dense
	Classes         []int
	Weights, Shares []float64
}

func (m *Model) predictor(name string) (*predictor, error) {
	p := &predictor{
		Name: name, Method: fmt.Sprintf("reducer %s, classifier %s", m.spec.Reducer, m.spec.Classifier),
		Inputs: m.Inputs(), Classes: m.schema.Classes,
		Columns: m.columns, Centre: m.centre, Scale: m.scale, FillMissing: m.fillMissing,
		LogPriors: m.logPriors, Costs: m.costs, Cutoff: m.cutoff,
	}
	p.addCategories(m)
	p.Space = p.newSpace(m.projection)
	switch classifier := m.classifier.(type) {
	case classify.Gaussian:
		if err := p.addForm(classifier.Form(), m.given); err != nil {
			return nil, err
		}
	case classify.Voter:
		p.addVoters(classifier, m.shares)
	default:
		return nil, fmt.Errorf("cannot export the classifier %s: it is neither a Gaussian one, such as linear, nor knn", m.spec.Classifier)
	}
	return p, nil
}

func (p *predictor) addCategories(m *Model) {
	if p.Texts = len(m.categories); p.Texts == 0 {
		return
	}
	p.TextOf, p.Shares = make([]int, m.width), m.categoryShares().Row(0)
	for text, c := range m.categories {
		for _, j := range c.Indicators {
			p.TextOf[j] = text + 1
		}
	}
}

func (p *predictor) newSpace(projection *matrix.Dense) *space {
	if projection == nil {
		return &space{predictor: p, Dim: len(p.Columns)}
	}
	return &space{predictor: p, Dim: projection.Cols(), Axes: projection.Transpose()}
}

func (p *predictor) addForm(form *classify.Form, given *conditional) error {
	p.Space.Means, p.Offsets = form.Means, form.Offsets
	if form.Shared() {
		p.Weights = form.Weights()
	} else {
		p.Space.addDistances(form)
	}
	switch {
	case p.Cutoff == 0:
	case given == nil:
		p.Far = p.Space
		p.Far.addDistances(form)
	default:
		p.Far = p.newSpace(given.projection)
		p.Far.GivenFlags = true
		p.Far.addDistances(given.classifier.(classify.Gaussian).Form())
	}
	for _, table := range []*matrix.Dense{form.Means, rowMatrix(p.Offsets), p.Weights, p.Space.Whiteners} {
		if table != nil && !table.Finite() {
			return errors.New("cannot export the model: its classifier holds numbers that are not finite")
		}
	}
	return nil
}

func (s *space) addDistances(form *classify.Form) {
	s.Means, s.Whiteners, s.Diagonal = form.Means, packWhiteners(form), form.Diagonal()
}

func (p *predictor) addVoters(voter classify.Voter, shares []float64) {
	rows, neighbours := voter.Votes()
	p.Voters = &voters{Neighbours: neighbours, Rows: rows.Values, Weights: rows.Weight, Shares: shares}
	for _, k := range rows.Class {
		p.Voters.Classes = append(p.Voters.Classes, int(k))
	}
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
