// Package testenv finds what some tests need from outside the repository, and
// skips those tests where it is absent.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Path returns the path of a public test file, such as "data/vowel.train",
// below the folder that DISCERN_TESTDATA names.
func Path(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("DISCERN_TESTDATA")
	if root == "" {
		t.Skip("DISCERN_TESTDATA is not set")
	}
	return filepath.Join(root, filepath.FromSlash(name))
}

// Program returns the path of the first of the named programs that is
// installed. Tests that start other programs are skipped under -short.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("starts another program")
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("%s is not installed", names[0])
	return ""
}
