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

// finishing is held while a file is put in place, and for good once writes are abandoned.
var finishing sync.RWMutex

// Write calls fill on a temporary file, which takes the place of path only if all
// went well. In all else it does as a shell's > does: it follows links, refuses a
// protected file, and leaves a file its owner, permissions and other names. A device,
// a pipe or a file that is already open, such as /dev/fd/3, is written to directly.
func Write(path string, fill func(w io.Writer) error) error {
	target, err := Resolve(path)
	err = cmp.Or(err, target.Check())
	if err != nil {
		return err
	}
	if !target.IsFile() || target.Descriptor >= 0 {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return cmp.Or(fill(file), file.Close())
	}
	file, replaces, err := createTemporary(target)
	if err != nil {
		return writeError(err, "", path)
	}
	temporary := file.Name()
	defer unfinished.Delete(temporary)
	defer os.Remove(temporary) // After a rename there is nothing to remove.
	err = cmp.Or(fillAndSync(file, fill), file.Close())
	if err != nil {
		return writeError(err, temporary, path)
	}
	finishing.RLock()
	defer finishing.RUnlock()
	if replaces && os.Rename(temporary, target.Path) == nil {
		return nil
	}
	return writeError(copyInto(target.Path, temporary), "", path)
}

// createTemporary returns an empty file, and whether it can be renamed to the target.
func createTemporary(target Target) (file *os.File, replaces bool, err error) {
	finishing.RLock()
	defer finishing.RUnlock()
	create := func(folder string, mode fs.FileMode) (*os.File, error) {
		path := filepath.Join(folder, ".partial-"+rand.Text()[:12])
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err == nil {
			unfinished.Store(path, nil)
		}
		return file, err
	}
	if target.Info == nil {
		file, err = create(filepath.Dir(target.Path), 0o666)
		return file, true, err
	}
	file, err = create(filepath.Dir(target.Path), 0o600)
	if err != nil {
		file, err = create(os.TempDir(), 0o600) // The file can be written, though its folder cannot.
		return file, false, err
	}
	replaces = canReplace(target.Info, file)
	if replaces {
		_ = file.Chmod(target.Info.Mode().Perm()) // Some file systems have no modes.
	}
	return file, replaces, nil
}

// copyInto overwrites a file's contents with another's.
func copyInto(path, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	return cmp.Or(err, file.Sync(), file.Close())
}

// fillAndSync sends a long file to the disk while it is being written, so that
// little is left to wait for at the end.
func fillAndSync(file *os.File, fill func(w io.Writer) error) error {
	filled, synced := make(chan struct{}), make(chan error, 1)
	go func() { synced <- syncUntil(filled, file) }()
	err := fill(file)
	close(filled)
	err = cmp.Or(err, <-synced)
	if err != nil {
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

// writeError rewrites an error about the temporary file, or about any if that is "", as
// one about the user's.
func writeError(err error, temporary, path string) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok && (temporary == "" || failure.Path == temporary) {
		return fmt.Errorf("cannot write %s: %w", path, failure.Err)
	}
	return err
}

// Abandon removes the temporary files of all unfinished writes. Call it before
// exiting on a signal: no write ends after it.
func Abandon() {
	finishing.Lock()
	for path := range unfinished.Range {
		os.Remove(path.(string))
	}
}
