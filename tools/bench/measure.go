package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A side that has taken slowTurns turns and slowSeconds takes no more.
const (
	slowTurns   = 3
	slowSeconds = 4
)

// A bench holds what the jobs of one run share.
type bench struct {
	scratch, tables string   // folders
	setups          []string // the versions and kernels that the sides reported
}

// A side is a running worker, with its latest reply.
type side struct {
	reply
	times    []float64
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

// measure lets our side and the peer's take turns.
func (b *bench) measure(j job) ([]*side, error) {
	commands, err := b.commands(j)
	if err != nil {
		return nil, err
	}
	var sides []*side
	for _, command := range commands {
		s, err := start(command)
		if err != nil {
			return nil, err
		}
		defer s.stop()
		if err := s.read(); err != nil {
			return nil, err
		}
		if sides = append(sides, s); !slices.Contains(b.setups, s.Setup) {
			b.setups = append(b.setups, s.Setup)
		}
	}
	for turn := range max(1, *rounds) {
		for _, s := range sides {
			if turn > 0 && j.Task == allTables || turn >= slowTurns && float64(turn)*s.median() > slowSeconds {
				continue
			}
			fmt.Fprintln(s.requests) // If the worker has died, read says so.
			if err := s.read(); err != nil {
				return nil, err
			}
			s.times = append(s.times, s.Seconds)
		}
	}
	return sides, nil
}

// commands returns the workers for a job, ours first.
func (b *bench) commands(j job) (commands []*exec.Cmd, err error) {
	self, err := os.Executable()
	if j.peer == noasm {
		self, err = b.build("./bench", "purego,noasm")
	}
	ours := order{work: j.work, Scratch: b.scratch, Splits: *splits, Profile: *profile}
	if err == nil && strings.HasPrefix(j.Task, "study-") {
		ours.Study, err = b.build("github.com/discern/discern/cmd/study", "")
	}
	if err != nil {
		return nil, err
	}
	add := func(o order, program, argument string, settings ...string) {
		if err != nil || *alone && len(commands) > 0 {
			return
		}
		if o.Table != (table{}) {
			o.Path, err = o.Table.generate(b.tables)
		}
		command := exec.Command(program, argument, string(must(json.Marshal(o))))
		command.Env = slices.Concat(timingEnvironment(), settings, []string{"PYTHONDONTWRITEBYTECODE=1"})
		commands = append(commands, command)
	}
	var ourSettings, theirSettings []string
	if j.peer == haswell {
		// Those kernels can crash when OpenBLAS sizes their blocks for a larger cache.
		ourSettings = []string{"DISCERN_KERNELS=avx2"}
		theirSettings = []string{"OPENBLAS_CORETYPE=Haswell", "OPENBLAS_L2_SIZE=512"}
	}
	add(ours, self, "-serve", ourSettings...)
	theirs := ours
	theirs.Profile = ""
	switch j.peer {
	case python, haswell:
		add(theirs, *pythonPath, "bench/peer.py", theirSettings...)
	case gonum, noasm:
		theirs.Task = "gonum " + j.Task
		add(theirs, self, "-serve")
	case ownFit:
		theirs.Task, theirs.Method = "study-fit", "linear"
		add(theirs, self, "-serve")
	case tenth:
		theirs.Table.Rows /= 10
		add(theirs, self, "-serve")
	}
	return commands, err
}

// timingEnvironment leaves out the settings that would hold OpenBLAS to older
// kernels than the processor allows.
func timingEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == "OPENBLAS_CORETYPE" || name == "OPENBLAS_L2_SIZE"
	})
}

// build returns the path of a package's program, which it builds once a run.
func (b *bench) build(pkg, tags string) (string, error) {
	path := filepath.Join(b.scratch, filepath.Base(pkg))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if output, err := exec.Command("go", "build", "-tags", tags, "-o", path, pkg).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
	}
	return path, nil
}

func start(process *exec.Cmd) (*side, error) {
	process.Stderr = os.Stderr
	s := &side{process: process, requests: must(process.StdinPipe()),
		replies: json.NewDecoder(must(process.StdoutPipe()))}
	return s, process.Start()
}

func (s *side) read() error {
	if err := s.replies.Decode(&s.reply); err != nil {
		return fmt.Errorf("%s gave no reply: %w", s.process.Path, cmp.Or(s.stop(), err))
	}
	return nil
}

func (s *side) stop() error {
	s.requests.Close()
	return s.process.Wait()
}

func (s *side) median() float64 {
	sorted := slices.Sorted(slices.Values(s.times))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
