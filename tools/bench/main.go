// Bench times Discern and its peers on the same data, turn about, checks that
// their answers agree, and prints the medians as Markdown. It runs on Linux.
//
//	go -C tools run ./bench [-run REGEXP] [-rounds N] [-python PATH]
//
// Each side of each job is a process of its own; see worker.go.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"slices"
)

var (
	pattern    = flag.String("run", "", "time only the jobs whose names match this `regexp`")
	rounds     = flag.Int("rounds", 5, "the most turns that each side takes")
	pythonPath = flag.String("python", cmp.Or(os.Getenv("DISCERN_PYTHON"), "python3"),
		"the peers' Python, also set by DISCERN_PYTHON")
	folder  = flag.String("data", "", "keep the generated tables in this `folder`, for the next run")
	splits  = flag.String("tables", "", "a `folder` of split tables; without it, their jobs are left out")
	alone   = flag.Bool("alone", false, "time Discern alone")
	list    = flag.Bool("list", false, "print the jobs' names, and time nothing")
	profile = flag.String("cpuprofile", "", "write a profile of Discern's turns at the last job to this `file`")
	serving = flag.String("serve", "", "be one side of a job, given as `JSON`; for bench's own use")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *serving != "" {
		serve(*serving)
	} else if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() error {
	wanted, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "discern-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b := &bench{scratch: scratch, tables: cmp.Or(*folder, scratch)}
	var failures []error
	matched := 0
	for _, group := range groups {
		jobs := slices.DeleteFunc(group.jobs, func(j job) bool {
			return !wanted.MatchString(j.String()) || j.Task == allTables && *splits == ""
		})
		if matched += len(jobs); len(jobs) > 0 && !*list {
			fmt.Printf("### %s\n\n| job | peer | its time | ours | ratio | target | notes "+
				"|\n|---|---|--:|--:|--:|--:|---|\n", group.title)
		}
		for _, j := range jobs {
			if *list {
				fmt.Println(j)
			} else if err := b.report(j); err != nil {
				fmt.Printf("| %s | | | | | | **failed** |\n", j)
				failures = append(failures, fmt.Errorf("%s: %w", j, err))
			}
		}
		if len(jobs) > 0 {
			fmt.Println()
		}
	}
	if matched == 0 {
		return errors.New("no job matches -run; -list prints their names")
	}
	for _, setup := range b.setups {
		fmt.Println("-", setup)
	}
	return errors.Join(failures...)
}

// report times a job and prints its row.
func (b *bench) report(j job) error {
	sides, err := b.measure(j)
	if err != nil {
		return err
	}
	ours := sides[0]
	if *alone {
		fmt.Printf("| %s | | | %s | | | %s |\n", j, duration(ours.median()), megabytes(ours.PeakBytes))
		return nil
	}
	theirs := sides[1]
	time := theirs.median()
	theirs.Name = cmp.Or(theirs.Name, "gonum")
	switch j.peer {
	case tenth:
		time, theirs.Name = 10*time, "10 × a tenth of the rows"
	case ownFit:
		theirs.Name = "our `study fit`"
	default:
		if err := agree(ours.Answer, theirs.Answer, tasks[j.Task].tolerance); err != nil {
			return err
		}
	}
	ratio, target, notes := time/ours.median(), "", ""
	if j.target > 0 {
		target = fmt.Sprintf("%.3gx", j.target)
	}
	if ratio < j.target || ours.PeakBytes > memoryTarget && j.Task != "study-compare" {
		notes = "**miss** "
	}
	if ours.PeakBytes > 0 {
		notes += fmt.Sprintf("peak %s against %s", megabytes(ours.PeakBytes), megabytes(theirs.PeakBytes))
	}
	fmt.Printf("| %s | %s | %s | %s | %.2fx | %s | %s |\n",
		j, theirs.Name, duration(time), duration(ours.median()), ratio, target, notes)
	return nil
}

// memoryTarget is the most that the study command should hold, to fit or to predict.
const memoryTarget = 200e6

// agree compares two answers. The tolerance is relative for values past 1.
func agree(ours, theirs []float64, tolerance float64) error {
	if len(ours) == 0 || len(ours) != len(theirs) {
		return fmt.Errorf("our answer has %d values, and the peer's %d", len(ours), len(theirs))
	}
	for i, want := range theirs {
		if !(math.Abs(ours[i]-want) <= tolerance*max(1, math.Abs(want))) {
			return fmt.Errorf("the answers differ at value %d of %d: ours is %v, and the peer's %v",
				i+1, len(ours), ours[i], want)
		}
	}
	return nil
}

func duration(seconds float64) string {
	for _, unit := range []string{"s", "ms", "µs"} {
		if seconds >= 0.9995 {
			return fmt.Sprintf("%.3g %s", seconds, unit)
		}
		seconds *= 1000
	}
	return fmt.Sprintf("%.3g ns", seconds)
}

func megabytes(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("%d MB", bytes/1e6)
}
