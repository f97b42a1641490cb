//go:build !purego

package kernel

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/discern/discern/internal/testenv"
)

// go vet checks assembly against its Go declarations but does not follow
// #include. So vet a copy of the package with the headers written out.
func TestHeadersPassVet(t *testing.T) {
	tool, dir := testenv.Program(t, "go"), t.TempDir()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.CopyFS(dir, os.DirFS(".")))
	must(os.Remove(filepath.Join(dir, "headers_amd64_test.go")))
	must(os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module kernel\ngo 1.27\n"), 0o600))
	source, err := os.ReadFile("avx2_amd64.s")
	must(err)
	source = regexp.MustCompile(`#include "\w+_amd64.h"`).ReplaceAllFunc(source, func(line []byte) []byte {
		header, err := os.ReadFile(string(line[len(`#include "`) : len(line)-1]))
		must(err)
		return header
	})
	must(os.WriteFile(filepath.Join(dir, "avx2_amd64.s"), source, 0o600))
	vet := exec.Command(tool, "vet", "-asmdecl", "-framepointer")
	vet.Dir = dir
	if output, err := vet.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
