package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
)

// An Evaluation is how a model did on labelled rows. The whole numbers count rows,
// or with counts the cases that they stand for. The other figures honour the weights,
// scaled to average 1.
type Evaluation struct {
	Rows          int64    `json:"rows"` // that had a label and got a class
	Errors        int64    `json:"errors"`
	Error         float64  `json:"error"`
	ErrorLow      float64  `json:"error_low"` // Wilson's 95% interval
	ErrorHigh     float64  `json:"error_high"`
	BalancedError Number   `json:"balanced_error"` // the mean of the classes' error rates, known to the model or not
	LogLoss       Number   `json:"log_loss"`       // with posteriors floored at 1e-15
	BaselineError float64  `json:"baseline_error"` // of always giving the class that is largest in these rows
	Cost          *float64 `json:"cost,omitempty"` // for each row of a known class, if the model has costs
	Posteriors

	Classes   []string      `json:"classes"`
	Confusion [][]float64   `json:"confusion"` // true class by predicted class
	PerClass  []ClassResult `json:"per_class"`

	Unknown    int64 `json:"unknown"` // of the Errors, those whose label the model does not know
	Unlabelled int64 `json:"unlabelled"`
	Unanswered int64 `json:"unanswered"` // those with a label that got no class: the Missing and the Rejected
	Missing    int64 `json:"missing"`
	Rejected   int64 `json:"rejected"`

	Notes []dataset.Note `json:"notes"`
}

// A ClassResult is how well one class was told from the rest.
type ClassResult struct {
	Class     string  `json:"class"`
	Rows      float64 `json:"rows"`
	Precision Number  `json:"precision"`
	Recall    Number  `json:"recall"`
	F1        Number  `json:"f1"`
	// AUC is the area under ROC, whose points are false and true positive rates.
	// Posteriors count as tied if log p, or above ½ log(1-p), agrees to 0.1%.
	// Models of more than 40 classes have neither.
	AUC Number       `json:"auc"`
	ROC [][2]float64 `json:"-"`
}

