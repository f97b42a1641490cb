package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/discern/discern/cmd/study/cli"
)

var root = must(filepath.Abs("../../.."))

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// enterSandbox moves into an empty folder that has the example tables.
func enterSandbox(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS("examples/data", os.DirFS(filepath.Join(root, "examples/data"))); err != nil {
		t.Fatal(err)
	}
}

// An outcome is what a command line did.
type outcome struct {
	status         int
	stdout, stderr string
}

func study(t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := cli.Run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// succeed runs a command line that must work, and returns its output.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	o := study(t, "", args...)
	if o.status != 0 {
		t.Fatalf("study %s: status %d: %s", strings.Join(args, " "), o.status, o.stderr)
	}
	return o.stdout
}

var word = regexp.MustCompile(`'[^']*'|\S+`)

// words splits a line at spaces outside single quotes.
func words(line string) []string {
	found := word.FindAllString(line, -1)
	for i, w := range found {
		found[i] = strings.Trim(w, "'")
	}
	return found
}

// Each file in testdata is a scenario: lines to run, and then input files, each
// under a line "-- name --". The lines are:
//
//	study ARGS [< FILE]     runs a command, which must succeed
//	N study ARGS            runs one that must exit with status N
//	stdout RE, stderr RE    the last command printed a match; after "!", none
//	file NAME RE            the file holds a match
//	same A B                two files are equal
//	absent NAME             there is no such file
func TestScenarios(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*.txt")) {
		text := string(must(os.ReadFile(path)))
		t.Run(filepath.Base(path), func(t *testing.T) {
			enterSandbox(t)
			parts := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n-- ")
			for _, part := range parts[1:] {
				name, content, _ := strings.Cut(part, " --")
				content = strings.TrimPrefix(strings.TrimSuffix(content, "\n")+"\n", "\n")
				if err := os.WriteFile(name, []byte(strings.ReplaceAll(content, "␛", "\x1b")), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			var last outcome
			for number, line := range strings.Split(parts[0], "\n") {
				if line != "" && line[0] != '#' && !step(t, words(line), &last) {
					t.Errorf("line %d: %s\nstatus %d\n%.2000s%s", number+1, line, last.status, last.stdout, last.stderr)
				}
			}
		})
	}
}

func step(t *testing.T, w []string, last *outcome) bool {
	read := func(name string) string { return string(must(os.ReadFile(name))) }
	matches := func(pattern, text string) bool { return regexp.MustCompile("(?m)" + pattern).MatchString(text) }
	switch w[0] {
	case "!":
		return !step(t, w[1:], last)
	case "stdout":
		return matches(w[1], last.stdout)
	case "stderr":
		return matches(w[1], strings.ReplaceAll(last.stderr, "\n", " "))
	case "file":
		return matches(w[2], read(w[1]))
	case "same":
		return read(w[1]) == read(w[2])
	case "absent":
		_, err := os.Stat(w[1])
		return err != nil
	case "study":
		w = append([]string{"0"}, w...)
	}
	status, args, stdin := must(strconv.Atoi(w[0])), w[2:], ""
	if n := len(args); n > 1 && args[n-2] == "<" {
		args, stdin = args[:n-2], read(args[n-1])
	}
	*last = study(t, stdin, args...)
	return last.status == status
}
