package experiment_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
)

// frequencies returns a table of two text columns with counts, and the same case by case.
func frequencies(scale int) (counted, expanded string) {
	counted, expanded = "deck,sex,class,n\n", "deck,sex,class\n"
	for i, n := range []int{20, 70, 65, 15, 30, 50, 45, 25} {
		row := fmt.Sprintf("%c,%c,%c", "AB"[i/4], "mf"[i/2%2], "yn"[i%2])
		counted += fmt.Sprint(row, ",", n*scale, "\n")
		expanded += strings.Repeat(row+"\n", n)
	}
	return counted, expanded
}

func text(table string, o dataset.Options) *dataset.Source {
	o.Stdin = strings.NewReader(table)
	return must(dataset.Open("-", o))
}

func TestCountsAreDealtIntoFolds(t *testing.T) {
	// Sex decides, and gets 20 + 15 + 30 + 25 of the 320 cases wrong.
	o := experiment.CompareOptions{Reducers: []string{"none"}, Classifiers: []string{"linear", "knn"}}
	for scale, plans := range map[int][]int{1: {10, experiment.LeaveOneOut}, 1_000_000: {10}} {
		for _, o.Folds = range plans {
			counted, _ := frequencies(scale)
			c := must(experiment.Compare(t.Context(), text(counted, dataset.Options{Count: "n"}), o))
			for _, r := range c.Results {
				near(t, fmt.Sprint(scale, o.Folds, r.Classifier), r.Error, 90.0/320, 1e-9)
			}
			near(t, "cases", float64(c.Rows), 320*float64(scale), 0)
			if binomial := math.Sqrt(90.0 * 230 / 320 / 320 / 320); scale == 1 && math.Abs(c.Best.StandardError/binomial-1) > 0.5 {
				t.Errorf("the standard error is %v; want about %v", c.Best.StandardError, binomial)
			}
		}
	}
}

func TestEvaluationCountsCasesAndIgnoresTheWeightsScale(t *testing.T) {
	counted, expanded := frequencies(1)
	m := must(model.Fit(t.Context(), text(expanded, dataset.Options{}), model.Spec{}))
	evaluate := func(table string, o dataset.Options) *experiment.Evaluation {
		e := must(experiment.Evaluate(t.Context(), m, text(table, o)))
		e.Notes = nil
		return e
	}
	heavy, _ := frequencies(1000)
	for _, pair := range [][2]*experiment.Evaluation{
		{evaluate(expanded, dataset.Options{}), evaluate(counted, dataset.Options{Count: "n"})},
		{evaluate(counted, dataset.Options{Weight: "n"}), evaluate(heavy, dataset.Options{Weight: "n"})},
	} {
		plain := cmp.Transformer("number", func(n experiment.Number) float64 { return float64(n) })
		if diff := cmp.Diff(pair[0], pair[1], plain, cmpopts.EquateApprox(1e-12, 1e-12), cmpopts.EquateNaNs()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAClassThatTheModelLacksCounts(t *testing.T) {
	m := must(model.Fit(t.Context(), text("x,class\n1.5,a\n2.5,a\n8.5,b\n9.5,b\n", dataset.Options{}), model.Spec{}))
	e := must(experiment.Evaluate(t.Context(), m, text("x,class\n2,a\n9,b\n5,c\n6,C\n", dataset.Options{})))
	near(t, "balanced error", e.BalancedError, 1.0/3, 1e-15)
	near(t, "log loss", e.LogLoss, 15*math.Ln10/2, 1e-9)
}
