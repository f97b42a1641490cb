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
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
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

// shell runs a script in the sandbox, where "study" is the command and "model" a model of iris.csv.
func shell(t *testing.T, script string) string {
	sh := testenv.Program(t, "sh")
	enterSandbox(t)
	const prelude = `study() { "$STUDY" "$@"; }; cp examples/data/iris.csv .; study fit iris.csv -o model 2>/dev/null; `
	process := exec.CommandContext(t.Context(), sh, "-c", prelude+script)
	process.Env = append(os.Environ(), "RUN_AS_STUDY=1", "STUDY="+must(os.Executable()))
	output, _ := process.Output()
	return strings.Join(strings.Fields(string(output)), " ")
}

func TestOutputsLoseNothing(t *testing.T) {
	for script, want := range map[string]string{
		`echo old > log; study predict model iris.csv -o /dev/stdout >> log; head -n 2 log`:                                   "old predicted",
		`echo old > log; study predict model iris.csv -o /dev/fd/3 3>> log; head -n 2 log`:                                    "old predicted",
		`ln -s real link; study compare iris.csv --save real -o link; echo $?`:                                                "2",
		`echo > real; ln real hard; study compare iris.csv --save real -o hard; echo $?`:                                      "2",
		`study compare iris.csv --save out > out; echo $?`:                                                                    "2",
		`study predict model iris.csv >> iris.csv; echo $?; wc -l < iris.csv`:                                                 "2 151",
		`ln -s real link; study predict model iris.csv -o link; test -L link && head -n 1 real`:                               "predicted",
		`echo > real; ln real hard; study predict model iris.csv -o hard; head -n 1 real`:                                     "predicted",
		`mkfifo pipe; head -n 1 pipe & study predict model iris.csv -o pipe; wait; test -p pipe; echo $?`:                     "predicted 0",
		`study compare iris.csv --save - -o t --report r.html | true; head -c 9 r.html`:                                       "<!DOCTYPE",
		`study summarize iris.csv | gzip > m.gz; study fit m.gz -o a; cat m.gz | study fit /dev/stdin -o b; cmp a b; echo $?`: "0",
		`mkfifo pipe; study summarize iris.csv > pipe & study fit pipe -o a; echo $?; wait`:                                   "0",
	} {
		t.Run("", func(t *testing.T) {
			if got := shell(t, script); got != want {
				t.Errorf("%s\nprinted %q; want %q", script, got, want)
			}
		})
	}
}

func TestProtectionAndOwnerAreRespected(t *testing.T) {
	script, want := `echo old > out; chmod 444 out; study predict model iris.csv -o out; echo $?; cat out`, "1 old"
	if os.Geteuid() == 0 { // who may write any file, as the shell would
		script, want = `echo old > out; chown 1234:4321 out; study predict model iris.csv -o out; ls -n out | cut -d ' ' -f 3,4; head -n 1 out`, "1234 4321 predicted"
	}
	if got := shell(t, script); got != want {
		t.Errorf("%s\nprinted %q; want %q", script, got, want)
	}
}
