package report

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/discern/discern/internal/testenv"
)

// A sighting is what testdata/probe.js saw of one page.
type sighting struct {
	Frame    string
	Figures  int
	Problems []string
}

// browse opens each page in a wide frame and a narrow one, in one browser.
func browse(t *testing.T, browser string, pages map[string]string) (sightings []sighting) {
	folder := t.TempDir()
	save := func(name, content string) string {
		path := filepath.Join(folder, name)
		must(0, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	index := `<!DOCTYPE html><meta charset="utf-8"><pre></pre><script>
addEventListener("message", (event) => document.querySelector("pre").append(JSON.stringify(event.data)))</script>`
	const charset = `<meta charset="utf-8">`
	probe := "<script>" + string(must(os.ReadFile("testdata/probe.js"))) + "</script>"
	for name, page := range pages {
		save(name+".html", strings.Replace(page, charset, charset+probe, 1))
		for _, width := range []int{360, 1200} {
			index += fmt.Sprintf(`<iframe src="%s.html" name="%[1]s %d" width="%[2]d"></iframe>`, name, width)
		}
	}
	flags := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(folder, "profile"),
		"--virtual-time-budget=10000", "--dump-dom"}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // It will not start as root otherwise.
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(save("index.html", index)), "/")}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var log strings.Builder
	run := exec.CommandContext(ctx, browser, append(flags, address.String())...)
	run.Stderr = &log
	dom, err := run.Output()
	match := regexp.MustCompile(`(?s)<pre>(.*)</pre>`).FindSubmatch(dom)
	if err != nil || match == nil {
		t.Fatalf("%s: %v\n%s", browser, err, log.String())
	}
	for decoder := json.NewDecoder(strings.NewReader(html.UnescapeString(string(match[1])))); decoder.More(); {
		var s sighting
		must(0, decoder.Decode(&s))
		sightings = append(sightings, s)
	}
	return sightings
}

func TestABrowserDrawsTheFiguresAndRequestsNothing(t *testing.T) {
	browser := testenv.Program(t, "chromium", "chromium-browser")
	pages := map[string]string{}
	for _, name := range []string{"paper-own", "theory", "compare-awkward", "compare-two", "evaluate-awkward", "evaluate-26", "describe-awkward"} {
		pages[name] = written(t, samples()[name].doc.WriteHTML)
	}
	// A spoilt page shows that the probe can see each fault.
	pages["spoilt"] = strings.Replace(pages["theory"], "</body>",
		`<img src="absent.png"><div class="parts"><div><svg><text x="-50">stray</text></svg></div></div><p style="min-width: 2000px">wide</p>`, 1)

	sightings := browse(t, browser, pages)
	if len(sightings) != 2*len(pages) {
		t.Fatalf("%d frames of %d answered", len(sightings), 2*len(pages))
	}
	for _, s := range sightings {
		name, _, _ := strings.Cut(s.Frame, " ")
		if name == "spoilt" {
			mentions(t, strings.Join(s.Problems, "; "), "requested", "not drawn", "cut off: stray", "scrolls sideways")
		} else if want := len(strings.Fields(samples()[name].figures)); s.Figures != want || len(s.Problems) > 0 {
			t.Errorf("%s: %d figures of %d; problems: %q", s.Frame, s.Figures, want, s.Problems)
		}
	}
}
