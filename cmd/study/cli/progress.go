package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/discern/discern/internal/phrase"
)

// A progressBar shows long work on one line of a terminal.
type progressBar struct {
	mu    sync.Mutex
	out   io.Writer // nil if there is no terminal
	next  time.Time // when to draw again
	drawn int       // the length of the line on show
}

func newProgressBar(stderr io.Writer) *progressBar {
	bar := &progressBar{next: time.Now().Add(500 * time.Millisecond)}
	if isTerminal(stderr) {
		bar.out = stderr
	}
	return bar
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}

// stage returns a callback for one kind of work. A total of 0 means that done
// counts bytes of a stream whose length is unknown.
func (p *progressBar) stage(name string) func(done, total int64) {
	return func(done, total int64) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.out == nil || time.Now().Before(p.next) {
			return
		}
		line := name + " " + phrase.Bytes(float64(done))
		if total > 0 {
			const cells = 30
			filled := int(cells * min(done, total) / total)
			line = fmt.Sprintf("%s [%s%s] %3d%%",
				name, strings.Repeat("#", filled), strings.Repeat(".", cells-filled), 100*min(done, total)/total)
		}
		fmt.Fprintf(p.out, "\r%-*s", p.drawn, line)
		p.next, p.drawn = time.Now().Add(100*time.Millisecond), len(line)
	}
}

// clear wipes the bar, so that other text can take its line.
func (p *progressBar) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn > 0 {
		fmt.Fprintf(p.out, "\r%*s\r", p.drawn, "")
		p.drawn = 0
	}
}

// stop clears the bar for good.
func (p *progressBar) stop() {
	p.clear()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.out = nil
}
