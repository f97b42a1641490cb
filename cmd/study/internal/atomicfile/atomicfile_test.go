//go:build unix

package atomicfile

import (
	"errors"
	"io"
	"os"
	"testing"
)

func TestReplacesThroughALinkOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("file", []byte("old"), 0o600), os.Symlink("file", "link")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		failure error
		want    string
	}{{errors.New("failed"), "old"}, {nil, "new"}} {
		err := Write("link", func(w io.Writer) error {
			io.WriteString(w, "new")
			return c.failure
		})
		text, _ := os.ReadFile("file")
		info, _ := os.Stat("file")
		entries, _ := os.ReadDir(".")
		if err != c.failure || string(text) != c.want || info.Mode().Perm() != 0o600 || len(entries) != 2 {
			t.Errorf("error %v, text %q, mode %v, files %v; want %v, %q, and all else as it was", err, text, info.Mode(), entries, c.failure, c.want)
		}
	}
}
