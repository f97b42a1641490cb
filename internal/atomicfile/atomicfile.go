// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// unfinished holds the paths of the temporary files being written.
var unfinished sync.Map

// Write calls fill on a temporary file beside path, and renames it to path only
// if all went well. A file that is replaced keeps its permissions, and a
// symbolic link keeps pointing at it. A device or a pipe is written directly.
func Write(path string, fill func(w io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(fill(file), file.Close())
	}
	target, mode := path, fs.FileMode(0o666)
	if exists {
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode = old.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(target), ".partial-"+rand.Text()[:12])
	unfinished.Store(temporary, nil)
	defer unfinished.Delete(temporary)
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return blame(err, temporary, path)
	}
	defer os.Remove(temporary) // After the rename there is nothing to remove.
	if exists {
		_ = file.Chmod(mode) // The umask may have narrowed it; some file systems have no modes.
	}
	if err = cmp.Or(fillAndSync(file, fill), file.Close()); err == nil {
		err = os.Rename(temporary, target)
	}
	return blame(err, temporary, path)
}

// fillAndSync sends a long file to the disk while it is being written, so that
// little is left to wait for at the end.
func fillAndSync(file *os.File, fill func(w io.Writer) error) error {
	filled, synced := make(chan struct{}), make(chan error, 1)
	go func() { synced <- syncUntil(filled, file) }()
	err := fill(file)
	close(filled)
	if err = cmp.Or(err, <-synced); err != nil {
		return err
	}
	return file.Sync()
}

// syncUntil returns its first failure, which the system will not report again.
func syncUntil(done <-chan struct{}, file *os.File) error {
	for {
		select {
		case <-done:
			return nil
		case <-time.After(100 * time.Millisecond):
			if err := file.Sync(); err != nil {
				return err
			}
		}
	}
}

// blame rewrites an error about the temporary file as one about the user's.
func blame(err error, temporary, path string) error {
	var failure *fs.PathError
	if errors.As(err, &failure) && failure.Path == temporary {
		return fmt.Errorf("cannot write %s: %w", path, failure.Err)
	}
	return err
}

// Abandon removes the temporary files of all unfinished writes. Call it before
// exiting on a signal.
func Abandon() {
	for path := range unfinished.Range {
		os.Remove(path.(string))
	}
}
