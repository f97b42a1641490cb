package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/classify/classifytest"
	"github.com/discern/discern/cmd/study/cli"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
)

func init() { classify.Register(method) }

func TestKeepsThePromises(t *testing.T) {
	if err := classifytest.TestMethod(t.Context(), method); err != nil {
		t.Fatal(err)
	}
}

// The wanted value is from scikit-learn's LogisticRegression, on the last 130
// rows of iris with each column scaled by its deviation within classes.
func TestAgreesWithScikitLearn(t *testing.T) {
	data, err := dataset.Open("../data/iris.csv", dataset.Options{Skip: 21})
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Fit(t.Context(), data, model.Spec{Classifier: "logistic"})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := m.Posteriors([]float64{5.9, 3.2, 4.8, 1.8}); err != nil || math.Abs(got[1]-0.418358666) > 1e-3 {
		t.Errorf("posteriors %v, %v; want 0.4184 for versicolor", got, err)
	}
}

func TestGetsEveryCommand(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "iris.model")
	for _, c := range [][2]string{
		{"list", "logistic"},
		{"paper --classifiers logistic --sizes 3,4 --samples 200 --replicates 2 --format json", "ld_logistic"},
		{"compare ../data/iris.csv --classifiers logistic --reducers ld --dims 2 --folds 3 --save MODEL", "logistic"},
		{"compare ../data/iris.csv --classifiers logistic --reducers none --folds 3", "logistic:penalty=10"},
		{"predict MODEL ../data/iris.csv", "predicted\nsetosa\n"},
		{"evaluate MODEL ../data/iris.csv", "of 150"},
	} {
		args := strings.Fields(c[0])
		for i, arg := range args {
			args[i] = strings.Replace(arg, "MODEL", saved, 1)
		}
		var out, notes strings.Builder
		if status := cli.Run(t.Context(), args, os.Stdin, &out, &notes); status != 0 || !strings.Contains(out.String(), c[1]) {
			t.Errorf("%s: status %d, and no %q in:\n%s%s", c[0], status, c[1], &out, &notes)
		}
	}
}
