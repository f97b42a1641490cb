// Accuracy measures the test error of the model that "study compare --save"
// writes, against scikit-learn's on the same splits, and prints it as Markdown.
//
//	go -C tools run ./accuracy [-data FOLDER] [-run REGEXP] [-python PATH] [-rscript PATH]
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
)

var (
	folder  = flag.String("data", "", "the `folder` of public tables; without it, only the held-out ones are measured")
	pattern = flag.String("run", "", "measure only the tables whose \"group/name\" matches this `regexp`")
	splits  = flag.Int("splits", 5, "how many times to split a table that has no test file")
	python  = flag.String("python", cmp.Or(os.Getenv("DISCERN_PYTHON"), "python3"),
		"the peer's Python, also set by DISCERN_PYTHON")
	rscript = flag.String("rscript", cmp.Or(os.Getenv("DISCERN_RSCRIPT"), "Rscript"),
		"an R with MASS and mlbench, also set by DISCERN_RSCRIPT")
)

// errorRates are the test errors of our recommendation and of our candidate with
// the lowest cross-validated error, and of scikit-learn's grid search and its default LDA.
type errorRates [4]float64

func (e *errorRates) add(other errorRates, share float64) {
	for i, rate := range other {
		e[i] += rate * share
	}
}

func (e errorRates) String() string {
	return fmt.Sprintf("%.2f%% | %.2f%% | %.2f%% | %.2f%%", 100*e[0], 100*e[1], 100*e[2], 100*e[3])
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("accuracy: ", err)
	}
}

func run(ctx context.Context) error {
	wanted, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	if *splits < 1 {
		return errors.New("-splits must be at least 1")
	}
	scratch, err := os.MkdirTemp("", "discern-accuracy")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	choose := func(group string, tables []table) []table {
		return slices.DeleteFunc(tables, func(t table) bool { return !wanted.MatchString(group + "/" + t.name) })
	}
	known, unseen := choose("public", public), choose("held-out", heldOut())
	if *folder == "" {
		known = nil
	}
	if len(known)+len(unseen) == 0 {
		return errors.New("no table matches -run; the public ones also need -data")
	}
	if err := report(ctx, "Public tables, on which Discern was developed", known, *folder, scratch); err != nil ||
		len(unseen) == 0 {
		return err
	}
	if _, err := output(*rscript, "accuracy/heldout.R", scratch); err != nil {
		return err
	}
	if _, err := output(*python, "accuracy/peer.py", "digits", filepath.Join(scratch, "digits.csv")); err != nil {
		return err
	}
	return report(ctx, "Held-out tables", unseen, scratch, scratch)
}

func report(ctx context.Context, title string, tables []table, folder, scratch string) error {
	if len(tables) == 0 {
		return nil
	}
	fmt.Printf("### %s\n\n| table | training size | recommended | lowest in the folds | grid search | default "+
		"LDA |\n|---|---|--:|--:|--:|--:|\n", title)
	var mean errorRates
	for _, t := range tables {
		pairs, err := t.splits(ctx, folder)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		var rates errorRates
		for _, pair := range pairs {
			one, err := measure(ctx, pair, scratch)
			if err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			rates.add(one, 1/float64(len(pairs)))
		}
		mean.add(rates, 1/float64(len(tables)))
		training := pairs[0].training
		fmt.Printf("| %s | %d×%d | %v |\n", t.name, len(training.rows), len(training.rows[0]), rates)
	}
	fmt.Printf("| **mean of %d** | | %v |\n\n", len(tables), mean)
	return nil
}

func measure(ctx context.Context, pair split, scratch string) (rates errorRates, err error) {
	training, err1 := pair.training.source()
	test, err2 := pair.test.source()
	if err := errors.Join(err1, err2); err != nil {
		return rates, err
	}
	comparison, err := experiment.Compare(ctx, training, experiment.CompareOptions{})
	if err != nil {
		return rates, err
	}
	lowest, err := model.Fit(ctx, training, comparison.Results[0].Spec)
	if err != nil {
		return rates, err
	}
	for i, m := range []*model.Model{comparison.Model, lowest} {
		evaluation, err := experiment.Evaluate(ctx, m, test)
		if err != nil {
			return rates, err
		}
		rates[i] = evaluation.Error
	}
	trainingPath, testPath := filepath.Join(scratch, "training.txt"), filepath.Join(scratch, "test.txt")
	if err := errors.Join(pair.training.write(trainingPath), pair.test.write(testPath)); err != nil {
		return rates, err
	}
	printed, err := output(*python, "accuracy/peer.py", "score", trainingPath, testPath)
	if err != nil {
		return rates, err
	}
	err = json.Unmarshal(printed, (*[2]float64)(rates[2:]))
	return rates, err
}

func output(program string, arguments ...string) ([]byte, error) {
	var complaints strings.Builder
	command := exec.Command(program, arguments...)
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%v: %w\n%s", command, err, &complaints)
	}
	return printed, nil
}
