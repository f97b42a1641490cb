//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

func canReplace(fs.FileInfo, *os.File) bool { return true }
