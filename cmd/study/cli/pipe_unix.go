//go:build unix

package cli

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// surviveClosedPipe makes a write to a closed pipe an error, not a death by
// signal, which "go run" would report.
func surviveClosedPipe() { signal.Ignore(syscall.SIGPIPE) }

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// catchHangup makes a lost terminal an interrupt, unless nohup asks to carry on.
func catchHangup(interrupts chan<- os.Signal) {
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(interrupts, syscall.SIGHUP)
	}
}
