package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/discern/discern/internal/kernel"
)

// An order is a worker's one argument. The worker prepares, and replies. Then
// for each line on its standard input it takes a turn, lets its threads go
// idle, and replies again. peer.py does the same for the Python peers.
type order struct {
	work
	Path    string // of the table's files, without their endings
	Scratch string // a folder to write in
	Study   string // the study command, if the task needs it
	Splits  string // the folder of tables that are already split, if the task needs it
	Profile string
}

// A reply is one line of JSON. A field that is left out keeps its last value.
type reply struct {
	Name      string    `json:",omitempty"` // of what was timed
	Setup     string    `json:",omitempty"`
	Seconds   float64   `json:",omitempty"` // for one call
	PeakBytes int64     `json:",omitempty"` // for a whole process
	Answer    []float64 `json:",omitempty"`
}

// turnLength is how long a quick call is repeated for.
const turnLength = 100 * time.Millisecond

// A trial is a task that is ready to be timed.
type trial struct {
	run    func()
	answer func() []float64 // of the last run
	peak   func() int64     // nil unless run starts a process
}

// timed returns the trial of a call whose result gives the answer.
func timed[R any](run func() R, answer func(R) []float64) trial {
	var result R
	return trial{run: func() { result = run() }, answer: func() []float64 { return answer(result) }}
}

func serve(argument string) {
	var o order
	check(json.Unmarshal([]byte(argument), &o))
	t := tasks[o.Task].prepare(o)
	if o.Profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(o.Profile))))
		defer pprof.StopCPUProfile()
	}
	send := func(r reply) {
		runtime.GC()
		time.Sleep(20 * time.Millisecond)
		check(json.NewEncoder(os.Stdout).Encode(r))
	}
	setup := fmt.Sprintf("Discern on %s, %d cores, %s kernels", runtime.Version(), runtime.GOMAXPROCS(0), kernel.Name())
	send(reply{Setup: setup})
	for requests, first := bufio.NewScanner(os.Stdin), true; requests.Scan(); first = false {
		r := reply{Seconds: turn(t.run)}
		if t.peak != nil {
			r.PeakBytes = t.peak()
		}
		if first {
			r.Answer = t.answer()
		}
		send(r)
	}
}

// turn returns the mean time of a call.
func turn(run func()) float64 {
	calls, start := 0, time.Now()
	for time.Since(start) < turnLength {
		for range 1 + calls/4 {
			run()
			calls++
		}
	}
	return time.Since(start).Seconds() / float64(calls)
}

// check ends a worker that cannot do its task. The job is then reported failed.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[V any](value V, err error) V {
	check(err)
	return value
}
