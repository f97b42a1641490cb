package report

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/discern/discern/internal/note"
)

func TestFlags(t *testing.T) {
	if got := Flags("Try Decision.Threshold."); got != "Try --threshold." {
		t.Error(got)
	}
	got := Flags(`Plan.B.csv: "Spec.Pool" needs Options.MatchCase or Model.WithFill.`)
	if want := `Plan.B.csv: "Spec.Pool" needs --match-case or --missing fill.`; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

// The library's messages name no flag, and each option that they name has one.
func TestLibrarySpeaksOfOptions(t *testing.T) {
	named := 0
	for folder := range strings.FieldsSeq("classify dataset experiment internal model reduce stats") {
		err := filepath.WalkDir("../../../../"+folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || filepath.Base(path) == "note.go" {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				if literal, ok := node.(*ast.BasicLit); ok {
					text, _ := strconv.Unquote(literal.Value)
					if note.OptionIn(text) != "" {
						named++
					}
					if regexp.MustCompile(`--[a-z]`).MatchString(text) || note.OptionIn(Flags(text)) != "" {
						t.Errorf("%s: %s", path, text)
					}
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if named < 30 {
		t.Errorf("found only %d messages that name an option", named)
	}
}
