package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// A session runs the study command on a table's CSV files.
type session struct {
	order
	peakBytes int64 // of the last command
}

func (s *session) study(arguments ...string) {
	command := exec.Command(s.Study, arguments...)
	if output, err := command.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %v\n%s", command, err, output))
	}
	s.peakBytes = 1024 * int64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
}

func (s *session) output(name string) string {
	return filepath.Join(s.Scratch, fmt.Sprint(s.Table.Rows, name))
}

func (s *session) fit() {
	s.study("fit", s.Path+s.Table.csvEnding(), "--label", "class", "--classifier", s.Method, "-o",
		s.output("model.json"))
}

func (s *session) predict(ending string) {
	s.study("predict", s.output("model.json"), s.Path+ending, "--proba", "-o", s.output("predictions.csv"))
}

// predictions returns the numbers in the first rows of the last predictions.
func (s *session) predictions() (answer []float64) {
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

func (s *session) peak() int64 { return s.peakBytes }

func studyFit(o order) trial {
	s := &session{order: o}
	return trial{s.fit, func() []float64 { s.predict(".probes.csv"); return s.predictions() }, s.peak}
}

func studyPredict(o order) trial {
	s := &session{order: o}
	s.fit()
	return trial{func() { s.predict(s.Table.csvEnding()) }, s.predictions, s.peak}
}
