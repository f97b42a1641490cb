// Package cli is the study command. A program that registers its own classifier
// or reducer and then calls [Main] gets every command with that method in it.
package cli

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/discern/discern/cmd/study/internal/atomicfile"
	"github.com/discern/discern/cmd/study/internal/report"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/safetext"
	"github.com/discern/discern/internal/suggest"
)

// Exit statuses.
const (
	statusDone        = 0
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
)

// width is the most columns that a line of help or notes takes.
const width = 100

// A command is one subcommand of study.
type command struct {
	name     string
	args     string // as help shows them
	summary  string
	details  string
	examples []string // without the leading "study"
	// minArgs and maxArgs bound the number of arguments; a negative maxArgs
	// means any number.
	minArgs, maxArgs int
	// setup declares the command's flags, and returns what runs it.
	setup func(*job) runner
}

type runner func(ctx context.Context, args []string) error

func commands() []command {
	return []command{
		paperCommand, theoryCommand, compareCommand, benchmarkCommand, fitCommand, predictCommand, transformCommand,
		evaluateCommand, describeCommand, summarizeCommand, exportCommand, listCommand, versionCommand, helpCommand(),
	}
}

// A job is one run of a command.
type job struct {
	flags          *flag.FlagSet
	stdin          *bufio.Reader
	stdout, stderr io.Writer
	bar            *progressBar

	inputs   []os.FileInfo            // files that no output may replace
	outputs  []atomicfile.Target      // those claimed so far
	streams  map[string]*bufio.Reader // the pipes that have been looked into, by path
	reads    []string                 // the files that flags name for reading
	writes   []*string                // flags that name a file to write
	cleanups []func() error
	plots    string   // the folder to write figures in
	reading  []string // the names of the flags that say how to read a table
}

// A usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs the command line of this process, and exits. An interrupt or a hangup
// ends it at once, and leaves no partial file.
func Main() {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	catchHangup(interrupts)
	go func() {
		<-interrupts
		atomicfile.Abandon()
		fmt.Fprintln(os.Stderr, "\nstudy: interrupted")
		os.Exit(statusInterrupted)
	}()
	surviveClosedPipe()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50) // The heap is mostly numbers, so collecting it sooner costs little.
	}
	os.Exit(Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// Run runs a command line, given without the program's name, and returns its
// exit status: 0 if done, 1 for bad data or failed work, 2 for bad usage.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	j := newJob(stdin, stdout, stderr)
	c, args, err := findCommand(args)
	if err == nil {
		err = j.run(ctx, c, args)
	}
	j.bar.clear()
	for _, close := range j.cleanups {
		close()
	}
	if err == nil || isClosedPipe(err) {
		return statusDone
	}
	message := report.Flags(strings.ReplaceAll(err.Error(), "\n", "; "))
	fmt.Fprintf(stderr, "study: %s\n", safetext.Terminal(message))
	if _, usage := errors.AsType[usageError](err); usage {
		fmt.Fprintf(stderr, "Run %q for usage.\n", strings.TrimSpace("study help "+c.name))
		return statusUsage
	}
	return statusFailed
}

func newJob(stdin io.Reader, stdout, stderr io.Writer) *job {
	j := &job{
		flags: flag.NewFlagSet("study", flag.ContinueOnError), stdin: bufio.NewReader(stdin), stdout: stdout,
		stderr: stderr,
		bar:    newProgressBar(stderr), streams: map[string]*bufio.Reader{},
	}
	if file, ok := stdin.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			j.inputs = append(j.inputs, info)
		}
	}
	return j
}

// findCommand returns the command that args name, and its own arguments.
func findCommand(args []string) (command, []string, error) {
	if len(args) == 0 {
		return paperCommand, nil, nil
	}
	name := args[0]
	switch word := strings.TrimLeft(name, "-"); {
	case word == name:
	case word == "h" || word == "help":
		name = "help"
	case word == "version":
		name = word
	default:
		if err := checkOrder(args); err != nil {
			return command{}, nil, err
		}
		return paperCommand, args, nil
	}
	c, err := lookupCommand(name)
	if info, statErr := os.Stat(name); err != nil && statErr == nil && !info.IsDir() {
		err = usagef("%s is a file; put a command before it, such as compare or describe", phrase.Quote(name))
	}
	return c, args[1:], err
}

// checkOrder refuses a line that starts with a flag and is not paper's, but names
// a command further on.
func checkOrder(args []string) error {
	trial := newJob(nil, nil, nil)
	paperCommand.setup(trial)
	if rest, err := parse(trial.flags, args); err == nil && len(rest) == 0 {
		return nil
	}
	for _, word := range args {
		if _, err := lookupCommand(word); err == nil {
			return usagef("put the command first: study %s %s …", word, args[0])
		}
	}
	return nil
}

func lookupCommand(name string) (command, error) {
	var names []string
	for _, c := range commands() {
		if c.name == name {
			return c, nil
		}
		names = append(names, c.name)
	}
	return command{}, usagef("unknown command %s%s", phrase.Quote(name), suggest.Hint(name, names))
}

func (j *job) run(ctx context.Context, c command, args []string) error {
	run := c.setup(j)
	args, err := parse(j.flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return writeCommandHelp(j.stdout, c)
	case err != nil:
		return usageError{err}
	case len(args) < c.minArgs:
		return usagef("%s needs %s", c.name, c.args)
	case c.maxArgs >= 0 && len(args) > c.maxArgs:
		return usagef("%s does not expect the argument %s", c.name, phrase.Quote(args[c.maxArgs]))
	}
	if err := j.checkOutputs(args); err != nil {
		return err
	}
	return run(ctx, args)
}

// tell prints the library's notes.
func (j *job) tell(notes []dataset.Note) { j.note(report.Sentences(notes)...) }

// note prints sentences to standard error.
func (j *job) note(notes ...string) {
	j.bar.clear()
	for _, note := range slices.Compact(slices.Clone(notes)) {
		fmt.Fprintln(j.stderr, wrap(safetext.Terminal(note), width))
	}
}
