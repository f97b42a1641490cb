package cli

import (
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/discern/discern/cmd/study/internal/report"
)

func helpCommand() command {
	return command{
		name: "help", args: "[COMMAND]", maxArgs: 1,
		summary:  "show a command's flags, with examples",
		examples: []string{"help compare"},
		setup: func(j *job) runner {
			return func(_ context.Context, args []string) error {
				if len(args) == 0 {
					return writeOverview(j.stdout)
				}
				c, err := lookupCommand(args[0])
				if err != nil {
					return err
				}
				return writeCommandHelp(j.stdout, c)
			}
		},
	}
}

func writeOverview(w io.Writer) error {
	var text strings.Builder
	text.WriteString("Study reduces and classifies labelled tables with Gaussian discriminants.\n\nUsage: " +
		"study [COMMAND] [ARGUMENTS] [FLAGS]\n\n")
	for _, c := range commands() {
		fmt.Fprintf(&text, "  %-11s%s\n", c.name, c.summary)
	}
	text.WriteString(`
With no command it runs "paper". From a table to predictions:

  study compare examples/data/wine.csv --save wine.model
  study predict wine.model examples/data/wine.csv --proba

DATA is one or more files with the same columns, or - for standard input. Results go to standard
output and notes to standard error. Run "study help COMMAND" for a command's flags.
`)
	_, err := io.WriteString(w, text.String())
	return err
}

func writeCommandHelp(w io.Writer, c command) error {
	j := newJob(strings.NewReader(""), io.Discard, io.Discard)
	c.setup(j)
	var text, own, reading strings.Builder
	j.flags.VisitAll(func(f *flag.Flag) {
		section := &own
		if slices.Contains(j.reading, f.Name) {
			section = &reading
		}
		argument, usage := flag.UnquoteUsage(f)
		const indent = 28
		usage = strings.ReplaceAll(wrap(usage, width-indent), "\n", "\n"+strings.Repeat(" ", indent))
		fmt.Fprintf(section, "  %-*s %s\n", indent-3, dashed(f.Name)+" "+argument, usage)
	})
	about := strings.ToUpper(c.summary[:1]) + c.summary[1:] + ". " + c.details
	fmt.Fprintf(&text, "Usage: %s\n\n%s\n\nExamples:\n",
		strings.TrimSpace("study "+c.name+" "+c.args), wrap(about, width))
	for _, example := range c.examples {
		fmt.Fprintf(&text, "  study %s\n", example)
	}
	if own.Len() > 0 {
		text.WriteString("\nFlags:\n" + own.String())
	}
	if reading.Len() > 0 {
		text.WriteString("\nFlags for reading a table:\n" + reading.String())
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func wrap(text string, columns int) string { return strings.TrimSpace(report.Wrap(text, columns)) }
