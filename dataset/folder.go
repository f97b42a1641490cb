package dataset

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/input"
)

// jobMarker matches the files that Spark and Hadoop leave beside the parts of a table.
var jobMarker = regexp.MustCompile(`^(_SUCCESS|_(started|committed)_\w+|\..*\.crc)$`)

// parts returns the paths with each folder replaced by its files, and without the markers
// that a pattern such as folder/* brings along.
func (o *Options) parts(paths []string) (parts []string, err error) {
	for _, name := range paths {
		entries, isFolder := o.list(name)
		if !isFolder {
			if len(paths) == 1 || !jobMarker.MatchString(filepath.Base(name)) {
				parts = append(parts, name)
			}
			continue
		}
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return strings.IndexAny(e.Name(), "._") == 0 })
		if len(entries) == 0 {
			return nil, table.Errorf(name, 0, "this folder has no files of data")
		}
		for _, e := range entries {
			if e.IsDir() {
				return nil, table.Errorf(name, 0, "this folder holds others, such as %q; name the files to read "+
					"(a column that Spark partitioned by is not in them)", e.Name())
			}
			parts = append(parts, path.Join(name, e.Name()))
		}
	}
	return parts, nil
}

// list returns what is in a folder, in the order of the names, or false if it cannot be read as one.
func (o *Options) list(name string) (entries []fs.DirEntry, ok bool) {
	var err error
	switch {
	case o.Streams[name] != nil, o.files == nil && input.IsStdin(name):
		return nil, false
	case o.files != nil:
		entries, err = fs.ReadDir(o.files, name)
	default:
		entries, err = os.ReadDir(name)
	}
	return entries, err == nil
}
