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

// layers lists the packages from the top down, as docs/architecture.md does. A
// package may import only those below it, and its own sub-packages. The leaves
// under internal/ that are not listed come last, and may import each other.
var layers = []string{
	"examples", "cmd/study", "internal/report", "experiment", "model", "internal/gather", "dataset", "internal/table", "internal/decimal",
	"classify", "reduce", "internal/testmath", "internal/synthetic", "stats", "eigen", "internal/envelope", "matrix", "internal/kernel", "internal",
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return strings.HasPrefix(path+"/", layer+"/") })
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
			imported := strings.Trim(spec.Path.Value, `"`)
			own, ours := strings.CutPrefix(imported, module)
			root, _, _ := strings.Cut(imported, "/")
			switch checked++; {
			case ours && (layerOf(name) < 0 || layerOf(own) < layerOf(name)):
				t.Errorf("%s imports %s, which lies above it", name, own)
			case !ours && (strings.Contains(root, ".") || root == "net" || root == "C" || imported == "os/exec"):
				t.Errorf("%s imports %s: the product has no dependency, no network and no cgo, and starts no program", name, imported)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
