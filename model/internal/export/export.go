// Package export writes a fitted model as Go or C source code.
package export

import (
	"bufio"
	"embed"
	"errors"
	"fmt"
	"go/token"
	"io"
	"regexp"
	"text/template"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

//go:embed *.tmpl
var templates embed.FS

// Check refuses a language, or a name for the package or prefix, that cannot be written.
func Check(language, name string) error {
	switch _, known := languages[language]; {
	case !known:
		return fmt.Errorf("cannot export to %s; the languages are go and c", phrase.Quote(language))
	case !regexp.MustCompile(`^[A-Za-z]\w*$`).MatchString(name):
		return fmt.Errorf("the name %s must start with a letter, and hold only ASCII letters, digits and underscores",
			phrase.Quote(name))
	case language == "go" && token.IsKeyword(name):
		return fmt.Errorf("the name %s is a keyword in Go", phrase.Quote(name))
	}
	return nil
}

// A Predictor is what the templates are given. A table that is nil is not needed.
type Predictor struct {
	Name, Method    string
	Inputs, Classes []string

	Columns       []int
	Centre, Scale []float64
	FillMissing   bool

	LogPriors []float64
	Costs     *matrix.Dense
	Cutoff    float64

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
}

// A space is a projection of the scaled row, with Gaussian classes in it.
type space struct {
	*Predictor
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

// Write writes the source in a language that has passed Check.
func (p *Predictor) Write(w io.Writer, language string) error {
	file := "export_" + language + ".tmpl"
	source := template.Must(template.New(file).Funcs(languages[language].functions()).ParseFS(templates, file))
	buffered := bufio.NewWriter(w)
	if err := source.Execute(buffered, p); err != nil {
		return err
	}
	return buffered.Flush()
}

// SetCategories records the text columns.
func (p *Predictor) SetCategories(categories []stats.Category) {
	p.Texts = len(categories)
	p.TextOf = make([]int, len(p.Inputs))
	p.Shares = make([]float64, len(p.Inputs))
	for text, c := range categories {
		for i, j := range c.Indicators {
			p.TextOf[j], p.Shares[j] = text+1, c.Shares[i]
		}
	}
}

// SetClassifier records a classifier of classes with these shares. It works on the
// scaled columns times the projection, which may be nil.
func (p *Predictor) SetClassifier(classifier classify.Classifier, projection *matrix.Dense, shares []float64) error {
	p.Space = p.newSpace(projection)
	switch classifier := classifier.(type) {
	case classify.Gaussian:
		return p.setForm(classifier.Form())
	case classify.Voter:
		rows, neighbours := classifier.Votes()
		p.Voters = &voters{Neighbours: neighbours, Rows: rows.Values, Weights: rows.Weight, Shares: shares}
		for _, k := range rows.Class {
			p.Voters.Classes = append(p.Voters.Classes, int(k))
		}
		return nil
	}
	return errors.New("it is neither a Gaussian one, such as linear, nor knn")
}

// SetFar records where rejection measures distances, if not in the classifier's own space.
func (p *Predictor) SetFar(form *classify.Form, projection *matrix.Dense) {
	p.Far = p.newSpace(projection)
	p.Far.GivenFlags = true
	p.Far.setDistances(form)
}

func (p *Predictor) newSpace(projection *matrix.Dense) *space {
	if projection == nil {
		return &space{Predictor: p, Dim: len(p.Columns)}
	}
	return &space{Predictor: p, Dim: projection.Cols(), Axes: projection.Transpose()}
}

func (p *Predictor) setForm(form *classify.Form) error {
	p.Space.Means, p.Offsets = form.Means, form.Offsets
	if p.Cutoff > 0 && p.Far == nil {
		p.Far = p.Space
	}
	if form.Shared() {
		p.Weights = form.Weights()
	}
	if !form.Shared() || p.Far == p.Space {
		p.Space.setDistances(form)
	}
	offsets := matrix.FromSlice(1, len(p.Offsets), p.Offsets)
	for _, table := range []*matrix.Dense{form.Means, offsets, p.Weights, p.Space.Whiteners} {
		if table != nil && !table.Finite() {
			return errors.New("it holds numbers that are not finite")
		}
	}
	return nil
}

// setDistances packs each whitener into one row: its diagonal, or else its upper
// triangle, column by column.
func (s *space) setDistances(form *classify.Form) {
	var packed []float64
	for _, u := range form.Whiteners {
		for j := range u.Cols() {
			for i := range min(j+1, u.Rows()) {
				packed = append(packed, u.At(i, j))
			}
		}
	}
	s.Means, s.Diagonal = form.Means, form.Diagonal()
	s.Whiteners = matrix.FromSlice(len(form.Whiteners), len(packed)/len(form.Whiteners), packed)
}
