// Package deploytest follows docs/deployment.md, in temporary folders, with an
// empty module cache and no network.
package deploytest

import (
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

const (
	root   = "../.."
	module = "github.com/discern/discern"
)

// A site is a user's machine, with a copy of the source.
type site struct {
	*testing.T
	clone string
	env   []string
}

func newSite(t *testing.T) *site {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("builds the command, from a shell")
	}
	for _, program := range []string{"bash", "git", "go"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	t.Parallel()
	home := t.TempDir()
	s := &site{T: t, clone: filepath.Join(home, "discern"), env: os.Environ()}
	cache := strings.TrimSpace(s.shell(home, "go env GOCACHE"))
	s.env = []string{
		"DISCERN=" + s.clone, "HOME=" + home, "GOBIN=" + home + "/bin", "PATH=" + home + "/bin:" + os.Getenv("PATH"),
		"GOCACHE=" + cache, "GOFLAGS=-modcacherw", "GOPROXY=off", "GOTOOLCHAIN=local",
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_NOSYSTEM=1",
	}
	s.shell(home, "go telemetry off") // Or its helper may still be writing when home is removed.
	s.check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path != root && entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Type().IsRegular() && entry.Name() != ".git":
			s.write(filepath.Join(s.clone, strings.TrimPrefix(filepath.ToSlash(path), root)), s.read(path))
		}
		return nil
	}))
	return s
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) read(path string) string {
	text, err := os.ReadFile(path)
	s.check(err)
	return string(text)
}

func (s *site) write(path, text string) {
	s.check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.check(os.WriteFile(path, []byte(text), 0o644))
}

// shell runs a script that must succeed and print each of the wanted texts.
func (s *site) shell(dir, script string, wanted ...string) string {
	s.Helper()
	var complaints strings.Builder
	command := exec.Command("bash", "-euo", "pipefail", "-c", script)
	command.Dir, command.Env, command.Stderr = dir, s.env, &complaints
	output, err := command.Output()
	if err != nil {
		s.Fatalf("%s\n%v\n%s%s", script, err, output, &complaints)
	}
	for _, want := range wanted {
		if !strings.Contains(string(output), want) {
			s.Errorf("%s\ndid not print %q:\n%s", script, want, output)
		}
	}
	return string(output)
}

// blocks returns the code under one of the page's headings.
func (s *site) blocks(heading string, count int) (blocks []string) {
	s.Helper()
	_, section, _ := strings.Cut(s.read(root+"/docs/deployment.md"), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, match := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) != count {
		s.Fatalf("%q has %d blocks of code; want %d", heading, len(blocks), count)
	}
	return blocks
}

func TestVendor(t *testing.T) {
	s := newSite(t)
	app, steps := t.TempDir(), s.blocks("Vendor the library", 2)
	s.shell(app, steps[0])
	for file := range strings.Lines(s.shell(app, "cd vendor; find . -type f ! -name modules.txt")) {
		if !strings.HasPrefix(file, "./"+module+"/") {
			t.Errorf("vendor holds %s", file)
		}
	}
	s.check(os.RemoveAll(s.clone))
	s.shell(app, steps[1], "versicolor <nil>")

	s.write(app+"/flowers/flowers.go", s.blocks("Embed a model in a service", 1)[0])
	s.write(app+"/service/main.go", `package main
import ("fmt"; "example.com/app/flowers")
func main() { fmt.Println(flowers.Species([]string{"5.1", "3.5", "1.4", "0.2"})) }`)
	s.shell(app, "mv iris.model flowers; CGO_ENABLED=0 go run -mod=vendor ./service", "setosa <nil>")
}

func TestInstall(t *testing.T) {
	s := newSite(t)
	s.shell(s.clone, "git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm source")
	s.shell(t.TempDir(), s.blocks("Install from a git URL", 1)[0])
	steps := s.blocks("Copy the binary", 1)[0]
	studies := []string{"Spearman", "study fit"}
	_, inPlace, _ := strings.Cut(strings.ReplaceAll(steps, "./study", "study"), "\n")
	installed := s.shell(s.clone+"/examples/data", inPlace, studies...)
	if copied := s.shell(t.TempDir(), strings.ReplaceAll(steps, "./study", "env -i ./study")); copied != installed {
		t.Errorf("the copied binary printed\n%s\nand the installed one\n%s", copied, installed)
	}

	dir := t.TempDir()
	s.shell(dir, s.blocks("Export a predictor", 1)[0]+"cat wine.go wine.c", "package wine", "func Predict(", "int wine_predict(", "WINE_REJECTED")
	s.shell(dir, s.blocks("Fit from shards", 1)[0]+`study fit "$DISCERN/examples/data/wine.csv" -o whole.model`)
	posteriors := func(model string) []string {
		return strings.Fields(s.shell(dir, "study predict "+model+` "$DISCERN/examples/data/wine.csv" --proba | tail -n +2 | tr , ' '`))
	}
	merged, whole := posteriors("merged.model"), posteriors("whole.model")
	if len(merged) != 178*4 || len(whole) != len(merged) {
		t.Fatalf("got %d and %d fields for 178 rows", len(merged), len(whole))
	}
	for i := range whole {
		got, err := strconv.ParseFloat(merged[i], 64)
		s.check(err)
		if want, _ := strconv.ParseFloat(whole[i], 64); !(math.Abs(got-want) <= 1e-12) {
			t.Errorf("row %d: the shards give %v, and one pass %v", i/4+1, got, want)
		}
	}
}
