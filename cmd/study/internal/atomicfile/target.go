package atomicfile

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// descriptorPath matches the names by which a process reaches its own open files.
var descriptorPath = regexp.MustCompile(`^/(?:dev|proc/[^/]+(?:/task/\d+)?)/fd/(\d+)$`)

// A Target is what writing to a path would change.
type Target struct {
	Path       string      // absolute, with no symbolic link in it
	Info       fs.FileInfo // nil if there is no such file yet
	Descriptor int         // if the path names an open file, as /dev/stdout does, its number; otherwise -1
}

// Resolve follows symbolic links, even one whose file does not exist yet.
func Resolve(path string) (Target, error) {
	const mostLinks = 40
	t := Target{Path: path, Descriptor: -1}
	t.Info, _ = os.Stat(path)
	for range mostLinks {
		folder, name := filepath.Split(t.Path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err == nil {
			folder, err = filepath.Abs(folder)
		}
		if err == nil { // The working folder may itself be reached through a link.
			folder, err = filepath.EvalSymlinks(folder)
		}
		if err != nil && t.Info != nil {
			return t, nil // a device that is in no folder, such as NUL on Windows
		} else if err != nil {
			return t, fmt.Errorf("cannot write %s: its folder does not exist", path)
		}
		t.Path = filepath.Join(folder, name)
		if match := descriptorPath.FindStringSubmatch(t.Path); match != nil {
			t.Descriptor, _ = strconv.Atoi(match[1])
			return t, nil
		}
		link, err := os.Readlink(t.Path)
		if err != nil {
			return t, nil
		}
		t.Path = link
		if !filepath.IsAbs(link) {
			t.Path = folder + string(filepath.Separator) + link // Join would resolve ".." before the links.
		}
	}
	return t, fmt.Errorf("cannot write %s: its links go round in a circle", path)
}

// IsFile reports whether the target is, or will be, an ordinary file.
func (t Target) IsFile() bool { return t.Info == nil || t.Info.Mode().IsRegular() }

// Same reports whether two targets are one file.
func (t Target) Same(other Target) bool {
	return t.Path == other.Path || t.Info != nil && other.Info != nil && os.SameFile(t.Info, other.Info)
}

// Check reports an ordinary file that is protected against writing.
func (t Target) Check() error {
	if t.Info == nil || !t.IsFile() || t.Descriptor >= 0 {
		return nil
	}
	file, err := os.OpenFile(t.Path, os.O_WRONLY, 0)
	if err != nil {
		return writeError(err, t.Path, t.Path)
	}
	return file.Close()
}
