//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// canReplace gives the new file the old one's owner and group. It reports false if
// that fails, or if the old one has other names, which a rename would leave behind.
func canReplace(old fs.FileInfo, file *os.File) bool {
	stat, ok := old.Sys().(*syscall.Stat_t)
	return !ok || stat.Nlink == 1 && file.Chown(int(stat.Uid), int(stat.Gid)) == nil
}
