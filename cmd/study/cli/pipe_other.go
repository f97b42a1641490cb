//go:build !unix

package cli

import (
	"errors"
	"os"
	"syscall"
)

func surviveClosedPipe() {}

func catchHangup(chan<- os.Signal) {}

func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // as Windows numbers them
	return errors.Is(err, brokenPipe) || errors.Is(err, noData)
}
