// Accuracy measures the test error of the model that "study compare --save" writes, beside a
// random forest, boosting, an SVM and CatBoost on the same splits, and prints it as Markdown.
//
//	go -C tools run ./accuracy [-tables FOLDER] [-data FOLDER] [-run REGEXP] [-alone]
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
	"time"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
)

var (
	splitFolder = flag.String("tables", "", "a `folder` of tables that are already split")
	dataFolder  = flag.String("data", "", "the `folder` of the public tables in tables.go")
	pattern     = flag.String("run", "", "measure only the tables whose \"group/name\" matches this `regexp`")
	splits      = flag.Int("splits", 3, "how many times to split a table that has no test file")
	alone       = flag.Bool("alone", false, "leave out the peers")
	cache       = flag.String("cache", "", "keep the peers' figures in this `folder`, for the next run")
	python      = flag.String("python", cmp.Or(os.Getenv("DISCERN_PYTHON"), "python3"),
		"the peer's Python, also set by DISCERN_PYTHON")
	rscript = flag.String("rscript", cmp.Or(os.Getenv("DISCERN_RSCRIPT"), "Rscript"),
		"an R with MASS and mlbench, also set by DISCERN_RSCRIPT")
)

// A figure is how one side did on a test file. The SVM has no log loss.
type figure struct{ Error, Loss, Seconds float64 }

// figures are those of Discern, the forest, boosting, the SVM and CatBoost.
type figures [5]figure

func (f *figures) add(other figures, share float64) {
	for i, side := range other {
		f[i].Error += side.Error * share
		f[i].Loss += side.Loss * share
		f[i].Seconds += side.Seconds * share
	}
}

func (f figures) String() string {
	var cells []string
	for _, side := range f {
		cells = append(cells, fmt.Sprintf("%.2f", 100*side.Error))
	}
	for _, i := range []int{0, 1, 4} {
		cells = append(cells, fmt.Sprintf("%.3f", f[i].Loss))
	}
	return fmt.Sprintf("%s | %.1f | %.1f", strings.Join(cells, " | "), f[0].Seconds, f[4].Seconds)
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
	if *splitFolder != "" {
		err = report(ctx, "Development tables", choose("development", alreadySplit(*splitFolder)), "", scratch)
	}
	if err == nil && *dataFolder != "" {
		err = report(ctx, "More development tables", choose("public", public), *dataFolder, scratch)
	}
	unseen := choose("held-out", heldOut())
	if err != nil || len(unseen) == 0 {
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
	fmt.Printf("### %s\n\n| table | Discern | forest | boosting | SVM | CatBoost | "+
		"log loss: Discern | forest | CatBoost | seconds: Discern | CatBoost |\n|---%s|\n", title,
		strings.Repeat("|--:", 10))
	var mean figures
	for _, t := range tables {
		pairs, err := t.splits(ctx, folder, scratch)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		var own figures
		for _, pair := range pairs {
			one, err := measure(ctx, pair)
			if err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			own.add(one, 1/float64(len(pairs)))
		}
		mean.add(own, 1/float64(len(tables)))
		fmt.Printf("| %s | %v |\n", t.name, own)
	}
	fmt.Printf("| **mean of %d** | %v |\n\n", len(tables), mean)
	return nil
}

func measure(ctx context.Context, pair split) (f figures, err error) {
	training, errTraining := dataset.Open(pair.training, dataset.Options{Label: "class"})
	test, errTest := dataset.Open(pair.test, dataset.Options{Label: "class"})
	if err := errors.Join(errTraining, errTest); err != nil {
		return f, err
	}
	start := time.Now()
	comparison, err := experiment.Compare(ctx, training, experiment.CompareOptions{})
	if err != nil {
		return f, err
	}
	seconds := time.Since(start).Seconds()
	e, err := experiment.Evaluate(ctx, comparison.Model, test)
	if err != nil {
		return f, err
	}
	wrong := e.Errors + e.Unanswered
	f[0] = figure{float64(wrong) / float64(e.Rows+e.Unanswered), float64(e.LogLoss), seconds}
	if *alone {
		return f, nil
	}
	printed, err := peerFigures(pair)
	if err != nil {
		return f, err
	}
	err = json.Unmarshal(printed, (*[4]figure)(f[1:]))
	return f, err
}

func peerFigures(pair split) ([]byte, error) {
	kept := filepath.Join(*cache, filepath.Base(pair.training)+".json")
	if printed, err := os.ReadFile(kept); err == nil && *cache != "" {
		return printed, nil
	}
	printed, err := output(*python, "accuracy/peer.py", "score", pair.training, pair.test)
	if err != nil || *cache == "" {
		return printed, err
	}
	return printed, os.WriteFile(kept, printed, 0o644)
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
