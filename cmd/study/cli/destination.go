package cli

import (
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/discern/discern/cmd/study/internal/atomicfile"
)

// outputFlag declares a flag that names a file to write.
func (j *job) outputFlag(name, usage string) *string {
	path := j.flags.String(name, "", usage)
	j.writes = append(j.writes, path)
	return path
}

const toFile = "write to `FILE`, not to standard output"

// checkOutputs refuses, before any work is done, an output that would replace
// an input or another output, that is protected, or that has no folder to go in.
func (j *job) checkOutputs(args []string) error {
	for _, path := range withParts(slices.Concat(args, j.reads)) {
		if info, err := os.Stat(path); err == nil {
			j.inputs = append(j.inputs, info)
		}
	}
	if err := checkFolder(j.plots); err != nil {
		return err
	}
	if o := j.flags.Lookup("o"); o != nil && o.Value.String() == "" {
		if err := j.claim("-"); err != nil {
			return err
		}
	}
	for _, path := range j.writes {
		if *path == "" {
			continue
		}
		if err := j.claim(*path); err != nil {
			return err
		}
	}
	return nil
}

// checkFolder refuses a folder that cannot be made, since a file is in its way.
func checkFolder(folder string) error {
	for path := folder; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return usagef("cannot write figures in %s: %s is a file", folder, path)
		}
	}
	return nil
}

// The descriptors of the standard streams.
const stdoutNumber, stderrNumber = 1, 2

// target returns what an output's path stands for. "" and "-" are standard output.
func (j *job) target(path string) (atomicfile.Target, error) {
	if path != "" && path != "-" {
		return atomicfile.Resolve(path)
	}
	t := atomicfile.Target{Path: "standard output", Descriptor: stdoutNumber}
	if file, ok := j.stdout.(*os.File); ok {
		t.Info, _ = file.Stat()
	}
	return t, nil
}

// claim reserves a path for one output.
func (j *job) claim(path string) error {
	t, err := j.target(path)
	if err != nil {
		return err
	}
	if path == "-" {
		path = t.Path
	}
	isInput := func(input os.FileInfo) bool { return t.Info != nil && os.SameFile(t.Info, input) }
	toStdout := func(t atomicfile.Target) bool { return t.Descriptor == stdoutNumber }
	switch {
	case toStdout(t) && slices.ContainsFunc(j.outputs, toStdout):
		return usagef("two outputs would both go to standard output; name a file for one, as with -o FILE")
	case t.Info != nil && t.Info.IsDir():
		return usagef("cannot write %s: it is a folder", path)
	case !t.IsFile(): // Any number of outputs may go to a device.
	case slices.ContainsFunc(j.inputs, isInput):
		return usagef("%s is an input, and will not be replaced; choose another name for the output", path)
	case slices.ContainsFunc(j.outputs, t.Same):
		return usagef("two outputs would both be written to %s", path)
	}
	j.outputs = append(j.outputs, t)
	return t.Check()
}

// write fills the named file, whole or not at all, or else standard output. If the
// reader of a pipe leaves, that output ends, and the others are still written.
func (j *job) write(path string, fill func(io.Writer) error) error {
	t, err := j.target(path)
	switch {
	case err != nil:
	case t.Descriptor == stdoutNumber:
		if isTerminal(j.stdout) {
			j.bar.stop()
		}
		err = fill(j.stdout)
	case t.Descriptor == stderrNumber:
		j.bar.stop()
		err = fill(j.stderr)
	default:
		err = atomicfile.Write(path, fill)
	}
	if isClosedPipe(err) {
		return nil
	}
	return err
}

// needsFile refuses to pour a file meant for programs into a terminal.
func (j *job) needsFile(path, flag string) error {
	if (path == "" || path == "-") && isTerminal(j.stdout) {
		return usagef("name the file to write with %s", flag)
	}
	return nil
}
