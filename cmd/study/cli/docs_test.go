package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func document(name string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(filepath.Join(root, name)))), "\r\n", "\n")
}

// blocks returns a page's fenced blocks, each as its language and its text.
func blocks(page string) [][]string {
	return regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```").FindAllStringSubmatch(document(page), -1)
}

var studyLine = regexp.MustCompile(`(?m)^\s*(?:go run \./cmd/|\./)?study\b([^#\n]*)`)

// The commands in a page's sh blocks are run in order. Each line of a text block
// must be in the output of the commands just before it.
func TestManualIsTrue(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for _, page := range []string{"README.md", "docs/tutorial.md"} {
		t.Run(page, func(t *testing.T) {
			enterSandbox(t)
			var printed string
			for _, block := range blocks(page) {
				switch language, text := block[1], block[2]; language {
				case "sh":
					printed = ""
					for _, line := range studyLine.FindAllStringSubmatch(text, -1) {
						printed += succeed(t, words(line[1])...)
					}
				case "text":
					for line := range strings.Lines(text) {
						if !strings.Contains(printed, line) {
							t.Errorf("the page shows %q, but the output is:\n%.3000s", line, printed)
						}
					}
				}
			}
			if entries := must(os.ReadDir(".")); len(entries) < 2 {
				t.Error("no command wrote a file; were any found?")
			}
		})
	}
}

func TestReadmeCodeIsTheQuickstart(t *testing.T) {
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	at := slices.IndexFunc(blocks("README.md"), func(block []string) bool { return block[1] == "go" })
	if code := blocks("README.md")[at][2]; !strings.Contains(squeeze(document("examples/quickstart/main.go")), squeeze(code)) {
		t.Errorf("examples/quickstart does not hold:\n%s", code)
	}
}

func commandNames(t *testing.T) (names []string) {
	for _, match := range regexp.MustCompile(`(?m)^  (\w+)  +\w`).FindAllStringSubmatch(succeed(t, "help"), -1) {
		names = append(names, match[1])
	}
	if len(names) != 14 {
		t.Fatalf("found the commands %q; want 14", names)
	}
	return names
}

func TestHelpIsTrueAndDocumented(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	enterSandbox(t)
	manual := document("docs/commands.md")
	for _, name := range commandNames(t) {
		help := succeed(t, "help", name)
		_, examples, _ := strings.Cut(help, "Examples:\n")
		examples, _, _ = strings.Cut(examples, "\n\n")
		for line := range strings.Lines(examples) {
			for printed := range strings.Lines(help + succeed(t, words(line)[1:]...)) {
				if len([]rune(printed)) > 101 && strings.Contains(printed, "  ") && !strings.Contains(printed, "study ") && !strings.Contains(line, "json") {
					t.Errorf("%s: a line is wider than 100 columns: %s", name, printed)
				}
			}
		}
		for _, flag := range regexp.MustCompile(`(?m)^  (-[-\w]+)`).FindAllStringSubmatch(help, -1) {
			if !regexp.MustCompile("`" + flag[1] + "[ `]").MatchString(manual) {
				t.Errorf("docs/commands.md lacks %s, of %s", flag[1], name)
			}
		}
	}
}

func TestCompareShowsTheCommandForItsModel(t *testing.T) {
	enterSandbox(t)
	var result struct{ Command string }
	out := succeed(t, "compare", "examples/data/wine.csv", "--ignore", "malic acid", "--ignore", "ash", "--group", "magnesium",
		"--reducers", "ld", "--shrink", "0.1", "--unbiased", "--select", "5", "--save", "saved.json", "--format", "json")
	if err := json.Unmarshal([]byte(out), &result); err != nil {
		t.Fatal(err)
	}
	succeed(t, words(result.Command)[1:]...)
	evaluate := func(m string) string { return succeed(t, "evaluate", m, "examples/data/wine.csv") } // has the log loss
	if evaluate("model.json") != evaluate("saved.json") {
		t.Errorf("%s gives another model than --save", result.Command)
	}
}
