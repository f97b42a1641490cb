package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/discern/discern/"

// layers lists the top-level folders from the top down, as docs/architecture.md does.
// A package may import only from its own folder and those below it.
var layers = []string{"examples", "cmd", "experiment", "model", "classify", "reduce", "prepare", "stats", "dataset", "eigen", "matrix", "internal"}

func layerOf(path string) int {
	folder, _, _ := strings.Cut(path, "/")
	return slices.Index(layers, folder)
}

func TestImportsPointDown(t *testing.T) {
	checked := 0
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		name := strings.TrimPrefix(filepath.ToSlash(path), "../../")
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") ||
			strings.HasPrefix(name, "tools/") || strings.HasPrefix(name, "internal/testenv/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			checked++
			imported := strings.Trim(spec.Path.Value, `"`)
			own, ours := strings.CutPrefix(imported, module)
			root, _, _ := strings.Cut(imported, "/")
			network := root == "net" && layerOf(name) != 0 // An example may serve HTTP.
			switch {
			case ours && (layerOf(name) < 0 || layerOf(own) < layerOf(name)):
				t.Errorf("%s imports %s, which lies above it", name, own)
			case !ours && (strings.Contains(root, ".") || network || root == "C" || imported == "os/exec"):
				t.Errorf("%s imports %s: the product has no dependency, no network and no cgo, and starts no program", name, imported)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
