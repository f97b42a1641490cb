package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/model"
)

// A commandLine runs the study command on a table's files.
type commandLine struct {
	order
	peakBytes int64 // of the last command
}

func (s *commandLine) study(arguments ...string) {
	command := exec.Command(s.Study, arguments...)
	if output, err := command.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %v\n%s", command, err, output))
	}
	s.peakBytes = 1024 * int64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
}

func (s *commandLine) output(name string) string {
	return filepath.Join(s.Scratch, fmt.Sprint(s.Table.Rows, name))
}

func (s *commandLine) fit() {
	s.study("fit", s.Path+s.Table.ending(), "--label", "class", "--classifier", s.Method, "-o",
		s.output("model.json"))
}

func (s *commandLine) predict(ending string) {
	s.study("predict", s.output("model.json"), s.Path+ending, "--proba", "-o", s.output("predictions.csv"))
}

// predictions returns the numbers in the first rows of the last predictions.
func (s *commandLine) predictions() (answer []float64) {
	file := must(os.Open(s.output("predictions.csv")))
	defer file.Close()
	records := csv.NewReader(file)
	must(records.Read())
	for range probes {
		for _, field := range must(records.Read()) {
			answer = append(answer, must(strconv.ParseFloat(field, 64)))
		}
	}
	return answer
}

func (s *commandLine) peak() int64 { return s.peakBytes }

func studyFit(o order) trial {
	s := &commandLine{order: o}
	return trial{s.fit, func() []float64 { s.predict(".probes.csv"); return s.predictions() }, s.peak}
}

func studyPredict(o order) trial {
	s := &commandLine{order: o}
	s.fit()
	return trial{func() { s.predict(s.Table.ending()) }, s.predictions, s.peak}
}

func studyCompare(o order) trial {
	s := &commandLine{order: o}
	run := func() {
		s.study("compare", s.Path+s.Table.ending(), "--label", "class", fmt.Sprint("--simple=", o.Method == "simple"),
			"--save", s.output("model.json"))
	}
	return trial{run, func() []float64 { return nil }, s.peak}
}

// compareTables takes the first split of each table, and answers with the mean test error.
func compareTables(o order) trial {
	const ending = "train.csv.gz"
	s, files := &commandLine{order: o}, must(filepath.Glob(filepath.Join(o.Splits, "*.0."+ending)))
	run := func() {
		for _, file := range files {
			s.study("compare", file, "--label", "class", "--save", s.output(filepath.Base(file)+".json"))
		}
	}
	return trial{run: run, answer: func() []float64 {
		mean := 0.0
		for _, file := range files {
			m := must(model.Load(bytes.NewReader(must(os.ReadFile(s.output(filepath.Base(file) + ".json"))))))
			test := must(dataset.Open(strings.TrimSuffix(file, ending)+"test.csv.gz", dataset.Options{Label: "class"}))
			mean += must(experiment.Evaluate(ctx, m, test)).Error / float64(len(files))
		}
		return []float64{mean}
	}}
}