// Evaluate scores a model on labelled data, in one pass.
func Evaluate(ctx context.Context, m *model.Model, data dataset.Rows) (*Evaluation, error) {
	e := newEvaluator(m.Classes(), m, costsOf(m))
	size := max(1, (1<<18)/len(e.Classes))
	class, logPosteriors := make([]int, size), matrix.New(size, len(e.Classes))
	notes, err := dataset.ScanLabelled(ctx, data, m.Schema(), func(b *dataset.Batch) error {
		for lo := 0; lo < len(b.Class); lo += size {
			count := min(size, len(b.Class)-lo)
			out := model.Results{Class: class[:count], LogPosteriors: logPosteriors.View(0, 0, count, len(e.Classes))}
			if err := m.PredictRows(ctx, out, b.Values.View(lo, 0, count, b.Values.Cols())); err != nil {
				return err
			}
			for i, predicted := range out.Class {
				e.addRow(b, lo+i, predicted, logPosteriors.Row(i))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	e.Notes = notes
	return e.finish()
}

type evaluator struct {
	Evaluation
	errors, logLoss crossval.Mean
	unit            float64 // the first weight, by which all are divided so that their squares stay in range
	squaredWeights  float64
	newLabels       map[string]bool // the labels that the model does not know
	unknown         []float64       // by predicted class
	curves          []*curve
	costs           [][]float64 // may be nil
	tally           *posteriorTally
}

// costsOf returns a model's costs in the order of its classes, or nil.
func costsOf(m *model.Model) (costs [][]float64) {
	byName, classes := m.Costs(), m.Classes()
	for k := range len(byName) {
		costs = append(costs, nil)
		for _, predicted := range classes {
			costs[k] = append(costs[k], byName[classes[k]][predicted])
		}
	}
	return costs
}

// newEvaluator takes the positive class and the threshold from a model.
func newEvaluator(classes []string, m *model.Model, costs [][]float64) *evaluator {
	count := len(classes)
	e := &evaluator{Classes: classes, Confusion: matrix.New(count, count).ToRows(), unknown: make([]float64, count)}
	positive, threshold := m.Threshold()
	place := -1
	if count == 2 {
		place = slices.Index(classes, positive)
	}
	e.costs, e.tally = costs, newPosteriorTally(place, threshold, costs)
	e.newLabels = map[string]bool{}
	for i := 0; i < count && count <= maxCurves; i++ {
		e.curves = append(e.curves, new(curve))
	}
	return e
}

// maxNewLabels bounds the memory for labels that a model does not know.
const maxNewLabels = 10_000

func (e *evaluator) addRow(b *dataset.Batch, row, predicted int, logPosteriors []float64) {
	truth, weight, cases := int(b.Class[row]), b.WeightOf(row), int64(b.CountOf(row))
	switch {
	case truth < 0:
		e.Unlabelled += cases
		return
	case predicted == model.Missing:
		e.Missing += cases
		return
	case predicted == model.Rejected:
		e.Rejected += cases
		return
	case weight == 0:
		return
	}
	e.unit = cmp.Or(e.unit, weight/float64(cases))
	weight /= e.unit
	e.Rows += cases
	e.squaredWeights += weight * weight / float64(cases)
	if truth != predicted {
		e.Errors += cases
	}
	if truth == len(e.Classes) {
		e.Unknown += cases
		if len(e.newLabels) < maxNewLabels {
			e.newLabels[strings.ToLower(b.Label[row])] = true
		}
	}
	e.add(truth, predicted, logPosteriors, weight, 1)
}

// add takes in an answer. In the tally of posteriors, its weight is multiplied by a factor.
func (e *evaluator) add(truth, predicted int, logPosteriors []float64, weight, factor float64) {
	if truth == len(e.Classes) {
		e.unknown[predicted] += weight
		e.logLoss.Add(crossval.Surprise(math.Inf(-1)), weight)
	} else {
		e.Confusion[truth][predicted] += weight
		e.logLoss.Add(crossval.Surprise(logPosteriors[truth]), weight)
	}
	e.errors.AddError(truth, predicted, weight)
	for k, c := range e.curves {
		c.add(logPosteriors, k, k == truth, weight)
	}
	class := e.tally.classFor(logPosteriors)
	e.tally.add(math.Exp(logPosteriors[class]), class == truth, weight*factor)
}

func (e *evaluator) finish() (*Evaluation, error) {
	if e.Rows == 0 {
		return nil, fmt.Errorf("no row could be scored: %d have no label, %d have missing values and %d were rejected",
			e.Unlabelled, e.Missing, e.Rejected)
	}
	e.Error, e.LogLoss = e.errors.Value(), Number(e.logLoss.Value())
	e.ErrorLow, e.ErrorHigh = wilson(e.Error, e.errors.Weight*e.errors.Weight/e.squaredWeights)
	for _, weights := range append([][]float64{e.unknown}, e.Confusion...) {
		matrix.FromSlice(1, len(weights), weights).Scale(float64(e.Rows) / e.errors.Weight)
	}
	e.Unanswered, e.Posteriors, e.BaselineError = e.Missing+e.Rejected, e.tally.result(e.Classes, float64(e.Rows)), 1
	var balanced, cost crossval.Mean
	balanced.Add(1, float64(len(e.newLabels)))
	for k, class := range e.Classes {
		right, actual, predicted := e.Confusion[k][k], 0.0, e.unknown[k]
		for j := range e.Classes {
			actual += e.Confusion[k][j]
			predicted += e.Confusion[j][k]
			if e.costs != nil {
				cost.Add(e.costs[k][j], e.Confusion[k][j])
			}
		}
		e.BaselineError = min(e.BaselineError, max(0, 1-actual/float64(e.Rows)))
		result := ClassResult{Class: class, Rows: actual, AUC: Number(math.NaN()),
			Precision: Number(right / predicted), Recall: Number(right / actual),
			F1: Number(2 * right / (actual + predicted))}
		if e.curves != nil {
			result.ROC, result.AUC = e.curves[k].trace()
		}
		e.PerClass = append(e.PerClass, result)
		if actual > 0 {
			balanced.Add(1-right/actual, 1)
		}
	}
	e.BalancedError = Number(balanced.Value())
	if cost.Weight > 0 {
		e.Cost = new(cost.Value())
	}
	tell := func(kind note.Kind, count int64, format string) {
		if count > 0 {
			e.Notes = append(e.Notes, note.New(kind, format, phrase.Count(count, "row")))
		}
	}
	tell(note.Unknown, e.Unknown, "Counted as errors: %s with a label that the model does not know.")
	tell(note.LeftOut, e.Unlabelled, "Not scored: %s with no label.")
	tell(note.Missing, e.Missing, "Not scored: %s with missing values; Model.WithFill fills those in.")
	tell(note.LeftOut, e.Rejected, "Not scored: %s rejected as far from every class.")
	result := e.Evaluation
	return &result, nil
}

// z95 is how many standard errors a 95% interval reaches to each side.
const z95 = 1.959963984540054

// wilson returns the 95% score interval for a rate observed on that many rows.
func wilson(rate, rows float64) (low, high float64) {
	pull := z95 * z95 / rows
	centre, reach := rate+pull/2, math.Sqrt(pull*rate*(1-rate)+pull*pull/4)
	return max(0, (centre-reach)/(1+pull)), min(1, (centre+reach)/(1+pull))
}
