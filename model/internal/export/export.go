// Package export writes a fitted model as Go or C source code.
package export

import (
	"bufio"
	"embed"
	"fmt"
	"go/token"
	"io"
	"regexp"
	"slices"
	"text/template"

	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/prepare"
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

	// For each input, the number from 1 of its text column, or 0 for a number or a
	// rare category; and its share there.
	Texts  int
	TextOf []int
	Shares []float64

	Filling *filling
	Gaps    []int // the inputs whose indicators follow them all

	Lines []*Line
	// If Floor is not 0, the lines are calibrated, and the mean of their posteriors holds
	// under the priors whose logarithms are CalibratedFor.
	Floor         float64
	CalibratedFor []float64

	LogPriors []float64
	Costs     *matrix.Dense
	Cutoff    float64
	Far       *Line // where distances are measured for rejection; it may be one of the Lines
}

// A filling is a [prepare.Filling] with an entry for every input.
type filling struct {
	Fills             []int // 1 for an input that is filled, and otherwise 0
	Means, Deviations []float64
	Factors           *matrix.Dense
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

// SetFilling records how missing numbers are filled in.
func (p *Predictor) SetFilling(f *prepare.Filling) {
	n := len(p.Inputs)
	p.Filling = &filling{Fills: make([]int, n), Means: make([]float64, n), Deviations: make([]float64, n)}
	if f.Factors != nil {
		p.Filling.Factors = matrix.New(n, f.Factors.Cols())
	}
	for j, input := range f.Columns {
		p.Filling.Fills[input], p.Filling.Means[input], p.Filling.Deviations[input] = 1, f.Means[j], f.Deviations[j]
		if f.Factors != nil {
			copy(p.Filling.Factors.Row(input), f.Factors.Row(j))
		}
	}
}

// AllLines returns the Lines, and Far if it is another.
func (p *Predictor) AllLines() []*Line {
	if p.Far == nil || slices.Contains(p.Lines, p.Far) {
		return p.Lines
	}
	return append(slices.Clip(p.Lines), p.Far)
}

// HasKnots reports whether some line takes normal scores.
func (p *Predictor) HasKnots() bool {
	return slices.ContainsFunc(p.Lines, func(l *Line) bool { return l.Knots != nil })
}

// HasKernel reports whether some line's classifier is a kernel.
func (p *Predictor) HasKernel() bool {
	return slices.ContainsFunc(p.Lines, func(l *Line) bool { return l.Kernel != nil })
}

// Stack returns how many numbers a prediction puts on the stack, at most.
func (p *Predictor) Stack() int {
	most := 0
	if p.Filling != nil && p.Filling.Factors != nil {
		most = p.Filling.Factors.Cols() * p.Filling.Factors.Cols()
	}
	for _, l := range p.AllLines() {
		most += 2*l.Dim + 2*len(p.Classes)
	}
	return most + p.Texts + len(p.Classes) + 80
}
