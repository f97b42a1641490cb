//go:build unix

package cli_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/discern/discern/cmd/study/cli"
	"github.com/discern/discern/internal/testenv"
)

// The test binary doubles as the command, for what only a process can show.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_STUDY") != "" {
		cli.Main()
	}
	os.Exit(m.Run())
}

// endless is a table with no end.
type endless struct{}

func (endless) Read(p []byte) (int, error) {
	const row = "5,3,1,0\n"
	return copy(p, strings.Repeat(row, len(p)/len(row))), nil
}

// predictForever prepares a process that predicts an endless table, after the
// given shell commands. The file "out" holds "old".
func predictForever(t *testing.T, before, flags string) (*exec.Cmd, *strings.Builder) {
	shell := testenv.Program(t, "sh")
	enterSandbox(t)
	succeed(t, "fit", "examples/data/iris.csv", "-o", "model")
	if err := os.WriteFile("out", []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	process := exec.CommandContext(t.Context(), shell, "-c", before+`exec "$0" predict model - `+flags, must(os.Executable()))
	stderr := new(strings.Builder)
	process.Env, process.Stdin, process.Stderr = append(os.Environ(), "RUN_AS_STUDY=1"), endless{}, stderr
	return process, stderr
}

func partialFiles() []string { return must(filepath.Glob(".partial-*")) }

func wantOldOutput(t *testing.T) {
	if got := string(must(os.ReadFile("out"))); got != "old" {
		t.Errorf("the old output became %.40q", got)
	}
}

func TestSignalsLeaveTheOldOutput(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			process, _ := predictForever(t, "", "-o out")
			if err := process.Start(); err != nil {
				t.Fatal(err)
			}
			for tries := 0; len(partialFiles()) == 0 && tries < 10_000; tries++ {
				time.Sleep(time.Millisecond)
			}
			process.Process.Signal(signal)
			process.Wait()
			wantOldOutput(t)
			if status := process.ProcessState.ExitCode(); signal != syscall.SIGKILL && (status != 130 || len(partialFiles()) > 0) {
				t.Errorf("status %d, and left behind: %q", status, partialFiles())
			}
		})
	}
}

func TestFullDiskLeavesTheOldOutput(t *testing.T) {
	process, stderr := predictForever(t, "ulimit -f 16; ", "-o out")
	process.Run()
	wantOldOutput(t)
	if status := process.ProcessState.ExitCode(); status != 1 || !strings.Contains(stderr.String(), "cannot write out") || len(partialFiles()) > 0 {
		t.Errorf("status %d, left behind %q: %s", status, partialFiles(), stderr)
	}
}

func TestClosedPipeIsQuiet(t *testing.T) {
	process, stderr := predictForever(t, "", "")
	stdout := must(process.StdoutPipe())
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	must(io.ReadFull(stdout, make([]byte, 10)))
	stdout.Close()
	if err := process.Wait(); err != nil || stderr.Len() > 0 {
		t.Errorf("%v: %s", err, stderr)
	}
}
